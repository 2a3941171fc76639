from decimal import Decimal
from pathlib import Path

import pytest

from tests.domain.rules.regents.marches import holding, marches, person, play, refused, regiment, spent
from tests.table import GameTable
from turnledger.domain.rules.regents.formulas import influence_cost
from turnledger.domain.rules.regents.tables import Tables
from turnledger.domain.rules.regents.tables.characters import SPECIES

EXAMPLE = Path(__file__).parents[4] / "examples" / "regents"
GUILD = "corvane/rule/guild/eastmarch"


def test_a_noble_rules_a_guild_with_a_hirelings_help():
    table = marches(
        person("Pell", "hireling", prowess="expert", proficiencies={"guild rule": 3}),
        regent={"generic": "aristocrat", "classes": {"noble": 4}, "third_rank": {"noble": "temple"}},
        holdings=[holding("law", 3), holding("manor", 2), holding("temple", 1), holding("guild", 1)],
        east={"secondary": ["swamp"]},
        west={"owner": "Dray"},
        treasury=10,
        regency=0,
    )
    corvane = table["Corvane"]
    assert (corvane.regency_income, corvane.gold_income, corvane.upkeep, corvane.max_hirelings) == (10, 8.5, 6, 2)
    play(table, "rule guild in Eastmarch with Pell", f"{GUILD} = 12")
    assert (table.rolls()[GUILD].target, table["corvane-guild-in-eastmarch"].level) == (15, 2)
    assert (table["Corvane"].treasury, table["Corvane"].regency) == (10.5, 10)
    assert (table["Ysolde"].ee, table["Pell"].ee) == (1203, 726)


def test_a_level_gained_after_income_counts_by_the_end_of_the_season():
    table = marches(holdings=[holding("guild", 2)])
    assert (table["Corvane"].power, table["Corvane"].gold_income) == (8 + 2, 9.25)
    play(table, "rule guild in Eastmarch", f"{GUILD} = 20")
    assert (table["Corvane"].power, table["Corvane"].gold_income) == (8 + 3, 8 + 2)


def test_sums_follow_the_tables_of_their_own_campaign():
    usual, dear = Tables(), Tables(influence_prices=(2, 4, 6, 8, 10))
    assert [influence_cost(tables, 3).value for tables in (usual, dear, usual)] == [3, 6, 3]


def test_without_a_class_only_provinces_and_half_of_law_give_regency():
    table = marches(holdings=[holding("law", 3), holding("law", 2, "Westmarch"), holding("guild", 4)])
    assert table["Corvane"].regency_income == 8 + 2


def test_halves_are_summed_before_rounding_and_never_pass_a_full_share():
    regent = {"classes": {"guilder": 2, "rogue": 1, "priest": 1}}
    table = marches(regent=regent, holdings=[holding(species, 3) for species in ("law", "guild", "temple", "trade")])
    assert table["Corvane"].regency_income == 8 + 3 + 3


@pytest.mark.parametrize(("before", "after"), [(0, 6), (6, 12), (7, 12), (20, 20)])
def test_a_bloodline_caps_the_seasons_regency_and_the_reserve(before, after):
    table = marches(regent={"bloodline": 6}, regency=before)
    table.resolve()
    assert table["Corvane"].regency == after


@pytest.mark.parametrize(("species", "gold"), list(zip(SPECIES, (8.25, 8.5, 8.5, 8.5, 8.5, 8), strict=True)))
def test_gold_is_rounded_down_to_a_quarter(species, gold):
    assert marches(holdings=[holding(species, 1)])["Corvane"].gold_income == gold


def test_upkeep_rises_with_the_number_of_provinces_and_holdings():
    steps = {2: 0, 6: 1, 12: 2, 18: 3, 24: 4, 30: 5, 40: 7, 50: 10, 75: 20, 99: 30}
    sizes = [size + more for size in list(steps)[:-1] for more in (0, 1)]
    lands = [{"name": f"P{n} {i}", "owner": f"D{n}", "terrain": "bog"} for n in sizes for i in range(n)]
    table = GameTable(
        {"name": "X", "rules": "regents", "domain": [{"name": f"D{n}"} for n in sizes], "province": lands}
    )
    shown = table.entities()
    assert [shown[f"d{n}"]["upkeep"] for n in sizes] == [next(steps[top] for top in steps if n <= top) for n in sizes]


