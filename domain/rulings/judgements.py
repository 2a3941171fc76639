"""What the GM decides about a question: a judgement from the desk, or a check with its stakes."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from turnledger.domain.audience import GM, sees
from turnledger.domain.rulings.common import Answer, News
from turnledger.domain.schema.forms import Ruling


class Consequences(Struct, kw_only=True, forbid_unknown_fields=True):
    """What the GM records for one result of a question.

    `effects` are rulings. `answer` is for whoever asked, and `news` for everyone; both are taken as plain words.
    """

    effects: list[str] = []
    answer: str = ""
    news: str = ""

    def rulings(self) -> list[str | Ruling]:
        rulings: list[str | Ruling] = [line.strip() for line in self.effects if line.strip()]
        if self.answer.strip():
            rulings.append(Answer(self.answer.strip()))
        if self.news.strip():
            rulings.append(News(self.news.strip()))
        return rulings


class Judgement(Consequences, kw_only=True):
    """The answer to a question. Its own consequences always follow; `success` or `failure` follows from the `check`.

    `shown_to` is who sees the check: `actor`, `public` or `gm`. `where` is its place in the GM's file, for errors.
    Where `question` is the id of a condition in words, `verdict` is all that there is to give.
    """

    question: str
    check: str = ""
    success: Consequences = msgspec.field(default_factory=Consequences)
    failure: Consequences = msgspec.field(default_factory=Consequences)
    shown_to: str = "actor"
    verdict: bool | None = None
    where: str = ""

    @property
    def has_stakes(self) -> bool:
        return bool(self.success.rulings() or self.failure.rulings())

    @property
    def is_answer(self) -> bool:
        return bool(self.check.strip() or self.rulings() or self.has_stakes)

    @property
    def is_blank(self) -> bool:
        return not self.is_answer and self.verdict is None


def asker_of(question: Mapping[str, Any]) -> str:
    """The actor who raised a question, or the GM if no actor knows of it."""
    return str(question["actor"]) if question["actor"] and sees(question["actor"], question["audience"]) else GM


class Check(Struct, kw_only=True):
    """A check as the GM gives it. `questions` are those that it answers, each as it was asked.

    `beacon` is that of the turn in which the first of them was raised, and `beacon_from` is its source.
    """

    formula: str
    purpose: str
    audience: str
    success: Sequence[str | Ruling] = ()
    failure: Sequence[str | Ruling] = ()
    questions: Mapping[str, dict[str, Any]] = {}
    beacon: str = ""
    beacon_from: str = ""
    plain_words: bool = True
