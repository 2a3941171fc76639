"""Adding a player, and making a ruling, from the rule set's own fields."""

import pytest

from tests.campaigns import RULE_SETS
from turnledger.commands import Refusal


def field(form, name):
    return next(each for each in form.fields if each.name == name)


def test_the_form_has_allowed_values_defaults_and_only_the_land_that_can_be_owned(stored_vale):
    stored_vale.rule("create hex 0202 terrain=sea", "A lake")
    form = stored_vale.join_form()
    alignment, tax = field(form.actor, "alignment"), field(form.actor, "tax")
    assert (alignment.required, len(alignment.choices)) == (True, 9)
    assert (tax.required, tax.default) == (False, "medium")
    assert form.land == {"hex": ["0201"]}
    assert "population" not in [each.name for each in form.actor.fields]


def test_a_player_joins_with_land_and_a_capital_in_one_public_ruling(stored_vale, shell):
    shell(
        "join",
        "Dun",
        "Morrow",
        "alignment=ln",
        "treasury=150,000",
        "capital=0201",
        'motto=We "hold" x=1 # fast',
        "--land",
        "0201",
    )
    realm = stored_vale.show("Dun Morrow").entities["dun-morrow"]
    assert (realm["treasury"], realm["capital"], realm["hexes"]) == (150_000, "0201", 1)
    assert realm["motto"] == 'We "hold" x=1 # fast'
    assert "150,000" not in shell("report")
    assert stored_vale.verify(rules=True).rules_agree


@pytest.mark.parametrize("rules", RULE_SETS)
def test_filling_in_the_form_with_its_first_choices_is_enough_in_every_rule_set(make, rules):
    campaign = make(rules)
    form = campaign.join_form()
    fields = {
        f"{prefix}{each.name}": each.choices[0] if each.choices else "4"
        for prefix, entity in [("", form.actor), *((f"{other.kind}.", other) for other in form.comes_with)]
        for each in entity.fields
        if each.required
    }
    fields |= {f"{other.kind}.name": f"First {other.kind}" for other in form.comes_with}
    told = campaign.join("Newcomer", fields, [name for names in form.land.values() for name in names[:1]])
    assert not [warning for warning in told.warnings if "regent" in warning]
    assert "Newcomer" in campaign.status().late
    campaign.autoplay(1)


@pytest.mark.parametrize(
    ("name", "fields", "land", "words"),
    [
        ("", {"alignment": "N"}, [], "name is empty"),
        ("Aurel", {"alignment": "N"}, [], "is taken"),
        ("Dun", {"tax": "heavy"}, [], "high, low, medium.* needs alignment"),
        ("Dun", {"alignment": "N", "tresury": "5"}, [], 'Did you mean "treasury"'),
        ("Dun", {"alignment": "N"}, ["Brand"], "not something that a realm can own"),
    ],
)
def test_a_form_with_a_mistake_records_nothing(stored_vale, name, fields, land, words):
    head = stored_vale.head
    with pytest.raises(Refusal, match=words):
        stored_vale.join(name, fields, land)
    assert stored_vale.head == head


def test_a_player_and_a_ruling_can_be_previewed(stored_vale, shell):
    head = stored_vale.head
    assert "Nothing was recorded" in shell("join", "Dun", "alignment=N", "--preview")
    assert "+5,000" in shell("rule", "add Aurel treasury 5000", "--preview")
    assert "plains |" in shell("rule", "--fields")
    assert "Nobody owns 0201" in shell("join")
    assert stored_vale.head == head
