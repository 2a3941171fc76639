"""SQL queries on the record."""

import io

from starlette.responses import Response

from turnledger.commands import Refusal
from turnledger.commands.web import settings
from turnledger.commands.web.context import Context, FormContext
from turnledger.commands.web.long_work import run_query
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import GM
from turnledger.projections.sql.results import result_document, write_csv


@for_gm.get("/sql")
def sql_page(ctx: Context) -> Response:
    return render_page(ctx, "sql", views=ctx.campaign.sql_schema())


@for_gm.post("/sql")
def sql(ctx: FormContext) -> Response:
    ctx.keep_form = True
    try:
        answer = run_query(ctx, ctx.text("query"))
        if ctx.text("csv") and answer.truncated:
            raise Refusal(f"That is more than {settings.SQL_ROWS:,} rows.", "Downloads has the whole tables.")
    except Refusal as refusal:
        ctx.refusal = refusal
        return sql_page(ctx)
    if ctx.text("csv"):
        text = io.StringIO(newline="")
        write_csv(answer.columns, (row.values() for row in answer), text)
        return download(text.getvalue().encode("utf-8-sig"), ctx.file_name("query.csv", GM), "text/csv")
    ctx.result = result_document(answer)
    return sql_page(ctx)
