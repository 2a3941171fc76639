"""The kinds of outcome that letters and treaties record."""

from turnledger.domain.audience import GM
from turnledger.domain.schema.facts import COMMON, NEWS, Facts, Weight
from turnledger.domain.schema.statements import Statements

DIPLOMACY = fact = Facts()
TREATY_RULES = rule = Statements()

OFFERS = rule(
    "treaties.offers",
    """An offer is open for the three turns after its own. Withdrawals and new offers take effect before answers, so an
    offer that has changed must be accepted anew.""",
)
TERMS = rule(
    "treaties.term",
    """A treaty is in force from the turn in which its last party accepts, before any action. It ends when its last
    turn closes. A party that breaks it is bound until the end of that turn.""",
)
EXCHANGES = rule(
    "treaties.exchanges",
    """A treaty is made only if all of its first payments and cessions can be. Later payments are made each turn before
    any action: all of those between two parties, or none.""",
)
BREACHES = rule(
    "treaties.breaches",
    """A hostile order that runs against a partner in peace is a breach. If the victim can see who gave it, the attacker
    leaves the treaty at the end of the turn. Otherwise only the GM is told.""",
)

LETTER = fact("letter_delivered", "orders.tell", "{actor} writes to {readers}: “{text}”", NEWS)

_OPEN = "The offer is open through turn {until}."
OFFERED = fact("treaty_offered", OFFERS, "{actor} offers “{treaty}” to {others}: {terms}. " + _OPEN, NEWS)
RENEWED = fact("treaty_offer_renewed", OFFERS, "{actor} renews the offer of “{treaty}”. " + _OPEN)
REPLACED = fact("treaty_offer_replaced", OFFERS, "New terms from {actor} replace the offer of “{treaty}”.")
WITHDRAWN = fact("treaty_offer_withdrawn", OFFERS, "{actor} withdraws the offer of “{treaty}”.", NEWS)
DECLINED = fact("treaty_offer_declined", OFFERS, "{actor} declines “{treaty}”.", NEWS)
ACCEPTED = fact("treaty_offer_accepted", OFFERS, "{actor} accepts “{treaty}”.")
OFFER_LAPSED = fact("treaty_offer_lapsed", OFFERS, "The offer of “{treaty}” lapses.")
OFFER_CLOSED = fact("treaty_offer_closed", OFFERS, "Every party has agreed to “{treaty}”.")

MADE = fact("treaty_made", TERMS, "{parties} conclude “{treaty}”: {terms}.", NEWS)
NOT_MADE = fact("treaty_not_made", EXCHANGES, "“{treaty}” is not concluded, and nothing changes hands. {reason}", NEWS)
PAID = fact("treaty_paid", EXCHANGES, "Under “{treaty}”, {actor} pays {sum} {unit} to {receiver}.")
CEDED = fact("treaty_ceded", EXCHANGES, "Under “{treaty}”, {actor} cedes {entity} to {receiver}.", NEWS)
DEFAULTED = fact(
    "treaty_defaulted",
    EXCHANGES,
    "{actor} defaults on “{treaty}”, and does not pay the {sum} {unit} due to {receiver}.",
    NEWS,
)

NOTICE_GIVEN = fact("treaty_notice_given", TERMS, "{actor} gives notice that it will leave “{treaty}”.")
LEFT = fact("treaty_left", TERMS, "“{treaty}” no longer binds {leavers}.", NEWS)
BROKEN = fact("treaty_broken", TERMS, "“{treaty}” is at an end[, broken by {leavers}].", NEWS)
ENDED = fact("treaty_ended", TERMS, "“{treaty}” has run its course, and binds {parties} no more.", NEWS)
FULFILLED = fact("treaty_fulfilled", TERMS, "“{treaty}” is fulfilled.")
BREACHED = fact("treaty_breached", BREACHES, "{actor} attacks {victim} in breach of “{treaty}”.", Weight.TURNING_POINT)
BREACHED_UNSEEN = fact(
    "treaty_breached_unseen",
    BREACHES,
    "Unknown to {victim}, {actor} moves against it in breach of “{treaty}”.",
    NEWS,
    seen=GM,
)

COMMON.update(DIPLOMACY)  # `ruleset` imports this module, so whoever has a rule set finds these there.
