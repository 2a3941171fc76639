"""Whatever is fed to one of the project's own parsers, the answer is a result or a refusal."""

import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.campaigns import RULE_SETS
from tests.reliability import awkward
from tests.reliability.fuzzing import fuzz, garbled
from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.intake import messages_from
from turnledger.commands.intake.batch import OrderBatch
from turnledger.commands.intake.setups import setup_from
from turnledger.commands.promises.fixtures import actors_of
from turnledger.commands.rule import ruling_lines
from turnledger.commands.samples import sample_setup, starter_setup
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.verify import verify_proof
from turnledger.domain import codec
from turnledger.domain.errors import Illegal
from turnledger.domain.founding.setup import found
from turnledger.domain.game import Game
from turnledger.domain.schema.numbers import read_number
from turnledger.domain.table_dice import TableRolls, read_pattern
from turnledger.domain.toml import read_toml
from turnledger.ledger_store.transfer import Exporter
from turnledger.projections.formats import write
from turnledger.projections.templates import checked_templates

EXAMPLES = Path(__file__).parents[2] / "examples"
MAIL = (
    "From: A <a@example.org>\nDate: Mon, 1 Jan 2024 10:00 +0100\nMIME-Version: 1.0\n"
    'Content-Type: multipart/alternative; boundary="b"\n\n--b\nContent-Type: text/plain; charset=utf-8; format=flowed\n'
    "Content-Transfer-Encoding: quoted-printable\n\norders for A=\nurel\n--b\nContent-Type: text/html\n\n"
    '<p style="text-decoration: line-through">orders</p><ol><li>for&nbsp;&#65;</ol><blockquote>x</blockquote>\n--b--\n'
)


@pytest.fixture(scope="module", params=RULE_SETS)
def campaign(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "campaign.ledger"
    with Campaign.create(path, sample_setup(request.param, 2), "fuzz") as campaign:
        campaign.autoplay(2)
        yield campaign


def test_blocks_and_order_lines(campaign):
    history = campaign.history()

    def attempt(random):
        actor, form = random.choice(actors_of(campaign)), random.choice(list(history.world.index.forms.values()))
        text = (
            f"[b]Orders for {actor}[/b], turn 3\n1. {garbled(awkward.random_line(form, history.world, random), random)}"
        )
        game = Game(campaign.rules, history.state())
        OrderBatch(garbled(text, random) if random.random() < 0.3 else text).file(game)
        game.play(secret_source("fuzz"))
        codec.decode(codec.encode(game.unsaved()))

    fuzz(attempt)()


def test_rulings(campaign):
    history = campaign.history()

    def attempt(random):
        game = Game(campaign.rules, history.state())
        game.rule(ruling_lines(garbled(awkward.ruling(history.world, random), random)), "fuzz")
        game.play(secret_source("fuzz"))
        codec.decode(codec.encode(game.unsaved()))

    fuzz(attempt)()


@pytest.mark.parametrize("rules", RULE_SETS)
def test_setups(rules):
    def attempt(random):
        text = "\n".join(line for line in starter_setup(rules).splitlines() if line and not line.startswith("#"))
        game, _ = found(setup_from("setup.toml", garbled(text, random).encode(), {}))
        game.open_next(secret_source("fuzz"))
        game.play(secret_source("fuzz"))
        codec.decode(codec.encode(game.unsaved()))

    fuzz(attempt)()


def test_sheets():
    setup, sheet = ((EXAMPLES / "dominions" / name).read_text("utf-8") for name in ("setup.toml", "hexes.csv"))
    fuzz(lambda r: found(setup_from("s.toml", setup.encode(), {"hexes.csv": garbled(sheet, r).encode()})))()


@pytest.mark.parametrize("name", ["a.eml", "a.mbox", "a.html", "a.txt"])
def test_mails_and_pages(name):
    text = {"a.mbox": f"From a\n{MAIL}\n" * 2, "a.html": MAIL[MAIL.index("<p") :]}.get(name, MAIL)
    fuzz(lambda random: OrderBatch(messages_from(name, garbled(text, random).encode())))()


def test_dice_files_and_patterns():
    def attempt(random):
        pattern = read_pattern(garbled("Enticing Vintage/*-war/x#2", random))
        assert not set(pattern) & set("[]?"), "these would be wildcards too"
        throws = TableRolls(garbled("aurel/discontent = 15  # low\n*/progress/* = 3 4\n", random))
        for roll, count in (("1/aurel/discontent", 1), ("1/a/progress/b#2", 2)):
            line = throws.take(roll, 20, count)
            assert line is None or (len(line.faces) == count and all(1 <= face <= 20 for face in line.faces))
        throws.settle()

    fuzz(attempt)()


def test_formulas_and_numbers(vale):
    def attempt(random):
        with suppress(Illegal):
            assert abs(read_number(garbled("-1,234.5e2", random), random.random() < 0.5)) <= 10**15
        formula = garbled('4d6kh3 + max(2d6!, "Aurel".military / 2) vs count(hex where owner = Brand) + 3d8r1', random)
        roll = Game(vale.rules, vale.state).ask_roll(formula, "a test", "gm")
        assert abs(roll.keep) <= len(roll.faces) <= 1000

    fuzz(attempt)()


def test_proofs_and_commitments(played):
    with Campaign.open(played) as campaign:
        proof = campaign.proof(viewer="gm")
    commitment = f"public: {proof.commitments['public']}"
    fuzz(lambda random: verify_proof(garbled(proof.text(), random), [commitment]))()
    fuzz(lambda random: verify_proof(proof.text(), [garbled(commitment, random)]))()


def test_templates(played):
    with Campaign.open(played) as campaign:
        lines = [line for line in campaign.default_templates().splitlines() if line and not line.startswith("#")]

        def attempt(random):
            given, _ = read_toml("templates.toml", garbled(random.choice(lines), random))
            write(campaign.report_document(viewer="gm", templates=checked_templates(given, campaign.rules)))

        fuzz(attempt)()


def test_an_import_is_refused_whole_or_has_every_hash(tmp_path):
    with Campaign.create(tmp_path / "a.ledger", sample_setup("houses", 1)) as campaign:
        campaign.fork("other", 0)
        good = list(Exporter(campaign.ledger))

    def attempt(random):
        lines = good.copy()
        at = random.randrange(len(lines))
        lines[at] = garbled(lines[at][:400].decode("latin-1"), random).encode() + lines[at][400:]
        with tempfile.TemporaryDirectory() as folder:
            try:
                with Campaign.import_(Path(folder, "b.ledger"), lines) as copy:
                    assert list(Exporter(copy.ledger)) == good
            except StoreError:
                assert list(Path(folder).iterdir()) == []

    fuzz(attempt)()


def test_bytes_that_a_terminal_could_not_decode_are_refused(played):
    with Campaign.open(played) as campaign:
        for attempt in (
            lambda: campaign.submit("ask: \udcff", "aurel"),
            lambda: campaign.whatif("odd", 3, drop=["\udcff"]),
            lambda: campaign.whatif("odd", 3, options={"question_turns": "\udcff"}),
            lambda: campaign.note("\udcff"),
        ):
            with pytest.raises(Refusal, match="not text"):
                attempt()
