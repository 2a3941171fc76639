"""Asking the record: the log, why, and SQL."""

from typing import TYPE_CHECKING

from turnledger.commands.collector import collecting_seldom
from turnledger.commands.session import Progress, Session, checked_text
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.errors import Refusal

if TYPE_CHECKING:
    from turnledger.projections.described import Described
    from turnledger.projections.sql.answers import Answer
    from turnledger.projections.sql.views import View
    from turnledger.projections.why import Why


class Querying(Session):
    def log(
        self,
        turn: int | None = None,
        actor: str | None = None,
        type: str | None = None,
        viewer: str = GM,
        limit: int | None = None,
        since: int | None = None,
    ) -> "list[Described]":
        """The events of one `turn`, or of all `since` one; by default, of the last turn resolved and the open one.

        `type` is a type of event or a kind of outcome. A `limit` keeps the last so many, and by itself
        reaches back as far as that takes.
        """
        from turnledger.projections.log import log

        history = self.history()
        last = history.open_turn if turn is None else history.turn(turn, open_too=True)
        if since is not None:
            first = history.turn(since, open_too=True)
        else:
            first = last if turn is not None else history.setup_turn if limit else history.resolved
        _check_limit(limit)
        whose = None if actor is None else history.viewer(actor)
        if whose == PUBLIC:
            raise Refusal("The public is an audience, not an actor.", "`--as public` shows what it sees.")
        return log(history, history.viewer(viewer), first, last, whose, type, limit)

    def why(
        self, entity: str, field: str | None = None, turn: int | None = None, viewer: str = GM, since: int | None = None
    ) -> "Why":
        """The changes behind a value: the recent ones, or all `since` a turn, where 0 is the setup.

        `field` may be `FIELD.KEY` for a map. Without it, `entity` is `ENTITY.FIELD`.
        """
        from turnledger.projections.why import why

        history = self.history()
        view = history.view_as(viewer, None if turn == history.open_turn else turn)
        return why(history, view, entity, field, None if since is None else history.turn(since, open_too=True))

    @collecting_seldom()
    def sql(
        self, query: str, limit: int | None = None, seconds: float | None = None, progress: Progress | None = None
    ) -> "Answer":
        """The rows of one SELECT, as a list of dicts. It sees all that the GM does.

        `limit` is the most rows to return. With `seconds` the query runs in a process of its own, and is
        stopped after that long; loading the cache comes first, and does not count.
        """
        from turnledger.projections.sql.asking import ask

        _check_limit(limit)
        if "\0" in query:
            raise Refusal("The query has a NUL character in it.")
        return ask(self.ledger, self.history(), checked_text(query, "The query"), limit, seconds, progress)

    def sql_schema(self) -> "list[View]":
        """The views and their columns."""
        from turnledger.projections.sql.tables import Layout
        from turnledger.projections.sql.views import schema

        return schema(Layout.of(self.history()))

    def drop_caches(self) -> None:
        """Deletes the files that SQL keeps. The next query makes them again."""
        from turnledger.projections.sql.places import drop_cache

        drop_cache(self.ledger)


def _check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise Refusal("A limit is at least 1.")
