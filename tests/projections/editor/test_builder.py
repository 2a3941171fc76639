"""What the order editor's controls offer."""

import pytest

from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain.orders.reading import read_order
from turnledger.domain.registry import rule_set, rule_set_names
from turnledger.domain.schema.entities import Entity
from turnledger.projections.editor.builder import OrderBuilder, order_choices, typed_values
from turnledger.projections.editor.layouts import controls_for, layouts_of
from turnledger.projections.editor.legality import Grade


def builder_for(orders, form, typed=None, layout=0):
    return OrderBuilder(orders.search(), layouts_of(orders.view.index.forms[form])[layout], typed or {})


def offered(builder, name):
    field = [each for each in builder.controls() if each.control.name == name][-1]
    return [option.value for option in field.options if option.grade == Grade.LEGAL]


@pytest.fixture
def example(tmp_path):
    """Opens a rule set's example, and gives the first actor's empty list."""
    opened = []

    def first_list(rules, text=""):
        opened.append(campaign := Campaign.create(tmp_path / f"{len(opened)}.ledger", f"examples/{rules}/setup.toml"))
        return campaign.order_list(campaign.status().actors[0].id, text)

    yield first_list
    for campaign in opened:
        campaign.close()


@pytest.mark.parametrize("rules", [name for name in rule_set_names() if rule_set(name).autoplay])
def test_each_step_of_every_order_that_the_autoplayer_gives_is_offered(rules, tmp_path):
    with Campaign.create(tmp_path / "game.ledger", sample_setup(rules, 4), "seed") as campaign:
        campaign.autoplay(5)
        for actor in campaign.status().actors:
            lines = campaign.suggest(actor.id).splitlines()[1:-1]
            for count, line in enumerate(lines):
                orders = campaign.order_list(actor.id, "\n".join(lines[:count]))
                order, search = read_order(orders.view, line), orders.search()
                layout, values = controls_for(orders.view, order)
                names = [control.name for control in layout.controls if control.name in values]
                for filled in range(len(names) + 1):
                    assert search.best(layout, {name: values[name] for name in names[:filled]}).grade < Grade.REFUSED, (
                        line
                    )
                assert read_order(orders.view, OrderBuilder(search, layout, typed_values(values)).line()) == order


def test_a_menu_of_hexes_has_only_those_where_the_order_is_possible(stored_vale):
    builder = builder_for(stored_vale.order_list("Aurel"), "guard")
    assert offered(builder, "hex") == ["0101", "0102", "0103"]
    assert builder.controls()[0].options[1].label.startswith("0102 (forest)")


def test_a_gift_is_offered_to_others_and_counts_against_the_money_left(stored_vale):
    orders = stored_vale.order_list("Aurel", "give 120,000 to Brand\nrecruit troops")
    assert offered(builder_for(orders, "give"), "actor") == ["brand"]
    assert orders.rows[0].notes == ["no action", "120,000 gold"]
    assert stored_vale.order_list("Aurel", "give 120,000 to Brand").budget().money_left == "380,000 gold"
    assert (orders.budget().actions_used, orders.budget().actions) == (1, 2)


def test_with_no_action_left_only_free_orders_are_offered(stored_vale):
    choices = order_choices(stored_vale.order_list("Aurel", "action: One\naction: Two").search())
    open_to_aurel = [choice for choice in choices if choice.verdict.grade == Grade.LEGAL]
    assert {choice.layout.form.actions for choice in open_to_aurel} == {0}
    assert "Tax" in [choice.name for choice in open_to_aurel]


def test_a_house_attacks_through_menus(example):
    orders = example("houses")
    rival, ally = [house for house in orders.view.actors() if house != orders.actor and not house.immune][:2]
    typed = {"week": ["1"], "type": ["offensive"], "stat": ["military"], "intent.target": [rival.id]}
    builder = builder_for(orders, "week", typed | {"intent.stat": ["chi"], "hold": ["yes"], "allies": [ally.id]})
    assert builder.line() == f"week 1 offensive military: attack {rival.name} chi (hold) (with {ally.name})"
    assert orders.actor.id not in offered(builder, "intent.target")
    assert not {orders.actor.id, rival.id, ally.id} & set(offered(builder, "allies"))


