import json

import pytest
from msgspec.structs import replace

from turnledger.commands import Refusal
from turnledger.domain.amounts import amount
from turnledger.domain.schema.entities import OWN, Kind
from turnledger.projections.formats import write
from turnledger.projections.why import formula, tracing, why_document

RULES = ["dominions", "houses", "provinces", "kingdom", "regents"]


def text(why):
    return write(why_document(why))


def folded(why):
    """The value that the steps lead to, each starting where the last ended."""
    value = why.opening
    for step in why.changes:
        assert step.before == (value if step.key is None else value.get(step.key))
        if step.key is None:
            value = step.after
        else:
            value = {key: item for key, item in {**value, step.key: step.after}.items() if item is not None}
    return value


@pytest.mark.parametrize("rules", RULES)
def test_the_changes_lead_from_the_opening_to_the_value_of_every_field(make, rules):
    campaign = make(rules, turns=4)
    actor = campaign.actors[0]
    for field, value in campaign.show(actor, viewer=actor).entities[actor].items():
        if field != "kind":
            for why in (campaign.why(actor, field, since=3), campaign.why(actor, field, viewer=actor, since=0)):
                assert folded(why) == why.value == value
                assert why.name in text(why)


def test_a_change_comes_with_its_order_rule_and_running_total(make):
    campaign = make()
    giver, taker, _ = campaign.actors
    campaign.submit(f"orders for {giver}\ngive 1,000 to {taker}")
    campaign.resolve()
    (step,) = [step for step in campaign.why(giver, "treasury").changes if step.rule == "orders.give"]
    assert (step.turn, step.delta, [cause.id for cause in step.causes]) == (1, -1000, [f"1/{giver}/orders.1"])
    assert f"{step.before:,} → {step.before - 1000:,} (-1,000)" in text(campaign.why(f"{giver}.treasury"))
    assert campaign.sql(f"select text from outcomes where id = '{step.outcome}'") == [{"text": step.text}]
    assert any("×" in line for step in campaign.why(giver, "treasury").changes for line in step.arithmetic)


def test_a_roll_leads_on_to_the_earlier_ruling_that_modified_it(make):
    campaign = make()
    actor = campaign.actors[0]
    campaign.rule(f"modify {actor}/discontent -30 for 2 turns", "a curse")
    campaign.resolve()
    campaign.resolve()
    causes = [cause for step in campaign.why(actor, "discontent", since=2).changes for cause in step.causes]
    assert {(f"2/{actor}/discontent", 2), ("1/gm/ruling/gm", 1)} <= {(cause.id, cause.turn) for cause in causes}
    assert "curse" not in repr(campaign.why(actor, "discontent", viewer=actor))


def test_by_default_only_recent_changes_are_read(make, monkeypatch):
    campaign = make(turns=10)
    actor = campaign.actors[0]
    why = campaign.why(actor, "treasury")
    assert not why.complete and 20 <= len(why.changes) < len(campaign.why(actor, "treasury", since=0).changes)
    assert why.opening == campaign.show(actor, why.since - 1).entities[actor]["treasury"]
    monkeypatch.setattr(tracing, "ACTOR_TURNS", 9)
    why = campaign.why(actor, "name")
    assert (why.since, why.changes, why.opening) == (8, [], why.value)
    assert "--all" in text(why)


def test_a_computed_field_starts_with_its_formula_as_it_then_stood(make):
    campaign = make(turns=4)
    actor = campaign.actors[0]
    for turn in (0, 4):
        why = campaign.why(actor, "resources", turn)
        terms, total = why.formula.split(" = ")
        assert sum(int(term.split()[0]) for term in terms.split(" + ")) == int(total) == why.value
        assert why.value == campaign.show(actor, turn).entities[actor]["resources"]
        assert why.formula in text(why).splitlines()[2]


def test_a_formula_that_has_long_stood_needs_no_search_of_the_ledger(make, monkeypatch):
    campaign = make()
    actor = campaign.actors[0]
    at_setup = campaign.why(actor, "resources").formula
    for _ in range(3):
        campaign.resolve()
    monkeypatch.delattr(formula, "RawEventSearch")
    assert campaign.why(actor, "resources").formula == at_setup is not None