def test_upkeep_may_leave_a_debt_in_which_nothing_can_be_bought():
    table = marches(regiments=[regiment("Foot"), regiment("Horse", "cavalry")], treasury=0, court=6)
    assert table.submit("enquiry: x\ntrain", "Corvane") == ["That costs 1 GB, and Corvane can expect -1 GB."]
    table.resolve()
    assert (table["Corvane"].treasury, table.failures()) == (-1, ["That costs 1 GB, and Corvane has -1 GB."])


def test_the_seasons_income_is_counted_on_when_orders_are_filed():
    table = marches(treasury=0, regency=0, holdings=[holding("law", 0)])
    assert table.submit("rule province Eastmarch by 3 influence 6", "Corvane") == []
    assert table.submit("enquiry influence 7: x", "Corvane") == ["That influence costs 9 regency, and Corvane has 8."]


@pytest.mark.parametrize(("law", "eased"), [(2, 0), (3, 2), (4, 2), (5, 4)])
def test_law_lowers_the_dc_of_all_but_ruling_law(law, eased):
    table = marches(holdings=[holding("law", law), holding("guild", 2)])
    rolls = play(table, "rule guild in Eastmarch\nrule law in Eastmarch").rolls()
    assert (rolls[GUILD].target, spent(table)[0]) == (10 + 5 + 3 - eased, 3)
    if law < 5:
        assert rolls["corvane/rule/law/eastmarch"].target == 10 + 5 + law + 1
    else:
        assert table.failures() == ["Eastmarch has room for 5 levels of law, and all are held."]


@pytest.mark.parametrize(("face", "total"), [(1, -10), (2, 2), (19, 19), (20, 30)])
def test_a_natural_twenty_is_thirty_and_a_one_is_minus_ten_and_costs_are_paid_either_way(face, total):
    table = play(marches(), "create law in Fen", f"corvane/create/law/fen = {face}")
    assert (table.rolls()["corvane/create/law/fen"].total, table["Corvane"].treasury) == (total, 53)
    assert ("corvane-law-in-fen" in table) == (total >= 10)


def test_a_contest_takes_a_level_and_then_the_holding():
    table = marches(holdings=[holding("guild", 2, "Westmarch"), holding("guild", 1, "Westmarch", "Dray")])
    play(table, "contest Dray guild in Westmarch\n" * 3, "corvane/contest/* = 9")
    assert [(r.total, r.target) for r in table.rolls("public").values()] == [(11, 11), (11, 10)]
    assert table.failures() == ["Dray has no guild holding in Westmarch."]


@pytest.mark.parametrize(("points", "cost"), [(1, 1), (5, 5), (6, 7), (10, 15), (11, 18), (16, 34), (21, 55), (26, 80)])
def test_influence_is_dearer_with_each_five_points(points, cost):
    assert influence_cost(Tables(), points).whole == cost


def test_influence_needs_the_province_or_a_holding_there():
    assert "has neither in Fen" in marches().submit("create law in Fen influence 1", "Corvane")[0]
    table = play(marches(holdings=[holding("guild", 0, "Fen")]), "create law in Fen influence 6")
    assert (table.rolls()["corvane/create/law/fen"].modifiers, table["Corvane"].regency) == ({"influence": 6}, 101)


@pytest.mark.parametrize(("side", "first"), [("oppose", (10, 13)), ("support", (13, 10))])
def test_anothers_influence_meets_the_first_open_check_and_is_paid_for_then(side, first):
    table = marches()
    table.submit(f"{side} Corvane in Fen influence 3", "Dray")
    rolls = play(table, "espionage in Fen: x\ncreate law in Fen\ncreate guild in Fen", "corvane/*/fen = 10").rolls()
    checks = [(roll.total, roll.target) for name, roll in rolls.items() if name.endswith("/fen")]
    assert (checks, table["Dray"].regency) == ([(10, 20), first, (10, 10)], 10 + 2 - 3)


