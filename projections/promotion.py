"""What a promotion did, told to the GM."""

from collections.abc import Callable

from msgspec import Struct

from turnledger.domain import hints
from turnledger.projections.diff import Comparison
from turnledger.projections.diff.document import comparison_document
from turnledger.projections.document import Block, Bullets, Document, Heading, Inline, Item, Paragraph


class PromotionResult(Struct):
    """A promotion, or its `preview`. `difference` is the branch against the former canon.

    `carried` and `left_behind` are ids of the former canon's inputs, and `lapsed` says why carried orders fell.
    `new_rules` says that the branch replayed turns under rules that have changed since.
    """

    branch: str
    former: str
    from_turn: int
    reroll: bool
    orders_changed: list[tuple[int, str]]
    carried: list[str] = []
    left_behind: list[str] = []
    lapsed: list[str] = []
    new_rules: bool = False
    preview: bool = False
    difference: Comparison | None = None


def promotion_document(done: PromotionResult, name_of: Callable[[str], str] = str) -> Document:
    lists = {
        "Carried over:": done.carried,
        "Carried over, but no longer legal:": done.lapsed,
        f"Left behind on {done.former}:": done.left_behind,
        "The report will flag these orders as changed after they were locked or rolled for:": [
            f"{name_of(actor)}, turn {turn}" for turn, actor in done.orders_changed
        ],
    }
    summary: Inline = f"{done.branch} is now canon. ", hints.READ_BRANCH.format(branch=done.former)
    blocks: list[Block] = [Paragraph("This is a preview, and canon is unchanged." if done.preview else summary)]
    if done.reroll:
        blocks.append(Paragraph("The report will flag that dice were rolled again."))
    if done.new_rules:
        blocks.append(Paragraph("The report will say that a change of the rules has changed results too."))
    blocks.append(Bullets([Item(title, items) for title, items in lists.items() if items]))
    if done.difference:
        difference = comparison_document(done.difference)
        blocks += [Heading(f"What changes: {difference.title}"), *difference.blocks]
    return Document("", blocks)
