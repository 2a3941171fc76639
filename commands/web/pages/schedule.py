"""The Schedule page: the deadline, the connections, and what has been delivered."""

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_form, handle_write, message, render_page
from turnledger.projections.deadlines import deadline_document, duration_text
from turnledger.projections.deliveries import delivery_lines, sent_document
from turnledger.projections.document import Document

_SETTINGS = ("when", "zone", "every", "then", "beacon", "judging")


def _canon(ctx: RequestContext) -> Campaign:
    """The campaign, for work that waits on other servers and so must not hold the app's write lock."""
    return ctx.campaign.on(None).acting_as(ctx.link.name)


@for_gm.get("/schedule")
def schedule_page(ctx: Context) -> Response:
    deadline = _canon(ctx).deadline()
    return render_page(
        ctx,
        "schedule",
        "/schedule",
        deadline=deadline,
        summary=deadline_document(deadline),
        channels={status.channel: status for status in _canon(ctx).deliveries()},
        delivery_lines=delivery_lines,
        duration_text=duration_text,
    )


@for_gm.post("/schedule/deadline")
def deadline(ctx: FormContext, _: WriteSlot) -> Response:
    def write(campaign: Campaign) -> Document:
        match ctx.text("do"):
            case "extend":
                campaign.extend_deadline(ctx.text("actor"), ctx.text("by"))
            case "resume":
                campaign.resume_deadline()
            case "off":
                campaign.clear_deadline()
            case _:
                typed = {name: ctx.text(name).strip() or None for name in _SETTINGS}
                campaign.set_deadline(**typed | {"every": typed["every"] or "none"})
        return deadline_document(campaign.deadline())

    return handle_write(ctx, schedule_page, write)


@for_gm.post("/schedule/mail")
def mail(ctx: FormContext) -> Response:
    def act() -> Document:
        if ctx.text("do") == "key":
            _canon(ctx).replace_mail_key(ctx.text("actor"))
            return message("The old key no longer works. The latest report goes out again, with the new one.")
        smtp, sender, imap, notify = (ctx.text(name).strip() for name in ("smtp", "sender", "imap", "notify"))
        _canon(ctx).connect_mail(smtp, sender, imap, ctx.text("password"), ctx.text("imap_password"), notify)
        return message("Mail is connected. The latest report goes out to each player who has an email.")

    return handle_form(ctx, schedule_page, act)


@for_gm.post("/schedule/delivery")
def delivery(ctx: FormContext) -> Response:
    def act() -> Document:
        match ctx.text("do"):
            case "send":
                return sent_document(_canon(ctx).send())
            case "fetch":
                fetched = _canon(ctx).fetch()
                return message(*[*fetched.taken, *fetched.failures] or ["There is no new mail from players."])
            case "disconnect":
                _canon(ctx).disconnect(ctx.text("channel"))
                return message("It is disconnected, and its secrets are forgotten.")
        raise Refusal("There is no such button.")

    return handle_form(ctx, schedule_page, act)
