"""What the GM does to run a turn."""

from typing import get_type_hints

import msgspec
from msgspec.structs import asdict
from starlette.responses import Response

from turnledger.commands.amend import Amendment, rule_source
from turnledger.commands.undo import Undoable
from turnledger.commands.web.api import bodies
from turnledger.commands.web.api.routing import for_gm, json_response
from turnledger.commands.web.api.schemas import ad_hoc_struct, responses_of
from turnledger.commands.web.context import Context, WriteSlot
from turnledger.commands.web.rule_text import checked_source
from turnledger.domain import events as ev
from turnledger.domain.events import RuleSource
from turnledger.domain.rulings.judgements import Judgement
from turnledger.projections.desk import Desk, DeskResult
from turnledger.projections.entity_forms import EntityForm, JoinForm
from turnledger.projections.recap import Recap

_HEAD = responses_of(ad_hoc_struct("Head", head=str))


@for_gm.post("/lock", responses=_HEAD)
def lock(ctx: Context, _: WriteSlot, sent: bodies.Lock | None = None) -> Response:
    """Closes orders, and returns the `head` to publish."""
    with ctx.writing() as campaign:
        return json_response({"head": campaign.lock(**dict(sent or {}))})


@for_gm.post("/unlock", responses=_HEAD)
def unlock(ctx: Context, sent: bodies.Reason, _: WriteSlot) -> Response:
    """Reopens orders, in public."""
    with ctx.writing() as campaign:
        campaign.unlock(sent.reason)
        return json_response({"head": campaign.head})


@for_gm.post("/resolve", responses=responses_of(Recap))
def resolve(ctx: Context, sent: bodies.Resolution, _: WriteSlot) -> Response:
    """Runs the turn, and tells what happened."""
    with ctx.writing() as campaign:
        return json_response(campaign.resolve(**dict(sent)))


@for_gm.post("/rule", responses=responses_of(Recap))
def rule(ctx: Context, sent: bodies.NewRuling, _: WriteSlot) -> Response:
    """Makes rulings, together and at once, perhaps in answer to a question."""
    with ctx.writing() as campaign:
        return json_response(campaign.rule(**dict(sent)))


@for_gm.get("/rule", responses=responses_of(list[EntityForm]))
def ruling_form(ctx: Context) -> Response:
    """Each kind of entity, with the fields that a ruling may change and the values that they allow."""
    return json_response(ctx.campaign.ruling_form())


@for_gm.get("/players", responses=responses_of(JoinForm))
def join_form(ctx: Context) -> Response:
    """What a new player needs: the fields, their allowed values, and the land that is free."""
    return json_response(ctx.campaign.join_form())


@for_gm.post("/players", responses=responses_of(Recap))
def join(ctx: Context, sent: bodies.Newcomer, _: WriteSlot) -> Response:
    """Adds a player to the campaign, in public."""
    with ctx.writing() as campaign:
        return json_response(campaign.join(**dict(sent)))


@for_gm.get("/desk", responses=responses_of(Desk))
def desk(ctx: Context) -> Response:
    """Every open question, with the figures that bear on it."""
    return json_response(ctx.campaign.desk())


@for_gm.post("/desk", responses=responses_of(DeskResult))
def apply_desk(ctx: Context, sent: bodies.FilledDesk, _: WriteSlot) -> Response:
    """Records the judgements of many questions: all of them, or none."""
    judgements = msgspec.convert([each.model_dump() for each in sent.judgements], list[Judgement])
    with ctx.writing() as campaign:
        return json_response(campaign.expecting(sent.turn).apply_desk(judgements, sent.preview, sent.close))


@for_gm.post("/note", responses=responses_of(ad_hoc_struct("Noted", audience=str)))
def note(ctx: Context, sent: bodies.NewNote, _: WriteSlot) -> Response:
    """Adds a piece of story, and returns its `audience`."""
    with ctx.writing() as campaign:
        return json_response({"audience": campaign.note(**dict(sent))})


@for_gm.post("/roll", responses=responses_of(ad_hoc_struct("Rolled", **get_type_hints(ev.Roll))))
def roll(ctx: Context, sent: bodies.FreeRoll, _: WriteSlot) -> Response:
    """Makes a free roll, on the record."""
    with ctx.writing() as campaign:
        return json_response(asdict(campaign.roll(**dict(sent))))


@for_gm.get("/undo", responses=responses_of(Undoable))
def undoable(ctx: Context) -> Response:
    """`what` an undo would take back, and its `entry`."""
    return json_response(ctx.campaign.undoable())


@for_gm.post("/undo", responses=responses_of(Undoable))
def undo(ctx: Context, sent: bodies.Undo, _: WriteSlot) -> Response:
    """Takes back the GM's last command."""
    with ctx.writing() as campaign:
        return json_response(campaign.undo(**dict(sent)))


@for_gm.get("/undo/orders", responses=responses_of(list[Undoable]))
def undoable_orders(ctx: Context) -> Response:
    """The open turn's pastes whose orders still stand, newest first, each with its `entry`."""
    return json_response(ctx.campaign.undoable_orders())


@for_gm.post("/undo/orders", responses=responses_of(Undoable))
def undo_orders(ctx: Context, sent: bodies.UndoOrders, _: WriteSlot) -> Response:
    """Takes back a paste. The orders that it replaced stand again."""
    with ctx.writing() as campaign:
        return json_response(campaign.undo(**dict(sent), orders=True))


@for_gm.get("/source", responses=responses_of(RuleSource))
def source(ctx: Context) -> Response:
    """The campaign's rule file."""
    return json_response(rule_source(ctx.campaign.rules))


@for_gm.post("/amend", responses=responses_of(Amendment))
def amend(ctx: Context, sent: bodies.Amending, _: WriteSlot) -> Response:
    """Changes the rules from the open turn on, in public."""
    checked = checked_source(ctx, sent.rules)
    with ctx.writing() as campaign:
        return json_response(campaign.amend(checked, sent.reason))
