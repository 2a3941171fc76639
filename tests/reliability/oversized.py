"""Input just past each limit, and input within the limits that is as costly as we know how to make it."""

import io
import signal
import zipfile
from pathlib import Path

from openpyxl import Workbook

from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake import messages_from, read_text
from turnledger.commands.intake.grids import csv_grid
from turnledger.commands.intake.rule_files import load_rules
from turnledger.commands.intake.setups import read_setup
from turnledger.commands.intake.workbooks import workbook_grid
from turnledger.commands.promises.fixtures import actors_of
from turnledger.commands.samples import sample_setup
from turnledger.commands.verify import verify_proof
from turnledger.domain import limits
from turnledger.domain.lazy import LazyModule

resource = LazyModule("resource")  # Windows has no such module.

MEMORY, SECONDS = 1_000_000_000, 10
"""What each case may use. Any of them would take minutes or gigabytes if its cost grew faster than its size."""


def _file(text, size=None, name="input"):
    Path(name).write_text(text, encoding="utf-8")
    if size:
        with Path(name).open("r+b") as file:
            file.truncate(size)
    return name


def _houses(**more):
    Campaign.create("unmade.ledger", sample_setup("houses", 1) | more)


def _zip_of(size):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a", bytes(size))
    return packed.getvalue()


