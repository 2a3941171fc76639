"""All the orders that a rule set takes: its own, and the common ones."""

from turnledger.domain.orders.common import Action, Ask, Give, GiveWhole
from turnledger.domain.orders.diplomacy.answers import Accept, Break, Decline, Withdraw
from turnledger.domain.orders.diplomacy.letters import Tell
from turnledger.domain.orders.diplomacy.offers import Offer
from turnledger.domain.orders.prose import Proclaim, Story
from turnledger.domain.schema.diplomacy_facts import LETTER
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.schema.ruleset import RuleSet


def order_forms(rules: RuleSet) -> dict[str, type[Order]]:
    """Every order of a rule set, by its stored name. A newer common order gives way to one of the same name."""
    forms: list[type[Order]] = [*rules.orders]
    if rules.treasury:
        forms.append(GiveWhole if rules.counts_whole_money else Give)
    newer: list[type[Order]] = [Story, Proclaim]
    if LETTER.kind not in rules.facts:
        newer.append(Tell)
    if rules.has_treaties:
        newer += [Offer, Accept, Decline, Withdraw, Break]
    own = set(map(form_name, rules.orders))
    forms += [Action, Ask, *(form for form in newer if form_name(form) not in own)]
    return {form_name(form): form for form in forms if form_name(form) not in rules.switched_off}
