"""Work that is shared between processes gives what one process would."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.campaigns import RULE_SETS, actors_of
from tests.commands.proving import played_campaign, rewritten_copy
from turnledger.commands import Campaign, Refusal
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.projections import parallel
from turnledger.projections.integrity.rerun import first_difference, rerun_ranges
from turnledger.projections.parallel import TurnRange, on_ranges, shared_out, turn_ranges


@pytest.fixture
def cut_finely(monkeypatch):
    """Every turn is a range of its own, on any machine."""
    monkeypatch.setattr(parallel, "START_BYTES", 1)
    monkeypatch.setattr(parallel, "RANGE_BYTES", 1)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)


def eventful(folder, rules):
    campaign = played_campaign(folder, rules, turns=2)
    campaign.submit(f"orders for {actors_of(campaign)[0]}\nask: And then?")
    campaign.resolve(through=campaign.rules.phases[0].name)
    campaign.resolve()
    campaign.resolve()
    campaign.undo("Too soon")
    campaign.autoplay(2)
    campaign.note("Still open")
    return campaign


def with_process(number):
    return number, os.getpid()


def head_and_process(history, turns):
    return history.log.head.hash, os.getpid()


def test_results_come_in_order_and_from_both_processes():
    with shared_out(range(50), with_process, with_process, 2) as results:
        numbers, processes = zip(*results, strict=True)
    assert numbers == tuple(range(50))
    assert len(set(processes)) == 2


def test_what_fails_in_a_child_is_done_here_and_an_error_is_this_processes_own():
    with shared_out(["1", "2"], int, abs, 2) as results:
        assert list(results) == [1, 2]
    with pytest.raises(ZeroDivisionError), shared_out([0, 0], partial(divmod, 1), abs_of_text, 2) as results:
        list(results)


def abs_of_text(task):
    return abs(str(task))


def test_a_child_reads_the_history_as_it_stood_and_never_another_ledger(tmp_path, cut_finely):
    with played_campaign(tmp_path, "houses") as campaign:
        history = campaign.history()
        campaign.note("Later")
        with on_ranges(history, head_and_process, turn_ranges(history, 1, 4)) as results:
            heads, processes = zip(*results, strict=True)
        assert (set(heads), len(set(processes))) == ({history.log.head.hash}, 2)
        (tmp_path / "other").mkdir()
        with played_campaign(tmp_path / "other", "houses", seed="other") as other:
            history.log.store.rows.address = other.ledger.location
            with on_ranges(history, head_and_process, turn_ranges(history, 1, 4)) as results:
                assert set(results) == {(history.log.head.hash, os.getpid())}


def test_a_short_history_and_a_programs_own_rules_stay_in_one_process(tmp_path, request):
    with played_campaign(tmp_path, "houses") as campaign:
        assert turn_ranges(campaign.history(), 1, 4) == [(1, 4)]
        request.getfixturevalue("cut_finely")
        assert turn_ranges(campaign.history(), 1, 4) == [(1, 1), (2, 2), (3, 3), (4, 4)]
        campaign.rules = replace(campaign.rules)
        history = campaign.history()
        with on_ranges(history, head_and_process, turn_ranges(history, 1, 4)) as results:
            assert {process for _, process in results} == {os.getpid()}


def test_a_ledger_on_a_server_is_shared_out_too(postgres, cut_finely):
    with Campaign.create(postgres(), sample_setup("houses", 3)) as campaign:
        campaign.autoplay(4)
        history = campaign.history()
        with on_ranges(history, head_and_process, turn_ranges(history, 1, 4)) as results:
            assert len({process for _, process in results}) == 2


@pytest.mark.parametrize("rules", RULE_SETS)
def test_running_the_rules_counts_what_checking_the_record_counts(tmp_path, cut_finely, rules):
    with eventful(tmp_path, rules) as campaign:
        campaign.lock(beacon_from="the closing price")
        campaign.resolve(beacon="4,512.07")
        campaign.autoplay(1)
        assert campaign.verify(rules=True) == replace(campaign.verify(), rules_agree=True)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_each_turn_can_be_run_again_by_itself(tmp_path, cut_finely, rules):
    with eventful(tmp_path, rules) as campaign:
        history = campaign.history()
        ranges = rerun_ranges(history, 0)
        assert ranges == [(0, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6)]
        assert [first_difference(history, turns) for turns in ranges] == [None] * 6


def test_verify_names_the_same_first_difference_as_one_pass_does(tmp_path, cut_finely):
    def doctor(event):
        if isinstance(event, ev.Roll) and event.id.startswith(("3/", "5/")):
            event.total += 1

    with played_campaign(tmp_path, "houses", turns=5) as campaign, rewritten_copy(campaign, doctor) as forged:
        assert campaign.verify(rules=True).rules_agree
        with pytest.raises(Refusal) as refusal:
            forged.verify(rules=True)
        assert refusal.value.found.problems == [first_difference(forged.history(), TurnRange(0, 6))]
        assert "first differ in turn 3" in str(refusal.value)


def load_a_die(event):
    if isinstance(event, ev.Roll) and event.id.startswith("3/"):
        event.faces[0] = event.faces[0] % event.sides + 1


def swap_the_secret(event):
    if isinstance(event, ev.TurnOpened) and event.dice.turn == 4:
        event.dice = replace(event.dice, secret="ab" * 32)


def break_a_seal(entry):
    return "0" * 64 if entry.seal and entry.turn == 2 else entry.seal


@pytest.mark.parametrize("forgery", [{"alter": load_a_die}, {"alter": swap_the_secret}, {"seal": break_a_seal}])
def test_running_the_rules_finds_every_fault_that_checking_the_record_finds(tmp_path, cut_finely, forgery):
    with played_campaign(tmp_path, "houses", turns=5) as campaign, rewritten_copy(campaign, **forgery) as forged:
        with pytest.raises(Refusal) as plain:
            forged.verify()
        with pytest.raises(Refusal) as with_rules:
            forged.verify(rules=True)
    assert with_rules.value.found.problems[0] == plain.value.found.problems[0]


def test_views_that_were_loaded_side_by_side_are_those_of_one_pass(tmp_path, request):
    def tables(campaign):
        views = ["events", "outcomes", "changes", "rolls", "orders", "questions", "history", "realm", "province"]
        campaign.sql(f"select {', '.join(f'(select count(*) from {view})' for view in views)}")
        return {view: list(campaign.sql(f"from {view} order by all")) for view in views}

    with eventful(tmp_path, "provinces") as campaign:
        whole = tables(campaign)
    shutil.copy(tmp_path / "campaign.ledger", tmp_path / "copy.ledger")
    request.getfixturevalue("cut_finely")
    with Campaign.open(tmp_path / "copy.ledger") as copy:
        assert tables(copy) == whole
    assert len(list(tmp_path.glob("copy.ledger.cache/*-small-*"))) == 7  # The setup, five turns and the open one.


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="looks for processes")
def test_a_child_ends_when_its_parent_is_killed():
    program = (
        "import operator, os, time\n"
        "from turnledger.projections.parallel import shared_out\n"
        "with shared_out([os.getpid] * 2, operator.call, operator.call, 2) as results:\n"
        "    print(*(set(results) - {os.getpid()}), flush=True)\n"
        "    time.sleep(60)\n"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
    deadline = time.monotonic() + 20
    with suppress(FileNotFoundError, ProcessLookupError):
        while Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[0] != "Z":
            assert time.monotonic() < deadline
            time.sleep(0.05)
