"""Matches the writer of a message to actors, by each actor's `email` and `handles`."""

from collections import defaultdict
from collections.abc import Sequence

from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.entities import HANDLES, Actor


class Authors:
    """Who plays whom. One player may have several actors. Give it the whole world, as addresses are private."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._by_address: defaultdict[str, list[str]] = defaultdict(list)
        self._by_handle: defaultdict[str, list[str]] = defaultdict(list)
        for actor in world.actors():
            if actor.email:
                self._by_address[actor.email.strip().casefold()].append(actor.id)
            for handle in handles_of(world, actor.id):
                self._by_handle[handle].append(actor.id)

    def actors_of(self, sender: str | None, names: Sequence[str]) -> list[str]:
        """The ids of the actors on record for a mail address, or for any of the names that a post is under."""
        by_name = (actor for name in names for actor in self._by_handle.get(_key(name), ()))
        return list(dict.fromkeys([*self._by_address.get((sender or "").casefold(), ()), *by_name]))

    def sole_actor_of(self, sender: str | None, names: Sequence[str]) -> str:
        """The id of the actor that a writer plays. Empty if the record gives none, or several."""
        actors = self.actors_of(sender, names)
        return actors[0] if len(actors) == 1 else ""

    def check(self, actor: Actor, sender: str | None, names: Sequence[str]) -> None:
        """Raises `Illegal` if the record says that this writer does not play the actor."""
        own = self.actors_of(sender, names)
        if actor.id in own:
            return
        if sender is not None and actor.email:
            raise Illegal(
                f"This mail is from {sender or 'no address'}, which is not the address on record for {actor.name}."
            )
        if names and handles_of(self.world, actor.id):
            raise Illegal(f"This was posted by {names[0]}, who is not among the handles of {actor.name}.")
        if own:
            plays = self.world.state.name_of(own[0])
            raise Illegal(f"These orders are for {actor.name}, and their writer, {sender or names[0]}, plays {plays}.")


def handles_of(world: World, actor_id: str) -> set[str]:
    """The names under which an actor's player posts, as they are compared."""
    # A campaign may have a field of its own by this name, of any type, from before it was a common one.
    sort = world.index.kinds[type(world.get(Actor, actor_id))].fields[HANDLES].shape.sort
    held = world.state.record[actor_id].get(HANDLES)
    if not held or sort not in ("text", "list"):
        return set()
    return set(map(_key, [held] if sort == "text" else map(str, held)))


def _key(handle: str) -> str:
    """A handle without regard to case, a leading `@` or Discord's old `#1234`. `a.b` and `a_b` are two people."""
    name, _, digits = handle.strip().removeprefix("@").rpartition("#")
    plain = name if name and digits.isdigit() and len(digits) == 4 else handle.strip().removeprefix("@")
    return " ".join(plain.casefold().split())
