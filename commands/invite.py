"""`invite`: sign-in links for the web app."""

from msgspec import Struct

from turnledger.commands.access import Access, link_url
from turnledger.commands.session import Session
from turnledger.domain import limits
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.ids import slug

_AUTOMATIC_CALLERS = ("the schedule", "mail", "discord")


class Invitation(Struct):
    """A new link. `token` is its last part, and is also a Bearer token for the JSON API."""

    viewer: str
    name: str
    url: str
    token: str


def invite(campaign: Session, who: str | None = None, address: str | None = None, name: str = "") -> list[Invitation]:
    """Makes a link for an actor, `gm` or `public`; with no `who`, one for each player who has none.

    `address` is where players reach the app; by default, where it was last served. `name` makes a link for `gm`
    a co-GM's, and what is done with it is recorded under that name.
    """
    access = Access(campaign.on(None))
    history, address = access.campaign.history(), address or access.address
    viewers = access.uninvited() if who is None else [history.viewer(who)]
    name = name and _co_gm_name(name, viewers)
    return [
        Invitation(viewer, name or history.now.name_of(viewer), link_url(address, token), token)
        for viewer, token in zip(viewers, access.invite(*viewers, co_gm=name), strict=True)
    ]


def revoke(campaign: Session, who: str, name: str = "") -> int:
    """Ends every link of an actor, `gm` or `public`, or only those of the co-GM `name`. Returns how many there were."""
    access = Access(campaign.on(None))
    if not name:
        return access.revoke(who)
    name, co_gms = _co_gm_name(name, [slug(who)]), [link for link in access.links() if link.name]
    if theirs := [link for link in co_gms if link.name.casefold() == name.casefold()]:
        return sum(access.revoke_link(link.id) for link in theirs)
    raise Refusal(f'No link has the name "{name}".{did_you_mean(name, [link.name for link in co_gms])}')


def _co_gm_name(typed: str, viewers: list[str]) -> str:
    name = " ".join(typed.split())
    if viewers != [GM]:
        raise Refusal("Only a link for the GM takes a name. A player's is known by its actor.")
    if not (0 < len(name) <= limits.NAME_LENGTH and name.isprintable()):
        raise Refusal(f"A co-GM's name is 1 to {limits.NAME_LENGTH} printable characters.")
    if name.casefold() in _AUTOMATIC_CALLERS:
        raise Refusal(f'The record uses "{name}" for what Turnledger does by itself.', "Choose another name.")
    return name
