"""The rule editor: writing a game, trying it, and then founding a campaign on it or amending this one."""

from collections.abc import Callable
from functools import partial

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.amend import amendment_document
from turnledger.commands.play_test import WrittenRules
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.pages.new_campaign import found_campaign, new_campaign_page
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import download, handle_form, handle_trial, handle_whatif, message, render_page
from turnledger.commands.web.rule_text import checked_source, in_child, written_rules
from turnledger.domain.registry import rule_set_names, shipped_rule_file
from turnledger.projections.diff import Comparison
from turnledger.projections.document import Document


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
    return handle_trial(ctx, game_page, lambda: in_child(ctx, work))


@for_gm.get("/game")
def game(ctx: Context) -> Response:
    return game_page(ctx)


@for_gm.post("/game/check")
def check(ctx: FormContext) -> Response:
    ctx.keep_form = True
    try:
        checked_source(ctx, ctx.text("rules"))
    except Refusal as refusal:
        return game_page(ctx, refusal)
    return game_page(ctx, True)


@for_gm.post("/game/try")
def play(ctx: FormContext) -> Response:
    return _tried(ctx, partial(_written(ctx).play, int(ctx.text("turns")) if ctx.text("turns").isdecimal() else 0))


@for_gm.post("/game/rulebook")
def rulebook(ctx: FormContext) -> Response:
    return _tried(ctx, _written(ctx).book)


@for_gm.post("/game/starter")
def starter(ctx: FormContext) -> Response:
    def act() -> Document:
        ctx.fields["setup"] = in_child(ctx, _written(ctx).starter)
        return message("The setup now holds the file's starter. Put your own players in it.")

    return handle_trial(ctx, game_page, act)


@for_gm.post("/game/download")
def save(ctx: FormContext) -> Response:
    written = _written(ctx)
    return download(written.text.replace("\r\n", "\n"), written.file, "application/toml")


@for_gm.post("/game/found")
def found(ctx: FormContext, _: WriteSlot) -> Response:
    def show(ctx: RequestContext) -> Response:
        return game_page(ctx) if ctx.refusal else new_campaign_page(ctx)

    return handle_form(ctx, show, lambda: found_campaign(ctx, in_child(ctx, _written(ctx).raw_setup)))


@for_gm.post("/game/amend")
def amend(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        source = checked_source(ctx, ctx.text("rules"))  # This may take long, and so must not hold the write lock.
        with ctx.writing() as campaign:
            return amendment_document(campaign.amend(source, ctx.text("reason")))

    return handle_form(ctx, game_page, act)


@for_gm.post("/game/whatif")
def whatif(ctx: FormContext) -> Response:
    def make() -> Comparison:
        turn, source = ctx.number("turn"), checked_source(ctx, ctx.text("rules"))
        if turn is None:
            raise Refusal("Say from which turn to play under these rules.")
        return ctx.run_in_subprocess(partial(Campaign.whatif, name=ctx.text("name"), turn=turn, rules=source))

    return handle_whatif(ctx, game_page, make)
