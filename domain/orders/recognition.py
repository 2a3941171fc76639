"""Tells whether a line is an order, or looks like one, by the rule set's own grammar and nothing else."""

import re
from enum import IntEnum
from functools import cached_property

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, nearest_word
from turnledger.domain.ids import slug
from turnledger.domain.orders.dead_ends import UnreadableLine
from turnledger.domain.orders.reading import read_order, split_duration
from turnledger.domain.orders.syntax import Slot, Step, Word, required_steps, steps_of

_LONGEST_SLIP = 8
_PREFIX = re.compile(
    r"(?:(?:[^:]{1,20}:|[\[(<][^\])>]{1,40}[\])>]|p\.? ?s\.?|(?:oh,? )?(?:and|also|then),?) +)(?:(?:and|also) +)?", re.I
)


class Likeness(IntEnum):
    """How much a line is like an order."""

    NONE = 0
    STARTS = 1
    """It starts like one, and may be talk."""
    MISTYPED = 2
    """It is short, and one misspelt word away from an order's."""
    READS = 3


class OrderRecognizer:
    """Tries lines against the orders, with the names that one view knows."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._known: dict[str, Likeness] = {}

    def reads(self, text: str) -> bool:
        """Whether the line is an order as it stands."""
        return self._has_keyword(text) and self._error(text, suggest=False) is None

    def takes_free_text(self, text: str) -> bool:
        """Whether the line is an order that ends in free text, so that more words would belong to it."""
        last_alternative = text.rpartition("\n")[2].removeprefix("else ")
        return self.reads(f"{last_alternative} and so forth")

    def likeness(self, text: str) -> Likeness:
        """How much the line is like an order, with or without a label such as `EDIT:` before it."""
        if text not in self._known:
            prefix = _PREFIX.match(text)
            is_labelled_order = prefix and self.reads(text[prefix.end() :])
            self._known[text] = Likeness.READS if is_labelled_order else self._likeness(text)
        return self._known[text]

    def has_misspelt_keyword(self, text: str) -> bool:
        """Whether the line would be an order if its first word were spelt as a keyword is."""
        first, _, rest = text.partition(" ")
        near = nearest_word(slug(first), set[str]().union(*self._keywords))
        return bool(near and self.reads(f"{near}{':' * first.endswith(':')} {rest}"))

    def _likeness(self, text: str) -> Likeness:
        if not self._has_keyword(text):
            return Likeness.NONE
        error = self._error(text, suggest=False)
        if error is None:
            return Likeness.READS
        if isinstance(error, UnreadableLine):
            return Likeness.NONE
        error = self._error(text, suggest=True) if len(text.split()) <= _LONGEST_SLIP else None
        return Likeness.MISTYPED if error and error.misspelt else Likeness.STARTS

    def _error(self, text: str, suggest: bool) -> Illegal | None:
        try:
            read_order(self.view, split_duration(self.view, text)[1], suggest)
        except Illegal as error:
            return error
        return None

    def _has_keyword(self, text: str) -> bool:
        """A quick test that most talk fails, which keeps a large mailbox cheap to check."""
        openers, inner = self._keywords
        words = slug(text[:200]).split("-")
        return words[0] in openers or "" in inner or not inner.isdisjoint(words)

    @cached_property
    def _keywords(self) -> tuple[set[str], set[str]]:
        """The words that an order can start with, and for those that start with a slot, a word that each must have."""
        openers, inner = {"if", "for"}, set[str]()
        for steps in (steps for form in self.view.index.forms.values() for steps in steps_of(form)):
            first = steps[0]
            spellings = first.spellings if isinstance(first, Word) else self._first_keyword(steps)
            (openers if isinstance(first, Word) else inner).update(each.partition("-")[0] for each in spellings)
        return openers, inner

    def _first_keyword(self, steps: list[Step]) -> list[str]:
        for step in required_steps(steps):
            if isinstance(step, Word):
                return list(step.spellings)
            if isinstance(step, Slot) and step.shape.choice:
                return list(self.view.words(step.shape.choice))
        return [""]
