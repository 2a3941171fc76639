"""Applies a GM's ruling: all of its lines, or none."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM, among, sees
from turnledger.domain.engine.creation import rule_violations
from turnledger.domain.engine.timed import tidy_after_timed
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, Problem, Refusal, did_you_mean
from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import strip_comment, unescape_comment_marks
from turnledger.domain.orders.dead_ends import UnreadableLine
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.orders.syntax import Word, steps_of
from turnledger.domain.rulings.common import Answer, News, ruling_forms
from turnledger.domain.schema import facts
from turnledger.domain.schema.forms import Ruling, form_name
from turnledger.domain.schema.values import quoted

_SENTENCE_WORDS = 5


def apply_ruling(turn: Turn, ruled: ev.Ruled, lines: Sequence[str | Ruling], plain_words: bool = True) -> None:
    """Records a new ruling, and fills in its acts. Each line is read once those before it have taken effect.

    With `plain_words`, a line that is no ruling is taken as the answer to the ruling's questions, if it has any.
    """
    questions, answering = _questions(turn, ruled), plain_words and ruled.answers is not None
    for key in ruled.questions:
        if key not in questions:
            near = did_you_mean(key, turn.state.campaign["questions"])
            raise Refusal(f'No question "{key[:80]}" is waiting.{near}', hints.LIST_QUESTIONS)
    ruled.asked = ",".join(map(_words_of, questions.values()))
    where = ""

    def read() -> Iterator[Ruling]:
        nonlocal where
        for line in lines:
            text = line if isinstance(line, str) else str(line.spell(turn))
            where = quoted(text)
            form = _read(turn, line, answering) if isinstance(line, str) else line
            ruled.acts.append(ev.Act(text, form_name(form), form.args()))
            yield form
        where = ""

    turn.recorder.emit(ruled)
    try:
        _apply(turn, ruled, read())
    except Illegal as error:
        advice: list[str | hints.Hint] = [
            *error.hints,
            "Nothing was recorded.",
            hints.LIST_RULINGS.format(rules=turn.rules.name),
        ]
        if answering:
            advice.append("For an answer in words, start with `answer:`.")
        raise Refusal(Problem(str(error), where if len(lines) > 1 else ""), *advice) from None


def _questions(turn: Turn, ruled: ev.Ruled) -> dict[str, dict[str, Any]]:
    """The questions that a ruling answers, as far as they are waiting or have lapsed."""
    waiting = turn.state.campaign["questions"]
    return {key: question for key in ruled.questions if (question := waiting.get(key) or ruled.lapsed.get(key))}


def _words_of(question: dict[str, Any]) -> str:
    return slug(str(question["figures"].get("text", "")))


def _read(turn: Turn, line: str, answering: bool) -> Ruling:
    forms = ruling_forms(turn.rules).values()
    try:
        return read_line(turn, forms, line, "a ruling")
    except Illegal as error:
        words = unescape_comment_marks(strip_comment(line).strip())
        if not answering or not slug(words):
            raise
        # Plain words answer a question, unless they look like a ruling, or like one with a slip in its first word.
        starts = (steps[0] for form in forms if form is not News for steps in steps_of(form))
        first = slug(words).partition("-")[0]
        like_a_ruling = any(_one_slip(first, start.shown) for start in starts if isinstance(start, Word))
        if (like_a_ruling or not isinstance(error, UnreadableLine)) and not _is_sentence(turn, words):
            raise
        return Answer(words)


def _is_sentence(turn: Turn, text: str) -> bool:
    """Whether a text is written as prose, and does not start as a ruling does, with a field or a number."""
    words = slug(text).split("-")
    fields = {word for kind in turn.index.kinds.values() for field in kind.fields for word in field.split("_")}
    punctuated = text[0].isupper() and text.rstrip("\"”'’")[-1] in ".!?…"
    return (
        punctuated
        and len(words) >= _SENTENCE_WORDS
        and not any(word.isdigit() or word in fields for word in words[:_SENTENCE_WORDS])
    )


def _one_slip(typed: str, word: str) -> bool:
    """Whether a typed word is another with its letters mixed up, or with one letter too few or too many."""
    shorter = {word[:i] + word[i + 1 :] for i in range(len(word))} if len(word) > 3 else set()
    return (
        sorted(typed) == sorted(word)
        or typed in shorter
        or any(typed[:i] + typed[i + 1 :] == word for i in range(len(typed)))
    )


def replay_ruling(turn: Turn, ruled: ev.Ruled) -> None:
    """Takes up a recorded ruling again. One that is no longer possible lapses."""
    forms = ruling_forms(turn.rules)

    def recorded() -> Iterator[Ruling]:
        for act in ruled.acts:
            try:
                ruling = msgspec.convert(act.args, forms[act.form], str_keys=True)
            except (KeyError, msgspec.ValidationError):
                if not turn.rules.file:
                    raise
                raise Illegal("The rules no longer have this ruling, or it is now written otherwise.") from None
            turn.index.check_words(forms[act.form], act.args)
            yield ruling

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


def _apply(turn: Turn, ruled: ev.Ruled, acts: Iterable[Ruling]) -> None:
    mark, words = len(turn.recorder.events), []
    turn.ruling, turn.recorder.causes = ruled, {ruled.id: ruled.audience, **ruled.rolls}
    try:
        for act in acts:
            act.run(turn)
            if isinstance(act, Answer):
                words.append(act.text)
        tidy_after_timed(turn, mark)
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
