"""`desk`: every open question at once, and one command that records the GM's judgements of them all."""

from collections import Counter
from collections.abc import Sequence

from turnledger.commands.arguments import checked_text
from turnledger.commands.desk_file import read_desk_file, write_desk_file
from turnledger.commands.drand import is_due
from turnledger.commands.questions import QuestionHistory, lapsed_questions, questions_named
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import events as ev
from turnledger.domain import hints, limits
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.game import Game
from turnledger.domain.game.checks import rehearse_check
from turnledger.domain.game.readjudication import replay_input
from turnledger.domain.orders.verdicts import verdict_event, word_conditions
from turnledger.domain.rulings.judgements import Check, Judgement, asker_of
from turnledger.projections.checks import citing
from turnledger.projections.desk import Desk, DeskResult, QuestionResult, build_desk, question_result
from turnledger.projections.questions import ANSWER_REASON, CHECK_PURPOSE

_Planned = tuple[str, ev.Input]
"""The actor who asked a question, and the input that answers it."""


def desk(campaign: Session) -> Desk:
    """Every open question, with the figures of its actor and of whatever it names."""
    return build_desk(campaign.history())


def desk_file(campaign: Session) -> str:
    """The same as a text to fill in, which `apply_desk` takes."""
    return write_desk_file(desk(campaign))


def apply_desk(
    campaign: Session, judgements: str | Sequence[Judgement], preview: bool = False, close: bool = False
) -> DeskResult:
    """Records judgements, or the text of a desk file, as one command: all of them, or none.

    Blank ones are left open. `close` also closes the held turn. A `preview` records nothing.
    """
    given = read_desk_file(judgements) if isinstance(judgements, str) else judgements
    filled = [each for each in given if not each.is_blank]
    verdicts = [each for each in filled if each.verdict is not None]
    filled = [each for each in filled if each.is_answer]
    if not (filled or verdicts or close):
        raise Refusal("Nothing is filled in, so there is nothing to record.")

    def act(work: UnitOfWork) -> DeskResult:
        game, turn, results = work.game, work.game.state.turn, list[QuestionResult]()
        if close and not game.state.held:
            raise Refusal(f"Turn {turn} is not being held, so there is nothing to close.", "Nothing was recorded.")
        inputs = _rehearse(work, filled)
        results += _record_verdicts(work, verdicts)
        draw = work.prepare_dice(throwaway=preview)
        for judgement, (actor, event) in zip(filled, inputs, strict=True):
            start = len(game.unsaved())
            replay_input(game, (event, []))
            results.append(question_result(game.rules, game.state, judgement.question, actor, game.unsaved()[start:]))
        if close:
            game.play(draw)
        return DeskResult(turn, game.state.turn, game.state.held, preview, results, [*game.state.campaign["questions"]])

    return dry_run(campaign, act) if preview else write(campaign, "desk", act, same_turn=True)


def _record_verdicts(work: UnitOfWork, judgements: Sequence[Judgement]) -> list[QuestionResult]:
    if not judgements:
        return []
    state, verdicts = work.game.state, {each.question: bool(each.verdict) for each in judgements}
    if len(verdicts) < len(judgements):
        raise Refusal("A condition is filled in more than once.", "Nothing was recorded.")
    if is_due(state.promised_source, work.now):
        raise Refusal(f"The drand round of turn {state.turn} is out, so it is too late to judge its conditions.")
    work.game.emit(verdict_event(state, verdicts))
    return [
        QuestionResult(each.id, each.name, results=[f"“{each.text}”: {'yes' if each.verdict else 'no'}."])
        for each in word_conditions(state)
        if each.id in verdicts
    ]


def _rehearse(work: UnitOfWork, judgements: Sequence[Judgement]) -> list[_Planned]:
    """Reads the judgements by trying them on throwaway dice, and refuses with every problem found.

    Once the real dice are rolled nothing may be refused, since a refusal would be a look at them that left no record.
    """
    game, inputs, problems = work.rehearsal(), [], []
    past = QuestionHistory(work.history)
    times_judged = Counter(each.question for each in judgements)
    for judgement in judgements:
        mark = len(game.turn.recorder.events)
        try:
            if times_judged[judgement.question] > 1:
                raise Refusal("This question is filled in more than once.")
            inputs.append(_try(game, past, judgement))
        except Refusal as refusal:
            game.turn.recorder.rewind(mark)
            where = judgement.where or judgement.question
            problems += [Problem(str(problem), where) for problem in refusal.problems]
    if problems:
        raise Refusal(problems, "Nothing was recorded.", hints.LIST_RULINGS.format(rules=game.rules.name))
    return inputs


def _try(game: Game, past: QuestionHistory, judgement: Judgement) -> _Planned:
    key, always = judgement.question, judgement.rulings()
    questions = questions_named(past.history, game.state, key)
    if key not in questions:
        raise Refusal("Each question is judged by itself.")
    for part in (judgement, judgement.success, judgement.failure):
        for text in filter(str.strip, (part.answer, part.news, *part.effects)):
            checked_text(text, "The text")
        if len(part.effects) > limits.RULING_LINES:
            raise Refusal(f"A ruling has at most {limits.RULING_LINES:,} lines.")
    actor, asker = questions[key]["actor"] or GM, asker_of(questions[key])
    audiences = {"actor": asker, actor: actor, PUBLIC: PUBLIC, GM: GM}
    if judgement.shown_to not in audiences:
        raise Refusal(f'A check is shown to the actor, public or gm, not to "{judgement.shown_to[:60]}".')
    if judgement.check.strip():
        check = Check(
            formula=checked_text(judgement.check, "The check"),
            purpose=CHECK_PURPOSE,
            audience=audiences[judgement.shown_to],
            success=[*always, *judgement.success.rulings()],
            failure=[*always, *judgement.failure.rulings()],
            plain_words=False,
        )
        return actor, rehearse_check(game.turn, past.tied_to(check, questions))
    if judgement.has_stakes:
        raise Refusal("This says what follows from success or failure, and has no check to decide between them.")
    # An actor who does not know of a question hears of it only if the GM writes an answer.
    audience = actor if judgement.answer.strip() else asker
    lapsed, rolls = lapsed_questions(past.history, key), citing(past.checks_on(questions))
    return actor, game.rule(always, ANSWER_REASON, audience, key, lapsed=lapsed, plain_words=False, rolls=rolls)
