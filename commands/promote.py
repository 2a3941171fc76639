"""`promote`: makes a branch canon."""

from turnledger.commands.arguments import checked_text
from turnledger.commands.diff import compare_branches
from turnledger.commands.promotion import inputs_since, promotion_batch
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.game import EventBatch
from turnledger.projections.branches import baseline
from turnledger.projections.diff.flags import promotion_flags
from turnledger.projections.history import History
from turnledger.projections.promotion import PromotionResult


def promote(
    campaign: Session, name: str, reason: str = "", reroll: bool = False, shown: str = "", preview: bool = False
) -> PromotionResult:
    """Makes a branch canon, in public. Orders, notes and free rolls that canon has taken since come along.

    The result has the whole difference from canon. A `preview` gives it and records nothing. With that difference's
    `shown`, the promotion is refused if it would now be another.
    """
    reason = reason if preview else checked_text(reason, "The reason")

    def act(work: UnitOfWork) -> PromotionResult:
        canon, branch = work.history, campaign.on(name).history()
        if branch.branch == canon.branch:
            raise Refusal(f'"{branch.branch}" is canon already.')
        origin = baseline(campaign.ledger, branch.log)
        since = inputs_since(canon, branch, origin)
        if shown:
            _refuse_unless_as_shown(canon, branch, origin.canon_position, shown)
        from_turn, why_reroll, orders_changed = promotion_flags(canon, branch)
        if why_reroll and not (reroll or preview):
            raise Refusal(f'"{branch.branch}" {why_reroll}.', hints.ALLOW_REROLL, "The report will flag that.")
        done = PromotionResult(
            branch.branch, canon.branch, from_turn, bool(why_reroll), orders_changed, preview=preview
        )
        done.difference = compare_branches(campaign, canon, branch, now=True)
        done.new_rules = done.difference.new_rules
        batch = promotion_batch(canon, branch, since, origin.fresh, done, reason, work.now)
        if not preview:
            notice = ev.Notice(canon.now.next_id(f"{canon.open_turn}/gm/demotion"), "demotion", reason, {})
            work.promote([EventBatch(canon.open_turn, [notice])], branch.log, [batch])
        return done

    return dry_run(campaign.on(None), act) if preview else write(campaign.on(None), "promote", act)


def _refuse_unless_as_shown(canon: History, branch: History, known_through: int, shown: str) -> None:
    """Refuses if either branch has changed since the GM was shown their difference.

    What canon has taken after the position `known_through` is carried over, so it changes no difference.
    """
    canon_head, _, branch_head = shown.strip().partition("-")
    for entry in canon.log.backwards():
        if canon_head and entry.hash.startswith(canon_head):
            break
        if entry.position <= known_through or entry.label == "promote":
            raise Refusal("Canon has changed since that difference was shown.", "Nothing was promoted. Look again.")
    if not (branch_head and branch.log.head.hash.startswith(branch_head)):
        problem = f'"{branch.branch}" has changed since its difference from canon was shown.'
        raise Refusal(problem, "Nothing was promoted. Look again.")
