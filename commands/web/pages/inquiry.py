"""The GM's ways of asking the record: the timeline, SQL and odds."""

import io
from functools import partial

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal
from turnledger.commands.odds import RUNS, TURNS
from turnledger.commands.web import settings
from turnledger.commands.web.advice import for_page
from turnledger.commands.web.pages.dice import roll_links
from turnledger.commands.web.rendering import answered, download, page, said
from turnledger.commands.web.visit import Anyone, Posted, Visit
from turnledger.projections.described import TYPES
from turnledger.projections.dice.odds import odds_document
from turnledger.projections.document import Document
from turnledger.projections.log import log_document
from turnledger.projections.sql.answers import Answer, answer_document, write_csv

router = APIRouter(include_in_schema=False)


@router.get("/timeline")
def timeline(visit: Anyone) -> Response:
    turn = visit.number("turn")
    lines = visit.campaign.log(turn, visit.text("actor") or None, visit.text("type") or None, visit.viewer())
    return page(
        visit,
        "timeline",
        turn=turn,
        types=sorted(TYPES.values()),
        document=log_document(lines) if lines else said("No events match."),
        links=roll_links(visit, (line.id for line in lines if line.type == "roll" and line.id)),
    )


def _rows(campaign: Campaign, query: str, seconds: float) -> tuple[list[str], list[list[object]]]:
    answer = campaign.sql(query, settings.SQL_ROWS + 1, seconds)
    return answer.columns, [[*row.values()] for row in answer]


def asked(visit: Visit, query: str) -> Answer:
    """The query has a process and a time limit of its own. Filling the cache takes as long as it takes."""
    work = partial(_rows, query=query, seconds=visit.host.settings.seconds)
    return Answer(*visit.apart(work, seconds=None), settings.SQL_ROWS)


@router.get("/sql")
def sql_page(visit: Anyone) -> Response:
    return page(visit, "sql", views=visit.campaign.sql_schema())


@router.post("/sql")
def sql(visit: Posted) -> Response:
    visit.fields["keep"] = "yes"
    try:
        answer = asked(visit, visit.text("query"))
        if visit.text("csv") and answer.truncated:
            raise Refusal(f"That is more than {settings.SQL_ROWS:,} rows.", "Downloads has the whole tables.")
    except Refusal as refusal:
        visit.refusal = refusal
        return sql_page(visit)
    if visit.text("csv"):
        text = io.StringIO(newline="")
        write_csv(answer.columns, (row.values() for row in answer), text)
        return download(text.getvalue().encode("utf-8-sig"), "query.csv", "text/csv")
    visit.result = answer_document(answer)
    return sql_page(visit)


@router.get("/odds")
def odds_page(visit: Anyone) -> Response:
    return page(visit, "odds", turns=TURNS, runs=RUNS)


@router.post("/odds")
def odds(visit: Posted) -> Response:
    def act() -> Document:
        fields = [field.strip() for field in visit.text("fields").split(",") if field.strip()]
        turns, runs = visit.number("turns") or TURNS, visit.number("runs") or RUNS
        # One process, so that killing it leaves none behind.
        found = visit.apart(partial(Campaign.odds, fields=fields, turns=turns, runs=runs, workers=1))
        return for_page(odds_document(found))

    visit.fields["keep"] = "yes"
    return answered(visit, odds_page, act)
