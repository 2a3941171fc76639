"""The Discord page: connecting a bot or a webhook, and the players' join codes."""

from starlette.responses import Response

from turnledger.commands.web.context import Context, FormContext
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_form, message, render_page
from turnledger.projections.document import Document


@for_gm.get("/discord")
def discord_page(ctx: Context) -> Response:
    canon = ctx.campaign.on(None)
    status = next((each for each in canon.deliveries() if each.channel == "discord"), None)
    return render_page(ctx, "discord", "/discord", status=status, codes=canon.discord_codes() if status else [])


@for_gm.post("/discord/connect")
def connect(ctx: FormContext) -> Response:
    def act() -> Document:
        status = ctx.campaign.on(None).connect_discord(ctx.text("secret"), ctx.text("channel"))
        return message(f"Discord is connected. {status.description}")

    return handle_form(ctx, discord_page, act)


@for_gm.post("/discord/code")
def code(ctx: FormContext) -> Response:
    def act() -> Document:
        made = ctx.campaign.on(None).replace_discord_code(ctx.text("actor"), ctx.text("name").strip())
        return message(f"{made.name} has a new join code. Whoever had joined with the old one is out.")

    return handle_form(ctx, discord_page, act)
