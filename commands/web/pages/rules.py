"""The rulebook."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands.web.context import Context
from turnledger.commands.web.rendering import render_page
from turnledger.commands.web.wording import with_code
from turnledger.projections.document import Contents, Document
from turnledger.projections.rulebook import rulebook_document

router = APIRouter(include_in_schema=False)


@router.get("/rules")
def rules(ctx: Context) -> Response:
    viewer = ctx.viewer()
    document = rulebook_document(ctx.campaign.rulebook(viewer))
    document = Document(document.title, [Contents(), *map(with_code, document.blocks)])
    return render_page(ctx, "document", document=document, viewer=viewer)
