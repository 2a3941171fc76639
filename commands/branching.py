"""Forks, what-ifs and their differences."""

from turnledger.commands.session import Session


class Branching(Session):
    pass
