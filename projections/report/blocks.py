"""Pieces of a document that the full report, the brief one and the chronicle share."""

from collections.abc import Iterable

from turnledger.projections import document as doc
from turnledger.projections.document import Item, Mono, Paragraph, Strong, Table
from turnledger.projections.report.model import AnsweredQuestion, Note, OrderLine, RollLine, Standings
from turnledger.projections.report.wording import heading, tallied


def roll_item(roll: RollLine) -> Item:
    """A roll with its id, and the arithmetic of its target under it."""
    return Item((f"{roll.text}  ", Mono(roll.id)), [f"Needed: {roll.target}"] if roll.target else [])


def standings_table(table: Standings) -> Table:
    """The standings, with a column for the change in the first if anyone's has moved."""
    moved = any(row.gain for row in table.rows)
    names = [heading(name) for name in table.fields]
    rows = [
        (row.rank, row.name, row.values[0], *[f"{row.gain:+,}" if row.gain else None] * moved, *row.values[1:])
        for row in table.rows
    ]
    return Table(("", "", *names[:1], *["Change"] * moved, *names[1:]), rows)


def note_quote(note: Note) -> doc.Quote:
    return doc.Quote(note.text, ", ".join(filter(None, [note.by, note.addressed])))


def headline(quote: doc.Quote) -> Paragraph:
    """One of the GM's headlines. A private one says who may read it."""
    readers = quote.by.partition(", ")[2]
    return Paragraph((Strong(quote.text), f" ({readers})") if readers else (Strong(quote.text),))


def answer_lines(answer: AnsweredQuestion | None) -> list[str]:
    """The GM's answer and what followed from it, to stand under the action."""
    if answer is None:
        return []
    return [
        f"The GM: “{answer.text}”" if answer.text else "The GM has judged this.",
        *tallied(line.text for line in answer.results),
    ]


def status_in_words(order: OrderLine) -> str:
    """What became of an order, in a word or two. It is empty for another actor's order."""
    if order.unanswered:
        return "with the GM"
    return {"pending": "still to run", "given": ""}.get(order.status, order.status)


def untold_reason(order: OrderLine, told: Iterable[str]) -> list[str]:
    """Why an order failed or was skipped, unless one of the sentences about it has said so."""
    return [order.reason] if order.reason and not any(order.reason in text for text in told) else []
