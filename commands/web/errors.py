"""The errors that only the web front raises."""

from turnledger.domain.errors import Refusal
from turnledger.domain.hints import Hint


class Denied(Refusal):
    """A refusal with its own HTTP status, for a request that is turned away for who sent it or when."""

    def __init__(self, status: int, message: str, hint: str | Hint = "") -> None:
        super().__init__(message, hint)
        self.status = status


class AlreadySent(Exception):
    """The same form has been sent before, as by a double click."""
