"""Who has used a slash command, and whose view they may have."""

from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.discord.members import Seats
from turnledger.commands.session import Session
from turnledger.domain.audience import GM, PUBLIC, RESERVED
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import slug
from turnledger.domain.words import listed

_JOIN_FIRST = "Type /join with the code that the GM gave you."


class Caller:
    """A Discord account, for the length of one command. `in_guild` says that it called from the game's server."""

    def __init__(self, campaign: Session, store: ConnectionStore, user: int, user_name: str, in_guild: bool) -> None:
        self.campaign, self.store, self.history = campaign, store, campaign.history()
        self.user, self.user_name, self.in_guild = user, user_name, in_guild
        seats = [seat for seat in Seats(store).all(self.history) if seat.user == user]
        self.actors = [seat.audience for seat in seats if seat.audience != GM]
        self.gm_seat = next((seat for seat in seats if seat.audience == GM), None)

    def viewer(self, named: str = "") -> str:
        """The audience to answer for. Someone in the game's server who has not joined is the public."""
        if not (self.actors or self.gm_seat or self.in_guild):
            raise Refusal("You have not joined this game.", _JOIN_FIRST)
        if not named:
            return self.actor() if self.actors else GM if self.gm_seat else PUBLIC
        if self.gm_seat:
            return self.history.viewer(named)
        return PUBLIC if slug(named) == PUBLIC else self.actor(named)

    def actor(self, named: str = "") -> str:
        """The actor to give orders for: one of the caller's own, or any that a GM names."""
        if named and self.gm_seat and (found := self.history.viewer(named)) not in RESERVED:
            return found
        names = {actor: self.history.now.name_of(actor) for actor in self.actors}
        if not names:
            raise Refusal("You play no actor in this game.", "Name one under “as”." if self.gm_seat else _JOIN_FIRST)
        meant = [actor for actor, name in names.items() if not named or slug(named) in (actor, slug(name))]
        if len(meant) != 1:
            advice = "Name one under “as”." if len(names) > 1 else "Leave out “as”."
            raise Refusal(f"You play {listed(list(names.values()))}.", advice)
        return meant[0]

    def as_gm(self) -> Session:
        """The campaign, with what is done to it recorded under this GM's name."""
        if self.gm_seat is None:
            raise Refusal("Only the GM may do that.")
        return self.campaign.acting_as(self.gm_seat.gm_name or "The GM, on Discord")
