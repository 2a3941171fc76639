"""Recorded orders as text again, and the code by which a report's form is known when it comes back unchanged."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.events import OrderGiven
from turnledger.domain.ids import sentence_key
from turnledger.domain.orders.reading import read_order
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.forms import Order


def reworded(view: View, given: OrderGiven) -> tuple[Order, str]:
    """An order with its text: the player's own words, or ours if a name has changed so that those would be misread."""
    meant = view.index.load_order(given).bare()
    with suppress(Illegal):
        if (read := read_order(view, given.text)).bare() == meant:
            return read, given.text
    text = spell(meant, view)
    return read_order(view, text), text


def orders_code(orders: Iterable[tuple[str, bool]]) -> str:
    """A short code for some orders, each a text and whether it stands. Case, markup and wrapping do not change it."""
    words = " ".join("every turn " * standing + text for text, standing in orders)
    return sha256(sentence_key(words).encode()).hexdigest()[:6]
