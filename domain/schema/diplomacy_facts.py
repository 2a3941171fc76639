"""The kinds of outcome that letters and treaties record."""

from turnledger.domain.audience import GM
from turnledger.domain.schema.facts import COMMON, NEWS, Facts, Weight

DIPLOMACY = fact = Facts()

LETTER = fact("letter_delivered", "diplomacy.letters", "{actor} writes to {readers}: “{text}”", NEWS)

_OPEN = "The offer is open through turn {until}."
OFFERED = fact("treaty_offered", "diplomacy.offers", "{actor} offers “{treaty}” to {others}: {terms}. " + _OPEN, NEWS)
RENEWED = fact("treaty_offer_renewed", "diplomacy.offers", "{actor} renews the offer of “{treaty}”. " + _OPEN)
REPLACED = fact("treaty_offer_replaced", "diplomacy.offers", "New terms from {actor} replace the offer of “{treaty}”.")
WITHDRAWN = fact("treaty_offer_withdrawn", "diplomacy.offers", "{actor} withdraws the offer of “{treaty}”.", NEWS)
DECLINED = fact("treaty_offer_declined", "diplomacy.offers", "{actor} declines “{treaty}”.", NEWS)
ACCEPTED = fact("treaty_offer_accepted", "diplomacy.offers", "{actor} accepts “{treaty}”.")
OFFER_LAPSED = fact("treaty_offer_lapsed", "diplomacy.offers", "The offer of “{treaty}” lapses.")
OFFER_CLOSED = fact("treaty_offer_closed", "diplomacy.offers", "Every party has agreed to “{treaty}”.")

MADE = fact("treaty_made", "diplomacy.treaties", "{parties} conclude “{treaty}”: {terms}.", NEWS)
NOT_MADE = fact(
    "treaty_not_made", "diplomacy.exchanges", "“{treaty}” is not concluded, and nothing changes hands. {reason}", NEWS
)
PAID = fact("treaty_paid", "diplomacy.exchanges", "Under “{treaty}”, {actor} pays {sum} {unit} to {receiver}.")
CEDED = fact("treaty_ceded", "diplomacy.exchanges", "Under “{treaty}”, {actor} cedes {entity} to {receiver}.", NEWS)
DEFAULTED = fact(
    "treaty_defaulted",
    "diplomacy.exchanges",
    "{actor} defaults on “{treaty}”, and does not pay the {sum} {unit} due to {receiver}.",
    NEWS,
)

NOTICE_GIVEN = fact("treaty_notice_given", "diplomacy.treaties", "{actor} gives notice that it will leave “{treaty}”.")
LEFT = fact("treaty_left", "diplomacy.treaties", "“{treaty}” no longer binds {leavers}.", NEWS)
BROKEN = fact("treaty_broken", "diplomacy.treaties", "“{treaty}” is at an end[, broken by {leavers}].", NEWS)
ENDED = fact("treaty_ended", "diplomacy.treaties", "“{treaty}” has run its course, and binds {parties} no more.", NEWS)
FULFILLED = fact("treaty_fulfilled", "diplomacy.treaties", "“{treaty}” is fulfilled.")
BREACHED = fact(
    "treaty_breached", "diplomacy.breaches", "{actor} attacks {victim} in breach of “{treaty}”.", Weight.TURNING_POINT
)
BREACHED_UNSEEN = fact(
    "treaty_breached_unseen",
    "diplomacy.breaches",
    "Unknown to {victim}, {actor} moves against it in breach of “{treaty}”.",
    NEWS,
    seen=GM,
)

COMMON.update(DIPLOMACY)  # `ruleset` imports this module, so whoever has a rule set finds these there.
