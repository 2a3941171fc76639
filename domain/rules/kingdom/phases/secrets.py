"""Who comes to know of a secret policy."""

from turnledger.domain.kit import replace

from .. import facts
from ..model import Policy, Turn


def involve(turn: Turn, policy_id: str, *characters: str) -> Policy:
    """Lets characters in on a policy, if it is a secret to them, so that outcomes can name it. Returns it."""
    policy = turn.get(Policy, policy_id)
    for character in characters if policy.secret else ():
        if not policy.known_to(character):
            policy = replace(policy, involved=tuple(sorted((*policy.involved, character))))
            with turn.outcome(facts.INVOLVED, character, policy=policy):
                policy = turn.put(policy)
    return policy