def test_influence_that_is_not_called_on_or_cannot_be_paid_costs_nothing():
    table = marches(holdings=[holding("law", 0, domain="Dray")])
    table.submit("oppose Corvane in Fen influence 9\noppose Corvane in Eastmarch influence 1", "Dray")
    play(table, "create law in Fen")
    assert table.failures() == ["That influence costs 13 regency, and Dray has 12."]
    assert (table["Dray"].regency, table.rolls()["corvane/create/law/fen"].target) == (12, 10)
    assert not table["Eastmarch"].pledges
    with refused("One order a turn"):
        table.submit("oppose Corvane in Fen influence 1\n" * 2, "Dray")


def test_each_further_target_takes_a_court_action_and_adds_to_every_dc():
    guilds = [holding("guild", 0, name) for name in ("Eastmarch", "Westmarch", "Fen")]
    order = "rule guild in Eastmarch, Westmarch and Fen"
    with refused("takes 2 court actions, and Corvane has 1"):
        marches(holdings=guilds, court=0).submit(order, "Corvane")
    with refused("has 3 court actions a turn, and this makes 4"):
        marches(holdings=guilds, court=3).submit(f"{order}\n{order}", "Corvane")
    table = play(marches(holdings=guilds, court=0), f"{order} influence 2\ncourt 2")
    assert [roll.target for name, roll in table.rolls().items() if "/rule/" in name] == [18, 16, 15]
    assert table["Corvane"].regency == 100 + 8 - 6


@pytest.mark.parametrize(("dice", "winner"), [("dray/initiative = 12", "dray"), ("dray/initiative = 10", "corvane")])
def test_initiative_decides_who_takes_the_last_level(dice, winner):
    table = marches(holdings=[holding("law", 1, "Fen"), holding("law", 0, "Fen", "Dray")])
    table.submit("rule law in Fen", "Dray")
    play(table, "rule law in Fen", f"corvane/initiative = 10\n{dice}\n*/rule/* = 20")
    assert [outcome.actor for outcome in table.outcomes("holding_ruled")] == [winner]
    assert table.failures() == ["Fen has room for 2 levels of law, and all are held."]


def test_a_tie_in_initiative_is_rolled_off():
    table = marches()
    table.submit("train", "Dray")
    play(table, "train", "corvane/initiative = 10\ndray/initiative = 11\ndray/tie/* = 2\ncorvane/tie/* = 1")
    assert [outcome.actor for outcome in table.outcomes("experience_earned")] == ["dray", "corvane"]


def rounds(table):
    return [order.phase for order in table.state.orders["corvane"]]


def test_regent_actions_take_a_round_each_and_the_others_go_with_them():
    table = marches(person("Pell", positions=["lieutenant"]), regent={"classes": {"rogue": 2}})
    table.submit("Pell: train\ntrain\naction: x\nespionage in Fen: x\ntrain\nPell: enquiry: x\ncourt 2", "Corvane")
    assert rounds(table) == ["round-1", "round-1", "round-2", "round-2", "round-3", "round-3", "upkeep"]
    for fourth in ("action: x", "espionage in Fen: x\nespionage in Fen: y", "Ysolde: train"):
        with refused("has 3 regent actions a turn, and this makes 4"):
            table.submit("train\n" * 3 + fourth, "Corvane")


def test_orders_that_come_late_take_the_rounds_that_are_left():
    table = marches(person("Pell"))
    table.resolve(through="round-1")
    with refused("regent actions"):
        table.submit("train\n" * 3, "Corvane")
    table.submit("train\ntrain\ngrant Pell general\ncourt 9", "Corvane")
    assert rounds(table) == ["round-2", "round-3", "round-2", "growth"]
    table.resolve()
    assert (table["Corvane"].court, table["Corvane"].treasury) == (9, 54)


