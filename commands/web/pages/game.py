"""The rule editor: writing a game, trying it, and then founding a campaign on it or amending this one."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.amend import amendment_document
from turnledger.commands.play_test import WrittenRules
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.new_campaign import found_campaign, new_campaign_page
from turnledger.commands.web.rendering import download, handle_form, message, render_page
from turnledger.commands.web.rule_text import checked_source, in_child, written_rules
from turnledger.domain.registry import rule_set_names, shipped_rule_file
from turnledger.projections.document import Document

router = APIRouter(include_in_schema=False)


def game_page(ctx: RequestContext, checked: Refusal | bool = False) -> Response:
    """`checked` is the verdict of the live check: True, or what is wrong."""
    shipped = {name: text for name in rule_set_names() if (text := shipped_rule_file(name))}
    if ctx.canon is None:
        text = shipped.get(ctx.text("start"), shipped["blank"])
    else:
        rules = ctx.campaign.rules
        text = rules.file.source.text if rules.file else f'extends = "{rules.name}"\n'
    return render_page(ctx, "game", "/game", text=text, shipped=list(shipped), checked=checked)


def _written(ctx: RequestContext) -> WrittenRules:
    return written_rules(ctx, ctx.text("rules"))


def _tried(ctx: RequestContext, work: Callable[[], Document]) -> Response:
    ctx.keep_form = True
    return handle_form(ctx, game_page, lambda: in_child(ctx, work))


@router.get("/game")
def game(ctx: Context) -> Response:
    return game_page(ctx)


@router.post("/game/check")
def check(ctx: FormContext) -> Response:
    ctx.keep_form = True
    try:
        checked_source(ctx, ctx.text("rules"))
    except Refusal as refusal:
        return game_page(ctx, refusal)
    return game_page(ctx, True)


@router.post("/game/try")
def play(ctx: FormContext) -> Response:
    return _tried(ctx, partial(_written(ctx).play, int(ctx.text("turns")) if ctx.text("turns").isdecimal() else 0))


@router.post("/game/rulebook")
def rulebook(ctx: FormContext) -> Response:
    return _tried(ctx, _written(ctx).book)


@router.post("/game/starter")
def starter(ctx: FormContext) -> Response:
    def act() -> Document:
        ctx.fields["setup"] = in_child(ctx, _written(ctx).starter)
        return message("The setup now holds the file's starter. Put your own players in it.")

    ctx.keep_form = True
    return handle_form(ctx, game_page, act)


@router.post("/game/download")
def save(ctx: FormContext) -> Response:
    written = _written(ctx)
    return download(written.text.replace("\r\n", "\n"), written.file, "application/toml")


@router.post("/game/found")
def found(ctx: FormContext, _: WriteSlot) -> Response:
    def show(ctx: RequestContext) -> Response:
        return game_page(ctx) if ctx.refusal else new_campaign_page(ctx)

    return handle_form(ctx, show, lambda: found_campaign(ctx, in_child(ctx, _written(ctx).raw_setup)))


@router.post("/game/amend")
def amend(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        source = checked_source(ctx, ctx.text("rules"))
        with ctx.writing() as campaign:
            return amendment_document(campaign.amend(source, ctx.text("reason")))

    return handle_form(ctx, game_page, act)


@router.post("/game/whatif")
def whatif(ctx: FormContext) -> Response:
    try:
        turn, source = ctx.number("turn"), checked_source(ctx, ctx.text("rules"))
        if turn is None:
            raise Refusal("Say from which turn to play under these rules.")
        made = ctx.run_in_subprocess(partial(Campaign.whatif, name=ctx.text("name"), turn=turn, rules=source))
    except Refusal as refusal:
        ctx.refusal = refusal
        return game_page(ctx)
    return RedirectResponse(ctx.url("/compare", branch=None, a=made.a, b=made.b), 303)
