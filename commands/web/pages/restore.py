"""Restoring a backup. The page needs no campaign, since there may be none or it may be damaged."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.restore import restored_document
from turnledger.commands.web.context import Context, FormContext, WriteSlot
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_form, render_page
from turnledger.projections.document import Document


@for_gm.get("/restore")
def restore_page(ctx: Context) -> Response:
    if ctx.canon is None and (found := ctx.app.sign_in(ctx.token)):
        ctx.canon = found[1]
    try:
        return render_page(ctx, "restore", "/restore")
    except StoreError:
        ctx.canon = None
        vars(ctx).pop("campaign", None)
        return render_page(ctx, "restore", "/restore")


@for_gm.post("/restore")
def restore(ctx: FormContext, _: WriteSlot) -> Response:
    def act() -> Document:
        if len(ctx.files.get("backup", [])) != 1:
            raise Refusal("Choose the backup's file.")
        with TemporaryDirectory(prefix="turnledger-") as folder:
            path = Path(folder, "backup")
            path.write_bytes(ctx.files["backup"][0][1])
            try:
                done = Campaign.restore(ctx.app.settings.location, path, ctx.text("reason").strip(), ctx.link.name)
            except StoreError as error:
                raise Refusal(error.message.replace(str(path), "That file"), "Nothing was restored.") from None
            except Refusal as refusal:
                raise Refusal(" ".join(problem.message for problem in refusal.problems), *refusal.hints) from None
        return restored_document(done)

    return handle_form(ctx, restore_page, act)