def test_a_formula_that_the_rules_have_since_changed_is_shown_as_it_was_recorded(make, monkeypatch):
    campaign = make(turns=2)
    actor = campaign.actors[0]
    recorded = campaign.why(actor, "resources").formula
    monkeypatch.setattr("turnledger.domain.rules.dominions.formulas.amount", lambda **_: amount(new=1, rule=2))
    assert campaign.why(actor, "resources").formula == recorded is not None


def test_private_arithmetic_goes_with_a_province_to_its_new_ruler(make):
    campaign = make("provinces")
    old, new, _ = campaign.actors
    province = next(
        id for id, fields in campaign.show().entities.items() if fields.get("owner") == old and "tax" in fields
    )
    arithmetic = campaign.why(province, "tax", viewer=old).formula
    campaign.rule(f"set {province} owner {new}", "ceded")
    assert campaign.why(province, "tax", viewer=new).formula == arithmetic is not None
    with pytest.raises(Refusal, match="may not see"):
        campaign.why(province, "tax", viewer=old)


def test_a_public_figure_keeps_its_private_arithmetic(make, monkeypatch):
    def guarded(cls, formulas, custom):
        return Kind(cls, [replace(each, working=OWN) for each in formulas], custom)

    monkeypatch.setattr("turnledger.domain.engine.index.Kind", guarded)
    campaign = make("houses")
    house, rival, _ = campaign.actors
    own, theirs = (campaign.why(house, "power", viewer=viewer) for viewer in (house, rival))
    assert own.formula.endswith(f"= {theirs.value}") and theirs.formula is None


def test_one_key_of_a_map_has_its_own_account(make):
    campaign = make("kingdom")
    actor = campaign.actors[0]
    skill, rank = next(iter(campaign.show(actor).entities[actor]["skills"].items()))
    campaign.rule(f"add {actor} skills.{skill} 2", "training")
    why = campaign.why(f"{actor}.skills.{skill.upper()}")
    assert [(step.before, step.after) for step in why.changes] == [(None, rank), (rank, rank + 2)]
    with pytest.raises(Refusal, match="has no keys"):
        campaign.why(actor, "level.x")


def test_a_removed_entity_is_explained_to_those_who_knew_of_it(make):
    campaign = make("provinces", fields={"realm": {"debt": "integer"}})
    actor, rival, _ = campaign.actors
    campaign.rule(["create realm Old Mark", "set Old Mark debt 5"], "a newcomer")
    campaign.rule("remove Old Mark", "gone")
    why = campaign.why("Old Mark", "debt")
    assert (why.removed, [step.after for step in why.changes]) == (True, [5, None])
    with pytest.raises(Refusal, match="may not see"):
        campaign.why("Old Mark", "debt", viewer=rival)
    with pytest.raises(Refusal, match="not a known"):
        campaign.why("Atlantis", "debt", viewer=actor)


def test_a_viewer_is_told_only_of_what_it_may_see(make, cli):
    campaign = make(fields={"realm": {"grudge": {"type": "text", "audience": "gm"}}})
    actor, rival, _ = campaign.actors
    campaign.rule(f"set {actor} treasury 123456", "MARKER")
    refused = cli(campaign.ledger.path, "why", actor, "treasury", "--as", rival)
    assert (refused.exit_code, "may not see" in refused.stderr, "123" in refused.output) == (1, True, False)
    own = cli(campaign.ledger.path, "why", actor, "treasury", "--as", actor, "--json").stdout
    assert "MARKER" not in own and "MARKER" in text(campaign.why(actor, "treasury"))
    assert [(step["after"], step["outcome"]) for step in json.loads(own)["changes"]][-1] == (123456, None)
    with pytest.raises(Refusal) as refusal:
        campaign.why(actor, "grudg", viewer=actor)
    assert "grudge" not in str(refusal.value)


def test_a_new_owner_does_not_see_what_changed_under_the_old(make):
    campaign = make("provinces", fields={"province": {"hoard": "integer"}})
    province, fields = next((id, each) for id, each in campaign.show("province").entities.items() if each["owner"])
    taker = next(actor for actor in campaign.actors if actor != fields["owner"])
    campaign.rule([f"set {province} hoard 777", f"set {province} hoard 5"], "before")
    campaign.rule([f"set {province} owner {taker}", f"add {province} hoard 1"], "after")
    why = campaign.why(province, "hoard", viewer=taker)
    assert [(step.before, step.after) for step in why.changes] == [(5, 6)]
    assert "777" not in repr(why)
