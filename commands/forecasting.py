"""Playing the future on throwaway dice."""

from turnledger.commands.session import Session


class Forecasting(Session):
    pass
