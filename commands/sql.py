"""`sql`: queries on the record."""

from turnledger.commands.arguments import check_limit, checked_text
from turnledger.commands.session import ProgressCallback, Session
from turnledger.domain.errors import Refusal
from turnledger.projections.sql.locations import drop_cache
from turnledger.projections.sql.query import run_query
from turnledger.projections.sql.results import QueryResult
from turnledger.projections.sql.tables import TableLayout
from turnledger.projections.sql.views import ViewSchema, schema


def sql(
    campaign: Session,
    query: str,
    limit: int | None = None,
    seconds: float | None = None,
    progress: ProgressCallback | None = None,
) -> QueryResult:
    """The rows of one SELECT, as a list of dicts. It sees all that the GM does.

    `limit` is the most rows to return. With `seconds` the query runs in a process of its own, and is
    stopped after that long; loading the cache comes first, and does not count.
    """
    check_limit(limit)
    if "\0" in query:
        raise Refusal("The query has a NUL character in it.")
    return run_query(campaign.ledger, campaign.history(), checked_text(query, "The query"), limit, seconds, progress)


def sql_schema(campaign: Session) -> list[ViewSchema]:
    """The views and their columns."""
    return schema(TableLayout.of(campaign.history()))


def drop_caches(campaign: Session) -> None:
    """Deletes the files that SQL keeps. The next query makes them again."""
    drop_cache(campaign.ledger)
