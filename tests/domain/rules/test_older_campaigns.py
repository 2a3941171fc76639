"""A campaign that was founded before an option or a table existed keeps its rules, and can take up the new ones."""

import pytest

from tests.table import GameTable
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.state import State, apply
from turnledger.projections.rulebook import rulebook


def founded_without(name, options, tables=()):
    """A sample campaign whose setup event does not record some options and tables."""
    table = GameTable(sample_setup(name, 2))
    founded = next(event for event in table.history if isinstance(event, ev.Founded))
    for key in options:
        del founded.options[key]
    for key in tables:
        del founded.tables[key]
    table.state = State()
    apply(table.state, table.history)
    return table


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("regents", ["battles", "agitation_effect", "espionage_effect", "administration_effect"]),
        ("provinces", ["battles"]),
        ("houses", ["defence_effect"]),
        ("dominions", ["anarchy_damage"]),
    ],
)
def test_a_default_effect_is_on_in_a_new_campaign_and_off_in_an_older_one_until_a_ruling(name, options):
    table = founded_without(name, options)
    assert [rulebook(table.rules).options[key] for key in options] == [True] * len(options)
    assert [rulebook(table.rules, table.state.campaign).options[key] for key in options] == [False] * len(options)
    table.resolve()
    table.rule(f"option {options[0]} true")
    assert [getattr(table.view().options, key) for key in options] == [True] + [False] * (len(options) - 1)


def test_a_ruling_changes_one_number_of_a_table_that_the_campaign_never_recorded():
    table = founded_without("provinces", [], ["war"])
    table.rule("table war.siege_losses 9")
    assert (table.view().tables.war.siege_losses, table.view().tables.war.occupation_turns) == (9, 2)
