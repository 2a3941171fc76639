"""What `verify` and `replay` found, as data and as documents."""

from msgspec import Struct

from turnledger.domain import hints
from turnledger.domain.words import counted
from turnledger.projections.document import Block, Bullets, Document, Heading, Inline, Mono, Paragraph, Strong


class Correction(Struct):
    """An `undo` or a `promotion`."""

    kind: str
    recorded_at: str
    what: str
    reason: str


class PublishedHash(Struct):
    """Where a published hash lies. It is not `in_effect` if an undo or a promotion has set its entry aside."""

    hash: str
    branch: str
    turn: int
    recorded_at: str
    in_effect: bool
    since: list[Correction]


class Verification(Struct):
    """What `verify` found.

    `stored`, `intact` and `snapshots` are of the whole ledger; the rest is of one branch's history in effect.

    `old_seals` were made under an earlier version of the rule set, whose names differ, and so are not compared.
    `doubts` name the turns whose dice the GM could have chosen through a beacon.
    """

    ok: bool
    stored: int
    intact: dict[str, int]
    snapshots: int
    problems: list[str] = []
    branch: str | None = None
    head: str | None = None
    events: int = 0
    seals: int = 0
    old_seals: int = 0
    keyed_rolls: int = 0
    table_rolls: int = 0
    rules_agree: bool | None = None
    published: PublishedHash | None = None
    drand_rounds: int = 0
    doubts: list[str] = []


class ReplayResult(Struct):
    """What `replay` found.

    `turn` is the last one resolved. With `open_turn`, the digest also covers what has happened in that.
    """

    branch: str
    turn: int
    open_turn: int | None
    entries: int
    digest: str
    sealed: bool | None
    """Whether the fold gave the seal of `turn`; None if that is an earlier version's."""
    dropped: bool = False
    refilled: int = 0
    problems: list[str] = []


def intact_text(found: Verification) -> str:
    sound = sum(found.intact.values())
    stored = counted(found.stored, "stored entry", "stored entries")
    return f"{sound:,} of {stored} {'is' if sound == 1 else 'are'} intact."


def verification_document(found: Verification) -> Document:
    """The findings on a ledger that passed."""
    entries, branches = counted(found.stored, "entry", "entries"), counted(len(found.intact), "branch", "branches")
    old = f" Another {found.old_seals:,} are of an older version of the rules, and cannot be compared."
    lines: list[Inline] = [
        f"Hashes: {entries} on {branches}, and {counted(found.snapshots, 'snapshot')}, are intact.",
        f"State: the {counted(found.events, 'event')} of {found.branch} give its {counted(found.seals, 'seal')}."
        + old * bool(found.old_seals),
        f"Dice: the secrets give the faces of {counted(found.keyed_rolls, 'keyed roll')}."
        + f" No secret can prove the {counted(found.table_rolls, 'table roll')}." * bool(found.table_rolls),
        *([f"Beacons: drand signed {counted(found.drand_rounds, 'round')}."] if found.drand_rounds else ()),
        "Rules: today's rules give every recorded result."
        if found.rules_agree
        else ("Rules: not run again. ", hints.VERIFY_RULES),
        ("Head: ", Mono(found.head or "")),
    ]
    verdict = "The ledger is intact, but some of its dice are in doubt." if found.doubts else "The ledger is sound."
    blocks: list[Block] = [Paragraph((Strong(verdict),)), Bullets([*found.doubts, *lines])]
    if published := found.published:
        where = f"turn {published.turn} on {published.branch}, recorded {published.recorded_at}"
        aside = "" if published.in_effect else " Its entry is still stored, but no longer in effect."
        since = "Since then:" if published.since else "There has been no undo or promotion since."
        blocks += [
            Heading("The published hash"),
            Paragraph(f"It is from {where}. Nothing up to it was rewritten or cut.{aside} {since}"),
            Bullets([f"{each.recorded_at}: {each.what}. Reason: “{each.reason}”" for each in published.since]),
        ]
    else:
        blocks.append(Paragraph(("A ledger rewritten whole would pass too. ", hints.VERIFY_HEAD)))
    return Document("", blocks)


def replayed_document(found: ReplayResult) -> Document:
    until = f"the end of turn {found.turn}" if found.open_turn is None else f"the open turn, {found.open_turn}"
    lines: list[Inline] = [
        ("Digest: ", Mono(found.digest)),
        f"The seal of turn {found.turn} "
        + ("matches." if found.sealed else "is of an earlier version of the rules, and cannot be compared."),
    ]
    if found.dropped:
        lines.append("A snapshot did not match its seal, so the caches were dropped.")
    if found.refilled:
        lines.append(f"Rebuilt {counted(found.refilled, 'snapshot')}.")
    told = f"Replayed {counted(found.entries, 'entry', 'entries')} of {found.branch}, up to {until}."
    return Document("", [Paragraph(told), Bullets(lines)])
