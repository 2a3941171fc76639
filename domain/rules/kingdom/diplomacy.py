"""What a treaty can cede. The characters serve one kingdom, and none of their orders is hostile."""

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, replace

from .formulas import undertaking_of
from .model import Character, Policy, Turn, Undertaking, World


def _check_open(world: World, work: Undertaking) -> None:
    if work.secret:
        raise Illegal(f"{work.name} is secret, and changes hands only by `transfer`.")


def _hand_over(turn: Turn, work: Undertaking, receiver: Character) -> None:
    policy = turn.get(Policy, work.policy)
    if undertaking_of(turn, policy.id, receiver.id):
        raise Illegal(f"{receiver.name} owns another {policy.name}.")
    turn.put(replace(work, owner=receiver.id, name=f"{policy.name} for {receiver.name}"))


CESSIONS = (kit.Cession(Undertaking, check=_check_open, hand_over=_hand_over),)
