"""Accounts, made from the changes to the treasury and from nothing else, so that they add up."""

from collections.abc import Iterable

from turnledger.domain import events as ev
from turnledger.domain.amounts import tidy
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.ruleset import Treasury
from turnledger.projections.report.model import Account, OutcomeLine, Posting
from turnledger.projections.sentences import Narrator
from turnledger.projections.series import Quantity, as_number

HIDDEN_CAUSE = "The cause is not known to you."


def accounts(
    told: Iterable[tuple[ev.Outcome, OutcomeLine]], treasury: Treasury, narrator: Narrator, others: set[str]
) -> list[Account]:
    """An account for each treasury that some outcomes change. `others` may have the field, but are no actors."""
    books: dict[str, Account] = {}
    for outcome, line in told:
        moved: dict[str, Quantity] = {}
        for change in outcome.changes:
            if change.field == treasury.field and change.entity not in others:
                actor, before, after = change.entity, as_number(change.before), as_number(change.after)
                if actor not in books:
                    books[actor] = Account(actor, narrator.name_of(actor), treasury.unit, before, [], before)
                books[actor].closing = after
                moved[actor] = moved.get(actor, 0) + after - before
        why = OutcomeLine(HIDDEN_CAUSE, UNEXPLAINED, "", 0) if outcome.kind == UNEXPLAINED else line
        for actor, sum_ in moved.items():
            books[actor].postings.append(
                Posting(sum_ if isinstance(sum_, int) else tidy(sum_), books[actor].closing, why)
            )
    return [books[actor] for actor in sorted(books)]
