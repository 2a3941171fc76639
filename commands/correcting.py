"""Undo and promotion."""

from turnledger.commands.session import Session


class Correcting(Session):
    pass
