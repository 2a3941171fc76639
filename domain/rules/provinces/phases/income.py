"""The income phase. It goes by the values that the turn's actions left, and may push a treasury below zero."""

from decimal import Decimal

from turnledger.domain.kit import replace

from .. import facts
from .. import formulas as f
from ..model import Business, Province, Realm, Turn


def run(turn: Turn) -> None:
    _ask_the_gm(turn)
    for realm in turn.all(Realm):
        for province in turn.all(Province, owner=realm.id):
            budget = f.budget(turn, province)
            if (tax := budget.tax).value:
                with turn.outcome(facts.TAXED, realm, province=province, tax=tax):
                    turn.earn(realm, tax)
            if (income := budget.other_income).value:
                with turn.outcome(facts.EARNED, realm, province=province, income=income):
                    turn.earn(realm, income)
            if (expenses := budget.expenses).value:
                with turn.outcome(facts.SPENT, realm, province=province, expenses=expenses):
                    turn.charge(realm, expenses)
        if (upkeep := f.realm_upkeep(turn, realm)).value:
            with turn.outcome(facts.KEPT_UP, realm, upkeep=upkeep):
                turn.charge(realm, upkeep)


def _ask_the_gm(turn: Turn) -> None:
    """Each figure that is left to the GM is asked for once, and counts as 0 meanwhile."""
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
