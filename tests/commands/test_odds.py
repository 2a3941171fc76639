"""`odds` plays the future without touching the campaign."""

import json
import os
import subprocess
import sys

import pytest

from tests.campaigns import RULE_SETS, actors_of
from tests.commands.proving import invoke_on, played_campaign
from turnledger.commands import Refusal, simulation
from turnledger.domain import dice
from turnledger.domain.orders import filing
from turnledger.projections.dice.odds import OddsTally, SimulatedRun, watched


@pytest.fixture
def campaign(tmp_path):
    with played_campaign(tmp_path) as campaign:
        yield campaign


@pytest.mark.parametrize("rules", RULE_SETS)
def test_odds_follow_the_standings_from_mid_turn_and_write_nothing(tmp_path, rules):
    with played_campaign(tmp_path, rules, turns=2) as campaign:
        campaign.resolve(through=campaign.rules.phases[0].name)
        campaign.lock("tomorrow's lottery")
        before, steps, actors = campaign.ledger.path.read_bytes(), [], actors_of(campaign)
        found = campaign.odds(turns=2, runs=4, progress=lambda *step: steps.append(step))
        assert [(s.field, s.entity) for s in found.fields] == [(f, a) for f in campaign.rules.standings for a in actors]
        assert sum(found.lead.values()) == pytest.approx(1, abs=0.01)
        assert steps == [(done, 4) for done in (1, 2, 3, 4)]
        for viewer in ("gm", "public", actors[0]):
            assert invoke_on(campaign, "odds", "--turns", 2, "--runs", 2, "--as", viewer).exit_code == 0
        assert campaign.ledger.path.read_bytes() == before


def test_each_run_has_its_own_dice_and_choices_and_none_has_the_real_dice(campaign, monkeypatch):
    secrets, seeds, key_for, random = set(), set(), dice.key_for, filing.Random
    with monkeypatch.context() as patch:
        patch.setattr(dice, "key_for", lambda secret, audience: secrets.add(secret) or key_for(secret, audience))
        patch.setattr(filing, "Random", lambda seed: seeds.add(seed) or random(seed))
        campaign.odds(turns=2, runs=5, workers=1)
    real = [campaign.history().now.dice.secret]
    campaign.autoplay(1)
    real.append(campaign.history().now.dice.secret)
    assert (len(secrets), len(seeds), secrets.isdisjoint(real)) == (10, 30, True)


def test_filed_orders_stand_but_a_rival_cannot_learn_them(campaign):
    me, giver, other = actors_of(campaign)
    campaign.rule(f"set {giver} treasury 900,000,000", "a hoard")
    campaign.submit(f"orders for {giver}\ngive 800,000,000 to {me}")
    campaign.submit(f"orders for {other}\nask: nothing")
    # In some runs a theft stops the gift, or looting takes part of it, so only the luckier ones are sure to show it.
    assert campaign.odds(f"{me}.treasury", turns=1, runs=20).fields[0].percentiles[95] > 700_000_000
    mine = campaign.odds(turns=1, runs=5, viewer=other)
    assert [spread.entity for spread in mine.fields if spread.field == "treasury"] == [other]
    with pytest.raises(Refusal, match="treasury"):
        campaign.odds(f"{giver}.treasury", viewer=other)
    scenario = simulation.scenario_for(campaign.history().state(), other, [], 1)
    assert (b"800,000,000" in scenario.state, b"ask: nothing" in scenario.state) == (False, True)


def test_percentiles_are_by_nearest_rank_and_a_tie_shares_the_lead(campaign):
    view, (me, rival, _) = campaign.history().view("gm"), actors_of(campaign)
    runs = [SimulatedRun({0: n}, [me, rival] if n > 10 else [me], {}) for n in range(20, 0, -1)] + [
        SimulatedRun({}, [], {})
    ] * 5
    tally = OddsTally(view, watched(view, [f"{me.title()}.Treasury"]), 1)
    for each in runs:
        tally.add(each)
    found = tally.odds()
    (spread,) = found.fields
    assert (spread.percentiles, spread.mean, spread.gone) == ({5: 1, 25: 5, 50: 10, 75: 15, 95: 19}, 10.5, 0.2)
    assert found.lead == {me: 0.6, rival: 0.2}


def test_a_choice_gets_the_share_of_each_value(campaign):
    spreads = json.loads(invoke_on(campaign, "odds", "realm.tax", "--runs", 4, "--json").stdout)["fields"]
    assert [sum(spread["shares"].values()) for spread in spreads] == [1, 1, 1]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"runs": 0}, "10,000 runs"),
        ({"turns": 201}, "200 turns"),
        ({"turns": 200, "runs": 10_000}, "at most 2,000,000"),
        ({"fields": "realm.tresury"}, 'Did you mean "treasury"'),
        ({"fields": "nowhere.treasury"}, "nowhere"),
        ({"fields": "realm.name"}, "no spread"),
    ],
)
def test_a_job_past_the_limits_or_an_unknown_field_is_refused(campaign, asked, words):
    with pytest.raises(Refusal, match=words):
        campaign.odds(**asked)


def test_workers_play_the_runs_and_do_not_rerun_an_unguarded_script(campaign, tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import sys\n"
        "from turnledger.commands import Campaign, simulation\n"
        "here, play = [], simulation.play\n"
        "simulation.play = lambda *scenario: here.append(1) or play(*scenario)\n"
        "simulation._BATCH_SECONDS = 0\n"
        "print(Campaign.open(sys.argv[1]).odds(turns=1, runs=20, workers=2).runs, len(here) < 20)\n"
    )
    done = subprocess.run([sys.executable, script, campaign.ledger.path], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("20 True\n", "")


def test_runs_that_a_worker_fails_to_play_are_played_anyway(campaign, monkeypatch):
    monkeypatch.setattr("turnledger.projections.processes._PROGRAM", "raise SystemExit(1)")
    monkeypatch.setattr(simulation, "_BATCH_SECONDS", 0)
    assert campaign.odds(turns=1, runs=5, workers=2).runs == 5


def test_a_small_job_starts_no_process(campaign, monkeypatch):
    monkeypatch.setattr("turnledger.projections.parallel.ChildProcess", None)
    monkeypatch.setattr(simulation.time, "perf_counter", lambda: 0)
    assert campaign.odds(turns=1, runs=5).runs == 5


def test_the_first_figures_come_after_five_runs(campaign):
    early = []
    found = campaign.odds(turns=1, runs=8, so_far=early.append, workers=1)
    assert 5 in [each.runs for each in early] and early[-1].runs < found.runs == 8
    assert [spread.entity for spread in early[0].fields] == [spread.entity for spread in found.fields]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_is_shown_the_first_figures_and_is_left_with_only_the_result(campaign):
    ours, terminal = os.openpty()
    command = [sys.executable, "-m", "turnledger.commands.cli", "-L", campaign.ledger.path, "odds", "--runs", "6"]
    environment = {**os.environ, "NO_COLOR": "", "LINES": "12", "COLUMNS": "80"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, text=True, check=True)
    shown = os.read(ours, 2**16).decode()
    os.close(ours), os.close(terminal)
    assert "Playing: 5 of 6 runs" in shown and "Median" in shown
    assert shown.endswith("\x1b[10F\x1b[J")
    assert "From 6 runs" in done.stdout and "Playing" not in done.stdout
