"""Dominions: realms on a hex map tax, build, trade and make war, a season at a time."""

from turnledger.domain import kit

from . import diplomacy, display, facts
from .autoplayer import autoplay
from .formulas import formula
from .model import Hex, Realm, Relation, Route
from .orders import ORDERS, cautions
from .phases import PHASES
from .rulings import tidy
from .sample import sample
from .statements import rule
from .story import STORYTELLING
from .tables import Options, Tables

RULES = kit.RuleSet(
    name="dominions",
    summary="Realms on a hex map tax, build, trade and make war, a season at a time.",
    package=__name__,
    actor=Realm,
    entities=(Realm, Hex, Route, Relation),
    options=Options,
    tables=Tables,
    phases=PHASES,
    action_phase="realms",
    orders=ORDERS,
    actions=lambda view, realm: view.tables.actions,
    allow=cautions.allow,
    cautions=cautions.cautions,
    tidy=tidy,
    treasury=kit.Treasury("treasury", "gold", ("gp", "gold pieces")),
    facts=facts.fact,
    statements=rule,
    formulas=formula,
    purposes=facts.PURPOSES,
    date=kit.season_date,
    standings=("hexes", "bases", "population", "resources", "military", "treasury"),
    warnings=display.warnings,
    sheets=display.sheets,
    picture=display.picture,
    hostile=diplomacy.hostile,
    cessions=diplomacy.CESSIONS,
    storytelling=STORYTELLING,
    autoplay=autoplay,
    sample=sample,
)
