"""`demo`: chooses the commands that its tour runs on a campaign."""

from collections.abc import Iterator

from msgspec import Struct

from turnledger.commands import Campaign
from turnledger.domain import events as ev
from turnledger.domain.audience import GM


class TourStep(Struct):
    """A question that a GM meets, the command that answers it, and how many lines of the answer to show."""

    question: str
    arguments: list[str]
    lines: int


def tour(campaign: Campaign, chronicle: str) -> Iterator[TourStep]:
    history, rules = campaign.history(), campaign.rules
    last = history.resolved
    recent = [event for _, event in history.seen(GM, max(last - 3, 1), last)]
    actors = {actor.id for actor in history.world.actors()}
    rolls = [event for event in recent if isinstance(event, ev.Roll) and event.actor in actors]
    yield TourStep("What every player reads:", ["report"], 14)
    if rolls:
        disputed = max(rolls, key=lambda roll: (roll.success is False and not roll.under, len(roll.modifiers)))
        yield TourStep("“That roll was fudged.”", ["audit", disputed.id, "--as", disputed.actor], 3)
    actor, field = min(actors), rules.treasury.field if rules.treasury else rules.standings[0]
    yield TourStep(f"“My {field.replace('_', ' ')} is wrong.”", ["why", actor, field, "--since", str(last)], 9)
    acted = [event for event in recent if isinstance(event, ev.Outcome) and event.causes]
    orders = {event.id: event for event in recent if isinstance(event, ev.OrderGiven)}
    weighty = sorted(acted, key=lambda outcome: -getattr(rules.facts.get(outcome.kind), "weight", 0))
    if order := next((orders[cause] for each in weighty for cause in each.causes or () if cause in orders), None):
        turn = order.id.partition("/")[0]
        question = f"“I never ordered ‘{order.text}’ in turn {turn}!”"
        yield TourStep(question, ["whatif", "corrected", "--turn", turn, "--drop", order.id], 15)
    yield TourStep("“Has anything been tampered with?”", ["verify", "--rules"], 6)
    yield TourStep("What the group keeps:", ["chronicle", "-o", chronicle], 2)
