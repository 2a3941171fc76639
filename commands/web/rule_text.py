"""A rule file that is sent as text, to a page or to the API."""

from collections.abc import Callable
from typing import TypeVar

from turnledger.commands.play_test import FILE, WrittenRules
from turnledger.commands.web.context import RequestContext
from turnledger.domain.events import RuleSource

T = TypeVar("T")


def written_rules(ctx: RequestContext, text: str) -> WrittenRules:
    """In a campaign, the sheets that the ledger has serve until others are sent."""
    file = ctx.campaign.rules.file if ctx.canon else None
    name, recorded = (file.source.file, file.source.sheets) if file else (FILE, {})
    return WrittenRules(text, dict(ctx.files.get("files", [])), ctx.text("setup"), name, recorded)


def in_child(ctx: RequestContext, work: Callable[[], T]) -> T:
    """A rule file may take long to check or play, so that is done in a child process, under the time limit."""
    return ctx.app.jobs.run(work, True, ctx.app.settings.seconds)


def checked_source(ctx: RequestContext, text: str) -> RuleSource:
    return in_child(ctx, written_rules(ctx, text).source)
