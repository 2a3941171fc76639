"""Backups, exports and imports."""

from turnledger.commands.session import Session


class Keeping(Session):
    pass
