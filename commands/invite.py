"""`invite`: sign-in links for the web app."""

from msgspec import Struct

from turnledger.commands.access import Access, link_url
from turnledger.commands.session import Session


class Invitation(Struct):
    """A new link. `token` is its last part, and is also a Bearer token for the JSON API."""

    viewer: str
    name: str
    url: str
    token: str


def invite(campaign: Session, who: str | None = None, address: str | None = None) -> list[Invitation]:
    """Makes a link for an actor, `gm` or `public`; with no `who`, one for each player who has none.

    `address` is where players reach the app; by default, where it was last served.
    """
    access = Access(campaign.on(None))
    history, address = access.campaign.history(), address or access.address
    viewers = access.uninvited() if who is None else [history.viewer(who)]
    return [
        Invitation(viewer, history.now.name_of(viewer), link_url(address, token), token)
        for viewer, token in zip(viewers, access.invite(*viewers), strict=True)
    ]


def revoke(campaign: Session, who: str) -> int:
    """Ends every link of an actor, `gm` or `public`, and returns how many there were."""
    return Access(campaign.on(None)).revoke(who)
