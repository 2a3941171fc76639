"""The work of a round: powers first, then aid, then everyone's checks at once."""

from itertools import groupby
from typing import Any

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Illegal, among, amount, replace

from .. import facts
from ..formulas import PowersInForce, hard_dc, numbers_of, skill_modifiers
from ..model import Character, Policy, Turn, Undertaking, new_name
from ..orders import Aid, PolicyCheck, SpendPoint, Support
from .secrets import involve


def powers(turn: Turn) -> None:
    # The alternatives of an `else` share an id, and stand for one action point between them.
    for _, line in groupby(turn.due(), lambda order: order.id):
        results = [(order, turn.carry_out(order)) for order in line]
        spends = {done: order for order, done in results if isinstance(order, SpendPoint)}
        if spends and True not in spends:
            order = spends[False]
            character = turn.get(Character, order.giver)
            with turn.outcome(facts.POINT_LACKING, character, because=order):
                turn.put(replace(character, points_lacking=character.points_lacking + 1))


def aid(turn: Turn) -> None:
    offers: list[tuple[Aid, Policy]] = []
    for order in turn.due():
        if isinstance(order, Aid) and turn.carry_out(order, run=False):
            try:
                offers.append((order, order.aided_policy(turn)))
            except Illegal as error:
                turn.fail(order, str(error))
    powers_in_force = PowersInForce(turn)
    # Secret rolls come last, or a `#2` in the id of an open one would give them away.
    for order, policy in sorted(offers, key=lambda offer: offer[1].secret):
        with turn.citing(order):
            _give_aid(turn, order, involve(turn, policy.id, order.giver, order.ally), powers_in_force)


def _give_aid(turn: Turn, order: Aid, policy: Policy, powers_in_force: PowersInForce) -> None:
    helper, ally, skill = turn.get(Character, order.giver), turn.get(Character, order.ally), order.skill
    in_force, to = powers_in_force.on(helper, skill), among(helper.id, ally.id) if policy.secret else PUBLIC
    modifiers, target = skill_modifiers(turn, helper, skill, in_force), numbers_of(turn, policy).aid_dc
    roll = turn.roll(facts.AID.of(policy.secret), helper, ally.id, skill, target=target, modifiers=modifiers)
    order.tell_story(turn, policy, to)
    if roll.success:
        bonus = amount(aid=turn.tables.aid_bonus).at_least(**{power.name: power.aid_bonus for power in in_force})
        key = f"{policy.id}/{skill}/{helper.id}"
        with turn.outcome(
            facts.AIDED, helper, because=roll, to=to, ally=ally, skill=skill.title(), policy=policy, bonus=bonus
        ):
            turn.put(replace(ally, aided=ally.aided | {key: ally.aided.get(key, 0) + bonus.whole}))
    elif policy.secret:
        # The roll is hidden from the ally, who should learn that the helper knows of the work.
        turn.tell(facts.AID_MISSED, helper, because=roll, to=to, ally=ally, skill=skill.title(), policy=policy)


def checks(turn: Turn) -> None:
    """Makes everyone's checks. Orders are read against the round's start, so none gains by coming first."""
    plans = [
        (order, *order.target_undertaking(turn))
        for order in turn.due()
        if isinstance(order, PolicyCheck) and turn.carry_out(order, run=False)
    ]
    begun = _begin(turn, [order for order, owner, work in plans if not work and owner == order.giver])
    checker = _RoundOfChecks(turn)
    for order, owner, work in plans:
        work = work or begun.get((order.policy, owner))
        if work is None or work.complete:
            policy, name = turn.get(Policy, order.policy), turn.get(Character, owner).name
            turn.fail(order, f"{name} has no work under way on {policy.name}, and does not begin it this round.")
        else:
            with turn.citing(order):
                checker.check(order, turn.get(Undertaking, work.id))


def _begin(turn: Turn, first_checks: list[PolicyCheck]) -> dict[tuple[str, str], Undertaking]:
    """Creates the round's new undertakings, and returns them by policy and would-be owner."""
    starters: dict[str, dict[str, PolicyCheck]] = {}
    for order in first_checks:
        starters.setdefault(order.policy, {}).setdefault(order.giver, order)
    begun: dict[tuple[str, str], Undertaking] = {}
    for policy_id, orders in sorted(starters.items()):
        policy = involve(turn, policy_id, *orders)
        # Those who start a unique policy compete for one undertaking. Otherwise each gets their own.
        contests = [list(orders)] if policy.unique else [[owner] for owner in orders]
        for claimants in contests:
            winner, rolls = _roll_off(turn, policy, claimants)
            rivals = [turn.get(Character, rival) for rival in claimants if rival != winner]
            work = Undertaking(
                **new_name(turn, Undertaking, policy=policy.id, owner=winner),
                secret=policy.secret,
                confidants=tuple(rival.id for rival in rivals if policy.secret),
            )
            because = [orders[winner], *rolls]
            with turn.outcome(facts.BEGUN, winner, because=because, to=work.witnesses(), policy=policy, rivals=rivals):
                turn.create(work)
            begun |= {(policy.id, claimant): work for claimant in claimants}
    return begun


