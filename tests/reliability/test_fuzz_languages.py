"""Formulas, conditions, treaties, rule files, deadlines, desk files and drafts are taken or refused, if garbled."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.reliability.effort import EFFORT, RULE_FILES
from tests.reliability.fuzzing import fuzz, garbled
from tests.vale import SETUP
from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake.batch import OrderBatch
from turnledger.commands.intake.rule_files import rule_file_from
from turnledger.commands.new import read_setup
from turnledger.commands.samples import sample_setup
from turnledger.commands.schedule.times import LONGEST, read_duration, read_time
from turnledger.commands.turn_secrets import secret_source
from turnledger.domain import codec
from turnledger.domain.founding.setup import found
from turnledger.domain.game import Game
from turnledger.domain.orders.filing import autofile
from turnledger.domain.registry import shipped_rule_file
from turnledger.projections.draft import draft_text

FORMULA_PIECES = [
    *"()[].,+-*/<>=!\"",
    *(" vs ", " and ", " or ", "not ", " where ", " for ", " in ", "every ", "if(", "count(", "sum(", "max(", "first("),
    *("d0", "0d6", "d6!", "kh9", "r1", "dF", "d%", "1000d1000000", "0", "1/3", "9" * 15, "none", "yes", "me", "it"),
    *("realm", "hex", "treaty", "Brand", "0101", ".owner", ".name", ".structures", ".capital", "margin", "total"),
]  # fmt: skip
FORMULAS = [
    '4d6kh3 + max(2d6!, "Aurel".military / 2) + 3d8r1 + 5d10>=7 + 4dF',
    "if(Brand.hexes > 1 and not Aurel.anarchy, round(7 / 2), ceil(0101.bases * 1,000))",
    "sum(bases for hex where owner = Aurel) - count(every realm where hexes >= 2)",
]
ORDER_PIECES = [
    *(" else ", "\nelse ", "if ", ": ", '"', "; ", ", ", "for 0 turns", "for 2 turns: ", "every turn: ", "\n  "),
    *("we ", "they ", "pay ", "cede ", " a turn", "secret", "Aurel", "Brand", "Corvane", " to ", "0101", "50k", "0.5"),
]  # fmt: skip
ORDERS = [
    'offer The Pact to Brand: peace; for 3 turns; secret; we pay 5,000; they pay 500 a turn; we cede 0101; "no spies"',
    "offer League to Brand: Brand pays 500 to Aurel a turn; we cede 0102 to Brand",
    "for 3 turns: if Brand.hexes > 1: build palace else if treasury > 5,000: tax high else tax low",
    'if "Brand marches north": action: Hold a tournament\nelse tell Brand: We are ready',
]
DESK = """\
== 1/aurel/asked
check: 2d6 + Aurel.wisdom vs 2d6 + Brand.military
shown to: public
effect: add Aurel treasury -1d6 * 1000
success: add every realm where military > 2 discontent margin for 2 turns
success answer: The clans kneel,
  and bring gifts.
failure: field realm piety integer public
failure news: The clans laugh.
"""
THREAD = """\
Aurel
Today at 10:14
Right, taxes up to high this season and let's build a temple in 0102. Actually no, make that a wall.
[quote=Brand]Orders for Brand: tax low[/quote]
1. give 5k to Brand if he keeps the peace
~~recruit troops~~ The queen rides out at dawn.

Brand
Today at 11:02
EDIT: scratch my last. War on 0101 and 0102, else recruit. Same as last turn otherwise?
"""


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """The vale, with one question waiting. No test records anything in it."""
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "setup.toml").write_text(SETUP, encoding="utf-8")
    with Campaign.create(folder / "campaign.ledger", folder / "setup.toml", "fuzz") as campaign:
        campaign.submit("ask: Will the clans kneel?", "Aurel")
        campaign.resolve()
        yield campaign


def play_on(game):
    """What was taken must also be played and stored."""
    game.play(secret_source("fuzz"))
    codec.decode(codec.encode(game.unsaved()))


def test_the_texts_are_good_before_they_are_garbled(campaign):
    assert all(campaign.roll_check(f"d6 + {formula} vs 3", "a test", preview=True).roll for formula in FORMULAS)
    assert all(campaign.check(line, "Aurel").receipts for line in ORDERS)
    assert campaign.apply_desk(DESK, preview=True).judged
    assert campaign.draft(THREAD).blocks


def test_formulas_in_checks_and_their_stakes(campaign):
    def attempt(random):
        left, right, amount = (random.choice(FORMULAS) for _ in range(3))
        parts = [f"d6 + {left} vs {right}", f"add every realm where military > 1 wisdom margin + {amount} for 2 turns"]
        at = random.randrange(2)
        parts[at] = garbled(parts[at], random, FORMULA_PIECES)
        campaign.roll_check(parts[0], "a test", success=parts[1], failure=parts[1], preview=True)

    fuzz(attempt)()


def test_conditions_and_treaty_terms(campaign):
    history = campaign.history()

    def attempt(random):
        condition = f"if {garbled(random.choice(FORMULAS[1:]) + ' > 2', random, FORMULA_PIECES)}: tax low"
        line = random.choice([condition, *(garbled(random.choice(ORDERS), random, ORDER_PIECES) for _ in range(2))])
        game = Game(campaign.rules, history.state())
        OrderBatch(f"orders for Aurel\n{line}").file(game)
        game.play(secret_source("fuzz"))
        with suppress(Refusal):
            OrderBatch("orders for Brand\naccept Pact\norders for Aurel").file(game)
        play_on(game)

    fuzz(attempt)()


@pytest.mark.parametrize("name", RULE_FILES if EFFORT > 1 else ["blank"])
def test_a_rule_file_that_compiles_can_be_played(name):
    def attempt(random):
        text = garbled(shipped_rule_file(name), random, [*FORMULA_PIECES, "{", "}", "|", "\n    ", "else:", "= "])
        rules = rule_file_from("game.toml", text.encode(), lambda sheet: b"")
        game, _ = found(read_setup(sample_setup(rules, 2)), "fuzz")
        game.open_next(secret_source("fuzz"))
        autofile(game.turn, everyone=True)
        play_on(game)

    fuzz(attempt)()


def test_a_deadline_that_is_taken_lies_ahead():
    now = datetime(2030, 3, 29, 12, tzinfo=UTC)
    times = ["Friday 20:00", "tomorrow 8pm", "in 3 days", "2030-03-31T02:30+01:00", "29 February 9:15 am", "noon"]
    pieces = ["+24:00", "-99", "9999-12-31 23:59", "0001", "24:00", "am", "Z", "29 Feb", "next ", "h", "99999999999"]

    def attempt(random):
        with suppress(Refusal):
            assert timedelta(0) < read_duration(garbled("1 week 2d12h", random)) <= LONGEST
        assert read_time(garbled(random.choice(times), random, pieces), ZoneInfo("Europe/Berlin"), now) > now

    fuzz(attempt)()


def test_desk_files(campaign):
    pieces = ["== ", "\n", "\n  ", "verdict: yes", "check: ", "answer: ", "# ", "1/aurel/asked", *FORMULA_PIECES]
    fuzz(lambda random: campaign.apply_desk(garbled(DESK, random, pieces), preview=True))()


def test_a_draft_of_any_thread_can_be_given_to_check(campaign):
    def attempt(random):
        drafted = campaign.draft(garbled(THREAD, random, ORDER_PIECES), random.choice([None, "Aurel"]))
        campaign.check(draft_text(drafted))

    fuzz(attempt)()
