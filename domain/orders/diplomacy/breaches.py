"""Hostile orders against a partner in peace: the warning when one is filed, and the breach when it runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC, among, sees
from turnledger.domain.engine.recorder import Because
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.filter import seen_by
from turnledger.domain.orders.diplomacy.answers import Accept
from turnledger.domain.orders.diplomacy.records import all_treaties, treaty_outcome
from turnledger.domain.schema import diplomacy_facts as facts
from turnledger.domain.schema.entities import Actor, replace
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import Objection
from turnledger.domain.schema.treaties import IN_FORCE, Treaty


def peace_treaties(world: World, actor_id: str, orders: Iterable[Order] = ()) -> list[Treaty]:
    """The treaties of peace that bind an actor, or will once some of its orders have accepted them."""
    accepted = {order.treaty for order in orders if isinstance(order, Accept)}
    treaties = all_treaties(world, parties=actor_id)
    return [treaty for treaty in treaties if treaty.peace and (treaty.status == IN_FORCE or treaty.id in accepted)]


def at_peace(world: World, one: str, other: str) -> bool:
    """Whether a peace binds two actors, and neither has openly breached it this turn."""
    return any(
        other in treaty.parties and {one, other}.isdisjoint(treaty.breached_by) for treaty in peace_treaties(world, one)
    )


def victims_of(world: World, actor: Actor, order: Order) -> list[str]:
    """The other actors whom the rule set says that an order is aimed at."""
    if world.rules.hostile:
        with suppress(Illegal):  # What it names is gone, and so the order will fail.
            return sorted({each for each in world.rules.hostile(world, actor, order) if each and each != actor.id})
    return []


def breach_warnings(view: World, actor: Actor, orders: Sequence[Order]) -> Iterator[Objection]:
    for treaty in peace_treaties(view, actor.id, orders):
        for order in orders:
            for victim in victims_of(view, actor, order):
                if victim in treaty.parties:
                    partner = view.state.name_of(victim)
                    yield order, NotNow(f"That is hostile to {partner}, and would breach the peace of “{treaty.name}”.")


def note_attack(turn: Turn, attacker: str, victim: str, seen: str, because: Because = None) -> None:
    """Records a breach of each peace between two actors. `seen` is the audience that can see who attacked.

    The kernel does this for hostile orders. A rule calls it for an attack that no order of this phase is behind.
    """
    for treaty in peace_treaties(turn, attacker):
        if victim == attacker or victim not in treaty.parties or attacker in treaty.breached_by:
            continue
        figures = {"victim": turn.get(Actor, victim), "because": because}
        if sees(victim, seen):
            audience = treaty.witnesses() if seen == PUBLIC else among(attacker, victim)
            with treaty_outcome(turn, facts.BREACHED, treaty, attacker, audience, **figures):
                turn.put(replace(treaty, breached_by=(*treaty.breached_by, attacker)))
        else:
            with treaty_outcome(turn, facts.BREACHED_UNSEEN, treaty, attacker, GM, **figures):
                pass


def record_breaches(turn: Turn, attacks: Sequence[tuple[Order, list[str]]], events: Iterable[ev.Event]) -> None:
    """Judges the hostile orders that ran in a phase, each with its victims, by what the phase's events show."""
    results: dict[str, list[ev.Event]] = {order.id: [] for order, _ in attacks}
    for event in events:
        for cause in getattr(event, "causes", None) or ():
            if cause in results:
                results[cause].append(event)
    for order, victims in attacks:
        for victim in victims:
            viewers = (each for each in (PUBLIC, victim) if _can_tell_who(turn, each, order, victim, results[order.id]))
            note_attack(turn, order.giver, victim, among(*viewers), because=order)


def _can_tell_who(turn: Turn, viewer: str, order: Order, victim: str, results: list[ev.Event]) -> bool:
    """Whether a viewer can read an order, or sees a result of it that both names its giver and touches the victim."""
    if sees(viewer, turn.recorder.order_audience(order)):
        return True
    for event in results:
        seen = seen_by(viewer, event)
        if isinstance(seen, ev.Roll) and seen.actor == order.giver and victim in seen.id.split("/"):
            return True
        if isinstance(seen, ev.Outcome):
            named = {seen.actor, *_ids_in(list(seen.figures.values()))}
            if order.giver in named and (seen.audience != PUBLIC or _touches(turn, seen, named, victim)):
                return True
    return False


def _touches(turn: Turn, outcome: ev.Outcome, named: set[str], victim: str) -> bool:
    """Whether an outcome names or changes the victim, or an entity that is or was the victim's."""
    entities = named | {change.entity for change in outcome.changes}
    owned = any(victim in turn.state.record.get(each, {}).values() for each in entities)
    return owned or any(change.before == victim for change in outcome.changes)


def _ids_in(figure: Any) -> Iterator[str]:
    if isinstance(figure, list):
        for item in figure:
            yield from _ids_in(item)
    elif isinstance(figure, dict) and "id" in figure:
        yield figure["id"]