def _roll_off(turn: Turn, policy: Policy, claimants: list[str]) -> tuple[str, list[kit.Order | kit.Roll | None]]:
    """The claimant with the highest d20, and the rolls. One more die picks among those who tie."""
    if len(claimants) == 1:
        return claimants[0], []
    rolls = [turn.roll(facts.ROLL_OFF.of(policy.secret), claimant, policy.id) for claimant in claimants]
    best = max(roll.total for roll in rolls)
    leaders = [roll.actor for roll in rolls if roll.total == best]
    winner, tie_break = turn.draw_lots(facts.TIE_BREAK.of(policy.secret), leaders[0], leaders, policy.id)
    return winner, [*rolls, tie_break]


class _RoundOfChecks:
    """Makes the checks of one round, and remembers what each character has used up in it."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.powers_in_force = PowersInForce(turn)
        self.succeeded: set[tuple[str, str, str]] = set()
        self.rerolled: set[tuple[str, str]] = set()

    def check(self, order: PolicyCheck, work: Undertaking) -> None:
        turn, skill = self.turn, order.skill
        character, policy = turn.get(Character, order.giver), involve(turn, order.policy, order.giver)
        if (character.id, policy.id, skill) in self.succeeded:
            turn.fail(order, f"{character.name} has succeeded with {skill.title()} on {policy.name} this round.")
            return
        numbers, aided = numbers_of(turn, policy), _aid_for(character, policy, skill)
        rolls = self.roll(order, character, policy, numbers.dc, aided)
        if not work.known_to(character.id):
            work = replace(work, confidants=tuple(sorted((*work.confidants, character.id))))
        if rolls[-1].success:
            self.succeeded.add((character.id, policy.id, skill))
            fact = facts.ADVANCED
            work, figures = _advance(turn, work, policy, order, rolls[-1])
            goal = numbers.needed.whole
            figures |= {"successes": min(work.successes, goal), "needed": goal}
            if work.successes > goal:
                figures["spare"] = work.successes - goal
        else:
            fact = facts.SET_BACK
            work = replace(work, failures=work.failures + 1)
            figures = {"failures": work.failures, "limit": turn.options.failure_limit}
        owner = None if work.owner == character.id else turn.get(Character, work.owner)
        to = work.witnesses()
        order.tell_story(turn, policy, to)
        with turn.outcome(
            fact, character, because=rolls, to=to, policy=policy, owner=owner, skill=skill.title(), **figures
        ):
            turn.put(work)
            if aided:
                turn.put(replace(character, aided={k: v for k, v in character.aided.items() if k not in aided}))

    def roll(
        self, order: PolicyCheck, character: Character, policy: Policy, target: kit.Amount, aided: dict[str, int]
    ) -> list[kit.Roll]:
        """The check, and its reroll if it fails and a power has one left to give this round."""
        turn, skill, in_force = self.turn, order.skill, self.powers_in_force.on(character, order.skill)
        modifiers = skill_modifiers(turn, character, skill, in_force)
        if isinstance(order, Support):
            modifiers["supporting"] = -turn.tables.support_penalty
        if aided:
            modifiers |= {f"aid from {turn.state.name_of(key.rpartition('/')[2])}": n for key, n in aided.items()}
            modifiers["over the limit on aid"] = min(turn.tables.aid_limit - sum(aided.values()), 0)
        first = turn.roll(order.dice.of(policy.secret), character, policy.id, skill, target=target, modifiers=modifiers)
        if first.success:
            return [first]
        spare = [power for power in in_force if power.reroll and (character.id, power.id) not in self.rerolled]
        if not spare:
            return [first]
        # The narrowest power goes first, which keeps the one that could serve another skill.
        narrowest = min(spare, key=lambda power: len(power.skills or turn.tables.skills))
        self.rerolled.add((character.id, narrowest.id))
        dice = facts.REROLL.of(policy.secret)
        return [first, turn.roll(dice, character, policy.id, skill, target=target, modifiers=modifiers)]


def _aid_for(character: Character, policy: Policy, skill: str) -> dict[str, int]:
    return {key: bonus for key, bonus in character.aided.items() if key.startswith(f"{policy.id}/{skill}/")}


def _advance(
    turn: Turn, work: Undertaking, policy: Policy, order: PolicyCheck, roll: kit.Roll
) -> tuple[Undertaking, dict[str, Any]]:
    """An undertaking after a success, and the figures that tell if it was hard or bars a skill."""
    hard_successes, barred = work.hard_successes, work.barred
    figures: dict[str, Any] = {}
    if policy.hard and roll.total >= hard_dc(turn, policy):
        hard_successes += 1
        figures["hard_successes"], figures["hard"] = min(hard_successes, policy.hard), policy.hard
    if order.skill not in policy.key_skills:
        barred = barred | {order.giver: tuple(sorted((*barred.get(order.giver, ()), order.skill)))}
        figures["barred"] = order.skill.title()
    return replace(work, successes=work.successes + 1, hard_successes=hard_successes, barred=barred), figures
