"""Asking the record: the log, why, and SQL."""

from turnledger.commands.session import Session


class Querying(Session):
    pass
