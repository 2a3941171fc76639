"""DCs, bonuses and who may begin what: the calculations that change nothing."""

from collections.abc import Sequence

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Amount, amount, slug

from .model import Character, Effect, Policy, Power, Undertaking, World

formula = kit.Formulas()


@formula(Policy, "needed", seen=PUBLIC)
def needed(world: World, policy: Policy) -> Amount:
    return policy.successes_needed(world.tables)


@formula(Policy, "check_dc", seen=PUBLIC)
def check_dc(world: World, policy: Policy) -> Amount:
    if policy.dc is not None:
        return amount(set_by_the_policy=policy.dc)
    return amount(moderate_for_its_level=world.tables.moderate_dc[policy.level - 1])


@formula(Policy, "hard_dc", seen=PUBLIC)
def hard_dc(world: World, policy: Policy) -> int:
    return world.tables.hard_dc[policy.level - 1]


@formula(Policy, "aid_dc", seen=PUBLIC)
def aid_dc(world: World, policy: Policy) -> Amount:
    tables = world.tables
    return amount(policy_level=policy.level).over(divisor=tables.aid_level_divisor).down().plus(base=tables.aid_dc)


@formula(Character, "completed", seen=PUBLIC)
def completed(world: World, character: Character) -> int:
    """The completions of the policies that the character owns. Secret ones do not count."""
    owned = world.all(Undertaking, owner=character.id)
    known = [work for work in owned if not work.secret]
    return len([work for work in known if work.complete]) + sum(work.repetitions for work in known)


class PolicyNumbers:
    """The numbers of a policy that every check on it needs."""

    def __init__(self, world: World, policy: Policy) -> None:
        self.needed, self.dc, self.aid_dc = needed(world, policy), check_dc(world, policy), aid_dc(world, policy)


def numbers_of(world: World, policy: Policy) -> PolicyNumbers:
    return world.recall(("challenge", policy.id), lambda now: PolicyNumbers(now, now.get(Policy, policy.id)))


def is_finished(world: World, work: Undertaking, policy: Policy) -> bool:
    successes = numbers_of(world, policy).needed.whole
    return work.successes >= successes and work.hard_successes >= min(policy.hard, successes)


def undertaking_of(world: World, policy: str, owner: str) -> Undertaking | None:
    """A character's undertaking of a policy."""
    found = world.all(Undertaking, holding=f"{policy}/{owner}")
    return found[0] if found else None


def missing_prerequisites(world: World, policy: Policy, owner: str) -> list[str]:
    """The prerequisites of a policy that a character does not own, complete."""
    owned = ((earlier, undertaking_of(world, earlier, owner)) for earlier in policy.requires)
    return [earlier for earlier, work in owned if work is None or not work.achieved]


def under_way(world: World, policy: str, asker: str) -> list[Undertaking]:
    """The unfinished undertakings of a policy that a character knows of."""
    find = world.whole.all
    return find(Undertaking, joinable=f"{policy}/{PUBLIC}") or find(Undertaking, joinable=f"{policy}/{asker}")


def claim_on(world: World, policy: Policy) -> Undertaking | None:
    """The undertaking that closes a unique policy to everyone else."""
    return next(iter(world.all(Undertaking, policy=policy.id)), None) if policy.unique else None


def may_begin(world: World, policy: Policy, owner: str) -> bool:
    return not (
        undertaking_of(world, policy.id, owner)
        or claim_on(world, policy)
        or missing_prerequisites(world, policy, owner)
    )


def powers_of(world: World, character: Character) -> list[Power]:
    """The character's own powers, then those of its archetype."""
    granted = world.all(Power, granted_to=slug(character.archetype)) if character.archetype else []
    own = [world.get(Power, power) for power in dict.fromkeys(character.powers)]
    return own + [power for power in granted if power.id not in character.powers]


def has_power(character: Character, power: Power) -> bool:
    return power.id in character.powers or bool(character.archetype and power.granted_to == slug(character.archetype))


def is_ready(character: Character, power: Power) -> bool:
    if power.usage == "action-point":
        return character.action_points > 0
    return power.usage == "at-will" or power.id not in character.spent


def effect_of(power: Power) -> str:
    """What a power does, in words."""
    parts = []
    if power.bonus:
        parts.append(f"{power.bonus:+}")
    if power.reroll:
        parts.append("a reroll")
    if power.aid_bonus:
        parts.append(f"aid worth {power.aid_bonus:+}")
    skills = kit.either([skill.title() for skill in power.skills] or ["any skill"])
    return f"{' and '.join(parts)} with {skills}" if parts else ""


class PowersInForce:
    """The powers in force during one phase. A power counts once, however many have used it."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.shared: dict[str, Power] = {}
        self.borne: dict[str, dict[str, Power]] = {}
        for effect in world.all(Effect):
            power = world.get(Power, effect.power)
            if power.target == "all":
                self.shared[power.id] = power
            else:
                self.borne.setdefault(effect.bearer, {})[power.id] = power

    def on(self, character: Character, skill: str) -> list[Power]:
        powers = self.shared | self.borne[character.id] if character.id in self.borne else self.shared
        return [power for power in powers.values() if power.covers(skill)]


def skill_bonus(world: World, character: Character, skill: str) -> int:
    return character.skills.get(skill, character.level // world.tables.untrained_level_divisor)


def skill_modifiers(world: World, character: Character, skill: str, powers: Sequence[Power]) -> dict[str, int]:
    """What goes on any skill check: the skill, every penalty of a power, and the best bonus of one."""
    modifiers = {skill if skill in character.skills else f"untrained {skill}": skill_bonus(world, character, skill)}
    if not powers:
        return modifiers
    bonuses = [power for power in powers if power.bonus > 0]
    if len(bonuses) > 1 and not world.options.stack_powers:
        bonuses = [max(bonuses, key=lambda power: power.bonus)]
    for power in bonuses + [power for power in powers if power.bonus < 0]:
        modifiers[power.name] = modifiers.get(power.name, 0) + power.bonus
    return modifiers
