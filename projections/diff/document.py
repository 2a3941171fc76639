"""A comparison of two branches, with what matters first."""

from collections.abc import Sequence
from decimal import Decimal

from turnledger.domain import hints
from turnledger.projections.arithmetic import number
from turnledger.projections.diff import Comparison
from turnledger.projections.diff.lapses import Lapse
from turnledger.projections.diff.states import Difference
from turnledger.projections.document import Block, Bullets, Document, Heading, Item, Paragraph, Table
from turnledger.projections.sentences import figure_text


def _is_long(each: Difference) -> bool:
    """Whether a difference would stretch its table, and so is listed under it."""
    return max(len(str(each.a)), len(str(each.b))) > 20 or len(each.field) > 28


def comparison_document(found: Comparison, most: int | None = 12) -> Document:
    """Each list is cut to `most` lines, or with None, given whole."""
    title = f"{found.b} against {found.a}, {'in' if found.open else 'after'} turn {found.turn}"
    lead: list[Block] = []
    if found.further:
        lead.append(Paragraph(f"{found.further} has been played further, and its later turns are left out."))
    if found.identical:
        return Document(title, [Paragraph(f"The two are the same{' up to here' * bool(lead)}."), *lead])

    def cut(lines: Sequence[str]) -> list[str]:
        left = len(lines) - (most or len(lines))
        return [*lines[:most], *([f"and {left:,} more"] if left > 0 else ())]

    def table(rows: list[Difference]) -> list[Block]:
        short = [d for d in rows[:most] if not _is_long(d)]
        cells = [(d.name, d.field, d.a, d.b, None if d.delta is None else number(str(d.delta), "+")) for d in short]
        long = [
            Item(f"{d.name}, {d.field}", [f"{found.a}: {figure_text(d.a)}", f"{found.b}: {figure_text(d.b)}"])
            for d in filter(_is_long, rows[:most])
        ]
        left = len(rows) - (most or len(rows))
        more = [Paragraph((f"And {left:,} more. ", hints.DIFF_ALL.format(a=found.a, b=found.b)))]
        grid = [Table(("", "", found.a, found.b, "Change"), cells)] if cells else []
        return [*grid, Bullets(long), *(more if left > 0 else ())]

    def lapse_lines(lapsed: list[Lapse]) -> list[str]:
        return cut([f"Turn {each.turn}, {each.actor}: “{each.text}”. {each.reason}" for each in lapsed])

    blocks: list[Block] = [*lead, Heading("Who gains and who loses")]
    fields = list(dict.fromkeys(each.field for each in found.standings))
    largest = sorted(found.standings, key=lambda each: (fields.index(each.field), -abs(Decimal(each.delta or 0))))
    blocks += table(largest) if largest else [Paragraph("No actor's standing differs.")]
    if parted := found.parting:
        sides = [
            Item(f"Only in {name}:", cut(lines)) for name, lines in ((found.a, parted.a), (found.b, parted.b)) if lines
        ]
        when = "the setup" if parted.in_setup else f"turn {parted.turn}"
        blocks += [Heading(f"The histories part in {when}"), Bullets(sides)]
    if found.lapsed:
        blocks += [Heading(f"Orders and rulings that lapse in {found.b}"), Bullets(lapse_lines(found.lapsed))]
    if found.revived:
        blocks += [Heading(f"Failed in {found.a}, and hold in {found.b}"), Bullets(lapse_lines(found.revived))]
    if found.lapses_through < found.turn:
        rest = f"Those after turn {found.lapses_through} are left out. "
        blocks.append(Paragraph((rest, hints.DIFF_ALL.format(a=found.a, b=found.b))))
    only = [
        f"Only in {name}: {', '.join(cut(names))}"
        for name, names in ((found.a, found.only_in_a), (found.b, found.only_in_b))
        if names
    ]
    if found.differences or only:
        blocks += [
            Heading("Other differences"),
            *(table(found.differences) if found.differences else ()),
            Bullets(only),
        ]
    return Document(title, blocks)
