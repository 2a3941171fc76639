"""Applies a GM's ruling: all of its lines, or none."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM, among, sees
from turnledger.domain.engine.creation import rule_violations
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, Problem, Refusal, did_you_mean
from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import strip_comment, unescape_comment_marks
from turnledger.domain.orders.grammar import Unreadable, read_line
from turnledger.domain.orders.syntax import Word, steps_of
from turnledger.domain.rulings.common import Answer, ruling_forms
from turnledger.domain.schema import facts
from turnledger.domain.schema.forms import Ruling, form_name
from turnledger.domain.schema.values import quoted


def apply_ruling(turn: Turn[Any, Any], ruled: ev.Ruled, lines: Sequence[str]) -> None:
    """Records a new ruling, and fills in its acts. Each line is read once those before it have taken effect."""
    questions, answers = _questions(turn, ruled), ruled.answers
    for key in (key for key in ruled.questions if key not in questions):
        near = did_you_mean(key, turn.state.campaign["questions"])
        raise Refusal(f'No question "{key[:80]}" is waiting.{near}', hints.LIST_QUESTIONS)
    ruled.asked = ",".join(map(_words_of, questions.values()))
    where = ""

    def read() -> Iterator[Ruling]:
        nonlocal where
        for line in lines:
            where = quoted(line)
            form = _read(turn, line, answering=answers is not None)
            ruled.acts.append(ev.Act(line, form_name(form), form.args()))
            yield form
        where = ""

    turn.recorder.emit(ruled)
    try:
        _apply(turn, ruled, read())
    except Illegal as error:
        advice = [*error.hints, "Nothing was recorded.", hints.LIST_RULINGS.format(rules=turn.rules.name)]
        if answers is not None:
            advice.append("For an answer in words, start with `answer:`.")
        raise Refusal(Problem(str(error), where if len(lines) > 1 else ""), *advice) from None


def _questions(turn: Turn[Any, Any], ruled: ev.Ruled) -> dict[str, dict[str, Any]]:
    """The questions that a ruling answers, as far as they are waiting or have lapsed."""
    waiting = turn.state.campaign["questions"]
    return {key: question for key in ruled.questions if (question := waiting.get(key) or ruled.lapsed.get(key))}


def _words_of(question: dict[str, Any]) -> str:
    return slug(str(question["figures"].get("text", "")))


def _read(turn: Turn[Any, Any], line: str, answering: bool) -> Ruling:
    forms = ruling_forms(turn.rules).values()
    try:
        return read_line(turn, forms, line, "a ruling")
    except Unreadable:
        # Plain words answer a question, unless they look like a ruling with a slip in its first word.
        openers = [steps[0].shown for form in forms for steps in steps_of(form) if isinstance(steps[0], Word)]
        first = slug(line).partition("-")[0]
        if not answering or not first or any(_one_slip(first, opener) for opener in openers):
            raise
        return Answer(unescape_comment_marks(strip_comment(line).strip()))


def _one_slip(typed: str, word: str) -> bool:
    shorter = {word[:i] + word[i + 1 :] for i in range(len(word))} if len(word) > 3 else set()
    return (
        sorted(typed) == sorted(word)
        or typed in shorter
        or any(typed[:i] + typed[i + 1 :] == word for i in range(len(typed)))
    )


def replay_ruling(turn: Turn[Any, Any], ruled: ev.Ruled) -> None:
    """Takes up a recorded ruling again. One that is no longer possible lapses."""
    forms = ruling_forms(turn.rules)

    def recorded() -> Iterator[Ruling]:
        for act in ruled.acts:
            turn.index.check_words(forms[act.form], act.args)
            yield msgspec.convert(act.args, forms[act.form], str_keys=True)

    turn.recorder.emit(ruled)
    mark = len(turn.recorder.events)
    try:
        questions = _questions(turn, ruled)
        for key, words in zip(ruled.questions, ruled.asked.split(","), strict=False):
            if key not in questions or _words_of(questions[key]) != words:
                raise Illegal(f"The question {key} never arose.")
        _apply(turn, ruled, recorded())
    except Illegal as error:
        turn.recorder.rewind(mark)
        turn.recorder.emit(ev.Lapsed(ruled.id, GM, str(error), GM))


def _apply(turn: Turn[Any, Any], ruled: ev.Ruled, acts: Iterable[Ruling]) -> None:
    mark, words = len(turn.recorder.events), []
    turn.ruling, turn.recorder.causes = ruled, {ruled.id: ruled.audience}
    try:
        for act in acts:
            act.run(turn)
            words += [act.text] if isinstance(act, Answer) else []
        if turn.rules.tidy:
            turn.rules.tidy(turn)
        outcomes = [event for event in turn.recorder.events[mark:] if isinstance(event, ev.Outcome)]
        changed = dict.fromkeys(change.entity for outcome in outcomes for change in outcome.changes)
        for _, error in rule_violations(turn, changed):
            raise error
        for key, question in _questions(turn, ruled).items():
            # Showing the reason to others does not show them the answer.
            asker = question["actor"] if question["actor"] and sees(question["actor"], ruled.audience) else GM
            to = among(question["audience"], asker)
            with turn.outcome(facts.ANSWERED, question["actor"], to=to, question=key, text=" ".join(words)):
                turn.recorder.set_campaign_key("questions", key, None, GM)
        if (turn.state.lock or turn.state.dice.bound) and not turn.state.held:
            turn.tell(facts.RULED_LOCKED)
    finally:
        turn.ruling = turn.recorder.causes = None
