import re
from pathlib import Path

import pytest

from turnledger.commands.promises import Promises
from turnledger.domain.registry import rule_set, rule_set_names, shipped_rule_file


def test_renaming_the_stats_is_all_that_a_new_game_needs(shell):
    source = shell("rules", "blank", "--source")
    Path("game.toml").write_text(
        re.sub(r"stat = \[.*\]", 'stat = ["Steel", "Silver Tongue"]', source), encoding="utf-8"
    )
    Path("setup.toml").write_text(shell("rules", "game.toml", "--setup"), encoding="utf-8")
    shell("new", "setup.toml")
    shell("rule", "set Aurel silver tongue 7", "--reason", "Her gift")
    shell("submit", "-", stdin="orders for Aurel\nattempt Silver Tongue: Talk the tolls down")
    shell("resolve", "--dice", "-", stdin="aurel/attempt/* = 3 4")
    assert "Triumph for Aurel, by +4 with Silver Tongue: “Talk the tolls down”" in shell("status")


@pytest.mark.parametrize("name", [name for name in rule_set_names() if shipped_rule_file(name)])
def test_a_shipped_file_is_short_and_stands_alone(name):
    assert shipped_rule_file(name).count("\n") < 300
    assert (rule_set(name).name, rule_set(name).file.extends, rule_set(name).file.source.sheets) == (name, "", {})


class TestBlank(Promises):
    rules = "blank"
    actors = 4
    long_turns = 5
