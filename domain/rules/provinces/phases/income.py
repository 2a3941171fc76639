"""The income phase. It goes by the values that the turn's actions left, and may push a treasury below zero."""

from decimal import Decimal

from turnledger.domain import warfare
from turnledger.domain.kit import replace

from .. import facts
from .. import formulas as f
from ..model import Business, Province, Realm, Turn
from .ownership import settle_ownership
from .war import ProvincesTheatre


def run(turn: Turn) -> None:
    _ask_for_missing_figures(turn)
    for realm in turn.all(Realm):
        for province in turn.all(Province, owner=realm.id):
            _settle_budget(turn, realm, province)
        upkeep = f.realm_upkeep(turn, realm)
        if upkeep.value:
            with turn.outcome(facts.KEPT_UP, realm, upkeep=upkeep):
                turn.charge(realm, upkeep)
    if warfare.annex_occupied(ProvincesTheatre(turn)):
        settle_ownership(turn)


def _settle_budget(turn: Turn, realm: Realm, province: Province) -> None:
    budget = f.budget(turn, province)
    if budget.tax.value:
        with turn.outcome(facts.TAXED, realm, province=province, tax=budget.tax):
            turn.earn(realm, budget.tax)
    if budget.other_income.value:
        with turn.outcome(facts.EARNED, realm, province=province, income=budget.other_income):
            turn.earn(realm, budget.other_income)
    if budget.expenses.value:
        with turn.outcome(facts.SPENT, realm, province=province, expenses=budget.expenses):
            turn.charge(realm, budget.expenses)


def _ask_for_missing_figures(turn: Turn) -> None:
    """Asks the GM once for each figure that is left to them, and counts it as 0 meanwhile."""
    for business in turn.all(Business, profitability=None):
        if business.owner:
            turn.ask(facts.PROFIT_ASKED, business.owner, business.id, business=business)
            with turn.outcome(facts.PROVISIONAL, source=business):
                turn.put(replace(business, profitability=Decimal(0)))
    for province in turn.all(Province, qualities="holy site"):
        if province.owner and province.holy_income is None:
            turn.ask(facts.HOLY_ASKED, province.owner, province.id, province=province)
            with turn.outcome(facts.PROVISIONAL, source=f"The holy site of {province.name}"):
                turn.put(replace(province, holy_income=0))
