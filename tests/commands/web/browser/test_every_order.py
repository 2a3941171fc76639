"""Every order of every rule set, written in a browser through its controls alone."""

import pytest

from tests.commands.web.browser.driving import listed, press, settle
from turnledger.commands import Campaign
from turnledger.commands.samples import starter_setup
from turnledger.domain.orders.reading import read_order
from turnledger.domain.registry import rule_set_names
from turnledger.domain.schema.forms import form_name
from turnledger.projections.editor.builder import order_choices, typed_values
from turnledger.projections.editor.layouts import controls_for

# What each starter lacks for some order to be possible.
RULINGS = {
    "kingdom": [
        "set Ilse action_points 1",
        "set Silver Tongue duration sustained",
        "set Silver Tongue sustain minor",
    ],
    "provinces": [
        "set Harrow improvements public schools, training center, shipyard",
        "set Harrow qualities slavery",
        "create institute province=Harrow focus=economics",
        "create province Ely owner=Meridia population=50 wealth=5 infrastructure=5 law=5 neighbours=Harrow",
        "create province Fen owner=Meridia population=5 colony=trade parent=Harrow neighbours=Harrow",
        "create goal Quest action=expedition progress=20",
    ],
    "regents": [
        "create character Wren domain=Averne role=henchman prowess=heroic generic=magician exp=4",
        "set Wren classes.wizard 1",
        "set Wren proficiencies.primordial-spellcraft 1",
        "set Wren positions lieutenant",
    ],
}
# Free text that the rules read further.
WORDS = {"ritual.ritual": "Sending", "offer_treaty.terms": "peace"}


def make_treaties(campaign, first, second):
    """Leaves the first actor with a treaty in force, an offer of its own, and an offer to answer."""
    campaign.submit(f"offer Old Pact to {second}: peace", first)
    campaign.resolve()
    campaign.submit(f"offer Mine to {second}: peace", first)
    campaign.submit(f"accept treaty Old Pact\noffer Theirs to {first}: peace", second)
    campaign.resolve()


def easiest_choices(campaign):
    """For each order, an actor who may give it, with an example that the rules accept."""
    found = {}
    for actor in campaign.status().actors:
        orders = campaign.order_list(actor.id, "")
        for choice in order_choices(orders.search()):
            known = found.get(choice.layout.form)
            if known is None or choice.verdict.grade < known[1].verdict.grade:
                found[choice.layout.form] = orders.view, choice
    return found


def fill(page, name, text):
    control = page.locator(f'[name="slot.{name}"]').last
    kind = control.evaluate("each => each.type")
    if kind == "select-one":
        if not control.locator(f'option[value="{text}"]').count():
            page.get_by_label("Also offer what is not possible").check()
        control.select_option(text)
        settle(page)
    else:
        control.check() if kind == "checkbox" else control.fill(text)


@pytest.mark.parametrize("rules", rule_set_names())
def test_every_order_is_written_through_controls(rules, tmp_path, visit):
    (tmp_path / "setup.toml").write_text(starter_setup(rules), encoding="utf-8")
    with Campaign.create(tmp_path / "game.ledger", tmp_path / "setup.toml", "seed") as campaign:
        campaign.autoplay(2)
        for ruling in RULINGS.get(rules, []):
            campaign.rule(ruling, "For the test")
        if rules == "kingdom":
            campaign.submit("use Silver Tongue", "Ilse")
            campaign.resolve()
        forms = campaign.rules.orders
        if rules == "dominions":  # The orders that every rule set has are written here.
            make_treaties(campaign, "aurel", "brand")
            forms = campaign.history().world.index.forms.values()
        choices, pages = easiest_choices(campaign), {}
        for form in forms:
            view, choice = choices[form]
            assert choice.verdict.grade < 2, (choice.name, choice.verdict.reason)
            if view.viewer not in pages:
                pages[view.viewer] = visit(campaign, view.viewer, "/orders")
            page = pages[view.viewer]
            button = page.locator(f'[value="open {choice.layout.key}"]')
            if not button.is_visible():
                page.locator("#choices-1 summary").click()
            button.click()
            settle(page)
            example = typed_values(controls_for(view, choice.verdict.order)[1]) if choice.verdict.order else {}
            for control in choice.layout.controls:
                name = f"{form_name(form)}.{control.name}"
                texts = [WORDS[name]] if name in WORDS else example.get(control.name, [])
                if not (texts or control.optional):
                    texts = [str(campaign.order_list(view.viewer).search().candidates(choice.layout, control)[0])]
                for text in texts:
                    fill(page, control.name, text)
            press(page, "Add to my orders")
            (line,) = listed(page)
            assert type(read_order(view, line)) is form
            assert campaign.check(line, view.viewer).receipts
            press(page, f"Remove: {line}")


def test_a_character_is_offered_only_its_own_powers(tmp_path, visit):
    with Campaign.create(tmp_path / "game.ledger", "examples/kingdom/setup.toml") as campaign:
        page = visit(campaign, "Ilse", "/orders")
        press(page, "Use")
        offered = page.get_by_label("Power").locator("option:not([value=''])").all_inner_texts()
        # Two are her own, and the first is an Envoy's. The campaign has seven more.
        assert [text.partition(" (")[0] for text in offered] == ["Call In Favours", "Good Counsel", "Silver Tongue"]
        assert not page.get_by_label("Also offer what is not possible").count()
