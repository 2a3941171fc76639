"""Great houses and their intrigues: four stats, and an offensive and a defensive turn each month."""

from turnledger.domain import kit

from . import diplomacy, display, facts, orders, phases, rulings
from .autoplayer import autoplay
from .formulas import formula
from .model import House
from .sample import sample
from .statements import rule
from .story import STORYTELLING
from .tables import Options, Tables

RULES = kit.RuleSet(
    name="houses",
    summary="Great houses scheme against each other, with an offensive and a defensive turn each month.",
    package=__name__,
    actor=House,
    entities=(House,),
    options=Options,
    tables=Tables,
    phases=(kit.Phase(orders.FIRST_WEEK, phases.first_week), kit.Phase(orders.LATER_WEEKS, phases.later_weeks)),
    action_phase=orders.FIRST_WEEK,
    orders=orders.ORDERS,
    rulings=(
        rulings.Needs,
        rulings.RuleMonth,
        rulings.UseRuling,
        rulings.AddModifier,
        rulings.RemoveModifier,
        rulings.PlanVerdict,
    ),
    actions=orders.actions,
    vet=orders.vet,
    cautions=orders.cautions,
    schedule=orders.schedule,
    tidy=rulings.tidy,
    facts=facts.fact,
    statements=rule,
    formulas=formula,
    purposes=facts.PURPOSES,
    date=display.date,
    standings=("power", "resources", "influence", "military", "chi"),
    warnings=display.warnings,
    sheets=display.sheets,
    picture=display.picture,
    storytelling=STORYTELLING,
    hostile=diplomacy.hostile,
    autoplay=autoplay,
    sample=sample,
)
