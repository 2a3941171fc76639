"""The rules that take hold at once after a ruling. The common rulings are all that a GM needs here."""

from .model import Realm, Turn
from .orders.territory import ensure_capital


def tidy(turn: Turn) -> None:
    """Finds new capitals after a ruling, since moving or removing a hex has the same consequences as a war."""
    for realm in turn.all(Realm):
        if turn.as_it_was(realm).capital != realm.capital:
            realm.check_capital(turn)
        ensure_capital(turn, realm.id)
