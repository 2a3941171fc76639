"""Plays a character.

Aid and transfers need two players to agree, and the autoplayer reads nobody's orders. So the party sits in a
ring, and what a neighbour counts on (`_sure_check` and `_handover`) follows from public state alone.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from random import Random

from turnledger.domain import kit

from .formulas import is_ready, may_begin, powers_of, skill_bonus, undertaking_of
from .model import Character, Effect, Policy, Power, Undertaking, View
from .orders import AcceptPolicy, Aid, Pursue, Ritual, SpendPoint, Support, Sustain, TransferPolicy, Use
from .orders.base import CharacterOrder
from .tables import FREE, STANDARD

_TERM_OF_OFFICE = 7
_RITUALS = (
    ("Far Whisper", "to ask the old court what it remembers"),
    ("Surveyor's Lantern", "to see where the ground will bear a road"),
    ("Honest Scales", "to learn who is shorting the granary"),
)
_STORIES = (
    "I hear every elder out before I say a word.",
    "We work by lamplight until the thing is settled.",
    "A cask of the good cider changes a few minds.",
    "I ride out to see it with my own eyes.",
    "An old debt is called in, and paid.",
    "The records say one thing, and the ferryman another.",
)


def _skills(view: View, character: Character, policy: Policy, work: Undertaking | None) -> list[str]:
    """The skills worth trying, best first. Key skills get the benefit of the doubt, since they last."""
    barred = work.barred.get(character.id, ()) if work else ()
    skills = [skill for skill in dict.fromkeys((*policy.key_skills, *character.skills)) if skill not in barred]
    skills = skills or [skill for skill in view.tables.skills if skill not in barred]
    skills.sort(key=lambda skill: -skill_bonus(view, character, skill) - (2 if skill in policy.key_skills else 0))
    return [skill for skill in skills[:3] if skill in view.tables.skills]


def _in_hand(view: View, character: Character) -> list[tuple[Policy, Undertaking]]:
    """The character's unfinished work: first what is new, then what has been repeated least."""
    owned = [work for work in view.all(Undertaking, owner=character.id) if not work.complete]
    return [(view.get(Policy, work.policy), work) for work in sorted(owned, key=lambda work: work.repetitions)]


def _sure_check(view: View, character: Character) -> tuple[Policy, Undertaking, str] | None:
    """The open check that the character is sure to make."""
    for policy, work in _in_hand(view, character):
        if not policy.secret and (skills := _skills(view, character, policy, work)):
            return policy, work, skills[0]
    return None


def _handover(view: View, giver: Character) -> Policy | None:
    """A unique policy that repeats is an office, and passes round the ring."""
    if view.number % _TERM_OF_OFFICE == 0:
        for policy, work in _in_hand(view, giver):
            if policy.unique and policy.repeats and work.repetitions and not policy.secret:
                return policy
    return None


def _power(view: View, character: Character, ally: Character, random: Random) -> CharacterOrder | None:
    """A power to use or to sustain this round, if any."""
    in_force = [effect.power for effect in view.all(Effect, user=character.id)]
    ready = [power for power in powers_of(view, character) if is_ready(character, power) and power.has_effect]
    ready = [power for power in ready if power.id not in in_force]
    if ready and random.random() < 0.35:
        power = random.choice(ready)
        return Use(power.id, ally.id if power.target == "ally" else None)
    sustainable = [each for each in in_force if view.get(Power, each).sustained_by]
    if sustainable and random.random() < 0.6:
        return Sustain(random.choice(sustainable))
    return None


def _work(view: View, character: Character, ally: Character, random: Random) -> list[tuple[Policy, str | None]]:
    """What to spend the remaining actions on, and for whom."""
    in_hand = _in_hand(view, character)
    jobs: list[tuple[Policy, str | None]] = [(policy, None) for policy, _ in in_hand[:2]]
    if not in_hand or in_hand[0][1].repetitions:
        # Whether a unique secret policy is taken cannot be known, and trying might fail for ever.
        policies = [policy for policy in view.all(Policy) if not (policy.unique and policy.secret)]
        if openings := [policy for policy in policies if may_begin(view, policy, character.id)]:
            jobs.insert(0, (random.choice(openings), character.id))
    if ally.id != character.id and (not jobs or random.random() < 0.3) and (lead := _sure_check(view, ally)):
        jobs.insert(0, (lead[0], ally.id))
    return jobs


def autoplay(view: View, character: Character, random: Random) -> Iterator[kit.Order]:
    ring = view.ids(Character)
    seat = bisect_left(ring, character.id)
    left, right = view.get(Character, ring[seat - 1]), view.get(Character, ring[(seat + 1) % len(ring)])
    orders: list[CharacterOrder] = []
    if len(ring) > 1:
        if office := _handover(view, left):
            orders.append(AcceptPolicy(office.id))
        if office := _handover(view, character):
            orders.append(TransferPolicy(office.id, right.id))
    lead = _sure_check(view, character)
    if lead:
        orders.append(Pursue(lead[0].id, lead[2], text=random.choice(_STORIES) if random.random() < 0.1 else ""))
    if power := _power(view, character, right, random):
        orders.append(power)
    jobs = _work(view, character, right, random)
    standards = view.tables.standard_actions
    if jobs and character.action_points and not any(order.points(view) for order in orders):
        orders.append(SpendPoint())
        standards += view.tables.actions_per_action_point
    if random.random() < 0.02:
        ritual, why = random.choice(_RITUALS)
        orders.append(Ritual(ritual, text=why))
    if len(ring) > 1 and random.random() < 0.3 and (theirs := _sure_check(view, left)):
        orders.append(Aid(left.id, theirs[2]))
    yield from orders
    taken = [action for order in orders if (action := order.action(view)) != FREE]
    actions_left = standards + view.tables.minor_actions - len(taken)
    standards_left = standards - taken.count(STANDARD)
    checks = (
        (policy.id, skill, owner)
        for policy, owner in jobs[:2]
        for skill in _skills(view, character, policy, undertaking_of(view, policy.id, owner or character.id))
        if not lead or (policy.id, skill) != (lead[0].id, lead[2])
    )
    for number, check in enumerate(islice(checks, max(actions_left, 0))):
        yield Pursue(*check) if number < standards_left else Support(*check)
