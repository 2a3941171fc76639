"""`desk`: every open question at once, and one command that records the GM's judgements of them all."""

from collections.abc import Sequence

from turnledger.commands.arguments import checked_text
from turnledger.commands.desk_file import read_desk_file, write_desk_file
from turnledger.commands.questions import lapsed_questions
from turnledger.commands.session import Session
from turnledger.commands.turn_secrets import use_throwaway_dice
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import events as ev
from turnledger.domain import hints, limits
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.game import Game
from turnledger.domain.game.readjudication import replay_input
from turnledger.domain.rulings.judgements import Judgement
from turnledger.projections.desk import Desk, DeskResult, build_desk, judged
from turnledger.projections.history import History

_REASON = "The GM's answer"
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
    if not (filled or close):
        raise Refusal("Nothing is filled in, so there is nothing to record.")

    def act(work: UnitOfWork) -> DeskResult:
        game, turn, results = work.game, work.game.state.turn, []
        if close and not game.state.held:
            raise Refusal(f"Turn {turn} is not being held, so there is nothing to close.", "Nothing was recorded.")
        inputs = _rehearse(work, filled)
        draw = use_throwaway_dice(game) if preview else work.prepare_dice()
        for judgement, (actor, event) in zip(filled, inputs, strict=True):
            start = len(game.unsaved())
            replay_input(game, (event, []))
            results.append(judged(game.rules, game.state, judgement.question, actor, game.unsaved()[start:]))
        if close:
            game.play(draw)
        return DeskResult(turn, game.state.turn, game.state.held, preview, results, [*game.state.campaign["questions"]])

    return dry_run(campaign, act) if preview else write(campaign, "desk", act, same_turn=True)


def _rehearse(work: UnitOfWork, judgements: Sequence[Judgement]) -> list[_Planned]:
    """Reads the judgements by trying them on throwaway dice, and refuses with every problem found.

    Once the real dice are rolled nothing may be refused, since a refusal would be a look at them that left no record.
    """
    game, inputs, problems = work.rehearsal(), [], []
    for judgement in judgements:
        mark = len(game.turn.recorder.events)
        try:
            inputs.append(_try(game, work.history, judgement))
        except Refusal as refusal:
            game.turn.recorder.rewind(mark)
            where = judgement.where or judgement.question
            problems += [Problem(str(problem), where) for problem in refusal.problems]
    if problems:
        raise Refusal(problems, "Nothing was recorded.", hints.LIST_RULINGS.format(rules=game.rules.name))
    return inputs


def _try(game: Game, history: History, judgement: Judgement) -> _Planned:
    waiting, lapsed = game.state.campaign["questions"], lapsed_questions(history, judgement.question)
    question = waiting.get(judgement.question) or lapsed.get(judgement.question)
    if question is None:
        raise Refusal(f'No question "{judgement.question[:80]}" is waiting.{did_you_mean(judgement.question, waiting)}')
    for part in (judgement, judgement.success, judgement.failure):
        for text in filter(str.strip, (part.answer, part.news, *part.effects)):
            checked_text(text, "The text")
        if len(part.effects) > limits.RULING_LINES:
            raise Refusal(f"A ruling has at most {limits.RULING_LINES:,} lines.")
    actor = question["actor"] or GM
    audiences = {"actor": actor, actor: actor, PUBLIC: PUBLIC, GM: GM}
    if judgement.shown_to not in audiences:
        raise Refusal(f'A check is shown to the actor, public or gm, not to "{judgement.shown_to[:60]}".')
    if judgement.has_stakes or judgement.check.strip():
        raise Refusal("A check is made with a free roll.")
    return actor, game.rule(judgement.rulings(), _REASON, actor, judgement.question, lapsed=lapsed, plain_words=False)