@pytest.mark.parametrize(
    ("order", "dc", "question"),
    [
        ("agitate in Fen", 10, "agitated/fen"),
        ("diplomacy with Dray: x", 10, "treated/dray"),
        ("espionage in Fen: x", 20, "spied/fen"),
        ("enquiry: x", 10, "enquired"),
        ("administration: x", 10, "administered"),
        ("spell research: x", 10, "researched"),
        ("realm spell: x", 10, "spell-cast"),
    ],
)
def test_without_default_effects_other_actions_cost_a_gb_and_raise_a_question_on_success(order, dc, question):
    names = ("agitation", "diplomacy", "espionage", "enquiry", "administration", "divine spellcraft")
    options = dict.fromkeys(("agitation_effect", "espionage_effect", "administration_effect"), False)
    regent = {"classes": {"guilder": 1}, "proficiencies": dict.fromkeys(names, 1)}
    table = marches(regent=regent, more={"options": options})
    roll = "corvane/" + order.partition(":")[0].replace(" with ", "/").replace(" in ", "/").replace(" ", "-").lower()
    assert play(table, order, f"{roll} = {dc - 2}").questions() == []
    assert play(table, order, f"{roll} = {dc - 1}").questions() == [f"2/corvane/{question}"]
    assert spent(table) == [1]


@pytest.mark.parametrize(
    ("typed", "text", "bonus"),
    [
        (": Count the spears with Pell influence 3", "Count the spears", 5),
        (": Count the spears, influence 3, with Pell.", "Count the spears", 5),
        (": Who did it? With Pell and Wren", "Who did it?", 3),
        (": Deal with the spears (influence 3)", "Deal with the spears", 3),
        (" with Wren: Speak with Pell influence 3", "Speak with Pell", 4),
        (": Who was seen with Pell?", "Who was seen with Pell?", 0),
        (': "Speak with Pell"', '"Speak with Pell"', 0),
        (": Speak with Ysolde", "Speak with Ysolde", 0),
        (": Speak with Hob", "Speak with Hob", 0),
    ],
)
def test_an_action_with_text_may_end_in_helpers_and_influence(typed, text, bonus):
    table = marches(person("Pell", proficiencies={"enquiry": 2}), person("Wren", proficiencies={"enquiry": 1}))
    assert table.submit(f"enquiry{typed}", "Corvane") == []
    table.resolve("corvane/enquiry = 10")
    assert (table.outcomes("enquired")[0].figures["text"], table.rolls()["corvane/enquiry"].total) == (text, 10 + bonus)


def test_a_misspelt_helper_after_the_text_draws_a_warning():
    (warning,) = marches(person("Quill")).submit("enquiry: Count the spears with Quil influence 2", "Corvane")
    assert 'brings no helper. Did you mean "Quill"?' in warning


def test_diplomacy_is_between_a_domain_and_the_gm():
    table = play(marches(), "diplomacy with Dray: MARKER", "corvane/diplomacy/dray = 20")
    assert ["MARKER" in repr(table.seen(viewer)) for viewer in ("Corvane", "Dray")] == [True, False]


def test_a_domain_with_no_sheet_for_its_regent_plays_as_under_one_of_level_0_with_no_class():
    table = marches(holdings=[holding("law", 2), holding("manor", 2)], more={"character": []})
    with refused("no character is the regent"):
        table.submit("train", "Corvane")
    play(table, "rule manor in Eastmarch", "corvane/rule/manor/eastmarch = 18")
    assert (table["Corvane"].regency, table["corvane-manor-in-eastmarch"].level) == (100 + 8 + 1, 3)


