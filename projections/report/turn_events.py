"""One turn's events, indexed once so that each of many reports reads only its own share."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC, RESERVED, sees
from turnledger.domain.filter import UNEXPLAINED, seen_by
from turnledger.domain.schema.facts import COMPUTED, RULED_LOCKED, SET_UP, Weight
from turnledger.projections.orders import OrderFate, order_fates
from turnledger.projections.sentences import Narrator
from turnledger.projections.story.answers import PlacedEvents, causes_of_open_questions
from turnledger.projections.story.deeds import GM_NEWS, mentions

HEADLINES = 20
"""How much of others' news an actor's report has in a large campaign."""
_ROLL_CALL = 50


class TurnEvents:
    """The unfiltered events of one turn. In a large campaign, an actor's filter is offered only its share of them."""

    def __init__(
        self, turn: int, events: list[ev.Event], placed: PlacedEvents, narrator: Narrator, large: bool
    ) -> None:
        self.turn, self.events, self.placed, self.narrator, self.large = turn, events, placed, narrator, large
        self.fates: dict[str, OrderFate] = order_fates(events)
        dice = [event.dice for event in events if isinstance(event, ev.TurnOpened | ev.DiceSet)]
        self.dice = dice[-1] if dice else None

    def seen(self, viewer: str) -> dict[int, ev.Event]:
        """What a viewer sees of the events that are told with the turn, by their places."""
        events = self.placed.events
        places: Iterable[int] = range(len(events))
        if self.large and viewer not in RESERVED:
            places = sorted({*self._shares[PUBLIC], *self._shares.get(viewer, ())})
        return {place: visible for place in places if (visible := seen_by(viewer, events[place])) is not None}

    def own_outcomes(self, seen: dict[int, ev.Event]) -> list[ev.Outcome]:
        """Those of the outcomes that were recorded in this turn."""
        return [each for at, each in seen.items() if isinstance(each, ev.Outcome) and at not in self.placed.borrowed]

    @cached_property
    def unanswered(self) -> set[str]:
        """The ids of the orders whose questions to the GM have no answer among the events told with the turn."""
        return causes_of_open_questions(self.placed.events)

    @cached_property
    def _shares(self) -> dict[str, list[int]]:
        """The places of the events that concern each actor, and under `public`, of those that all should have."""
        shares: dict[str, list[int]] = {PUBLIC: []}
        news: list[tuple[int, int]] = []
        roll_places: dict[str, int] = {}
        for place, event in enumerate(self.placed.events):
            public = seen_by(PUBLIC, event)
            readers = {name for audience in _audiences(event) for name in audience.split(",")} - {PUBLIC}
            places = [place]
            if isinstance(event, ev.Outcome) and event.causes and len(event.causes) <= _ROLL_CALL:
                places += [roll_places[cause] for cause in event.causes if cause in roll_places]
            if isinstance(public, ev.Outcome) and public.kind not in (RULED_LOCKED.kind, GM_NEWS):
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
