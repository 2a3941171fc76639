import re
from pathlib import Path

import pytest

from tests.domain.rulefile.games import compiled
from tests.table import GameTable
from turnledger.commands.intake.rule_files import load_rules

ROOT = Path(__file__).parents[3]
BLOCKS = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "rule-files.md").read_text(encoding="utf-8"), re.S)


@pytest.fixture
def nations():
    rules = load_rules(ROOT / "examples" / "nations.toml")
    return GameTable({"name": "Test", "rules": rules, "nation": [{"name": "Arland"}, {"name": "Borovia"}]})


def test_a_purchase_is_filled_as_far_as_the_money_goes_at_a_rising_price(nations):
    nations.submit("buy 5 factory", "Arland")
    nations.resolve()
    # Output is 4 × 5 + 6 × 2 = 32. Taxes are 9 and upkeep 6, which leaves 33: enough for 16, but not then for 18.
    assert (nations["Arland"].factories, nations["Arland"].treasury) == (3, 17)


def test_a_pact_takes_both_sides_and_pays_from_the_partners_output(nations):
    nations.submit("trade with Borovia", "Arland")
    nations.resolve()
    assert "Arland and Borovia" not in nations
    nations.submit("orders for Arland\ntrade with Borovia\norders for Borovia\ntrade with Arland")
    nations.resolve()
    nations.resolve()
    assert nations["Arland"].treasury == 30 + 3 + 3 + (11 - 6)


def test_orchards_as_a_rule_file_has_the_python_versions_rules():
    game = GameTable(
        {
            "name": "Test",
            "rules": load_rules(ROOT / "examples" / "orchards.toml"),
            "farm": [{"name": "A"}, {"name": "B"}],
        }
    )
    game.submit("plant 2 trees\nscrump B", "A")
    game.resolve("a/scrump/b = 12\na/weather = 8\nb/weather = 7")
    assert [(game[name].trees, game[name].coins) for name in "AB"] == [(4, 10 - 10 + 2 + 8), (2, 10 - 2 + 2)]


def test_the_whole_examples_of_the_reference_compile():
    first, extension = BLOCKS[0], BLOCKS[-1]
    assert compiled(first).orders and compiled(extension).file.extends == "dominions"


def test_the_fragments_of_the_reference_compile_together():
    kinds, tables, actions, steps = BLOCKS[1:5]
    kinds += 'unrest = 0\nfame = 0\nstats = { each = "stat" }\n[kinds.region]\nowner = "realm"\npeople = 1\n'
    kinds = kinds.replace('max = "3 * count(regions)", ', "")
    tables = tables.replace('"techs.csv"', '["Sailing"]')
    assert compiled(kinds + tables + actions + steps + '[steps.riots]\ndo = "do mood[unrest].effect"').phases
