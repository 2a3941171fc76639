"""Receipts for orders, as a page shows them."""

from msgspec.structs import replace

from turnledger.commands.submit import Submitted
from turnledger.domain.errors import Problem
from turnledger.domain.words import counted
from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph
from turnledger.projections.receipts import receipts_document


def receipts(done: Submitted, opening: str) -> Document:
    outside = f" {counted(done.ignored, 'line')} outside any block ignored." * bool(done.ignored)
    skipped: list[Block] = [
        Heading("Skipped, and not recorded"),
        Bullets([str(each.in_form()) for each in done.skipped]),
    ]
    given = receipts_document(
        (replace(each, warnings=[*map(Problem.in_form, each.warnings)]) for each in done.receipts),
        [*map(Problem.in_form, done.passed_over)],
    )
    return Document("", [Paragraph(opening + outside), *(skipped if done.skipped else ()), *given.blocks])
