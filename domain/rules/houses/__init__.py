"""Great houses and their intrigues: four stats, and an offensive and a defensive turn each month."""

from turnledger.domain import kit

from . import autoplayer, display, facts, formulas, orders, phases, rulings, sample
from .model import House
from .orders.changes import tidy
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
    orders=(orders.TakeTurn, orders.Cancel, orders.Plan),
    rulings=(
        rulings.Needs,
        rulings.RuleMonth,
        rulings.Use,
        rulings.AddModifier,
        rulings.RemoveModifier,
        rulings.Verdict,
    ),
    actions=orders.actions,
    vet=orders.vet,
    cautions=orders.cautions,
    schedule=orders.schedule,
    tidy=tidy,
    facts=facts.fact,
    formulas=formulas.formula,
    purposes=(facts.OFFENSIVE, facts.DEFENSIVE, facts.USE, facts.PLAN),
    date=display.date,
    standings=("power", "resources", "influence", "military", "chi"),
    autoplay=autoplayer.autoplay,
    sample=sample.sample,
    warnings=display.warnings,
    sheets=display.sheets,
    picture=display.picture,
)
