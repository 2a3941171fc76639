"""Empires of provinces, projects and heroes."""

from turnledger.domain import kit, warfare

from . import diplomacy, display, facts, model, rulings
from .autoplayer import autoplay
from .formulas import formula
from .orders import ORDERS, vetting
from .phases import actions, colonies, income, training
from .sample import sample
from .statements import rule
from .story import STORYTELLING
from .tables import Options, Tables

RULES = kit.RuleSet(
    name="provinces",
    summary="Empires of provinces, projects and heroes, with colonies, armies and a budget for each province.",
    package=__name__,
    actor=model.Realm,
    entities=(
        *(model.Realm, model.Province, model.Hero, model.Goal, model.Business, model.Institute),
        *(model.Espionage, model.Project, model.Unit, model.Ship, warfare.Siege),
    ),
    options=Options,
    tables=Tables,
    phases=(
        kit.Phase("actions", actions.run),
        kit.Phase("colonies", colonies.run),
        kit.Phase("training", training.run),
        kit.Phase("income", income.run),
    ),
    action_phase="actions",
    orders=ORDERS,
    rulings=(rulings.Losses, rulings.Complete),
    treasury=kit.Treasury("treasury", "IM"),
    facts=facts.fact,
    statements=rule,
    formulas=formula,
    purposes=facts.PURPOSES,
    date=display.date,
    standings=("population", "provinces", "treasury", "income"),
    vet=vetting.vet,
    cautions=vetting.cautions,
    tidy=rulings.tidy,
    warnings=display.warnings,
    sheets=display.sheets,
    picture=display.picture,
    hostile=diplomacy.hostile,
    cessions=diplomacy.CESSIONS,
    storytelling=STORYTELLING,
    autoplay=autoplay,
    sample=sample,
)
