"""Sorts a turn's events once, so that each of many reports reads only its own share of them."""

from collections.abc import Iterator
from functools import cached_property

from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC, RESERVED, sees
from turnledger.domain.filter import UNEXPLAINED, seen_by
from turnledger.domain.schema.facts import COMPUTED, RULED_LOCKED, SET_UP, Weight
from turnledger.projections.orders import Fate, order_fates
from turnledger.projections.report.telling import mentions
from turnledger.projections.sentences import Narrator

HEADLINES = 20
"""How much of others' news an actor's report has in a large campaign."""
_ROLL_CALL = 50


class Sorted:
    """The unfiltered events of one turn. Sorting only narrows what is offered to the filter."""

    def __init__(self, turn: int, events: list[ev.Event], narrator: Narrator, large: bool) -> None:
        self.turn, self.events, self.narrator, self.large = turn, events, narrator, large
        self.fates: dict[str, Fate] = order_fates(events)
        dice = [event.dice for event in events if isinstance(event, ev.TurnOpened | ev.DiceSet)]
        self.dice = dice[-1] if dice else None

    def seen(self, viewer: str) -> list[ev.Event]:
        events = self.events
        if self.large and viewer not in RESERVED:
            events = [events[place] for place in sorted({*self._shares[PUBLIC], *self._shares.get(viewer, ())})]
        return [visible for event in events if (visible := seen_by(viewer, event)) is not None]

    @cached_property
    def _shares(self) -> dict[str, list[int]]:
        """The places of the events that concern each actor, and under `public`, of those that all should have."""
        shares: dict[str, list[int]] = {PUBLIC: []}
        news: list[tuple[int, int]] = []
        roll_places: dict[str, int] = {}
        for place, event in enumerate(self.events):
            public = seen_by(PUBLIC, event)
            readers = {name for audience in _audiences(event) for name in audience.split(",")} - {PUBLIC}
            places = [place]
            if isinstance(event, ev.Outcome) and event.causes and len(event.causes) <= _ROLL_CALL:
                places += [roll_places[cause] for cause in event.causes if cause in roll_places]
            if isinstance(public, ev.Outcome) and public.kind != RULED_LOCKED.kind:
                about = mentions(public)
                # A roll call of everyone, repeated to everyone, would grow as the square of the actors.
                readers |= about if len(about) <= _ROLL_CALL else {public.actor}
                if len(about) <= _ROLL_CALL and public.kind not in (COMPUTED.kind, SET_UP.kind, UNEXPLAINED):
                    news.append((-self.narrator.fact(public.kind).weight, place))
            elif isinstance(event, ev.Roll) and not event.note:
                roll_places[event.id] = place
                readers.add(event.actor)
            elif isinstance(event, ev.OrderGiven | ev.BlockFiled):
                readers.add(event.actor)
            elif public is not None:
                readers.add(PUBLIC)
            for reader in readers:
                shares.setdefault(reader, []).extend(places)
        shares[PUBLIC] += [place for weight, place in sorted(news)[:HEADLINES] if -weight > Weight.ROUTINE]
        return shares


def _audiences(event: ev.Event) -> Iterator[str]:
    """The audiences to whom an event may show more than it does to the public."""
    yield getattr(event, "audience", PUBLIC)
    if isinstance(event, ev.Outcome):
        yield from (change.audience for change in event.changes)
        if sees(PUBLIC, event.audience):
            yield from (event.private or {}).values()
