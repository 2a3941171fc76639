"""Orders about policies. Their phases resolve them all at once, so here they are only checked."""

from fractions import Fraction
from typing import ClassVar

from turnledger.domain.kit import PUBLIC, ActorId, Estimate, Illegal, NotNow, among

from .. import facts
from ..formulas import aid_dc, check_dc, claim_on, missing_prerequisites, skill_bonus, under_way, undertaking_of
from ..model import Character, NamedPolicy, Policy, Undertaking, World
from ..tables import MINOR, STANDARD, Skill
from .base import CharacterOrder


def _check_syntax(verb: str) -> tuple[str, ...]:
    return (
        verb + " {policy} [for {owner}] with|using {skill}[: {text}]",
        verb + " {policy} with|using {skill} for {owner}[: {text}]",
    )


def _chance_of_rolling(lowest_face: int, sides: int) -> Estimate:
    return Estimate(chance=Fraction(min(max(sides + 1 - lowest_face, 0), sides), sides))


def _audience(world: World, policy: str | None, *parties: str) -> str:
    found = world.whole.find(Policy, policy)
    return among(*parties) if found and found.secret else PUBLIC


class PolicyCheck(CharacterOrder, frozen=True):
    """A skill check to advance an undertaking."""

    phase = "checks"
    dice: ClassVar[facts.PolicyRolls]
    policy: NamedPolicy
    skill: Skill
    owner: ActorId | None = None

    def audience(self, world: World, character: Character) -> str:
        return _audience(world, self.policy, character.id)

    def estimate(self, world: World, character: Character) -> Estimate:
        """The chance before any power or aid. A policy that the character does not know of has none."""
        policy = world.find(Policy, self.policy)
        if policy is None:
            return Estimate()
        lowest_face = check_dc(world, policy).whole - skill_bonus(world, character, self.skill)
        if self.takes == MINOR:
            lowest_face += world.tables.support_penalty
        return _chance_of_rolling(lowest_face, self.dice.open.sides)

    def target_undertaking(self, world: World) -> tuple[str, Undertaking | None]:
        """The owner and the undertaking that the check is for. The undertaking is None if it has yet to begin.

        Without `for`, that is the giver's own. A giver who cannot have one joins the only one that is under way.
        """
        owner = self.owner or self.giver
        work = undertaking_of(world, self.policy, owner)
        if work or self.owner:
            return owner, work
        policy = world.whole.get(Policy, self.policy)
        if policy.unique or missing_prerequisites(world, policy, owner):
            others = under_way(world, self.policy, self.giver)
            if len(others) == 1:
                return others[0].owner, others[0]
        return owner, None

    def check(self, world: World, character: Character) -> None:
        owner_id, work = self.target_undertaking(world)
        if work is None:
            policy, owner = world.whole.get(Policy, self.policy), world.get(Character, owner_id)
            # Others' secret work cannot be seen from here, and a failure must not tell of it either.
            if owner.id == character.id or not policy.secret:
                _check_beginning(world, policy, owner, character)
        elif work.complete and work.known_to(character.id):
            name_of = world.state.name_of
            raise Illegal(f"{name_of(owner_id)} has completed {name_of(self.policy)} already.")
        elif self.skill in work.barred.get(character.id, ()):
            skill, name = self.skill.title(), world.state.name_of(self.policy)
            raise Illegal(f"{skill} is no key skill of {name}, and {character.name} has used it there once.")


def _check_beginning(world: World, policy: Policy, owner: Character, giver: Character) -> None:
    if claim := claim_on(world, policy):
        holder = world.get(Character, claim.owner).name if claim.known_to(giver.id) else "someone else"
        raise Illegal(f"Only one character can own {policy.name}, and {holder} does.")
    missing = [world.whole.get(Policy, earlier) for earlier in missing_prerequisites(world, policy, owner.id)]
    missing = [earlier for earlier in missing if owner.id == giver.id or not earlier.secret]
    if missing:
        # The reason is as public as the order.
        reader = giver.id if policy.secret else PUBLIC
        names = dict.fromkeys(earlier.name if earlier.known_to(reader) else "a secret policy" for earlier in missing)
        raise Illegal(f"To take up {policy.name}, {owner.name} must first own {' and '.join(names)}, complete.")


