"""A turn's rolls, each roll in full, and the proof of them."""

from collections.abc import Iterable
from functools import partial

from fastapi import APIRouter
from starlette.responses import HTMLResponse, Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.rendering import page
from turnledger.commands.web.visit import Anyone, Visit
from turnledger.domain.audience import GM, PUBLIC
from turnledger.projections.dice.audit import audit_document
from turnledger.projections.dice.fairness import fairness_document
from turnledger.projections.dice.keys import commitments
from turnledger.projections.dice.page import content_policy

router = APIRouter(include_in_schema=False)


def roll_links(visit: Visit, rolls: Iterable[str], viewer: str = "") -> dict[str, str]:
    return {roll: visit.url("/audit", roll=roll, as_=viewer or visit.text("as")) for roll in rolls}


@router.get("/dice")
def dice(visit: Anyone) -> Response:
    turn, viewer = visit.number("turn"), visit.viewer()
    history = visit.campaign.history()
    # The GM's own would be one for every audience, and it is the public one that a GM posts.
    promised = commitments(history, history.open_turn, PUBLIC if viewer == GM else viewer)
    rolls = visit.campaign.log(turn, type="roll", viewer=viewer)
    return page(visit, "dice", turn=turn, viewer=viewer, rolls=rolls, commitments=promised)


@router.get("/audit")
def audit(visit: Anyone) -> Response:
    viewer = visit.viewer()
    try:
        found = visit.campaign.audit(visit.text("roll"), viewer)
    except Refusal as refusal:
        visit.refusal = refusal
        return dice(visit)
    return page(visit, "audit", "/dice", audit=found, viewer=viewer, document=audit_document(found))


@router.get("/proof")
def proof(visit: Anyone) -> Response:
    text = visit.campaign.proof_page(visit.number("turn"), visit.viewer(PUBLIC))
    return HTMLResponse(text, headers={"Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'"})


@router.get("/fairness")
def fairness(visit: Anyone) -> Response:
    found = visit.apart(partial(Campaign.fairness, viewer=visit.viewer()))
    return page(visit, "document", "/dice", document=fairness_document(found))
