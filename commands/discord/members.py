"""Which Discord account plays which actor, and the one-time codes by which it joins."""

import re
import secrets

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.discord.settings import NAME
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.projections.history import History

_ALPHABET = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # Without the characters that are easily misread.


class Seat(Struct):
    """An actor's place in the game, or a GM's. It has either a `code` that is still to be used, or a `user`.

    `gm_name` is a co-GM's name on the record. `private_channel` is the id of the user's direct messages, once opened.
    """

    audience: str
    gm_name: str = ""
    code: str = ""
    user: int = 0
    user_name: str = ""
    private_channel: int = 0


class Seats:
    """The seats of one game, as the connection store keeps them."""

    def __init__(self, store: ConnectionStore) -> None:
        self.store = store

    def all(self, history: History) -> list[Seat]:
        """The seats of the GMs, and of the actors that are still in the game."""
        seats = self.store.get_all(NAME, "seat/", Seat)
        return [seat for seat in seats if seat.audience == GM or seat.audience in history.now.record]

    def save(self, seat: Seat) -> Seat:
        self.store.put(NAME, f"seat/{seat.audience}/{seat.gm_name.casefold()}", seat)
        return seat

    def with_codes(self, history: History) -> list[Seat]:
        """Every seat, after making one for the GM and for each player who has none."""
        with self.store.transaction():
            known = {seat.audience for seat in self.all(history) if not seat.gm_name}
            for audience in (GM, *(actor.id for actor in history.world.actors() if not actor.npc)):
                if audience not in known:
                    self.renew(audience)
        return self.all(history)

    def renew(self, audience: str, gm_name: str = "") -> Seat:
        """Gives a seat a new code. Its old code, and the account that had joined, lose it at once."""
        code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))
        return self.save(Seat(audience, gm_name, code))

    def join(self, history: History, typed: str, user: int, user_name: str) -> Seat:
        """Gives the seat that has this code to an account, and uses the code up."""
        code = re.sub(r"[^A-Z0-9]", "", typed.upper())
        with self.store.transaction():
            for seat in self.all(history):
                if seat.code and secrets.compare_digest(seat.code.replace("-", ""), code):
                    return self.save(replace(seat, code="", user=user, user_name=user_name))
        raise Refusal("That is not a join code, or it has been used.", "Ask the GM for a new one.")

    def note_private_channel(self, history: History, user: int, channel: int) -> None:
        with self.store.transaction():
            for seat in self.all(history):
                if seat.user == user:
                    self.save(replace(seat, private_channel=channel))
