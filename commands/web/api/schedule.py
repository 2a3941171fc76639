"""The GM's JSON API for deadlines and delivery. Players read the deadline in `/api/status`."""

from pydantic import Field
from starlette.responses import Response

from turnledger.commands.fetch import Fetched
from turnledger.commands.tick import Ticked
from turnledger.commands.web.api.bodies import RequestBody
from turnledger.commands.web.api.routing import for_gm, json_response
from turnledger.commands.web.api.schemas import ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context, WriteSlot
from turnledger.projections.deadlines import Deadline
from turnledger.projections.deliveries import ChannelStatus, Delivery


class NewDeadline(RequestBody):
    when: str | None = Field(None, description="ISO 8601, or words such as `Friday 20:00`.")
    zone: str | None = None
    every: str | None = Field(None, description="Such as `7d`, or `none`.")
    then: str | None = Field(None, description="`lock` or `resolve`.")
    beacon: str | None = Field(None, description="`drand` or `none`.")
    judging: str | None = None


class Extension(RequestBody):
    actor: str
    by: str = Field(description="Such as `24h`.")


@for_gm.post("/deadline", responses=responses_of(Deadline))
def set_deadline(ctx: Context, sent: NewDeadline, _: WriteSlot) -> Response:
    """Sets the open turn's deadline. Whatever is left out stays as it was."""
    with ctx.writing() as campaign:
        return json_response(campaign.set_deadline(**dict(sent)))


@for_gm.post("/deadline/extend", responses=responses_of(Deadline))
def extend_deadline(ctx: Context, sent: Extension, _: WriteSlot) -> Response:
    """Gives one actor more time."""
    with ctx.writing() as campaign:
        return json_response(campaign.extend_deadline(sent.actor, sent.by))


@for_gm.post("/deadline/resume", responses=responses_of(Deadline))
def resume_deadline(ctx: Context, _: WriteSlot) -> Response:
    """Ends a pause of the schedule."""
    with ctx.writing() as campaign:
        return json_response(campaign.resume_deadline())


@for_gm.post("/deadline/off", responses=responses_of(ad_hoc_struct("Nothing")))
def clear_deadline(ctx: Context, _: WriteSlot) -> Response:
    """Removes the deadline, and ends its repeats."""
    with ctx.writing() as campaign:
        campaign.clear_deadline()
    return json_response({})


@for_gm.get("/deliveries", responses=responses_of(list[ChannelStatus]))
def deliveries(ctx: Context) -> Response:
    """Each connection, with what was sent for the open turn, what waits and what failed."""
    return json_response(ctx.campaign.deliveries())


@for_gm.post("/fetch", responses=responses_of(Fetched))
def fetch_mail(ctx: Context) -> Response:
    """Takes the orders in new mail."""
    return json_response(ctx.campaign.fetch())


@for_gm.post("/send", responses=responses_of(list[Delivery]))
def send(ctx: Context, dry_run: bool = False) -> Response:
    """Delivers what is due, and tries earlier failures again."""
    return json_response(ctx.campaign.send(dry_run))


@for_gm.post("/tick", responses=responses_of(Ticked))
def tick(ctx: Context) -> Response:
    """Fetches, acts on the deadline if it has passed, and sends."""
    return json_response(ctx.campaign.tick())
