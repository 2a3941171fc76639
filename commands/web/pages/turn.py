"""The GM's home page: everything that a turn takes."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake import Message, messages_from
from turnledger.commands.intake.messages import in_order
from turnledger.commands.web.context import FormContext, RequestContext, WriteSlot
from turnledger.commands.web.controls import effects_from, ruling_help
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.receipts import receipts
from turnledger.commands.web.rendering import handle_trial, handle_write, message, render_page
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.errors import TYPED
from turnledger.domain.game.game import Hold
from turnledger.projections.checks import CheckResult, check_lines
from turnledger.projections.dice.beacons import promise_text
from turnledger.projections.document import Code, Document, Paragraph
from turnledger.projections.questions import ANSWER_REASON
from turnledger.projections.recap import resolve_document, ruling_document

FormAction = Callable[[RequestContext, Campaign], Document]


def turn_page(ctx: RequestContext) -> Response:
    campaign = ctx.campaign
    try:
        undoable, no_undo = campaign.undoable(), None
    except Refusal as refusal:
        undoable, no_undo = None, refusal
    return render_page(
        ctx,
        "turn",
        "/",
        status=campaign.status(),
        undoable=undoable,
        no_undo=no_undo,
        pastes=campaign.undoable_orders(),
        ruling_help=ruling_help(ctx),
        ruling_form=campaign.ruling_form(),
    )


def _writes(act: FormAction) -> FormAction:
    """Makes a function the route `/turn/NAME`, which acts once however often its form is sent.

    A form that names its `turn` is refused once another turn is open.
    """

    def route(ctx: FormContext, _: WriteSlot) -> Response:
        return handle_write(ctx, turn_page, lambda campaign: act(ctx, campaign.expecting(ctx.number("turn"))))

    for_gm.post(f"/turn/{act.__name__}")(route)
    return act


def sent_orders(ctx: RequestContext) -> list[Message]:
    """What was uploaded as `mail`, and then what was typed as `orders`."""
    messages = in_order([each for name, data in ctx.files.get("mail", []) for each in messages_from(name, data)])
    return messages + ([Message(TYPED, ctx.text("orders"))] if ctx.text("orders").strip() else [])


def _addressed(ctx: RequestContext) -> dict[str, Any]:
    to = ctx.text("to") or GM
    return {"public": to == PUBLIC, "to": None if to in (GM, PUBLIC) else to}


def _resolved(ctx: RequestContext, campaign: Campaign, preview: bool) -> Document:
    turn = ctx.number("turn")
    if turn is None:
        raise Refusal("Say which turn to resolve.")
    hold: Hold = "questions" if ctx.text("hold") else False
    told = campaign.resolve(turn, ctx.text("through"), ctx.text("dice"), ctx.text("beacon"), preview, TYPED, hold)
    return resolve_document(told)


@for_gm.post("/turn/check")
def check(ctx: FormContext) -> Response:
    return handle_trial(ctx, turn_page, lambda: receipts(ctx.campaign.check(sent_orders(ctx)), only_checked=True))


@for_gm.post("/turn/preview")
def preview(ctx: FormContext) -> Response:
    return handle_trial(ctx, turn_page, lambda: _resolved(ctx, ctx.campaign, preview=True))


@for_gm.post("/turn/rule/preview")
def preview_ruling(ctx: FormContext) -> Response:
    def act() -> Document:
        rulings, answers = effects_from(ctx, "ruling"), ctx.text("answers") or None
        return ruling_document(ctx.campaign.rule(rulings, "A preview", answers=answers, preview=True))

    return handle_trial(ctx, turn_page, act)


def _rolled(ctx: RequestContext, campaign: Campaign, preview: bool) -> CheckResult:
    stakes: dict[str, Any] = {"success": effects_from(ctx, "success"), "failure": effects_from(ctx, "failure")}
    return campaign.roll_check(ctx.text("notation"), ctx.text("purpose"), preview=preview, **stakes, **_addressed(ctx))


@for_gm.post("/turn/roll/preview")
def preview_roll(ctx: FormContext) -> Response:
    return handle_trial(ctx, turn_page, lambda: message(*check_lines(_rolled(ctx, ctx.campaign, preview=True))))


@_writes
def submit(ctx: RequestContext, campaign: Campaign) -> Document:
    return receipts(campaign.submit(sent_orders(ctx), skip_bad=bool(ctx.text("skip_bad"))))


@_writes
def lock(ctx: RequestContext, campaign: Campaign) -> Document:
    head = campaign.lock(ctx.text("beacon_from").strip())
    source = campaign.overview().beacon_from
    published = f"{head}\n{promise_text(source)}" if source else head
    return Document("", [Paragraph("Orders are locked. This is the head to publish:"), Code(published)])


@_writes
def unlock(ctx: RequestContext, campaign: Campaign) -> Document:
    campaign.unlock(ctx.text("reason"))
    return message("Orders are open again. Everyone will read the reason in the report.")


@_writes
def resolve(ctx: RequestContext, campaign: Campaign) -> Document:
    return _resolved(ctx, campaign, preview=False)


@_writes
def rule(ctx: RequestContext, campaign: Campaign) -> Document:
    answers = ctx.text("answers") or None
    reason = ctx.text("reason").strip() or (ANSWER_REASON if answers else "")
    told = campaign.rule(effects_from(ctx, "ruling"), reason, answers=answers, **_addressed(ctx))
    readers = " Only the asker and you read the answer." * bool(answers)
    readers += f" The reason is read by {ctx.overview.readers(ctx.text('to'))}."
    return Document("", [*ruling_document(told).blocks, Paragraph(readers)])


@_writes
def note(ctx: RequestContext, campaign: Campaign) -> Document:
    audience = campaign.note(ctx.text("note"), headline=bool(ctx.text("headline")), **_addressed(ctx))
    return message(f"Noted. It is read by {ctx.overview.readers(audience)}.")


@_writes
def roll(ctx: RequestContext, campaign: Campaign) -> Document:
    done = _rolled(ctx, campaign, preview=False)
    return message(*check_lines(done), f"Recorded, and read by {ctx.overview.readers(done.roll.audience)}.")


@_writes
def undo(ctx: RequestContext, campaign: Campaign) -> Document:
    undone = campaign.undo(ctx.text("reason"), ctx.text("entry"), bool(ctx.text("submitted")))
    return message(f"Took back {undone.what}.", f"The reason is read by {ctx.overview.readers(undone.readers)}.")
