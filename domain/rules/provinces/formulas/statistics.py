"""A province's ratings with their bonuses, and its Life-Quality."""

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Amount, amount

from .. import words
from ..model import Espionage, Goal, GoalSpec, Hero, Institute, Province, World

formula = kit.Formulas()
_PARTNERS = {"guard posts": "messenger service", "messenger service": "guard posts"}


class Ratings(Struct, frozen=True):
    """What stands in a province, what each adds to each lasting effect, and the ratings that result."""

    standing: list[tuple[str, GoalSpec]]
    bonuses: dict[str, dict[str, int]]
    administration: Amount
    law: Amount
    wealth: Amount

    def bonus(self, effect: str) -> dict[str, int]:
        return self.bonuses.get(effect, {})


def cache_for(world: World, province: Province) -> World:
    """The world in which to cache a province's figures. A view caches nothing, but an owner sees them all anyway."""
    return world.whole if isinstance(world, kit.View) and world.keeps(province) else world


def ratings(world: World, province: Province) -> Ratings:
    """A province's effective ratings. Nearly every rule needs them, so they are cached until it changes."""
    return cache_for(world, province).recall(
        ("ratings", province.id), lambda now: _ratings(now, now.get(Province, province.id))
    )


def _ratings(world: World, province: Province) -> Ratings:
    standing = _standing(world, province)
    bonuses: dict[str, dict[str, int]] = {}
    for name, spec in standing:
        factor = world.tables.posts_with_messengers if _PARTNERS.get(name) in province.improvements else 1
        for effect, step in spec.effects.items():
            terms = bonuses.setdefault(effect, {})
            terms[name] = terms.get(name, 0) + step * factor
    administration = _with_bonuses(world, province, "administration", bonuses.get("administration_bonus"))
    law = _with_bonuses(world, province, "law", bonuses.get("law_bonus"))
    wealth = amount(wealth=province.wealth).at_most(administration=administration.whole, law=law.whole)
    return Ratings(standing, bonuses, administration, law, wealth)


def _standing(world: World, province: Province) -> list[tuple[str, GoalSpec]]:
    """All that its owner keeps up in a province, by name."""
    goals = world.tables.goals
    found: list[tuple[str, GoalSpec]] = [(name, goals[words.IMPROVEMENTS[name]]) for name in province.improvements]
    for work in province.works + province.secret_works:
        if goal := world.find(Goal, work):
            found.append((goal.name, goal))
    for institute in world.all(Institute, province=province.id):
        found.append((f"{institute.focus} institute", goals[words.INSTITUTE]))
    for spies in world.all(Espionage, province=province.id):
        if spies.owner == province.owner:
            found.append((f"espionage {spies.level}", goals[words.ESPIONAGE[spies.level]]))
    return found


def ceiling(world: World, province: Province) -> int:
    """The highest that any rating may be."""
    top = world.tables.top_rating
    for name in province.qualities:
        top = min(top, world.tables.qualities[name].cap or top)
    return top


def _with_bonuses(world: World, province: Province, rating: str, bonuses: dict[str, int] | None) -> Amount:
    bare = province.base_statistic(rating)
    total = amount(**{rating if bare == getattr(province, rating) else f"borrowed {rating}": bare})
    if bonuses:
        total = total.plus(**bonuses).at_least(nothing=0)
    return total.at_most(cap=ceiling(world, province)) if bonuses or province.colony else total


@formula(Province, "effective_administration")
def effective_administration(world: World, province: Province) -> Amount:
    return ratings(world, province).administration


@formula(Province, "effective_law")
def effective_law(world: World, province: Province) -> Amount:
    return ratings(world, province).law


@formula(Province, "effective_wealth")
def effective_wealth(world: World, province: Province) -> Amount:
    return ratings(world, province).wealth


def parent_of(world: World, colony: Province) -> Province | Hero | None:
    """Who supports a colony, if anyone still can."""
    parent = world.find(Province, colony.parent) or world.find(Hero, colony.parent)
    if parent is None or not colony.owner or parent.owner != colony.owner:
        return None
    able = parent.settled if isinstance(parent, Province) else "colonization" in hero_actions(world, parent)
    return parent if able else None


def hero_actions(world: World, hero: Hero) -> set[str]:
    actions = {*words.HERO_ACTIONS, *hero.actions}
    for quality in hero.qualities:
        actions.update(world.tables.hero_qualities[quality])
    return actions | {"colonization"} if "yeoman" in hero.qualities else actions


@formula(Province, "life_quality")
def life_quality(world: World, province: Province) -> Amount:
    tables = world.tables
    if province.colony:
        parent = parent_of(world, province)
        theirs = life_quality(world, parent).whole if isinstance(parent, Province) else tables.yeoman_statistics
        share = tables.colonies[province.colony].life_quality
        total = amount(parent=theirs if parent else 0).percent(colony=share - 100).down()
    elif province.settled:
        rated = ratings(world, province)
        total = amount(
            wealth=province.wealth,
            infrastructure=province.infrastructure,
            administration=rated.administration.whole,
            law=rated.law.whole,
        )
        total = total.over(divisor=tables.life_quality_divisor).down().plus(**rated.bonus("life_quality"))
        if province.qualities:
            total = total.plus(**{name: tables.qualities[name].life_quality for name in province.qualities})
    else:
        return amount(uninhabited=0)
    if province.martial_law_penalty:
        total = total.minus(martial_law=province.martial_law_penalty)
    return total.at_least(lowest=1).at_most(cap=ceiling(world, province))


def appeal(world: World, province: Province) -> int:
    """Life-Quality for the purpose of migration."""
    qualities = world.tables.qualities
    return life_quality(world, province).whole + sum(qualities[name].appeal for name in province.qualities)
