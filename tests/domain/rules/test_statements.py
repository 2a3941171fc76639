"""Every rule of the five Python rule sets is stated, and the manual says what the code says."""

import runpy
from pathlib import Path

import pytest

from turnledger.domain.registry import rule_set
from turnledger.domain.schema.entities import kind_name
from turnledger.projections.rulebook import rulebook
from turnledger.projections.statements import statements_behind

GAMES = ("regents", "provinces", "houses", "dominions", "kingdom")
SCRIPT = Path(__file__).parents[3] / "scripts" / "rule-tables"


@pytest.mark.parametrize("name", GAMES)
def test_every_outcome_and_computed_field_has_a_statement(name):
    rules = rule_set(name)
    cited = {fact.rule for fact in rules.facts.values()} - {"setup"}
    assert [rule for rule in sorted(cited) if not statements_behind(rules, [rule], "")] == []
    computed = {f"{kind_name(formula.entity)}.{formula.name}" for formula in rules.formulas}
    assert {field for each in rules.statements.values() for field in each.fields} == computed


@pytest.mark.parametrize("name", GAMES)
def test_every_placeholder_names_a_table_value_or_an_option(name):
    assert [each.text for each in rulebook(rule_set(name)).rules if "{" in each.text] == []


def test_the_manuals_tables_are_current():
    pages = runpy.run_path(str(SCRIPT))["pages"]()
    assert {page.stem for page in pages} >= set(GAMES)
    for page, text in pages.items():
        assert page.read_text(encoding="utf-8") == text, "Run scripts/rule-tables."
