"""What-ifs and forks: making one, setting it beside canon, and promoting it."""

from functools import partial

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.advice import for_page
from turnledger.commands.web.pages.founding import uploaded_setup
from turnledger.commands.web.pages.story import map_if_any
from turnledger.commands.web.pages.turn import sent_orders
from turnledger.commands.web.rendering import answered, page, said
from turnledger.commands.web.visit import Anyone, Posted, Queued, Visit
from turnledger.domain.audience import GM
from turnledger.projections.diff.document import comparison_document
from turnledger.projections.document import Document, Paragraph, plain
from turnledger.projections.promoted import promoted_document

router = APIRouter(include_in_schema=False)
_MOST_LINES = 200


@router.get("/branches")
def branches_page(visit: Anyone) -> Response:
    return page(visit, "branches", "/branches", branches=visit.campaign.branches())


@router.post("/branches/whatif")
def whatif(visit: Posted) -> Response:
    try:
        turn, options = visit.number("turn"), visit.lines("options")
        if turn is None:
            raise Refusal("Say which turn to change.")
        if any("=" not in option for option in options):
            raise Refusal("Write each option as KEY=VALUE.")
        work = partial(
            Campaign.whatif,
            name=visit.text("name"),
            turn=turn,
            orders=sent_orders(visit),
            dice=visit.text("dice"),
            dice_source="line",
            rulings=visit.lines("rulings"),
            options=dict(option.split("=", 1) for option in options),
            drop=[event.strip("[]") for event in visit.lines("drop")],
            setup=uploaded_setup(visit),
        )
        found = visit.apart(work)
    except Refusal as refusal:
        visit.refusal = refusal
        return branches_page(visit)
    return RedirectResponse(visit.url("/compare", branch=None, a=found.a, b=found.b), 303)


@router.post("/branches/fork")
def fork(visit: Posted, _: Queued) -> Response:
    def act() -> Document:
        with visit.writing() as campaign:
            name = campaign.fork(visit.text("name"), campaign.history().turn(visit.number("after")))
        return said(f"Made the branch {name}. Open it below to play on.")

    return answered(visit, branches_page, act)


@router.get("/compare")
def compare(visit: Anyone) -> Response:
    campaign, whole = visit.campaign, bool(visit.text("all"))
    found = visit.apart(partial(Campaign.diff, a=visit.text("a") or "canon", b=visit.text("b"), whole=whole))
    document = comparison_document(found, None if whole else _MOST_LINES)
    # The page has a link in place of `--all`.
    blocks = [each for each in document.blocks if not (isinstance(each, Paragraph) and "--all`" in plain(each.text))]
    turn = None if found.open else found.turn
    return page(
        visit,
        "compare",
        "/branches",
        found=found,
        document=Document(document.title, blocks),
        cut=len(blocks) < len(document.blocks),
        canon=campaign.ledger.canon(),
        sides=[(name, map_if_any(campaign.on(name), turn, GM)) for name in (found.a, found.b)],
    )


@router.post("/branches/promote")
def promote(visit: Posted, _: Queued) -> Response:
    def act() -> Document:
        with visit.writing() as campaign:
            done = campaign.promote(visit.text("b"), visit.text("reason"), bool(visit.text("reroll")))
        return for_page(promoted_document(done, visit.campaign.history().now.name_of))

    def show(visit: Visit) -> Response:
        return compare(visit) if visit.refusal else branches_page(visit)

    return answered(visit, show, act)
