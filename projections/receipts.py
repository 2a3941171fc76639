"""What became of some messages with orders, as data and in the words that every front uses."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from turnledger.domain.errors import Problem
from turnledger.domain.orders.submission import Receipt
from turnledger.domain.words import counted
from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph, section

UNCHANGED = "Your orders are unchanged."


class Submitted(Struct):
    """What became of some messages. `ignored` counts the lines outside any block, comments aside."""

    receipts: list[Receipt]
    skipped: list[Problem]
    """The problems of blocks that were left out, and the messages that could not be read."""
    ignored: int
    passed_over: list[Problem] = []
    """What needed no filing, such as a message that was filed before, and lines that came near to being orders."""


def outcome_text(done: Submitted, only_checked: bool = False, to_player: bool = False) -> str:
    """Whether anything was recorded, in a sentence or two."""
    if only_checked:
        return "These would be accepted. Nothing was recorded."
    if done.receipts:
        return "Recorded."
    return UNCHANGED if to_player else "Nothing new to record."


def ignored_text(done: Submitted) -> str:
    return f"Ignored {counted(done.ignored, 'line')} outside any block." if done.ignored else ""


def receipts_document(receipts: Iterable[Receipt], passed_over: Sequence[Problem] = ()) -> Document:
    """A receipt for each block that was filed, and then what was passed over."""
    blocks: list[Block] = []
    for receipt in receipts:
        title = ("more " * receipt.more + "secret " * receipt.secret + "orders").capitalize()
        blocks.append(Heading(f"{title} for {receipt.name}, turn {receipt.turn}"))
        blocks.append(Bullets(receipt.understood) if receipt.understood else Paragraph("No orders."))
        notes = {
            "Warnings": [str(warning) for warning in receipt.warnings],
            "Ignored, as quoted, struck out or not ticked": receipt.ignored,
            "Not repeated from last turn": receipt.not_repeated,
            "Replaced": receipt.replaced,
            "Standing orders ended": receipt.ended,
        }
        for label, lines in notes.items():
            blocks += section(label, [Bullets(lines)], level=3)
    return Document("", [*blocks, *section("Passed over", [Bullets([str(each) for each in passed_over])])])
