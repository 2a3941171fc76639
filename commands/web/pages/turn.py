"""The GM's home page: everything that a turn takes."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter
from msgspec.structs import replace
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake import Message, messages_from
from turnledger.commands.intake.messages import in_order
from turnledger.commands.submit import Submitted
from turnledger.commands.web.advice import for_page, placed
from turnledger.commands.web.rendering import answered, page, said
from turnledger.commands.web.visit import Posted, Queued, Visit
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.rulings.common import ruling_forms
from turnledger.domain.words import counted
from turnledger.projections.arithmetic import dice_of, roll_sum
from turnledger.projections.document import Block, Bullets, Code, Document, Heading, Paragraph
from turnledger.projections.recap import Recap, recap_blocks, receipts_document
from turnledger.projections.rulebook import form_help, forms_block

router = APIRouter(include_in_schema=False)
Act = Callable[[Visit, Campaign], Document]


def turn_page(visit: Visit) -> Response:
    campaign = visit.campaign
    try:
        undoable, no_undo = campaign.undoable(), None
    except Refusal as refusal:
        undoable, no_undo = None, refusal
    world = campaign.history().world
    rulings = form_help(ruling_forms(campaign.rules).values(), world.tables)
    return page(
        visit,
        "turn",
        "/",
        status=campaign.status(),
        undoable=undoable,
        no_undo=no_undo,
        rulings=for_page(Document("", [forms_block(rulings)]), help=True),
        actor_kind=world.cast.kinds[campaign.rules.actor],
    )


def _writes(act: Act) -> Act:
    """Makes a function the route `/turn/NAME`, which acts once however often its form is sent."""

    def route(visit: Posted, _: Queued) -> Response:
        def write() -> Document:
            with visit.writing() as campaign:
                return act(visit, campaign)

        return answered(visit, turn_page, write)

    router.post(f"/turn/{act.__name__}")(route)
    return act


def sent_orders(visit: Visit) -> list[Message]:
    """What was uploaded as `mail`, and then what was typed as `orders`."""
    messages = in_order([each for name, data in visit.files.get("mail", []) for each in messages_from(name, data)])
    return messages + ([Message("line", visit.text("orders"))] if visit.text("orders").strip() else [])


def receipts(done: Submitted, opening: str) -> Document:
    outside = f" {counted(done.ignored, 'line')} outside any block ignored." * bool(done.ignored)
    skipped: list[Block] = [Heading("Skipped, and not recorded"), Bullets([str(placed(each)) for each in done.skipped])]
    given = receipts_document(replace(each, warnings=[*map(placed, each.warnings)]) for each in done.receipts)
    return Document("", [Paragraph(opening + outside), *(skipped if done.skipped else ()), *given.blocks])


def _addressed(visit: Visit) -> dict[str, Any]:
    to = visit.text("to") or GM
    return {"public": to == PUBLIC, "to": None if to in (GM, PUBLIC) else to}


def _resolved(visit: Visit, campaign: Campaign, preview: bool) -> Recap:
    turn = visit.number("turn")
    if turn is None:
        raise Refusal("Say which turn to resolve.")
    return campaign.resolve(turn, visit.text("through"), visit.text("dice"), visit.text("beacon"), preview, "line")


@router.post("/turn/check")
def check(visit: Posted) -> Response:
    def act() -> Document:
        return receipts(visit.campaign.check(sent_orders(visit)), "These would be accepted. Nothing was recorded.")

    visit.fields["keep"] = "yes"
    return answered(visit, turn_page, act)


@router.post("/turn/preview")
def preview(visit: Posted) -> Response:
    def act() -> Document:
        told = _resolved(visit, visit.campaign, preview=True)
        opening = Paragraph("These are not the real dice. Nothing was recorded.")
        return Document(f"A preview of turn {told.turn}", [opening, *recap_blocks(told, everything=True)])

    visit.fields["keep"] = "yes"
    return answered(visit, turn_page, act)


@_writes
def submit(visit: Visit, campaign: Campaign) -> Document:
    return receipts(campaign.submit(sent_orders(visit), skip_bad=bool(visit.text("skip_bad"))), "Recorded.")


@_writes
def lock(visit: Visit, campaign: Campaign) -> Document:
    if visit.number("turn") not in (None, turn := campaign.history().open_turn):
        raise Refusal(f"That page was of another turn. The open turn is {turn}.")
    head = campaign.lock(visit.text("beacon_from").strip())
    return Document("", [Paragraph(f"Orders for turn {turn} are locked. This is the head to publish:"), Code(head)])


@_writes
def unlock(visit: Visit, campaign: Campaign) -> Document:
    campaign.unlock(visit.text("reason"))
    return said("Orders are open again. The report will say so.")


@_writes
def resolve(visit: Visit, campaign: Campaign) -> Document:
    told = _resolved(visit, campaign, preview=False)
    through = "" if told.open_turn > told.turn else f" through {told.phases[-1]}"
    return Document(f"Turn {told.turn} is resolved{through}", recap_blocks(told))


@_writes
def rule(visit: Visit, campaign: Campaign) -> Document:
    answers = visit.text("answers") or None
    reason = visit.text("reason").strip() or ("The GM's answer" if answers else "")
    told = campaign.rule(visit.text("ruling"), reason, answers=answers, **_addressed(visit))
    return Document("", [Paragraph(f"Recorded as {told.ruling}."), *recap_blocks(told, everything=True)])


@_writes
def note(visit: Visit, campaign: Campaign) -> Document:
    audience = campaign.note(visit.text("note"), **_addressed(visit))
    readers = {PUBLIC: "everyone", GM: "the GM alone"}.get(audience) or campaign.history().now.name_of(audience)
    return said(f"Noted, for {readers}.")


@_writes
def roll(visit: Visit, campaign: Campaign) -> Document:
    made = campaign.roll(visit.text("notation"), visit.text("purpose"), **_addressed(visit))
    return said(f"{dice_of(made)} for {made.note}: {roll_sum(made)}", f"Recorded as {made.id}.")


@_writes
def undo(visit: Visit, campaign: Campaign) -> Document:
    return said(f"Took back {campaign.undo(visit.text('reason'), visit.text('entry')).what}.")
