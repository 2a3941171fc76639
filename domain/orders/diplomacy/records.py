"""Finds treaties, and records what happens to them."""

from contextlib import AbstractContextManager
from typing import Any

from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.treaties import Treaty


def all_treaties(world: World, **where: str) -> list[Treaty]:
    """The treaties and offers that a world or view knows of. A rule set with treaties of its own has none of these."""
    return world.all(Treaty, **where) if Treaty in world.index.kinds else []


def name_key(name: str) -> str:
    """What a treaty's name is compared by. Players put `the` before one, or leave it out."""
    return slug(name).removeprefix("the-")


def named_treaties(world: World, party: str, name: str) -> list[Treaty]:
    """A party's treaties and offers that go by a name. Names need not be unique, or one could betray a secret."""
    return [treaty for treaty in all_treaties(world, parties=party) if name_key(treaty.name) == name_key(name)]


def new_id(turn: Turn, treaty: Treaty, *words: str) -> str:
    """An id that depends on nothing but the treaty's name, its offerer and the turn."""
    wanted = Treaty.tidy_id("-".join((slug(treaty.name), *words, treaty.parties[0], str(turn.number))))
    while turn.taken(wanted):
        wanted += "_again"
    return wanted


def treaty_outcome(
    turn: Turn, fact: Fact, treaty: Treaty, actor: Actor | str | None = None, to: str = "", **figures: Any
) -> AbstractContextManager[None]:
    """Opens an outcome about a treaty, for all who know of the treaty unless `to` narrows that."""
    return turn.outcome(fact, actor, to=to or treaty.witnesses(), treaty=treaty, **figures)
