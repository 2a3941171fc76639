import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.commands.discord.conftest import AUREL, BRAND, THE_GM, join_everyone
from tests.commands.discord.stand_in import CHANNEL, error, rate_limited, wait_for
from tests.commands.web.serving import serving
from tests.drand import REAL_SIGNATURE, STAND_IN_KEY, relay
from tests.vale import QUIET
from turnledger.projections.dice import drand


def reports(posts):
    return [name for post in posts for name in post.files if name.startswith("report")]


def fates(deliveries):
    return {each.recipient: each.status for each in deliveries}


def test_three_scheduled_turns_are_played_on_drand_with_no_command_from_the_gm(game, discord, clock, monkeypatch):
    game.set_deadline("2023-09-15T12:00Z", every="1d", then="resolve", beacon="drand")
    monkeypatch.setattr(drand, "PUBLIC_KEY", STAND_IN_KEY)
    with relay() as server:
        monkeypatch.setenv("TURNLEDGER_DRAND_RELAYS", server.url)
        for turn in (1, 2, 3):
            game.tick()
            discord.send_form(AUREL, discord.command(AUREL, "orders"), f"give {turn},111 to Brand: @everyone <@12>")
            clock.now = clock.now.replace(day=14 + turn, hour=11, minute=59)
            game.tick()
            assert f"No orders have come from Brand for turn {turn}" in discord.sent_to(BRAND)[-1].everything
            clock.advance(minutes=2)
            assert "waits for drand round" in game.tick().waiting
            for posts in (discord.in_channel(), discord.sent_to(AUREL), discord.sent_to(BRAND)):
                assert game.head in posts[-1].text and "drand round" in posts[-1].text
            clock.advance(minutes=6)
            game.tick()
            assert f"{turn},111" in discord.sent_to(BRAND)[-1].everything
    for posts in (discord.in_channel(), discord.sent_to(AUREL), discord.sent_to(BRAND)):
        assert reports(posts) == [f"report-{turn}.txt" for turn in range(4)]
    assert "map-3.png" in discord.in_channel()[-1].files
    public = " ".join(post.everything for post in discord.in_channel())
    assert "1,111" not in public and "had not gone out" not in public
    assert game.verify(rules=True).drand_rounds == 3


@pytest.mark.parametrize("outage", [False, True])
def test_the_report_says_if_the_locks_hash_went_out_after_its_round(game, discord, clock, outage):
    game.lock("drand")
    discord.interfere = lambda path: error(503) if outage else None
    game.send()
    clock.advance(minutes=6)
    discord.interfere = lambda path: None
    game.send()
    game.resolve(beacon=REAL_SIGNATURE)
    game.send()
    assert ("had not gone out" in discord.in_channel()[-1].everything) == outage


def test_a_player_who_refuses_direct_messages_is_told_in_the_channel_to_ask(game, discord):
    discord.closed_to_dms.add(AUREL)
    game.note("A quixotry", to="Aurel")
    game.resolve(dice=QUIET)
    for _ in range(2):
        assert fates(game.send())["aurel"] == "failed"
    public = [post.everything for post in discord.in_channel()]
    assert sum(text.startswith("Aurel: your report is ready") for text in public) == 1
    assert "quixotry" not in str(public) and reports(discord.sent_to(BRAND)) == ["report-1.txt"]
    assert "quixotry" in discord.command(AUREL, "report").everything
    assert game.send() == []


def test_a_short_rate_limit_is_waited_out_and_a_long_one_holds_up_nobody_else(game, discord, clock):
    limits = {f"/channels/{CHANNEL}/messages": [rate_limited(0.05)], discord.private_path(AUREL): [rate_limited(90)]}
    discord.interfere = lambda path: limits[path].pop() if limits.get(path) else None
    assert fates(game.tick().deliveries) == {"public": "sent", "aurel": "waiting", "brand": "sent"}
    clock.advance(seconds=80)
    assert game.tick().deliveries == []
    clock.advance(seconds=20)
    assert fates(game.tick().deliveries) == {"aurel": "sent"}


@pytest.mark.parametrize("everywhere", [False, True])
def test_a_hang_holds_up_only_its_own_message_and_an_outage_is_tried_once(game, discord, monkeypatch, everywhere):
    with monkeypatch.context() as patch:
        patch.setattr("turnledger.commands.discord.rest.TIMEOUT_SECONDS", 1.5)
        discord.paths.clear()
        discord.interfere = lambda path: "hang" if everywhere or str(CHANNEL) in path else None
        others = "waiting" if everywhere else "sent"
        assert fates(game.send()) == {"public": "waiting", "aurel": others, "brand": others}
        assert not everywhere or len(discord.paths) == 2
    assert "did not answer in time" in str(game.status().delivery)
    discord.interfere = lambda path: None
    game.send()
    assert [len(reports(posts)) for posts in (discord.in_channel(), discord.sent_to(AUREL))] == [1, 1]


def test_a_sender_killed_between_sending_and_noting_it_sends_nothing_twice(game, discord):
    command = [sys.executable, "-m", "turnledger.commands.cli", "-L", str(game.ledger.path), "send"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as sender:
        discord.after_post = lambda path: path == discord.private_path(AUREL) and sender.kill()
    discord.after_post = lambda path: None
    assert reports(discord.sent_to(AUREL)) == ["report-0.txt"]
    assert fates(game.send())["aurel"] == "sent"
    for posts in (discord.in_channel(), discord.sent_to(AUREL), discord.sent_to(BRAND)):
        assert reports(posts) == ["report-0.txt"]


def test_two_workers_ticking_at_once_play_one_turn_and_post_each_message_once(game, discord, clock):
    game.set_deadline("2023-09-15T12:00Z", every="1d", then="resolve")
    game.tick()
    clock.advance(hours=2)
    discord.paths.clear()
    with ThreadPoolExecutor(2) as workers:
        list(workers.map(lambda _: game.on(None).tick(), range(2)))
    game.tick()
    assert (game.status().turn, reports(discord.sent_to(AUREL))) == (2, ["report-0.txt", "report-1.txt"])
    assert len(discord.paths) == len([post for posts in discord.posts.values() for post in posts]) - 4


def test_an_undo_sends_a_correction_a_branch_sends_nothing_and_a_held_turn_calls_the_gm(game, discord, clock):
    game.resolve(dice=QUIET)
    game.send()
    game.whatif("aside", 1)
    game.on("aside").resolve()
    assert game.send() == []
    game.undo("A late post")
    game.send()
    assert all("A late post" in str(posts) for posts in (discord.in_channel(), discord.sent_to(BRAND)))
    game.unlock("A late post")
    game.submit("orders for Aurel\nask: May I?")
    game.set_deadline("2023-09-15T12:00Z", then="resolve")
    clock.advance(hours=2)
    game.tick()
    assert "held until you answer" in discord.sent_to(THE_GM)[-1].text


def test_serve_runs_the_bot_and_delivers_by_itself(connected, discord):
    with serving(connected.ledger.path):
        join_everyone(connected, discord)
        discord.command(THE_GM, "resolve", turn=1)
        wait_for(lambda: "report-1.txt" in reports(discord.sent_to(BRAND)))