class Pursue(PolicyCheck, frozen=True, tag="pursue"):
    """A standard action: a skill check to advance a policy."""

    syntax = _check_syntax("pursue")
    wordings = (*_check_syntax("standard|roll|check|attempt [action]"), "{policy} [for {owner}] with {skill}[: {text}]")
    takes = STANDARD
    dice = facts.PURSUE


class Support(PolicyCheck, frozen=True, tag="support"):
    """A minor action: a skill check, at a penalty, to advance a policy."""

    syntax = _check_syntax("support")
    wordings = _check_syntax("minor [action]")
    takes = MINOR
    dice = facts.SUPPORT


class Aid(CharacterOrder, frozen=True, tag="aid"):
    """A minor action: a skill check to give a bonus to an ally's first check with that skill this round.

    Aid on a secret policy must name it.
    """

    syntax = (
        "aid|assist|help {ally} with|using {skill} [on {policy}][: {text}]",
        "aid|assist|help {ally} on {policy} with|using {skill}[: {text}]",
    )
    phase = "aid"
    takes = MINOR
    ally: ActorId
    skill: Skill
    policy: NamedPolicy | None = None

    def audience(self, world: World, character: Character) -> str:
        return _audience(world, self.policy, character.id)

    def check(self, world: World, character: Character) -> None:
        if self.ally == character.id:
            raise Illegal("Aid goes to an ally, not to oneself.")
        world.get(Character, self.ally)

    def estimate(self, world: World, character: Character) -> Estimate:
        """The chance before any power. It is known only if the policy is named."""
        policy = world.find(Policy, self.policy)
        if policy is None:
            return Estimate()
        lowest_face = aid_dc(world, policy).whole - skill_bonus(world, character, self.skill)
        return _chance_of_rolling(lowest_face, facts.AID.open.sides)

    def aided_policy(self, world: World) -> Policy:
        """The policy of the ally's first matching check. A secret one matches only if it was named."""
        ally = world.get(Character, self.ally)
        for order in world.orders(ally, PolicyCheck):
            if order.skill == self.skill and self.policy in (None, order.policy):
                try:
                    order.check(world, ally)
                except Illegal:
                    continue
                policy = world.whole.get(Policy, order.policy)
                if self.policy or not policy.secret:
                    return policy
        where = f" on {world.whole.get(Policy, self.policy).name}" if self.policy else " in the open"
        raise NotNow(f"{ally.name} makes no {self.skill.title()} check{where} this round.")


class TransferPolicy(CharacterOrder, frozen=True, tag="transfer"):
    """A minor action: hands a policy, finished or not, to an ally who accepts it in the same round."""

    syntax = "transfer {policy} to {ally}[: {text}]"
    phase = "end"
    takes = MINOR
    policy: NamedPolicy
    ally: ActorId

    def audience(self, world: World, character: Character) -> str:
        return _audience(world, self.policy, character.id, self.ally)

    def check(self, world: World, character: Character) -> None:
        if self.ally == character.id:
            raise Illegal("A policy is transferred to an ally, not to oneself.")
        world.get(Character, self.ally)
        policy = world.whole.get(Policy, self.policy)
        if not undertaking_of(world, policy.id, character.id):
            raise NotNow(f"{character.name} does not own {policy.name}.")


class AcceptPolicy(CharacterOrder, frozen=True, tag="accept"):
    """Takes a policy that an ally transfers in the same round."""

    syntax = "accept {policy} [from {ally}][: {text}]"
    phase = "end"
    actions = 0
    policy: NamedPolicy
    ally: ActorId | None = None

    def audience(self, world: World, character: Character) -> str:
        return _audience(world, self.policy, character.id)

    def check(self, world: World, character: Character) -> None:
        if self.ally == character.id:
            raise Illegal("A policy is accepted from an ally, not from oneself.")
        policy = world.whole.get(Policy, self.policy)
        if undertaking_of(world, policy.id, character.id):
            raise NotNow(f"{character.name} owns {policy.name} already, and cannot own it twice.")

    def answers(self, transfer: TransferPolicy) -> bool:
        return (self.policy, self.giver) == (transfer.policy, transfer.ally) and self.ally in (None, transfer.giver)
