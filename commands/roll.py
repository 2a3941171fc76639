"""`roll`: a free roll, or a check with its stakes, on the record."""

from collections.abc import Sequence

from turnledger import commands
from turnledger.commands.arguments import audience_of, checked_text
from turnledger.commands.questions import QuestionHistory, joined_ids, questions_named
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.domain.game.checks import rehearse_check
from turnledger.domain.game.readjudication import replay_input
from turnledger.domain.rulings.judgements import Check
from turnledger.projections.checks import CheckResult, checks_among
from turnledger.projections.recap import recap

Rulings = str | Sequence[str]


def roll(
    campaign: Session,
    dice: str,
    purpose: str,
    public: bool = False,
    to: str | None = None,
    success: Rulings = (),
    failure: Rulings = (),
    answers: str | Sequence[str] | None = None,
) -> ev.Roll:
    """Makes a free roll, such as `2d6+3`, or a check such as `2d6 + Aurel.military vs 8`, on the record."""
    return roll_check(campaign, dice, purpose, public, to, success, failure, answers).roll


def roll_check(
    campaign: Session,
    dice: str,
    purpose: str,
    public: bool = False,
    to: str | None = None,
    success: Rulings = (),
    failure: Rulings = (),
    answers: str | Sequence[str] | None = None,
    preview: bool = False,
) -> CheckResult:
    """Rolls a check, applies the rulings for `success` or for `failure`, and tells what they did.

    With `answers`, its dice follow from those questions, and it settles them if it has any stake. A `preview` runs on
    throwaway dice, and records nothing.
    """
    check = Check(
        formula=checked_text(dice, "The roll"),
        purpose=checked_text(purpose, "What the roll is for"),
        audience=audience_of(campaign, public, to),
        success=commands.rule.ruling_lines(success) if success else (),
        failure=commands.rule.ruling_lines(failure) if failure else (),
    )
    questions = joined_ids(answers)

    def act(work: UnitOfWork) -> CheckResult:
        game = work.game
        work.prepare_dice(throwaway=preview)
        if questions or success or failure:
            asked = QuestionHistory(work.history).tied_to(check, questions_named(work.history, game.state, questions))
            replay_input(game, (rehearse_check(work.rehearsal().turn, asked), []))
        else:
            game.ask_roll(check.formula, check.purpose, check.audience)
        events = game.unsaved()
        told, rolls = recap(game.rules, game.state, game.state.turn, events), checks_among(events)
        lapsed = next((event.reason for event in events if isinstance(event, ev.Lapsed)), "")
        if not rolls:
            raise Refusal(lapsed, "Nothing was recorded.")
        return CheckResult(rolls[0], [*told.news, *told.routine], lapsed, preview, told.warnings)

    return dry_run(campaign, act) if preview else write(campaign, "roll", act)
