"""Long work that the pages and the API share. It runs in a child process."""

from functools import partial

from turnledger.commands import Campaign, Refusal
from turnledger.commands.web import settings
from turnledger.commands.web.context import RequestContext
from turnledger.domain.audience import PUBLIC
from turnledger.projections.formats import FORMATS, write
from turnledger.projections.sql.results import QueryResult


def _written(campaign: Campaign, viewer: str, format: str, reign: str | None) -> str:
    return write(campaign.chronicle_document(viewer=viewer, pictures=format == "html", reign=reign), format)


def whole_chronicle(ctx: RequestContext, format: str, reign: str) -> str:
    if format not in FORMATS:
        raise Refusal("There is no such format.", f"The formats are {', '.join(FORMATS)}.")
    return ctx.run_in_subprocess(partial(_written, viewer=ctx.viewer(PUBLIC), format=format, reign=reign or None))


def _rows(campaign: Campaign, query: str, seconds: float) -> tuple[list[str], list[list[object]]]:
    answer = campaign.sql(query, settings.SQL_ROWS + 1, seconds)
    return answer.columns, [[*row.values()] for row in answer]


def run_query(ctx: RequestContext, query: str) -> QueryResult:
    """Runs SQL. The time limit is on the query alone, and not on filling the cache."""
    work = partial(_rows, query=query, seconds=ctx.app.settings.seconds)
    return QueryResult(*ctx.run_in_subprocess(work, seconds=None), settings.SQL_ROWS)