def test_a_house_rule_counts_wherever_its_number_is_used():
    tables = {"income": {"province": {"gold": 2}}, "court_per_hireling": 4, "natural_20": 25, "mastery_per_level": 3}
    tables |= {"actions": {"rule": {"cost": Decimal("1.5"), "dc": 5}}, "terrains": {"plains": {"growth_multiplier": 1}}}
    table = marches(holdings=[holding("source", 0)], west={"growth": 4}, more={"tables": tables})
    assert (table["Corvane"].gold_income, table["Corvane"].max_hirelings) == (16, 1)
    play(table, "rule source in Eastmarch\nlearn Ysolde muster 10", "corvane/rule/* = 20")
    roll = table.rolls()["corvane/rule/source/eastmarch"]
    assert (roll.total, roll.target, table["Westmarch"].level) == (25, 11, 4)
    assert table["Corvane"].treasury == 50 + 16 - 4 - 1 - Decimal("1.5")


def test_rivals_see_the_map_and_the_regent_and_nothing_of_the_household():
    pell = person("Pell", proficiencies={"espionage": 2, "law contest": 2}, positions=["lieutenant"])
    table = marches(pell, holdings=[holding("law", 1, "Fen", "Dray")], regiments=[regiment("Night Guard")])
    orders = "Pell: espionage in Fen: MARKER\ncontest Dray law in Fen with Pell\nwar: move Night Guard to Westmarch"
    play(table, orders, "corvane/*/fen = 20")
    for viewer in ("Dray", "public"):
        view = table.view(viewer)
        seen = repr([table.seen(viewer), table.entities(viewer), list(table.rules.sheets(view))]).lower()
        assert not [word for word in ("pell", "marker", "espionage", "night") if word in seen]
        assert table.entities(viewer)["ysolde"].keys() == {"kind", "name", "domain", "role"}
        assert "Corvane contests the law of Dray in Fen, which falls to level 0." in table.sentences(viewer)


def test_the_public_gets_provinces_and_holdings_and_a_domain_its_people_too():
    table = marches(person("Pell"), holdings=[holding("law", 1), holding("law", 3, domain="Dray")])
    public, own = ({s.title: s.rows for s in table.rules.sheets(table.view(who))} for who in ("public", "Corvane"))
    assert public["Provinces and holdings"][0] == ("Eastmarch", "Corvane", "5/1", "Dray 3, Corvane 1", *[""] * 5)
    assert own.keys() - public.keys() == {"People of Corvane", "Regiments of Corvane"}
    assert [row[0] for row in own["People of Corvane"]] == ["Ysolde", "Pell"]


def test_a_season_survives_the_loss_of_a_regent_a_province_and_a_rival_in_mid_turn():
    table = marches(
        person("Pell"),
        regiments=[regiment("Foot", march=["Westmarch", "Fen"])],
        west={"terrain": "icecap", "population": 0},
    )
    table.submit("oppose Corvane in Fen influence 1", "Dray")
    table.submit("train\ntrain\nPell: train\ndiplomacy with Dray: x", "Corvane")
    table.resolve(through="round-1")
    table.rule("remove Ysolde", "remove Dray", "remove Westmarch")
    table.resolve()
    assert table.failures() == [
        "That is a character action, and no character is the regent of Corvane.",
        "There is no Dray any more.",
    ]
    assert (table["Foot"].province, table["Corvane"].regency_income, table["Fen"].owner) == ("eastmarch", 5, None)


def test_the_example_plays_its_first_turn():
    table = GameTable((EXAMPLE / "setup.toml").read_text(encoding="utf-8"))
    assert table.submit((EXAMPLE / "turn-1.txt").read_text(encoding="utf-8")) == []
    table.resolve("*/rule/* = 20\n*/contest/* = 1")
    assert [outcome for outcome in table.outcomes("order_failed") if not table[outcome.actor].npc] == []
    assert table["ardmere-manor-in-tollbridge"].level == 3
    assert {"kestrow/battle/harl", "ardmere/battle/harl"} <= table.rolls().keys()


def test_in_a_crowded_campaign_a_domains_sheets_list_only_where_it_has_a_stake():
    crowd = [{"name": name} for name in ("Corvane", "Dray", *(f"D{n}" for n in range(40)))]
    table = marches(holdings=[holding("law", 1, domain="Dray")], more={"domain": crowd})
    assert [row[0] for row in next(table.rules.sheets(table.view("Dray"))).rows] == ["Eastmarch", "Fen"]
