"""A rule's plain statement, in the rulebook and in `why`."""

from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain.registry import rule_set
from turnledger.domain.schema.statements import Statement
from turnledger.projections.statements import with_numbers


def test_why_states_the_rules_behind_a_value_with_the_campaigns_own_numbers(tmp_path):
    with Campaign.create(tmp_path / "game.ledger", sample_setup("dominions", 2), "why") as campaign:
        realm = next(key for key, fields in campaign.show().entities.items() if fields["kind"] == "realm")
        campaign.rule("table maintenance 12345", "cheaper troops")
        campaign.resolve()
        stated = {each.id: each.text for each in campaign.why(realm, "treasury").rules}
        assert stated["treasury.maintenance"] == "Each unit of military strength costs 12,345 gold a season."
        assert [each.id for each in campaign.why(realm, "population").rules] == ["land"]


def test_a_placeholder_follows_tables_lists_and_options_and_other_braces_stay():
    rules = rule_set("dominions")
    statement = Statement("x", "{tax.high.mood}, {crowding.2.population}, {hardship_rise}, {tax.none}, {actions.1}")
    assert with_numbers(statement, rules.options(), rules.tables()).text == "-5, 51, 0, {tax.none}, {actions.1}"
