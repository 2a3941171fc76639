"""A round's orders taken together: the action budget, and what cannot be done twice."""

from collections.abc import Hashable, Iterator, Sequence

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Objection, counted

from ..formulas import under_way, undertaking_of
from ..model import Character, Policy, Power, View, World
from ..tables import FREE, STANDARD
from .base import CharacterOrder
from .policies import AcceptPolicy, PolicyCheck, TransferPolicy
from .powers import SpendPoint, Sustain, Use


def _action_of(world: World, order: kit.Order) -> str:
    """The kind of action that an order takes. A common order that uses an action takes a standard one."""
    if isinstance(order, CharacterOrder):
        return order.action(world)
    return STANDARD if order.actions else FREE


def _overdrawn(world: World, character: Character, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    """Objects to orders past the round's actions. A standard action can pay for a minor or a move action."""
    tables = world.tables
    points = sum(isinstance(order, SpendPoint) for order in orders) - character.points_lacking
    standards = tables.standard_actions + tables.actions_per_action_point * max(points, 0)
    standards_left, left = standards, standards + tables.minor_actions
    for order in orders:
        action = _action_of(world, order)
        if action == FREE:
            continue
        if left and (standards_left or action != STANDARD):
            left -= 1
            if action == STANDARD:
                standards_left -= 1
        else:
            budget = f"{counted(standards, 'standard action')} and {counted(tables.minor_actions, 'minor action')}"
            spent = "no standard one is" if left else "none is"
            yield order, Illegal(f"{character.name} has {budget} this round, and {spent} left for this.")


def _overspent(view: View, character: Character, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    spending = [order for order in orders if isinstance(order, CharacterOrder) and order.points(view)]
    most = view.tables.action_points_per_round
    for number, order in enumerate(spending, start=1):
        if number > most:
            limit = f"{counted(most, 'action point')} a round, on an action or on an archetype's ability"
            yield order, Illegal(f"{character.name} may spend {limit}.")
        elif number > character.action_points and order.when not in view.state.done:
            yield order, Illegal(f"{character.name} has only {counted(character.action_points, 'action point')}.")


def _repeated(view: View, character: Character, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    """Refuses the second of two orders where the rules allow one a round."""
    seen: dict[Hashable, kit.Order] = {}
    for order in orders:
        key: Hashable
        if isinstance(order, PolicyCheck) and not view.options.retry_after_failure:
            key, rule = (PolicyCheck, order.policy, order.skill), "a skill serves once a round on each policy"
        elif isinstance(order, Use) and (power := view.find(Power, order.power)):
            bearer = (order.ally or character.id) if power.usage == "at-will" else None
            key, rule = (Use, power.id, bearer), "cannot use that power again this round"
        elif isinstance(order, Sustain):
            key, rule = (Sustain, order.power), "once is enough"
        elif isinstance(order, TransferPolicy | AcceptPolicy):
            key, rule = (type(order), order.policy), "a policy changes hands once a round"
        else:
            continue
        if (first := seen.setdefault(key, order)) is not order:
            given = f' "{first.typed}"' if first.typed else " this"
            yield order, Illegal(f"{character.name} has ordered{given} already, and {rule}.")


def cautions(view: View, character: Character, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    for order in orders:
        policy = view.whole.find(Policy, order.policy) if isinstance(order, PolicyCheck) else None
        if isinstance(order, PolicyCheck) and policy:
            caution = _owner_has_not_begun if order.owner else _whose_it_is
            if warning := caution(view, character, order, policy):
                yield order, NotNow(warning)


def _owner_has_not_begun(view: View, character: Character, order: PolicyCheck, policy: Policy) -> str:
    """Warns of work for an ally who has not begun the policy, nor been seen to order that."""
    owner = view.find(Character, order.owner)
    if owner is None or owner.id == character.id or undertaking_of(view, policy.id, owner.id):
        return ""
    if any(each.policy == policy.id and each.owner in (None, owner.id) for each in view.orders(owner, PolicyCheck)):
        return ""
    known = f", as far as {character.name} knows" if policy.secret else ""
    return f"{owner.name} has not begun {policy.name}{known}, and must this round."


def _whose_it_is(view: View, character: Character, order: PolicyCheck, policy: Policy) -> str:
    """Says whose work a check without `for` advances, where another character has the policy under way."""
    owner, work = order.target_undertaking(view)
    if owner != character.id:
        return f"{character.name} cannot begin {policy.name}, so this check counts for {view.state.name_of(owner)}."
    others = [] if work else under_way(view, policy.id, character.id)
    if not others:
        return ""
    other = view.state.name_of(others[0].owner)
    return f"This begins {character.name}'s own {policy.name}. To work on {other}'s instead, add: for {other}"


def vet(view: View, character: Character, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    for objections in (_overdrawn, _overspent, _repeated):
        yield from objections(view, character, orders)


def allow(world: World, character: Character, order: kit.Order) -> None:
    """Fails an order that counted on an action point which a ruling has since taken away."""
    if character.points_lacking:
        for overdrawn, error in _overdrawn(world, character, world.orders(character)):
            if overdrawn.id == order.id:
                raise error
