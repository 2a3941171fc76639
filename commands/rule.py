"""`rule`: the GM changes the game by a ruling."""

from collections.abc import Sequence

from msgspec.structs import replace

from turnledger.commands.arguments import audience_of, checked_text
from turnledger.commands.questions import QuestionHistory, joined_ids, lapsed_questions, questions_named
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.projections import entity_forms
from turnledger.projections.checks import citing
from turnledger.projections.entity_forms import EntityForm
from turnledger.projections.recap import Recap, recap


def rule(
    campaign: Session,
    rulings: str | Sequence[str],
    reason: str,
    public: bool = False,
    to: str | Sequence[str] | None = None,
    answers: str | Sequence[str] | None = None,
    preview: bool = False,
) -> Recap:
    """Applies rulings, together and at once. Only the GM sees the reason, unless `public` or `to` some actors.

    `answers` are the ids of the questions that it settles, which may have lapsed. A `preview` records nothing.
    """
    lines, questions = ruling_lines(rulings), joined_ids(answers)
    reason, audience = checked_text(reason, "The reason"), audience_of(campaign, public, to)

    def act(work: UnitOfWork) -> Recap:
        game = work.game
        work.prepare_dice(throwaway=preview)
        lapsed = lapsed_questions(work.history, questions)
        checks = QuestionHistory(work.history).checks_on(questions_named(work.history, game.state, questions))
        game.rule(lines, reason, audience, questions, lapsed=lapsed, rolls=citing(checks))
        return replace(recap(game.rules, game.state, game.state.turn, game.unsaved()), preview=preview)

    return dry_run(campaign, act) if preview else write(campaign, "rule", act)


def ruling_form(campaign: Session) -> list[EntityForm]:
    """Each kind of entity, with the fields that a ruling may change and the values that they allow."""
    return entity_forms.ruling_form(campaign.history().world)


def ruling_lines(rulings: str | Sequence[str]) -> list[str]:
    texts = [checked_text(text, "The ruling") for text in ([rulings] if isinstance(rulings, str) else rulings)]
    if not texts:
        raise Refusal("There is no ruling to make.")
    lines = [line.strip() for text in texts for line in text.splitlines() if line.strip()]
    if len(lines) > limits.RULING_LINES:
        raise Refusal(f"A ruling has at most {limits.RULING_LINES:,} lines.", "Make it in parts.")
    return lines
