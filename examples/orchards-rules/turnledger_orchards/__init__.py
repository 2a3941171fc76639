"""Farms plant trees, scrump each other's apples, and sell the harvest."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Any, TypeAlias

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, ActorId, Amount, Count, Mark, Positive, Weight, amount, replace


class Tables(Struct, frozen=True):
    sapling: Count = 5
    price: Count = 2
    fair_weather: int = 8
    scrumping: int = 12


class Farm(kit.Actor, frozen=True, tag="farm"):
    trees: Annotated[Count, Mark.PUBLIC] = 2
    coins: int = 10


World: TypeAlias = kit.World[kit.BaseOptions, Tables]
Turn: TypeAlias = kit.Turn[kit.BaseOptions, Tables]
fact, formula = kit.Facts(), kit.Formulas()

WEATHER, SCRUMP = kit.Purpose("weather"), kit.Purpose("scrump")
PLANTED = fact(
    "planted",
    "plant",
    "{actor} plants {trees|tree|trees}[ for {cost} coins].",
    Weight.NEWS,
    seen=PUBLIC,
    private=("cost",),
)
SCRUMPED = fact("scrumped", "scrump", "{actor} makes off with {loot} coins' worth of {victim}'s apples.", Weight.NEWS)
HARVESTED = fact("harvested", "harvest", "{actor} sells its harvest for {income} coins.")


@formula(Farm, "crop")
def crop(world: World, farm: Farm) -> Amount:
    return amount(trees=farm.trees).times(price=world.tables.price)


class Plant(kit.Order, frozen=True, tag="plant"):
    """Buys saplings, which bear fruit the same year."""

    syntax = "plant {trees} trees|tree"
    trees: Positive

    def cost(self, world: World) -> Amount:
        return amount(saplings=self.trees).times(price=world.tables.sapling)

    def check(self, world: World, farm: Farm) -> None:
        world.afford(farm, self.cost(world))

    def run(self, turn: Turn, farm: Farm) -> None:
        cost = self.cost(turn)
        with turn.outcome(PLANTED, farm, trees=self.trees, cost=cost):
            farm = turn.pay(farm, cost)
            turn.put(replace(farm, trees=farm.trees + self.trees))


class Scrump(kit.Order, frozen=True, tag="scrump"):
    """Tries to steal one tree's apples. The victim sees the loss, and not the thief."""

    syntax = "scrump {farm}"
    once = True
    farm: ActorId

    def check(self, world: World, farm: Farm) -> None:
        if self.farm == farm.id:
            raise kit.Illegal("A farm cannot scrump its own apples.")

    def run(self, turn: Turn, farm: Farm) -> None:
        victim = turn.get(Farm, self.farm)
        roll = turn.roll(SCRUMP, farm, victim.id, target=turn.tables.scrumping, modifiers={"trees": victim.trees // 5})
        if roll.success:
            with turn.outcome(SCRUMPED, farm, because=roll, loot=turn.tables.price, victim=victim):
                turn.charge(victim, turn.tables.price)
                turn.earn(farm, turn.tables.price)


def spring(turn: Turn) -> None:
    for farm in turn.all(Farm):
        for order in turn.due(farm):
            turn.carry_out(order)


def autumn(turn: Turn) -> None:
    for farm in turn.all(Farm):
        roll = turn.roll(WEATHER, farm, target=turn.tables.fair_weather)
        income = crop(turn, farm).percent(frost=0 if roll.success else -50).down()
        with turn.outcome(HARVESTED, farm, because=roll, income=income):
            turn.earn(farm, income)


def autoplay(view: World, farm: Farm, random: Random) -> Iterator[kit.Order]:
    if farm.coins >= view.tables.sapling:
        yield Plant(1)
    yield Scrump(random.choice(view.ids(Farm)))


def sample(actors: int, random: Random) -> dict[str, Any]:
    return {
        "name": "Cider Valley",
        "farm": [{"name": f"Farm {n + 1}", "trees": random.randint(1, 4)} for n in range(actors)],
    }


RULES = kit.RuleSet(
    name="orchards",
    summary="Farms plant trees, scrump apples and sell the harvest.",
    package=__name__,
    actor=Farm,
    entities=(Farm,),
    options=kit.BaseOptions,
    tables=Tables,
    phases=(kit.Phase("spring", spring), kit.Phase("autumn", autumn)),
    action_phase="spring",
    orders=(Plant, Scrump),
    actions=lambda view, farm: 2,
    treasury=kit.Treasury("coins", "coins"),
    facts=fact,
    formulas=formula,
    purposes=(WEATHER, SCRUMP),
    date=lambda options, turn: kit.Date(f"Year {turn}", f"Decade {(turn + 9) // 10}"),
    standings=("trees", "coins"),
    hostile=lambda world, farm, order: [order.farm] if isinstance(order, Scrump) else [],
    autoplay=autoplay,
    sample=sample,
)
