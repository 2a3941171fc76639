import os
import re
from pathlib import Path

import pytest

from tests.reliability.oversized import COSTLY, PAST_LIMITS, run_cases
from tests.reliability.workers import run_in_subprocess
from tests.table import GameTable
from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake.rule_files import load_rules
from turnledger.commands.samples import sample_setup
from turnledger.domain import limits
from turnledger.domain.dice_pools import read_pool
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.events import RuleSource
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.shapes import ActorId

LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}
TESTED_APART = {
    *("SUGGESTIONS", "READING_STEPS", "REMEMBERED_MESSAGES", "STRAY_LINES"),
    *("EXPLOSIONS", "CHANCE_STEPS", "RULE_MISTAKES", "RULE_STEPS_PER_ENTITY"),
}


def test_the_manual_gives_every_limit_as_it_is():
    manual = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,]+) \| `(\w+)` \|", manual)
    assert {name: int(value.replace(",", "")) for value, name in rows} == LIMITS


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits")
def test_past_a_limit_and_on_costly_input_comes_a_refusal_within_a_cap_on_memory_and_time(tmp_path, monkeypatch):
    assert LIMITS.keys() - PAST_LIMITS.keys() == TESTED_APART
    monkeypatch.chdir(tmp_path)
    with Campaign.create("campaign.ledger", sample_setup("dominions", 60)) as campaign:
        head, told = campaign.head, run_in_subprocess(run_cases, "campaign.ledger")
        assert campaign.head == head
    assert {n: told[n] for n, (_, words) in PAST_LIMITS.items() if (words or f"{LIMITS[n]:,}") not in told[n]} == {}
    assert all(told[name] for name in COSTLY)
    assert not Path("unmade.ledger").exists()


def test_every_bad_line_is_named_and_only_the_first_few_get_a_suggestion(vale):
    with pytest.raises(Refusal) as refused:
        vale.submit("orders for Aurel\n" + "give 5 to Brnad\n" * 30 + "orders for Brnad\n" * 21)
    messages = [problem.message for problem in refused.value.problems]
    assert all('"Brnad" is not a known realm' in message for message in messages)
    assert ["Brand" in message for message in messages] == [True] * 20 + [False] * 10 + [True] * 20 + [False]


def test_a_die_stops_exploding_at_the_limit():
    assert read_pool("d6!").faces_used([6] * 100) == limits.EXPLOSIONS + 1


def test_a_roll_whose_chance_is_too_costly_is_made_without_it(stored_vale):
    roll = stored_vale.roll("1000d1000000kh500 vs 7", "luck")
    assert stored_vale.audit(roll.id).chance is None


def test_only_the_first_mistakes_of_a_rule_file_are_listed():
    fields = "".join(f'f{n} = "= nothing{n}"\n' for n in range(2 * limits.RULE_MISTAKES))
    with pytest.raises(Refusal) as refused:
        load_rules(RuleSource("game.toml", f"[kinds.realm]\n{fields}"))
    assert len(refused.value.problems) == limits.RULE_MISTAKES


def test_a_rule_may_do_more_work_in_a_larger_campaign():
    toil = f"repeat {limits.RULE_STEPS} times:\n  let x = 1"
    text = f'[kinds.realm]\ngold = 0\n[kinds.hex]\n[steps.toil]\ndo = """\n{toil}\n"""'
    hexes = [{"name": f"H{n}"} for n in range(10 * limits.RULE_STEPS // limits.RULE_STEPS_PER_ENTITY)]
    setup = {"name": "Toil", "rules": load_rules(RuleSource("game.toml", text)), "realm": [{"name": "Aurel"}]}
    with pytest.raises(Refusal, match="more work"):
        GameTable(setup).resolve()
    GameTable(setup | {"hex": hexes}).resolve()


def test_a_line_with_countless_readings_is_refused(vale):
    class Invite(Order, frozen=True, tag="invite"):
        syntax = "invite {guests}"
        guests: tuple[ActorId, ...]

    vale.rule("set brand name Aurel Aurel")
    with pytest.raises(Illegal, match="too many ways"):
        read_line(View(vale.view(), "gm"), [Invite], "invite " + "Aurel " * 60)


def test_a_list_cannot_be_grown_past_its_limit_or_by_nothing(tmp_path):
    setup = sample_setup("houses", 1) | {"fields": {"house": {"titles": "list"}}}
    setup["house"][0]["name"] = "Aurel"
    with Campaign.create(tmp_path / "campaign.ledger", setup) as campaign:
        campaign.rule(["add aurel titles none", "add aurel titles " + "x;" * limits.LIST_ITEMS], "honours")
        with pytest.raises(Refusal, match="at most 1,000"):
            campaign.rule("add aurel titles y", "one more")
