"""Answering for the dice."""

from turnledger.commands.session import Session


class Auditing(Session):
    pass
