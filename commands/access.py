"""Sign-in links. They are kept beside the ledger's history, so no undo or promotion brings one back."""

import hmac
import secrets
from datetime import UTC, datetime
from hashlib import sha256

import msgspec
from msgspec import Struct

from turnledger.commands.births import Births, PositionAndHash
from turnledger.commands.session import Session
from turnledger.domain.audience import GM, RESERVED
from turnledger.domain.ids import slug
from turnledger.projections.history import History

DEFAULT_ADDRESS = "http://127.0.0.1:8000"
_LINKS, _ADDRESS = "links", "address"


class SignInLink(Struct, frozen=True, tag="link"):
    """A link that signs in as `viewer`: an actor's id, `gm` or `public`.

    A `passing` link lasts until `serve` prints the next.

    `born` is the entry that first created the actor, unless the setup did.
    """

    digest: str
    viewer: str
    made: str = ""
    born: PositionAndHash | None = None
    passing: bool = False
    name: str = ""
    """A co-GM's name, under which all that is done with the link is recorded."""
    from_serve: bool = False
    """Whether it is held by the browsers that followed a link which `serve` printed."""

    @property
    def id(self) -> str:
        return self.digest[:12]


class _Revoked(Struct, frozen=True, tag="revoked"):
    digests: list[str]


_read = msgspec.json.Decoder(SignInLink | _Revoked).decode


def new_token() -> str:
    # Hexadecimal, because chat and forum markup eats the underscores and hyphens of base64.
    return secrets.token_hex(24)


def digest_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def link_url(address: str, token: str) -> str:
    return f"{address}/join/{token}"


class Access:
    """Makes, finds and revokes a campaign's sign-in links. The campaign must be one that follows canon."""

    def __init__(self, campaign: Session) -> None:
        self.campaign = campaign
        self.ledger = campaign.ledger
        self._births = Births(campaign)

    def invite(self, *names: str, co_gm: str = "") -> list[str]:
        """Makes a token for each actor, `gm` or `public`. Only its hash is kept, so it is never shown again."""
        history = self.campaign.history()
        viewers = [history.viewer(name) for name in names]
        births = [None if viewer in RESERVED else self._births.of(history, viewer) for viewer in viewers]
        tokens = [new_token() for _ in viewers]
        with self.ledger.burst():
            for token, viewer, born in zip(tokens, viewers, births, strict=True):
                self._append(SignInLink(digest_of(token), viewer, _now(), born, name=co_gm))
        return tokens

    def adopt(self, digest: str) -> None:
        """Records the GM's link that `serve` printed, and revokes the one that it printed before."""
        known, live = self._records()
        if digest not in known:
            self._append(SignInLink(digest, GM, _now(), passing=True))
            self._revoke([link for link in live.values() if link.passing])

    def lasting_token(self, token: str) -> str:
        """The token for a browser's cookie. For the link that `serve` printed, it is one that outlasts a restart."""
        link = self.find(token)
        if link is None or not link.passing:
            return token
        lasting = hmac.new(token.encode(), b"browser", "sha256").hexdigest()[:48]
        if digest_of(lasting) not in self._records()[0]:
            self._append(SignInLink(digest_of(lasting), GM, _now(), from_serve=True))
        return lasting if self.find(lasting) else token

    def revoke(self, name: str) -> int:
        """Ends every link of an actor, `gm` or `public`, and returns how many there were."""
        links = self.links()
        # An actor whose creation was undone has no name left, but may have links.
        named = any(link.viewer == slug(name) for link in links)
        viewer = slug(name) if named else self.campaign.history().viewer(name)
        return self._revoke([link for link in links if link.viewer == viewer])

    def revoke_link(self, link_id: str) -> int:
        return self._revoke([link for link in self.links() if link.id == link_id])

    def links(self) -> list[SignInLink]:
        """The links that have not been revoked, oldest first."""
        return list(self._records()[1].values())

    def find(self, token: str) -> SignInLink | None:
        """The link that a token belongs to. Ask `holds` whether it still signs anyone in."""
        return self._records()[1].get(digest_of(token))

    def holds(self, link: SignInLink, history: History) -> bool:
        """Whether a link still works: its actor is in the game, and is not a later one of the same name."""
        return link.viewer in RESERVED or self._births.is_same_actor(history, link.viewer, link.born)

    def working(self) -> list[tuple[SignInLink, bool]]:
        """Each link that has not been revoked, and whether it still signs anyone in."""
        history = self.campaign.history()
        return [(link, self.holds(link, history)) for link in self.links()]

    def uninvited(self) -> list[str]:
        """The players' actors that have no working link."""
        invited = {link.viewer for link, works in self.working() if works}
        return [
            actor.id for actor in self.campaign.history().world.actors() if not actor.npc and actor.id not in invited
        ]

    @property
    def address(self) -> str:
        """Where the campaign was last served."""
        records = self.ledger.side_records(_ADDRESS)
        return records[-1].decode() if records else DEFAULT_ADDRESS

    def served_at(self, address: str) -> None:
        if address != self.address:
            self.ledger.side_append(_ADDRESS, address.encode())

    def _records(self) -> tuple[set[str], dict[str, SignInLink]]:
        links: dict[str, SignInLink] = {}
        ended: set[str] = set()
        for record in map(_read, self.ledger.side_records(_LINKS)):
            if isinstance(record, SignInLink):
                links[record.digest] = record
            else:
                ended.update(record.digests)
        return set(links), {digest: link for digest, link in links.items() if digest not in ended}

    def _append(self, record: SignInLink | _Revoked) -> None:
        self.ledger.side_append(_LINKS, msgspec.json.encode(record))

    def _revoke(self, links: list[SignInLink]) -> int:
        if links:
            self._append(_Revoked([link.digest for link in links]))
        return len(links)


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
