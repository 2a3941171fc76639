"""Domains, their provinces and holdings, and the people who serve them."""

from turnledger.domain import kit, warfare

from . import diplomacy, display, facts
from .autoplayer import autoplay
from .formulas import formula
from .model import Character, Domain, Holding, Province, Regiment
from .orders import ORDERS
from .orders.season import ROUNDS, cautions, schedule, vet
from .phases import PHASES
from .rulings import Cede, apply_standing_rules
from .sample import sample
from .statements import rule
from .story import STORYTELLING
from .tables import Options, Tables

RULES = kit.RuleSet(
    name="regents",
    summary="Regents and their assistants rule provinces and contest holdings, three actions to a season.",
    package=__name__,
    actor=Domain,
    entities=(Domain, Province, Holding, Character, Regiment, warfare.Siege),
    options=Options,
    tables=Tables,
    phases=PHASES,
    action_phase=ROUNDS[0],
    orders=ORDERS,
    rulings=(Cede,),
    treasury=kit.Treasury("treasury", "GB", ("gold bars", "gold bar", "gold")),
    facts=facts.fact,
    statements=rule,
    formulas=formula,
    purposes=facts.PURPOSES,
    date=kit.season_date,
    standings=("power", "treasury", "regency", "gold_income", "regency_income"),
    vet=vet,
    cautions=cautions,
    schedule=schedule,
    tidy=apply_standing_rules,
    warnings=display.warnings,
    sheets=display.sheets,
    picture=display.picture,
    hostile=diplomacy.hostile,
    cessions=diplomacy.CESSIONS,
    storytelling=STORYTELLING,
    autoplay=autoplay,
    sample=sample,
)
