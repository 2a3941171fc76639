"""A report as a document. What the reader must know comes first, and what is only for checking is folded."""

from collections.abc import Iterator
from itertools import compress, zip_longest

from turnledger.domain.audience import PUBLIC, RESERVED
from turnledger.domain.display import Sheet
from turnledger.projections import document as doc
from turnledger.projections.document import (
    Block,
    Bullets,
    Fold,
    Heading,
    Inline,
    Mono,
    Paragraph,
    Strong,
    Table,
    section,
)
from turnledger.projections.report.blocks import standings_table
from turnledger.projections.report.model import Report
from turnledger.projections.report.turn_layout import TurnLayout
from turnledger.projections.report.wording import heading, tallied

_LONG_SHEET = 15
_LONG_CELL = 24


def report_document(report: Report, picture: str = "") -> doc.Document:
    """A report as a document. `picture` is the map as SVG, for the formats that can show it."""
    told, since = TurnLayout(report, report.told, 2), report.since and TurnLayout(report, report.since, 3)
    notices = [*report.notices, *report.told.notices, *(report.since.notices if report.since else ())]
    has_date = report.date.casefold() != f"turn {report.turn}"
    blocks: list[Block] = [
        Paragraph((Strong(report.date), f". {_byline(report)}") if has_date else _byline(report)),
        *section("Notices", [Bullets(tallied(notices))]),
        *section("Warnings", [Bullets(report.warnings)]),
        *told.story(),
        *told.accounts(),
        *(section(f"Since then, in turn {since.told.turn}", since.all()) if since else ()),
        *section("Waiting for the GM", [Bullets([(f"{text}  ", Mono(key)) for key, text in report.questions.items()])]),
        *section("Your figures", _figures(report)),
        *section("Standings", _standings(report)),
        *([doc.Figure(picture, "The map")] if picture else ()),
    ]
    for sheet in report.sheets:
        table = _without_blank_columns(sheet)
        long = len(sheet.rows) > _LONG_SHEET
        blocks += [Heading(sheet.title), Fold(f"All {len(sheet.rows):,} rows", [table]) if long else table]
    blocks += section("For the record", [*_proof(report), *told.details()])
    if report.upcoming:
        blocks += [
            Heading("What comes next"),
            Paragraph(report.upcoming),
            Bullets(report.due),
            doc.Code(report.template),
        ]
    return doc.Document(title_of(report), blocks)


def title_of(report: Report) -> str:
    when = {"opening": "the opening", "open": f"turn {report.turn} so far"}.get(report.stage, f"turn {report.turn}")
    return f"{report.campaign}: {when}"


def _byline(report: Report) -> str:
    if report.viewer in RESERVED:
        return "The public report." if report.viewer == PUBLIC else "For the GM only."
    rest = " The rest of the world's news is in the public report." * report.abridged
    return f"Private to {report.viewer_name}.{rest}"


def _without_blank_columns(sheet: Sheet) -> Table:
    used = [any(cell not in (None, "") for cell in column) for column in zip_longest(*sheet.rows)]
    return Table([*compress(sheet.columns, used)], [[*compress(row, used)] for row in sheet.rows])


def _figures(report: Report) -> Iterator[Block]:
    long = [each for each in report.figures if max(len(str(each.before)), len(str(each.after))) > _LONG_CELL]
    rows = [(heading(each.field), each.after, each.before) for each in report.figures if each not in long]
    yield (
        Table(("", "Now", "Was"), rows) if any(row[2] is not None for row in rows) else Table((), [r[:2] for r in rows])
    )
    yield Fold("Lists", [Bullets([f"{heading(each.field)}: {each.after}" for each in long])])


def _standings(report: Report) -> Iterator[Block]:
    yield standings_table(report.standings)
    if report.standings.unlisted:
        yield Paragraph(f"The public report ranks {report.standings.unlisted:,} more.")


def commitment_lines(report: Report, turn: int) -> Iterator[tuple[bool, Inline]]:
    """Each commitment to a turn's dice, and whether it is one that the reader can check."""
    for audience, commitment in report.commitments[turn].items():
        whose = "your" if audience == report.viewer != PUBLIC else audience
        yield audience in (PUBLIC, report.viewer), (f"Commitment to {whose} dice, turn {turn}: ", Mono(commitment))


def _proof(report: Report) -> Iterator[Block]:
    lines: list[Inline] = [("Head of the ledger: ", Mono(report.head))]
    others: list[Inline] = []
    for turn in report.commitments:
        for is_own, line in commitment_lines(report, turn):
            (lines if is_own else others).append(line)
    yield Bullets(lines)
    yield Fold("Each actor's commitments", [Bullets(others)])
