"""One actor's drafted lines, as later posts add to them, revise them and replace them."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum

from turnledger.domain import limits
from turnledger.domain.drafting.checker import Checker, split_prefix
from turnledger.domain.drafting.guesses import Guess
from turnledger.domain.drafting.headings import ActorHeading
from turnledger.domain.drafting.model import DraftLine
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.orders.comments import escape_comment_marks
from turnledger.domain.schema.forms import Order

_AFRESH = re.compile(
    r"\b(?:revised|updated|new|final|corrected|replacement) (?:orders|actions|list|version)|from scratch|"
    r"(?:ignore|disregard|scrap|scratch|forget|replac\w+|supersed\w+) (?:all |everything |of )*"
    r"(?:(?:my|the|that) )?(?:\w+ )?(?:above|post|orders|actions|everything|all that)\b",
    re.IGNORECASE,
)
_ADDITION = re.compile(r"\b(?:also|add(?:ing|ition\w*)?|forgot|one more|as well|the rest stands)\b", re.IGNORECASE)


class Priority(IntEnum):
    """How firmly a line was meant as an order. Where the rules allow too few, the firmest are kept."""

    LISTED = 0
    PROSE = 1
    RECORDED = 2
    FREE_FORM = 3
    STORY = 4


def _texts(lines: Iterable[DraftLine]) -> list[str]:
    return [line.order for line in lines]


class DraftedOrders:
    """The lines of one block. It starts with the orders on the record, since the block will replace those."""

    def __init__(self, view: View, secret: bool = False) -> None:
        self.checker = Checker(view, secret)
        self.lines: list[DraftLine] = []
        self.priorities: dict[DraftLine, Priority] = {}
        self.changed = False
        """Whether any post held an order, a doubt or some role-play."""
        for line in self.checker.recorded():
            if order := self.checker.order_in(line):
                is_prose = not order.repeatable and not order.actions and ":" in line
                self.append(
                    DraftLine("On the record already.", line), Priority.STORY if is_prose else Priority.RECORDED
                )
        self.changed = False

    @property
    def orders(self) -> list[DraftLine]:
        """The lines that are orders, role-play aside."""
        return [line for line in self.lines if line.order and self.priorities[line] is not Priority.STORY]

    def order_of(self, line: DraftLine) -> Order:
        order = self.checker.order_in(line.order)
        assert order
        return order

    def append(self, line: DraftLine, priority: Priority) -> None:
        if priority is Priority.STORY and line.order and any(each.order == line.order for each in self.lines):
            return
        if len(self.lines) == limits.DRAFT_LINES:
            problem = f"The posts of {self.checker.actor.name} come to more than {limits.DRAFT_LINES:,} lines."
            raise Refusal(problem, "Draft them in parts.")
        self.lines.append(line)
        self.priorities[line] = priority
        self.changed |= bool(line.order or line.doubt)
        self.checker.drafted = _texts(self.orders)

    def extend(self, line: DraftLine, words: str) -> None:
        """Adds to the free text of an order."""
        longer = f"{line.order}{' ' if line.order[-1] in '.!?' else '. '}{escape_comment_marks(words)}"
        if self.checker.try_line(longer).is_legal:
            line.order, line.original = longer, f"{line.original}\n{words}"
        else:
            self.append(DraftLine(words, doubt="It makes the action above too long."), Priority.FREE_FORM)

    def revise(self, target: DraftLine, guess: Guess | None, original: str) -> None:
        """Puts a new order in an earlier one's place, or with no guess, withdraws it."""
        if guess and guess.doubt:
            self.append(DraftLine(original, doubt=guess.doubt, choices=guess.choices), Priority.LISTED)
            return
        self.changed, self.priorities[target] = True, Priority.LISTED
        target.original = f"{target.original}\n{original}"
        if guess:
            target.order = split_prefix(target.order)[0] + guess.order
        else:
            target.order, target.remark, target.withdrawn = "", "It was withdrawn.", True

    def settle(self, earlier: list[DraftLine], text: str, heading: ActorHeading | None) -> None:
        """Works out what a post's orders do to those from before it: add to them, or replace one or all of them."""
        new = [line for line in self.orders if line not in earlier]
        earlier = [line for line in earlier if line.order]
        if not earlier or not new:
            return
        adds = bool(heading and heading.more) or bool(_ADDITION.search(text))
        repeated = [line for line in earlier if line.order in {each.order for each in new}]
        is_whole = len(new) > 1 and (heading or repeated or self.checker.refusal(_texts([*earlier, *new])))
        if (heading and heading.formal and not heading.more) or _AFRESH.search(text):
            replaced = earlier
        elif not adds and (is_whole or all(self.priorities[line] is Priority.RECORDED for line in earlier)):
            replaced = [line for line in earlier if line in repeated or not self._stands_on_record(line)]
        else:
            replaced = repeated + [old for line in new for old in self._displaced(earlier, line)]
        for line in replaced:
            line.order, line.remark = "", "A later post replaced it."

    def _stands_on_record(self, line: DraftLine) -> bool:
        return self.priorities[line] is Priority.RECORDED and bool(split_prefix(line.order)[0])

    def _displaced(self, earlier: Sequence[DraftLine], new: DraftLine) -> list[DraftLine]:
        """The one earlier order of the same form that the rules do not allow beside a new one."""
        alike = [line for line in earlier if type(self.order_of(line)) is type(self.order_of(new))]
        clashing = [line for line in alike if self.checker.refusal(_texts([line, new]))]
        return clashing if len(clashing) == 1 else []

    def finish(self) -> list[DraftLine]:
        """The lines, once they are such that `submit` takes them together."""
        self._drop_repeats()
        self._keep_legal()
        return [
            line for line in self.lines if line.order or self.priorities[line] is not Priority.RECORDED or line.doubt
        ]

    def _drop_repeats(self) -> None:
        """A player who tells of an order in prose and also lists it means it once."""
        firm = [line for line in self.orders if self.priorities[line] is Priority.LISTED]
        for line in self.lines:
            if self.priorities[line] is Priority.PROSE:
                said = [line.order] if line.order else line.choices
                if any(self._covers(each, choice) for each in firm for choice in said):
                    line.order, line.doubt, line.choices, line.remark = "", "", [], "It repeats another line."
                elif line.order:
                    firm.append(line)

    def _covers(self, line: DraftLine, other: str) -> bool:
        """Whether one order says all that another does, free text aside."""
        order, lesser = self.order_of(line), self.checker.order_in(other)
        if not lesser or type(order) is not type(lesser):
            return False
        args = order.args()
        return all(args.get(name, value) == value for name, value in lesser.args().items() if name != "text")

    def _keep_legal(self) -> None:
        """Turns into doubts the orders that `submit` would refuse beside the firmer ones."""
        lines = [line for line in self.lines if line.order]
        if not self.checker.refusal(_texts(lines)):
            return
        kept: set[DraftLine] = set()
        for line in sorted(lines, key=self.priorities.__getitem__):
            together = [each for each in lines if each is line or each in kept]
            if refusal := self.checker.refusal(_texts(together[: limits.ORDERS_PER_ACTOR + 1])):
                line.original = line.original or line.order
                line.order, line.doubt, line.choices = "", refusal, [line.order]
            else:
                kept.add(line)
