"""What a script may rely on, tried on a game that moved in at turn 40 with awkward names."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.vale import QUIET, SETUP

EAST, FORMULA = "Царство 日本", "=cmd|<i>"
VIEWS = {
    "events": "id, turn, phase, type, actor, audience, recorded_at, entry_hash, data",
    "orders": "id, turn, actor, text, status, reason",
    "rolls": "id, turn, phase, actor, purpose, sides, faces, modifier, total, target, success, source, audience",
    "outcomes": "id, turn, phase, actor, kind, rule, text, causes, audience",
    "changes": "outcome, turn, entity, field, before, after, delta",
    "realm": "turn, id, treasury",
}


@pytest.fixture
def moved(shell):
    setup = SETUP.replace("Aurel", EAST).replace("Brand", FORMULA)
    shell("new", "-", "--seed", "moved", stdin=f"turn = 40\n{setup}")
    Path("quiet.txt").write_text(QUIET.replace("aurel", "царство-日本").replace("brand", "cmd-i"), encoding="utf-8")
    shell.rows = lambda query: [tuple(row.values()) for row in json.loads(shell("sql", query, "--json"))]
    return shell


def test_each_view_and_its_twin_have_the_promised_columns(moved):
    moved("fork", "other", "--after", 0)
    moved("autoplay", "--branch", "other")
    for view, columns in VIEWS.items():
        own = json.loads(moved("sql", f"select {columns} from {view}", "--json", "--branch", "other"))
        twin = json.loads(moved("sql", f"select {columns} from all_{view} where branch = 'other'", "--json"))
        assert own
        assert sorted(map(str, own)) == sorted(map(str, twin))


def test_an_order_has_each_status_in_turn_and_an_undo_leaves_only_history(moved):
    moved("submit", "--as", EAST, "-", stdin="tax low")
    moved("submit", "--as", "царство-日本", "-", stdin="tax high\ngive 900,000 to cmd-i")
    statuses = "select status from orders order by id like '%#%', id"
    moved("resolve", "--through", "event")
    assert moved.rows(statuses) == [("replaced",), ("pending",), ("pending",)]
    moved("resolve")
    assert moved.rows(statuses) == [("replaced",), ("done",), ("failed",)]
    moved("undo", "--reason", "Too soon")
    assert moved.rows(statuses) == [("replaced",), ("pending",), ("pending",)]
    taxes = "select count(*) from {} where type = 'outcome' and id like '%/tax_collected'"
    assert (moved.rows(taxes.format("events")), moved.rows(taxes.format("history"))) == ([(0,)], [(2,)])


def test_turn_0_is_the_setup_of_a_game_that_moved_in(moved):
    moved("resolve", "--dice", "quiet.txt")
    shown = json.loads(moved("show", "--turn", 0, "--json"))
    assert list(shown) == ["campaign", "rules", "branch", "turn", "entities"]
    assert shown["entities"]["царство-日本"]["treasury"] == 500_000
    assert moved.rows("select distinct turn from realm order by 1") == [(0,), (40,)]
    assert "starts at turn 40" in moved("show", "--turn", 1, status=1)
    assert "part in the setup" in moved("whatif", "poorer", "--turn", 0, "--rule", f"set {EAST} treasury 1")


def test_a_proof_is_public_unless_asked(moved):
    moved("resolve")
    public, own = (json.loads(moved("proof", "--turn", 40, *more)) for more in ((), ("--as", EAST)))
    assert list(public) == ["turn", "keys", "commitments", "rolls"]
    assert list(public["rolls"][0]) == ["id", "audience", "beacon", "sides", "faces", "source"]
    assert (list(public["keys"]), list(own["keys"])) == (["public"], ["public", "царство-日本"])


def test_a_dash_reads_a_note_or_rulings_from_standard_input(moved):
    assert EAST in moved("note", "-", "--to", "царство-日本", stdin="A rider comes.\n")
    moved("rule", "-", "--reason", "Spoils", stdin=f"add {EAST} treasury 5\nadd {EAST} treasury 7\n")
    assert "A rider comes." in moved("report", "--as", EAST)
    assert json.loads(moved("show", "--json"))["entities"]["царство-日本"]["treasury"] == 500_012


def test_json_holds_no_character_that_a_terminal_obeys(moved):
    printed = moved("sql", "select chr(27) || chr(155) || '[2J' as text", "--json")
    assert printed.isascii()
    assert json.loads(printed) == [{"text": "\x1b\x9b[2J"}]


def test_a_name_is_no_formula_in_any_csv(moved):
    moved("export", "--format", "csv", "-o", "tables")
    for text in (moved("sql", "from realm", "--csv"), Path("tables/realm.csv").read_text(encoding="utf-8-sig")):
        assert {row["name"] for row in csv.DictReader(io.StringIO(text))} == {EAST, f"'{FORMULA}"}


def test_a_diff_says_when_it_leaves_out_later_turns(moved):
    moved("fork", "other", "--after", 0)
    assert "further" not in moved("diff", "main", "other")
    moved("autoplay")
    assert "main has been played further" in moved("diff", "other", "main")


def test_a_promotion_names_whose_orders_changed(moved):
    moved("resolve")
    moved("whatif", "fixed", "--turn", 40, "--orders", "-", stdin=f"Orders for {EAST}\ntax low")
    assert f"{EAST}, turn 40" in moved("promote", "fixed", "--reason", "Misread")
    assert f"{EAST} in turn 40" in moved("report")


def test_a_starter_setup_is_not_passed_off_as_json(shell):
    assert "TOML" in shell("rules", "houses", "--setup", "--json", status=2)