def _workbook_of(cells):
    book = Workbook()
    for row in range(1, cells // 16_000 + 2):
        book.active.cell(row, 16_000, 1)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _proof(dice, beacon=""):
    roll = f'{{"id":"1/a","audience":"gm","beacon":"{beacon}","sides":6,"faces":{[1] * 1000},"source":"keyed"}}'
    verify_proof(f'{{"turn":1,"keys":{{}},"commitments":{{}},"rolls":[{",".join([roll] * (dice // 1000 + 1))}]}}')


def _undo_after(turns):
    with Campaign.create("long.ledger", sample_setup("houses", 1)) as campaign:
        campaign.autoplay(turns)
        campaign.undo("too far")


def _odds_of_many(values):
    fields = dict.fromkeys((f"f{n}" for n in range(100)), "integer")
    setup = sample_setup("houses", values // 100 + 1) | {"fields": {"house": fields}}
    with Campaign.create("wide.ledger", setup) as campaign:
        campaign.odds([f"house.{name}" for name in fields], 1, 1)


def _rule_file(text):
    return load_rules(_file(f"[kinds.realm]\ngold = 1\n{text}", name="input.toml"))


def _sections(group, count):
    _rule_file("".join(f"[{group}.a{n}]\n" for n in range(count)))


def _doubling(parts):
    last = parts.bit_length()
    _rule_file("[formulas]\n" + "".join(f'f{n} = "f{n + 1} + f{n + 1}"\n' for n in range(last)) + f'f{last} = "1"')


def _repeating(times):
    rules = _rule_file(f'[steps.toil]\ndo = """\nrepeat {times} times:\n  let x = 1\n"""')
    with Campaign.create("toil.ledger", sample_setup(rules, 1)) as campaign:
        campaign.resolve()


_NESTED_COUNTS = "count(every hex where " * 4 + "yes" + ") > 0" * 3 + ")"

# For each limit, a case and words that its refusal must hold. A case takes a wide `dominions` campaign (c), one of
# its actors (a), and one more than the limit (n).
PAST_LIMITS = {
    "FILE_BYTES": (lambda c, a, n: read_text(_file("", 100 * n)), "20 MB"),
    "LINES_AND_TAGS": (lambda c, a, n: c.check("x\n" * n), ""),
    "NESTING": (lambda c, a, n: read_setup(_file("a = " + "[" * 100_000)), ""),
    "UNPACKED_BYTES": (lambda c, a, n: workbook_grid("a.xlsx", _zip_of(n), None, "hex", ["id"]), "100 MB"),
    "SHEET_CELLS": (lambda c, a, n: workbook_grid("a.xlsx", _workbook_of(n), "Sheet", "hex", ["id"]), ""),
    "SHEET_ROWS": (lambda c, a, n: csv_grid("a.csv", "id\n" + "\n" * n + "1", ["id"]), "a.csv"),
    "SHEET_COLUMNS": (lambda c, a, n: csv_grid("a.csv", "id,name\n" + "1," * n, ["id", "name"]), "a.csv"),
    "DESK_LINES": (lambda c, a, n: c.apply_desk("== 1/a\n" * (n + 1)), ""),
    "LINE_LENGTH": (lambda c, a, n: c.check("ask: " + "x" * n, a), ""),
    "TEXT_LENGTH": (lambda c, a, n: c.note("x" * n), ""),
    "NAME_LENGTH": (lambda c, a, n: c.rule(f"set {a} name {'x' * n}", "why"), ""),
    "NAME_WORDS": (lambda c, a, n: c.rule(f"set {a} name {'x ' * n}", "why"), ""),
    "BRANCH_NAME": (lambda c, a, n: c.fork("x" * n, 0), ""),
    "LIST_ITEMS": (lambda c, a, n: _houses(fields={"house": {"x": "list"}}, house=[{"name": "A", "x": "1;" * n}]), ""),
    "NUMBER": (lambda c, a, n: c.rule(f"set {a} treasury {n}", "why"), ""),
    "NUMBER_LENGTH": (lambda c, a, n: c.rule(f"set {a} treasury {'0' * n}", "why"), "too long"),
    "ENTITIES": (lambda c, a, n: _houses(house=[{}] * n), ""),
    "CUSTOM_FIELDS": (lambda c, a, n: _houses(fields={"house": {f"f{i}": "text" for i in range(n)}}), ""),
    "FIRST_TURN": (lambda c, a, n: _houses(turn=n), str(limits.FIRST_TURN)),
    "SAMPLE_ACTORS": (lambda c, a, n: sample_setup("houses", n), ""),
    "BLOCKS": (lambda c, a, n: c.check(f"orders for {a}\n" * 10 * n), ""),
    "DRAFT_LENGTH": (lambda c, a, n: c.draft(("word " * 200 + "\n") * (n // 900), a), ""),
    "DRAFT_LINES": (lambda c, a, n: c.draft("- Put up a temple\n" * n, a), ""),
    "BLOCKS_PER_ACTOR": (lambda c, a, n: c.check(f"more orders for {a}\n" * n), ""),
    "ORDERS_PER_ACTOR": (lambda c, a, n: c.check("ask: Why?\n" * n, a), ""),
    "TREATY_PARTIES": (lambda c, a, n: c.check(f"offer X to {', '.join(actors_of(c)[1:n])}: peace", a), ""),
    "TREATY_TERMS": (lambda c, a, n: c.check(f"offer X to {actors_of(c)[1]}: {'we pay 1; ' * n}", a), ""),
    "TREATIES_OFFERED": (lambda c, a, n: c.check(f"offer X to {actors_of(c)[1]}: peace\n" * n, a), ""),
    "ALTERNATIVES": (lambda c, a, n: c.check(" else ".join(["recruit"] * n), a), "at most 5 orders"),
    "FALLBACKS": (lambda c, a, n: c.check("tax low else tax high\n" * n, a), ""),
    "CONDITION_LENGTH": (lambda c, a, n: c.check(f'if "{"x" * n}": recruit', a), ""),
    "STANDING_TURNS": (lambda c, a, n: c.check(f"for {n} turns: recruit", a), ""),
    "RULING_LINES": (lambda c, a, n: c.rule([f"add {a} treasury 1"] * n, "why"), ""),
    "MODIFIERS": (lambda c, a, n: c.rule(["modify * 1"] * n, "why"), ""),
    "DICE": (lambda c, a, n: c.roll(f"{n}d6", "luck"), ""),
    "SIDES": (lambda c, a, n: c.roll(f"d{n}", "luck"), ""),
    "DICE_TERMS": (lambda c, a, n: c.roll("sum(d6 for h in every hex)", "luck"), ""),
    "OPEN_DICE": (lambda c, a, n: c.roll(f"{n}d6!", "luck"), ""),
    "FORMULA_DEPTH": (lambda c, a, n: c.roll("abs(" * n + "d6" + ")" * n, "luck"), ""),
    "FORMULA_SIZE": (lambda c, a, n: _doubling(n), ""),
    "FORMULA_STEPS": (lambda c, a, n: c.roll(f"d6 + {_NESTED_COUNTS}", "luck"), "more work"),
    "POWER": (lambda c, a, n: c.roll(f"d6 + 1 ^ {n}", "luck"), ""),
    "RULE_FILE_LENGTH": (lambda c, a, n: _rule_file("#" * n), ""),
    "RULE_KINDS": (lambda c, a, n: _sections("kinds", n), ""),
    "RULE_ACTIONS": (lambda c, a, n: _sections("actions", n), ""),
    "RULE_STEPS_DECLARED": (lambda c, a, n: _sections("steps", n), ""),
    "RULE_STEPS": (lambda c, a, n: _repeating(n + limits.RULE_STEPS_PER_ENTITY), "more work"),
    "DICE_LINES": (lambda c, a, n: c.resolve(dice="a/b = 1\n" * n), ""),
    "DICE_PATTERNS": (lambda c, a, n: c.resolve(dice="a/* = 1\n" * n), ""),
    "PROOF_DICE": (lambda c, a, n: _proof(n), ""),
    "PROOF_HASHED": (lambda c, a, n: _proof(1, "x" * (n // 1000)), "too large"),
    "AUTOPLAY_TURNS": (lambda c, a, n: c.autoplay(n), ""),
    "UNDO_TURNS": (lambda c, a, n: _undo_after(n), ""),
    "ODDS_TURNS": (lambda c, a, n: c.odds(turns=n), ""),
    "ODDS_RUNS": (lambda c, a, n: c.odds(runs=n), ""),
    "ODDS_WORK": (lambda c, a, n: c.odds(turns=100, runs=n // 100 // len(actors_of(c)) + 1), ""),
    "ODDS_VALUES": (lambda c, a, n: _odds_of_many(n), ""),
}
_MARKUP = ["[quote]", "~~", "*", "\\", "&amp;", ":", "turn 1 ", "a\u0336", "[url=", " ", "1.", "On ", "\ufeff", "1:11 "]
COSTLY = {
    "unknown actors": lambda c, a: c.check("".join(f"orders for nobody{n}\n" for n in range(limits.BLOCKS))),
    "unknown names": lambda c, a: c.check((f"orders for {a}\n" + "give 5 to nobody at all\n" * 499) * 4),
    "one actor's blocks": lambda c, a: c.check(f"orders for {a}\n" * limits.BLOCKS),
    "stars": lambda c, a: c.resolve(dice="*a" * 1900 + "b = 1"),
    "a number in hexadecimal": lambda c, a: read_setup(_file("turn = 0x" + "f" * 1_000_000)),
    "markup": lambda c, a: c.check("\n".join(f"orders for {a}\n{mark * 10_000}x" for mark in _MARKUP)),
    "open tags": lambda c, a: c.check(messages_from("a.html", b"<div><blockquote><table><td><a " * 10_000)),
}


def run_cases(ledger):
    """Runs each case under a cap on memory, and returns the refusals by name. A case that takes too long raises."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    cases = {name: (case, getattr(limits, name) + 1) for name, (case, _) in PAST_LIMITS.items()}
    told = {}

    def overrun(*_):
        raise TimeoutError(f"case {len(told) + 1}, after {list(told)[-1:]}")

    signal.signal(signal.SIGPROF, overrun)
    with Campaign.open(ledger) as campaign:
        actor = actors_of(campaign)[0]
        for name, (case, *size) in (cases | {name: (case,) for name, case in COSTLY.items()}).items():
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                case(campaign, actor, *size)
                told[name] = ""
            except Refusal as refusal:
                told[name] = str(refusal)[:2000]
    signal.setitimer(signal.ITIMER_PROF, 0)
    return told
