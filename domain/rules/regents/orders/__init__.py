"""The orders, by topic. `base` has what all actions share, and `season` weighs a turn's orders together."""

from .affairs import Administration, Agitate, Diplomacy, Enquiry, Espionage, RealmSpell, SpellResearch
from .holdings import ContestHolding, CreateHolding, RuleHolding, RuleProvince
from .household import Advance, Court, Dismiss, Grant, Learn
from .influence import Oppose, Support
from .people import Adventure, Appoint, Engage, Train
from .war import Disband, Muster, War

ORDERS = (
    *(RuleHolding, RuleProvince, CreateHolding, ContestHolding),
    *(Agitate, Diplomacy, Espionage, Enquiry, Administration, SpellResearch, RealmSpell),
    *(Engage, Appoint, Muster, War, Adventure, Train),
    *(Court, Grant, Dismiss, Learn, Advance, Disband, Support, Oppose),
)
