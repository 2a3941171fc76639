"""`verify`: checks a ledger, or a proof with no ledger at hand."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import cast

from turnledger.commands.session import ProgressCallback, Session
from turnledger.domain import hints
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.ledger_store import StoreError
from turnledger.projections.dice.pasted import read_commitments, read_proof
from turnledger.projections.dice.proof_check import ProofCheck, check
from turnledger.projections.history import History
from turnledger.projections.integrity.checks import check_history, hashes_checked
from turnledger.projections.integrity.findings import ReplayResult, Verification, intact_text
from turnledger.projections.integrity.published import published

_MOST_TOLD = 50
_FORGED = "Nothing was changed. Compare the ledger with a backup, or with a hash published earlier."
_SNAPSHOT = "The entries are sound, and no command uses that snapshot.", hints.REPLACE_SNAPSHOT
_RULES = (
    "The hashes, seals and dice are sound, and an upgrade that changes the rules has just this effect.",
    "The record stands as it is.",
    hints.REPLAY_BY_WHATIF,
)


class Unsound(Refusal):
    """The refusal that a failed check raises. `found` has all of its findings."""

    def __init__(self, found: ProofCheck | Verification | ReplayResult, *advice: str | hints.Hint) -> None:
        told = found.problems[:_MOST_TOLD]
        if len(found.problems) > _MOST_TOLD:
            told.append(f"There are {len(found.problems) - _MOST_TOLD:,} more problems.")
        super().__init__(map(Problem, told), *advice)
        self.found = found


def verify(
    campaign: Session, rules: bool = False, head: str | None = None, progress: ProgressCallback | None = None
) -> Verification:
    """Checks every hash, and this branch's seals and dice. Raises `Unsound` if anything is wrong.

    `rules` also runs today's rules on the recorded inputs. `head` is a hash that was published earlier.
    """
    stored = campaign.ledger.verify()
    found = hashes_checked(campaign.ledger, stored)
    if stored.damage or stored.faults:
        raise Unsound(found, intact_text(found), "Nothing was changed.", hints.EXPORT_INTACT)
    history = campaign.history() if rules else _history_under_any_rules(campaign)
    if head is not None:
        try:
            answer = published(campaign.ledger, history, head)
        except StoreError as error:
            if type(error) is not StoreError:  # The ledger is at fault, and not the hash as typed.
                raise
            raise Refusal(error.message, error.hint) from None
        if isinstance(answer, str):
            found.problems.append(answer)
        else:
            found.published = answer
    check_history(history, found, rules, progress)
    found.ok = not found.problems
    if found.ok:
        return found
    differs = found.rules_agree is False
    if len(found.problems) > len(stored.bad_snapshots) + differs:
        raise Unsound(found, _FORGED)
    raise Unsound(found, *(_RULES if differs else _SNAPSHOT))


def verify_proof(text: str, commitments: Iterable[str] = (), source: str = "") -> ProofCheck:
    """Checks a proof, against the commitments that were published when its turn opened. Raises `Unsound`."""
    proof = read_proof(text, source)
    published = read_commitments([commitments] if isinstance(commitments, str) else commitments, proof.turn)
    found = check(proof, published)
    if not found.ok:
        advice = " Each turn and audience has its own commitment; see that yours are this proof's." * bool(published)
        raise Unsound(found, f"The proof of turn {found.turn} fails.{advice}")
    return found


def _history_under_any_rules(campaign: Session) -> History:
    """The branch's history, even if its rule set is not installed. Checking seals and dice needs none."""
    log = campaign.ledger.log(campaign.branch)
    try:
        return History(log, campaign.installed)
    except Refusal:
        return History(log, cast("RuleSet", SimpleNamespace(version=log.head.schema, upcast=None)))
