"""The yardstick: a stock eventsourcing aggregate on SQLite, with a row for each event."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from turnledger.domain import events as ev


class Campaign(Aggregate):
    @event("Happened")
    def happen(self, kind: str, data: dict[str, Any]) -> None:
        """Merely loaded: the yardstick folds nothing."""


def as_data(stored: ev.Event) -> tuple[str, dict[str, Any]]:
    """An event as the plain named values that a stock aggregate would be given, less those that are empty."""
    fields = {name: value for name, value in msgspec.structs.asdict(stored).items() if value not in (None, "")}
    return ev.type_of(stored), msgspec.to_builtins(fields, str_keys=True)


class Stock:
    def __init__(self, path: Path) -> None:
        self.app = Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})

    def append(self, commits: Iterable[list[ev.Event]]) -> float:
        """Seconds to trigger and save the events, with a transaction for each list."""
        seconds, campaign = 0.0, Campaign()
        self.app.save(campaign)
        for events in commits:
            data = [as_data(each) for each in events]
            start = time.perf_counter()
            for kind, fields in data:
                campaign.happen(kind, fields)
            self.app.save(campaign)
            seconds += time.perf_counter() - start
        return seconds

    def load(self) -> None:
        (first,) = self.app.recorder.select_notifications(start=1, limit=1)
        assert self.app.repository.get(first.originator_id).version == self.app.recorder.max_notification_id()

    def close(self) -> None:
        self.app.close()
