"""Reports, the chronicle and pictures."""

from turnledger.commands.session import Session


class Publishing(Session):
    pass
