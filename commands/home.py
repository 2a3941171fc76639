"""`home`: what a player sees first. That is what happened, what needs them, and their orders."""

from msgspec import Struct

from turnledger.commands.arguments import actor_id
from turnledger.commands.report import report
from turnledger.commands.session import Session
from turnledger.domain.orders.diplomacy.records import all_treaties
from turnledger.domain.orders.diplomacy.terms import describe_terms
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.treaties import OFFERED
from turnledger.projections.profiles import Profile, profile_of
from turnledger.projections.report.brief import brief_sections
from turnledger.projections.report.model import Report
from turnledger.projections.status import ActorStatus, Status, status

_TOLD_ELSEWHERE = ("What changed", "What is due")
_SMALL_WORLD = 2_000
"""With more entities than this, a report takes too long to make for the first page."""


class OpenOffer(Struct):
    name: str
    sender: str
    terms: str


class Home(Struct):
    """A player's first page, as data.

    `happened` has the news of the last `report` by heading. Both are None where the report is too slow to make here.
    """

    status: Status
    filing: ActorStatus
    offers: list[OpenOffer]
    happened: dict[str, list[str]] | None
    report: Report | None
    profile: Profile


def home(campaign: Session, actor: str) -> Home:
    """What an actor's first page shows."""
    history, actor = campaign.history(), actor_id(campaign, actor)
    view, standing = history.view(actor), status(history, actor)
    offers = [
        OpenOffer(treaty.name, view.state.name_of(treaty.parties[0]), describe_terms(view, treaty))
        for treaty in all_treaties(view, parties=actor)
        if treaty.status == OFFERED and actor not in treaty.accepted
    ]
    happened, last = None, None
    if len(history.now.record) <= _SMALL_WORLD:
        sections = brief_sections(last := report(campaign, viewer=actor))
        happened = {heading: lines for heading, lines in sections if lines and heading not in _TOLD_ELSEWHERE}
    filing = next(filing for filing in standing.actors if filing.id == actor)
    return Home(standing, filing, offers, happened, last, profile_of(view, view.get(Actor, actor)))
