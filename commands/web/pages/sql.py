"""SQL queries on the record."""

import io
from functools import partial

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web import settings
from turnledger.commands.web.context import Context, FormContext, RequestContext
from turnledger.commands.web.rendering import download, render_page
from turnledger.domain.audience import GM
from turnledger.projections.sql.results import QueryResult, result_document, write_csv

router = APIRouter(include_in_schema=False)


def _rows(campaign: Campaign, query: str, seconds: float) -> tuple[list[str], list[list[object]]]:
    answer = campaign.sql(query, settings.SQL_ROWS + 1, seconds)
    return answer.columns, [[*row.values()] for row in answer]


def asked(ctx: RequestContext, query: str) -> QueryResult:
    """The query has a process and a time limit of its own. Filling the cache takes as long as it takes."""
    work = partial(_rows, query=query, seconds=ctx.app.settings.seconds)
    return QueryResult(*ctx.run_in_subprocess(work, seconds=None), settings.SQL_ROWS)


@router.get("/sql")
def sql_page(ctx: Context) -> Response:
    return render_page(ctx, "sql", views=ctx.campaign.sql_schema())


@router.post("/sql")
def sql(ctx: FormContext) -> Response:
    ctx.keep_form = True
    try:
        answer = asked(ctx, ctx.text("query"))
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
