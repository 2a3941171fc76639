"""The receipts for some orders, as a document."""

from collections.abc import Iterable, Sequence

from turnledger.domain.errors import Problem
from turnledger.domain.orders.submission import Receipt
from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph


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
        blocks += [block for label, lines in notes.items() if lines for block in (Heading(label, 3), Bullets(lines))]
    if passed_over:
        blocks += [Heading("Passed over"), Bullets([str(each) for each in passed_over])]
    return Document("", blocks)
