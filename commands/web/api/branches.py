"""What-ifs, and promoting them."""

from functools import partial
from typing import Any

from starlette.responses import Response

from turnledger.commands import Campaign
from turnledger.commands.web.api import bodies
from turnledger.commands.web.api.routing import TurnQuery, for_gm, json_response
from turnledger.commands.web.api.schemas import responses_of
from turnledger.commands.web.context import Context, WriteSlot
from turnledger.commands.web.rule_text import checked_source
from turnledger.projections.branches import BranchInfo
from turnledger.projections.diff import Comparison
from turnledger.projections.promotion import PromotionResult


@for_gm.get("/branches", responses=responses_of(list[BranchInfo]))
def branches(ctx: Context) -> Response:
    """The branches, and which is canon."""
    return json_response(ctx.campaign.branches())


@for_gm.post("/whatif", responses=responses_of(Comparison))
def whatif(ctx: Context, sent: bodies.WhatIf) -> Response:
    """Changes a turn on a new branch, replays to the present, and returns what differs."""
    given: dict[str, Any] = dict(sent) | {"rules": None if sent.rules is None else checked_source(ctx, sent.rules)}
    return json_response(ctx.run_in_subprocess(partial(Campaign.whatif, **given)))


@for_gm.get("/diff", responses=responses_of(Comparison))
def diff(ctx: Context, a: str, b: str, turn: TurnQuery = None) -> Response:
    """How branch `b` differs from branch `a`."""
    return json_response(ctx.run_in_subprocess(partial(Campaign.diff, a=a, b=b, turn=turn, viewer=ctx.viewer())))


@for_gm.post("/promote", responses=responses_of(PromotionResult))
def promote(ctx: Context, sent: bodies.NewPromotion, _: WriteSlot) -> Response:
    """Makes a branch canon, in public."""
    with ctx.writing() as campaign:
        return json_response(campaign.promote(**dict(sent)))
