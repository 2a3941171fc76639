"""Creating the campaign, at the one place that is being served."""

import re

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.intake.files import decode
from turnledger.commands.intake.setups import setup_from
from turnledger.commands.samples import starter_setup
from turnledger.commands.web.context import Context, FormContext, RequestContext, WriteSlot
from turnledger.commands.web.errors import Denied
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.pages.turn import turn_page
from turnledger.commands.web.rendering import download, handle_form, render_page
from turnledger.commands.web.wording import store_hint
from turnledger.domain.errors import TYPED
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.ids import slug
from turnledger.domain.registry import installed_rule_sets
from turnledger.projections.document import Block, Bullets, Document, Paragraph


def new_campaign_page(ctx: RequestContext) -> Response:
    if ctx.canon is None and ctx.app.access():
        return _first_turn_page(ctx)
    if ctx.canon:
        return turn_page(ctx)
    starter = starter_setup(ctx.text("edit")) if ctx.text("edit") else ""
    installed, broken = installed_rule_sets()
    return render_page(ctx, "new_campaign", "/", rule_sets=installed, broken=broken, starter=starter)


def _first_turn_page(ctx: RequestContext) -> Response:
    """The ledger has come to be during this request, so the founder can now be signed in for good."""
    ctx.keep_signed_in()
    if (found := ctx.app.sign_in(ctx.token)) is None:
        raise Denied(401, "This link is not one of the campaign's.")
    ctx.link, ctx.canon = found
    response = turn_page(ctx)
    if ctx.by_cookie:
        ctx.set_cookie(response)
    return response


def _names_rules(setup: bytes, file: str) -> bool:
    pattern = rf"""^\W*rules\s*=\s*["'](?:.*[/\\])?{re.escape(file)}["']"""
    return bool(re.search(pattern, decode(setup), re.IGNORECASE | re.MULTILINE))


def uploaded_setup(ctx: RequestContext) -> RawSetup | None:
    """The setup among the files in `files`, or else the one typed in `setup`, with the other files as its sheets."""
    sheets = dict(ctx.files.get("files", []))
    named = [name for name in sheets if name.lower().endswith((".toml", ".txt"))]
    # A rule file that comes along is named by the setup.
    texts = [ctx.text("setup").encode(), *(sheets[name] for name in named)]
    named = [name for name in named if not any(_names_rules(text, name) for text in texts)]
    if len(named) > 1:
        raise Refusal(f"Send one setup. These are {len(named)}: {', '.join(named)}.")
    if named:
        return setup_from(named[0], sheets.pop(named[0]), sheets)
    if ctx.text("setup").strip():
        return setup_from(TYPED, ctx.text("setup").encode(), sheets)
    if sheets:
        raise Refusal("None of these files is a setup.", "Choose the .toml file together with its sheets.")
    return None


def found_campaign(ctx: RequestContext, setup: RawSetup) -> Document:
    if ctx.canon:
        raise Refusal("There is a campaign here already, and it is never overwritten.")
    try:
        with Campaign.create(ctx.app.settings.location, setup) as campaign:
            differences = [*map(str, campaign.differences)]
    except StoreError as error:
        raise Refusal(error.message, store_hint(error)) from None
    blocks: list[Block] = [Paragraph("The campaign is created. Next, send the players their links from Invites.")]
    if differences:
        blocks += [
            Paragraph("Check these. Where a computed value differs from ours, ours stands:"),
            Bullets(differences),
        ]
    return Document("", blocks)


@for_gm.post("/new")
def create(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        example = ctx.text("example")
        setup = setup_from("example", starter_setup(example).encode(), {}) if example else None
        if (setup := setup or uploaded_setup(ctx)) is None:
            raise Refusal("Choose a setup file, or type a setup.")
        return found_campaign(ctx, setup)

    return handle_form(ctx, new_campaign_page, act)


@for_gm.get("/starter")
def starter(ctx: Context) -> Response:
    return download(starter_setup(ctx.text("rules")), f"{slug(ctx.text('rules'))}-setup.toml", "application/toml")