@pytest.mark.parametrize(("rules", "form", "slot"), [("provinces", "work", "who"), ("regents", "dismiss", "character")])
def test_a_rivals_people_are_not_offered(example, rules, form, slot):
    orders = example(rules)
    people = [orders.view.get(Entity, each) for each in offered(builder_for(orders, form), slot)]
    assert people
    assert all(orders.view.keeps(each) for each in people)


def test_a_problem_is_shown_at_its_own_row(stored_vale):
    rows = stored_vale.order_list("Aurel", "\ntax high\n\n# a thought\nbuild tempel").rows
    assert [(row.text, len(row.problems)) for row in rows] == [("tax high", 0), ("# a thought", 0), ("build tempel", 1)]


def test_a_house_and_a_stat_in_ones_own_words_is_said_not_to_be_an_attack(example):
    (row,) = example("houses", "week 1 offensive chi: Benevolent Oversight chi").rows
    assert 'An attack reads "attack Benevolent Oversight chi"' in row.warnings[0]


def test_an_option_says_when_it_needs_an_optional_control_too(stored_vale):
    stored_vale.rule("set Aurel stored 50", "Enough to build with")
    labels = {
        each.value: each.label for each in builder_for(stored_vale.order_list("Aurel"), "build").controls()[0].options
    }
    assert "needs a choice below" in labels["lumber camp"]
    assert labels["temple"] == "temple · 100,000 gold"


def test_a_week_is_a_menu_of_those_that_are_free(example):
    builder = builder_for(example("houses", "week 2 offensive chi: Meditate"), "week")
    assert offered(builder, "week") == ["1"]


def test_a_rivals_assets_are_offered_only_when_asked_for(make):
    campaign = make("factions")
    orders = campaign.order_list(campaign.actors[0])
    builder = builder_for(orders, "repair")

    def owners(show_all):
        return {orders.view.values(each.value)["owner"] for each in builder.controls(show_all)[0].options}

    assert owners(show_all=False) <= {orders.actor.id} < owners(show_all=True)


def test_a_cost_or_a_chance_is_shown_before_the_controls_that_do_not_change_it(make):
    for rules, form, note in (("blank", "attempt", "% chance"), ("factions", "buy", " scrip")):
        campaign = make(rules)
        options = builder_for(campaign.order_list(campaign.actors[0]), form).controls()[0].options
        assert {option.label.endswith(note) for option in options} == {True}


def test_a_sale_says_what_it_earns(stored_vale):
    assert stored_vale.order_list("Aurel", "sell 2 resources").rows[0].notes == ["1 action", "earns 10,000 gold"]


def test_an_institute_in_ones_own_province_is_offered_as_a_worker(tmp_path):
    with Campaign.create(tmp_path / "game.ledger", "examples/provinces/setup.toml") as campaign:
        for province in ("Harrow", "Dunmark"):
            campaign.rule(f"create institute province={province} focus=economics", "For the test")
        workers = offered(builder_for(campaign.order_list("Meridia"), "advise"), "who")
        assert workers == ["economics-institute-in-harrow"]


@pytest.mark.parametrize(
    ("goal", "is_shown"), [("improve infrastructure", False), ("create manufacturing business", True)]
)
def test_an_optional_box_is_shown_only_where_it_is_of_use(tmp_path, goal, is_shown):
    with Campaign.create(tmp_path / "game.ledger", "examples/provinces/setup.toml") as campaign:
        builder = builder_for(campaign.order_list("Meridia"), "work", {"who": ["harrow"], "goal": [goal]})
        assert ("subject" in [each.control.name for each in builder.controls()]) is is_shown


def test_an_order_with_nothing_to_offer_says_why(stored_vale):
    assert builder_for(stored_vale.order_list("Aurel"), "guard").obstacle() == ""
    busy = stored_vale.order_list("Aurel", "action: One\naction: Two")
    assert builder_for(busy, "guard").obstacle() == "Aurel has too few actions left."
