"""Reply keys. A key shows that a mail answers one that was sent to one actor, for one turn."""

import hmac
import re
import secrets

from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.mail.settings import NAME
from turnledger.projections.history import History

KEY = re.compile(r"tl(\d{1,9})-[0-9a-f]{20}", re.IGNORECASE)
_SECRET, _REPLACED = "key secret", "replaced keys"


def addresses(history: History) -> dict[str, str]:
    """The address on record of each actor that has one."""
    return {actor.id: actor.email.strip() for actor in history.world.actors() if actor.email and actor.email.strip()}


class ReplyKeys:
    """Makes and recognises reply keys.

    Keys are derived from one secret, so none is stored. An actor's keys change with its address.
    """

    def __init__(self, store: ConnectionStore, history: History) -> None:
        self._store, self.addresses = store, addresses(history)
        self._secret = store.get(NAME, _SECRET, str) or ""
        self._replaced = store.get(NAME, _REPLACED, dict[str, int]) or {}

    @staticmethod
    def create_secret(store: ConnectionStore) -> None:
        if store.get(NAME, _SECRET, str) is None:
            store.put(NAME, _SECRET, secrets.token_hex(32))

    def holders(self) -> dict[str, str]:
        """For each actor with an address, a text that changes whenever its keys do."""
        return {actor: f"{address} {self._replaced.get(actor, 0)}" for actor, address in self.addresses.items()}

    def key(self, actor: str, turn: int) -> str:
        subject = f"{actor} {turn} {self.addresses[actor].casefold()} {self._replaced.get(actor, 0)}"
        return f"tl{turn}-{hmac.new(self._secret.encode(), subject.encode(), 'sha256').hexdigest()[:20]}"

    def owner(self, text: str) -> tuple[str, int] | None:
        """The actor and turn of the first valid key in some text."""
        for found in KEY.finditer(text):
            for actor in self.addresses:
                if hmac.compare_digest(self.key(actor, int(found[1])).encode(), found[0].lower().encode()):
                    return actor, int(found[1])
        return None

    def replace(self, actor: str) -> None:
        self._replaced[actor] = self._replaced.get(actor, 0) + 1
        self._store.put(NAME, _REPLACED, self._replaced)
