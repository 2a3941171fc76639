"""Kingdom building for the 4th edition: a party pursues policies between adventures, a month a round."""

from turnledger.domain import kit

from . import diplomacy, display
from .autoplayer import autoplay
from .facts import FACTS, PURPOSES
from .formulas import formula
from .model import Character, Effect, Party, Policy, Power, Undertaking
from .orders import ORDERS, allow, cautions, vet
from .phases import PHASES
from .rulings import Adventure, Grant, tidy
from .sample import sample
from .statements import rule
from .story import STORYTELLING
from .tables import Options, Tables

RULES = kit.RuleSet(
    name="kingdom",
    summary="A party pursues policies between adventures, as 4th-edition skill challenges.",
    package=__name__,
    actor=Character,
    entities=(Character, Party, Policy, Undertaking, Power, Effect),
    options=Options,
    tables=Tables,
    phases=PHASES,
    action_phase="checks",
    orders=ORDERS,
    rulings=(Adventure, Grant),
    allow=allow,
    vet=vet,
    cautions=cautions,
    tidy=tidy,
    facts=FACTS,
    statements=rule,
    formulas=formula,
    purposes=PURPOSES,
    date=display.date,
    standings=("completed", "action_points"),
    warnings=display.warnings,
    sheets=display.sheets,
    picture=display.picture,
    cessions=diplomacy.CESSIONS,
    storytelling=STORYTELLING,
    autoplay=autoplay,
    sample=sample,
)
