"""Whole turns at the command line, as a GM would type them."""

import json
from pathlib import Path
from queue import Queue

import pytest

from tests.vale import QUIET

RULE_SETS = ["dominions", "houses", "kingdom", "provinces", "regents"]


def data(shell, *arguments):
    return json.loads(shell(*arguments, "--json"))


def start(shell, rules):
    Path("setup.toml").write_text(shell("rules", rules, "--setup"), encoding="utf-8")
    shell("new", "setup.toml", "--seed", "turns")
    return [actor["name"] for actor in data(shell, "status")["actors"] if actor["sent"] == "no"]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_three_turns_with_a_late_player_a_typo_a_dispute_and_a_correction(shell, rules):
    player, *late = start(shell, rules)
    assert "stdin:2: " in shell("submit", "-", stdin=f"Orders for {player}\naks: Rain?", status=1)
    shell("submit", "-", stdin=shell("suggest", player).replace("\nEnd", "\nevery turn: ask: Rain?\nEnd"))
    assert data(shell, "status")["late"] == late
    assert ("No orders came from" in shell("resolve", "--turn", 1)) == bool(late)
    (question,) = [each for each in data(shell, "status")["questions"] if "Rain?" in each["text"]]
    shell("rule", "answer: Buckets.", "--answers", question["id"], "--reason", "The almanac")
    assert "Buckets." in shell("report", "--as", player)
    assert "Rain?" not in shell("report")
    assert "Rain?" in shell("resolve", "--turn", 2)
    shell("autoplay")

    roll = next(event["id"] for event in data(shell, "log", "--since", 1, "--type", "roll"))
    assert data(shell, "audit", roll)["check"]["result"] == "matches"
    assert data(shell, "why", player, "name")["value"] == player
    shell("verify", "--proof", "-", stdin=shell("proof", "--turn", 1, "--as", player))

    before = data(shell, "show")["entities"]
    Path("fix.txt").write_text(f"Orders for {player}\nEnd", encoding="utf-8")
    assert "never arose" in shell("whatif", "fixed", "--turn", 1, "--orders", "fix.txt")
    assert data(shell, "show")["entities"] == before
    shell("promote", "fixed", "--reason", "I misread it")
    assert "I misread it" in shell("report")
    assert "branch" not in shell("status")
    corrected = data(shell, "show")
    shell("resolve")
    assert "Took back the resolve of turn 4" in shell("undo", "--reason", "Too soon")
    assert data(shell, "show") == corrected
    assert "sound" in shell("verify", "--rules")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_tables_of_show_fit_the_terminal(shell, monkeypatch, rules):
    monkeypatch.setenv("COLUMNS", "80")
    start(shell, rules)
    shell("autoplay", "--turns", 2)
    rulers = [line for line in shell("show").splitlines() if line.startswith("----") and " " in line]
    assert 0 < max(map(len, rulers)) <= 80


def test_show_gives_a_list_of_records_a_line_each_in_words(shell):
    start(shell, "houses")
    assert "\n    stat resources, amount 1, reason: A silk monopoly\n" in shell("show", "amber harvest")


def test_status_and_receipts_say_what_comes_next(shell, stored_vale):
    assert "turnledger submit FILE" in shell("status")
    assert "Still waiting for Brand." in shell("submit", "--as", "Aurel", "-", stdin="ask: Rain?")
    assert "All orders are in." in shell("submit", "--as", "Brand", "-", stdin="tax low")
    assert "turnledger submit" not in shell("status")
    shell("lock", "--beacon-from", "The lottery")
    assert "turnledger resolve --turn 1 --beacon VALUE" in shell("status")
    assert "No orders came" not in shell("resolve", "--beacon", "4 8 15")
    assert "--answers 1/aurel/asked" in shell("status")
    assert "turnledger" not in shell("status", "--as", "Aurel")
    assert "No orders came from Aurel and Brand." in shell("resolve")


def test_status_waits_for_nobody_once_the_turn_has_run(shell, stored_vale):
    shell("rule", "set Brand npc yes", "--reason", "Away")
    assert "turnledger draft FILE" in shell("status") and "--hold" in shell("status")
    shell("resolve", "--hold")
    rows = [" ".join(line.split()) for line in shell("status").splitlines()]
    assert "Aurel none sent" in rows
    assert any(row.startswith("Brand autoplayed") for row in rows)


def test_serve_can_open_the_gms_link(shell, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("turnledger.commands.web.server.Server.run", lambda *_: None)
    printed = shell("serve", "--open", "--port", 0)
    assert (link := opened.get(timeout=10)) in printed.splitlines() and "/join/" in link
    assert "--no-link" in shell("serve", "--open", "--no-link", status=2)


def test_a_suggested_command_stays_on_the_branch(shell, stored_vale):
    shell("fork", "sandbox", "--after", 0)
    assert "turnledger resolve --turn 1 --branch sandbox" in shell("status", "--branch", "sandbox")
    assert "-o reports --branch sandbox`" in shell("--branch", "sandbox", "resolve")
    assert data(shell, "status")["turn"] == 1


def test_a_ruling_needs_no_quotes_even_with_a_negative_amount(shell, stored_vale):
    shell("rule", "add", "Aurel", "treasury", "-5,000", "--reason", "A fine")
    assert data(shell, "show")["entities"]["aurel"]["treasury"] == 495_000


def test_a_turn_stopped_after_a_phase_goes_on_with_table_dice(shell, stored_vale):
    Path("event.txt").write_text("*/event = 50", encoding="utf-8")
    Path("rest.txt").write_text(QUIET.partition("\n")[2], encoding="utf-8")
    shell("resolve", "--through", "event", "--dice", "event.txt")
    assert "Run the rest of the turn" in shell("status")
    shell("resolve", "--dice", "rest.txt")
    assert data(shell, "show")["entities"]["aurel"]["treasury"] == 500_000 + 30 * 1_000 - 25_000


def test_a_chronicle_tells_a_claim_before_the_conquest_that_undoes_it(shell, stored_vale):
    shell("rule", "set 0201 terrain plains", "--reason", "Cheap to take")
    shell("submit", "-", stdin="Orders for Aurel\nmake war on 0201\nOrders for Brand\nmake war on 0201")
    Path("dice.txt").write_text(f"{QUIET}\n*/war = 20", encoding="utf-8")
    shell("resolve", "--dice", "dice.txt")
    story = shell("chronicle", "--brief")
    assert story.index("Aurel claims the plains") < story.index("Brand takes the plains")


def test_quoted_words_with_a_stop_of_their_own_get_no_second_one(shell, stored_vale):
    shell("submit", "--as", "Aurel", "-", stdin="give 10 to Brand: For the road.\ngive 20 to Brand: for luck")
    told = shell("resolve")
    assert "“For the road.”\n" in told
    assert "“for luck”.\n" in told


def test_a_diff_gives_only_the_keys_of_a_map_that_differ(shell):
    start(shell, "kingdom")
    found = data(shell, "whatif", "wiser", "--turn", 0, "--rule", "set Ilse skills.history 12")
    assert [(each["field"], each["a"], each["b"]) for each in found["differences"]] == [("skills.history", 9, 12)]


def test_a_second_demo_overwrites_nothing(shell):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    Path("campaign.ledger").write_text("The GM's own", encoding="utf-8")
    shell("demo", "--actors", 2, "--turns", 1)
    first = files()
    shell("demo", "houses", "--actors", 2, "--turns", 1)
    assert first.items() < files().items()
    assert Path("turnledger-demo-2/campaign.ledger").exists()
    assert "already exists" in shell("-L", "turnledger-demo/campaign.ledger", "demo", status=1)
