"""What a promotion did, told to the GM."""

from collections.abc import Callable

from msgspec import Struct

from turnledger.domain import hints
from turnledger.projections.document import Bullets, Document, Item, Paragraph


class Promoted(Struct):
    """`carried` and `left_behind` are ids of the former canon's inputs; `lapsed` says why carried orders fell."""

    branch: str
    former: str
    from_turn: int
    reroll: bool
    orders_changed: list[tuple[int, str]]
    carried: list[str] = []
    left_behind: list[str] = []
    lapsed: list[str] = []


def promoted_document(done: Promoted, name_of: Callable[[str], str] = str) -> Document:
    lists = {
        "Carried over:": done.carried,
        "Carried over, but no longer legal:": done.lapsed,
        f"Left behind on {done.former}:": done.left_behind,
        "The report will flag these orders as changed after they were locked or rolled for:": [
            f"{name_of(actor)}, turn {turn}" for turn, actor in done.orders_changed
        ],
    }
    summary = f"{done.branch} is now canon. ", hints.READ_BRANCH.format(branch=done.former)
    flag = " The report will flag that dice were rolled again." * done.reroll
    return Document("", [Paragraph((*summary, flag)), Bullets([Item(k, v) for k, v in lists.items() if v])])
