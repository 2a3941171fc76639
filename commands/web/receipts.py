"""Receipts for orders, as a page shows them."""

from msgspec.structs import replace

from turnledger.domain.errors import Problem
from turnledger.domain.orders.submission import Receipt
from turnledger.projections.document import Bullets, Document, Paragraph, section
from turnledger.projections.receipts import Submitted, ignored_text, outcome_text, receipts_document


def _for_page(receipt: Receipt) -> Receipt:
    """The editor sends the whole list each time, and an order that is in it again has not been replaced."""
    replaced = [text for text in receipt.replaced if text not in receipt.understood]
    return replace(receipt, warnings=[*map(Problem.in_form, receipt.warnings)], replaced=replaced)


def receipts(done: Submitted, opening: str = "", only_checked: bool = False) -> Document:
    """A page's receipts. `opening` replaces the usual first words, for a page that has more to say."""
    skipped = section("Skipped, and not recorded", [Bullets([str(each.in_form()) for each in done.skipped])])
    given = receipts_document(
        map(_for_page, done.receipts),
        [*map(Problem.in_form, done.passed_over)],
    )
    lead = Paragraph(f"{opening or outcome_text(done, only_checked)} {ignored_text(done)}".strip())
    return Document("", [lead, *skipped, *given.blocks])
