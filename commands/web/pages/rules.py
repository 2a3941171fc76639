"""The rulebook."""

from starlette.responses import Response

from turnledger.commands.web.context import Context
from turnledger.commands.web.pages.routing import for_members
from turnledger.commands.web.rendering import render_page
from turnledger.commands.web.wording import with_code
from turnledger.domain.audience import GM
from turnledger.projections.document import Contents, Document, Paragraph
from turnledger.projections.rulebook import rulebook_document

_FOR_RULINGS = (
    "In a ruling, join the words of a name, as in `option question_turns 6`. "
    "Put dots where a table's name has commas, as in `table TABLE.ROW.COLUMN 5`."
)


@for_members.get("/rules")
def rules(ctx: Context) -> Response:
    viewer = ctx.viewer()
    document = rulebook_document(ctx.campaign.rulebook(viewer), in_words=True)
    blocks = [Contents(), *document.blocks, *([Paragraph(_FOR_RULINGS)] if viewer == GM else [])]
    document = Document(document.title, [*map(with_code, blocks)])
    return render_page(ctx, "document", document=document, viewer=viewer)
