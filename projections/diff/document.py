"""A comparison of two branches, with what matters first."""

from collections.abc import Sequence
from decimal import Decimal

from turnledger.domain import hints
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.arithmetic import number
from turnledger.projections.diff import BranchDifference, Comparison
from turnledger.projections.diff.lapses import Lapse
from turnledger.projections.diff.states import Difference
from turnledger.projections.document import Block, Bullets, Document, Heading, Item, Paragraph, Strong, Table, section
from turnledger.projections.sentences import figure_text


def _is_long(each: Difference) -> bool:
    """Whether a difference would stretch its table, and so is listed under it."""
    return max(len(str(each.a)), len(str(each.b))) > 20 or len(each.field) > 28


def comparison_document(found: Comparison, most: int | None = 12) -> Document:
    """A comparison as a document. Each list is cut to `most` lines, or with None, given whole."""
    blocks = _new_rules(found, most) if found.new_rules else []
    if found.superseded:
        blocks += [Paragraph("The new setup takes the place of these earlier corrections:"), Bullets(found.superseded)]
    if found.unjudged:
        warning = Strong(f"In {found.b}, these conditions have no verdict from you, and count as no.")
        conditions = [f"Turn {each.turn}, {each.actor}: “{each.text}”" for each in found.unjudged]
        blocks += [Paragraph((warning, " ", hints.GIVE_VERDICTS)), Bullets(_cut(conditions, most))]
    blocks += _DifferenceSections(found, most).blocks()
    if canon := found.from_canon:
        blocks += [Heading(f"Against canon, {canon.a}: all that promoting {canon.b} would change")]
        blocks += _DifferenceSections(canon, most).state_blocks()
    return Document(f"{found.b} against {found.a}, {'in' if found.open else 'after'} turn {found.turn}", blocks)


def _new_rules(found: Comparison, most: int | None) -> list[Block]:
    warning = Strong(f"Today's rules do not give the recorded results of the turns that {found.b} plays again.")
    if (alone := found.rule_changes) is None:
        return [Paragraph((warning, " The differences below include the effect of that."))]
    below = "your change alone" if found.a == alone.b else "the rules and your change together"
    return [
        Paragraph((warning, f" {alone.b} plays them with no other change. Promoting {found.b} brings in both.")),
        Heading(f"The effect of the rules alone: {alone.b} against {alone.a}"),
        *_DifferenceSections(alone, most).state_blocks(),
        Paragraph((Strong(f"What follows is the effect of {below}."),)),
    ]


class _DifferenceSections:
    """The sections of one comparison."""

    def __init__(self, found: BranchDifference, most: int | None) -> None:
        self.found, self.most = found, most
        self.show_all = hints.DIFF_ALL.format(a=found.a, b=found.b)

    def blocks(self) -> list[Block]:
        found = self.found
        lead = [Paragraph(f"{found.further} has been played further, and its later turns are left out.")]
        lead = lead if found.further else []
        if found.identical:
            return [Paragraph("The two are the same up to here." if lead else "The two are the same."), *lead]
        blocks: list[Block] = [*lead, Heading("Who gains and who loses"), *self._standings()]
        if parted := found.parting:
            sides = {found.a: parted.a, found.b: parted.b}
            items = [Item(f"Only in {name}:", _cut(lines, self.most)) for name, lines in sides.items() if lines]
            when = "the setup" if parted.in_setup else f"turn {parted.turn}"
            blocks += [Heading(f"The histories part in {when}"), Bullets(items)]
        blocks += section(f"Orders and rulings that lapse in {found.b}", [self._lapses(found.lapsed)])
        blocks += section(f"Failed in {found.a}, and hold in {found.b}", [self._lapses(found.revived)])
        if found.lapses_through < found.turn:
            blocks.append(Paragraph((f"Those after turn {found.lapses_through} are left out. ", self.show_all)))
        return [*blocks, *section("Other differences", self._others())]

    def state_blocks(self) -> list[Block]:
        """The blocks that show the values which differ."""
        return [*self._standings(), *self._others()]

    def _standings(self) -> list[Block]:
        rows = self.found.standings
        fields = list(dict.fromkeys(each.field for each in rows))
        largest = sorted(rows, key=lambda each: (fields.index(each.field), -abs(Decimal(each.delta or 0))))
        return self._table(largest) if rows else [Paragraph("No actor's standing differs.")]

    def _others(self) -> list[Block]:
        found = self.found
        sides = {found.a: found.only_in_a, found.b: found.only_in_b}
        only = [f"Only in {name}: {', '.join(_cut(names, self.most))}" for name, names in sides.items() if names]
        return [*self._table(found.differences), Bullets(only)] if found.differences or only else []

    def _table(self, rows: list[Difference]) -> list[Block]:
        a, b, shown = self.found.a, self.found.b, rows[: self.most]
        short = [d for d in shown if not _is_long(d)]
        cells = [
            (d.name, _in_words(d), d.a, d.b, None if d.delta is None else number(str(d.delta), "+")) for d in short
        ]
        long = [
            Item(f"{d.name}, {_in_words(d)}", [f"{a}: {figure_text(d.a)}", f"{b}: {figure_text(d.b)}"])
            for d in filter(_is_long, shown)
        ]
        blocks: list[Block] = [Table(("", "", a, b, "Change"), cells), Bullets(long)] if cells else [Bullets(long)]
        if len(shown) < len(rows):
            blocks.append(Paragraph((f"And {len(rows) - len(shown):,} more. ", self.show_all)))
        return blocks

    def _lapses(self, lapses: list[Lapse]) -> Bullets:
        lines = [f"Turn {each.turn}, {each.actor}: “{each.text}”. {each.reason}" for each in lapses]
        return Bullets(_cut(lines, self.most))


def _cut(lines: Sequence[str], most: int | None) -> list[str]:
    shown = list(lines[:most])
    return shown if len(shown) == len(lines) else [*shown, f"and {len(lines) - len(shown):,} more"]


def _in_words(difference: Difference) -> str:
    """The name of a field, with its key if it is a map. An option or a table keeps the path that a ruling takes."""
    field, _, key = difference.field.replace("_", " ").partition(".")
    return difference.field if difference.entity == CAMPAIGN else f"{field} ({key})" if key else field
