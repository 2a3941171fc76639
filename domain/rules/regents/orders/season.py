"""A season's orders taken together: the round of each, and the actions and means that they use up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Objection, Order, counted, replace

from ..formulas import influence_cost, regency_gain, regency_income, season_balance
from ..model import Domain, Household, View
from .affairs import FreeTextAction
from .base import DomainAction
from .household import Court, HouseholdOrder
from .influence import InfluenceOrder, check_regency
from .people import Appoint, Engage

ROUNDS = ("round-1", "round-2", "round-3")
_LAST_NAMES = re.compile(r"\bwith ([\w ,'’-]{1,80})\.?$", re.IGNORECASE)


def _regent_actions(view: View, house: Household, orders: Sequence[Order]) -> list[bool]:
    """Which orders use a regent action. The first that the regent's class allows is the bonus class action instead."""
    tables, regent, uses = view.tables, house.regent, []
    bonuses = tables.class_actions
    for order in orders:
        if not isinstance(order, DomainAction):
            uses.append(order.actions > 0)
        elif order.slot(view, house) != "regent":
            uses.append(False)
        elif bonuses and regent and len(order.targets()) < 2 and regent.has_class_action(tables, order.class_action()):
            uses.append(False)
            bonuses -= 1
        else:
            uses.append(True)
    return uses


def schedule(view: View, domain: Domain, orders: Sequence[Order]) -> list[str]:
    """The phase of each order. Each regent action takes the next round, and other actions go with the one above."""
    done = view.state.done
    ahead = [name for name in ROUNDS if name not in done] or [ROUNDS[-1]]
    phases, taken = [], 0
    for order, regents in zip(orders, _regent_actions(view, Household(view, domain), orders), strict=True):
        if order.when in done:
            phases.append(order.when)
        elif order.actions:
            taken += regents
            phases.append(ahead[min(max(taken, 1), len(ahead)) - 1])
        elif order.phase and order.phase not in done:
            phases.append(order.phase)
        else:
            # A court that is set after upkeep has not been paid for, so it waits for the season's end.
            phases.append("growth" if isinstance(order, Court) else ahead[0])
    return phases


def _rearrange(view: View, house: Household, orders: Sequence[Order]) -> list[Objection]:
    """Makes the household what the free orders will leave it, and returns those that break a rule."""
    objections: list[Objection] = []
    for order in orders:
        if isinstance(order, HouseholdOrder) and order.when not in view.state.done:
            try:
                order.arrange(view, house)
            except Illegal as error:
                objections.append((order, error))
    return objections


def vet(view: View, domain: Domain, orders: Sequence[Order]) -> Iterator[Objection]:
    """Tries the orders on a copy of the household: first those that rearrange it, and then the actions."""
    house = Household(view, domain)
    regents, allowance = _regent_actions(view, house, orders), _ActionCounter(view, house)
    yield from _rearrange(view, house, orders)
    for order, regent_action in zip(orders, regents, strict=True):
        to_come = order.when not in view.state.done
        try:
            if isinstance(order, DomainAction) and to_come:
                order.check_people(view, house)
            allowance.use(order, regent_action and to_come)
            if isinstance(order, Appoint) and to_come:
                house.people[order.character] = order.promoted(view, house)
            elif isinstance(order, Engage) and to_come:
                house.sought.append(order.name)
        except Illegal as error:
            if to_come:
                yield order, error


def cautions(view: View, domain: Domain, orders: Sequence[Order]) -> Iterator[Objection]:
    """Warns of orders that the domain cannot expect to pay for, or that may not say what was meant."""
    house = Household(view, domain)
    _rearrange(view, house, orders)
    purse = _SpendingForecast(view, domain, house)
    for order in orders:
        try:
            if order.when not in view.state.done:
                purse.spend(order)
                _check_affair(view, house, order)
        except NotNow as warning:
            yield order, warning
        except Illegal:
            continue  # `vet` refuses it.


def _check_affair(view: View, house: Household, order: Order) -> None:
    """Warns of a misspelt helper at the end of free text, which is read as more of the text."""
    if isinstance(order, FreeTextAction) and not order.helpers and (found := _LAST_NAMES.search(order.text[-100:])):
        assistants = [person.name for person in house.people.values() if person.role != "regent"]
        for name in re.split(",| and ", found[1]):
            if near := kit.did_you_mean(name.strip(), assistants):
                raise NotNow(f'"{found[0]}" is read as part of the text, and brings no helper.{near}')


class _ActionCounter:
    """The actions that a domain and each of its assistants have used."""

    def __init__(self, view: View, house: Household) -> None:
        self.view, self.house = view, house
        self.used = defaultdict[tuple[str, ...], int](int)
        self.used["regent",] = len([name for name in ROUNDS if name in view.state.done])

    def take(self, key: tuple[str, ...], most: int, owner: str, what: str, count: int = 1) -> None:
        self.used[key] += count
        if self.used[key] > most:
            raise Illegal(f"{owner} has {counted(most, what)} a turn, and this makes {self.used[key]}.")

    def use(self, order: Order, regent_action: bool) -> None:
        view, house, tables = self.view, self.house, self.view.tables
        if regent_action:
            self.take(("regent",), tables.regent_actions, house.name, "regent action")
        if isinstance(order, InfluenceOrder):
            key = ("influence", order.domain, order.province)
            self.used[key] += 1
            if self.used[key] > 1:
                raise Illegal("One order a turn may support or oppose a domain in a province.")
        if not isinstance(order, DomainAction) or order.is_routine():
            return
        slot = order.slot(view, house)
        if slot == "lieutenant":
            self.take(("lieutenant",), tables.lieutenant_actions, house.name, "bonus lieutenant action")
        if court := order.court_actions(view, house):
            self.take(("court",), house.court_actions(), house.name, "court action", court)
        for person in order.party(view, house):
            if person.role == "regent":
                continue
            self.take(("all", person.id), tables.assistant_actions, f"Whatever the posts, {person.name}", "action")
            leads_as_lieutenant = slot == "lieutenant" and person.id == order.assistant
            if not leads_as_lieutenant and not (order.duties and person.has_duty(tables, *order.duties)):
                self.take(("own", person.id), tables.character_actions, person.name, "character action")


class _SpendingForecast:
    """The gold and regency that a domain can expect to have for each order, after income and upkeep."""

    def __init__(self, view: View, domain: Domain, house: Household) -> None:
        self.view, self.house, self.domain = view, house, domain
        self.gold = domain.treasury + season_balance(view, domain) - (house.court - domain.court)
        self.regency_spent = 0

    def spend(self, order: Order) -> None:
        view, domain, regency = self.view, self.domain, 0
        if isinstance(order, DomainAction):
            cost, regency = order.whole_cost(view, self.house), order.regency(view)
            if cost.value and cost.value > self.gold:
                raise NotNow(f"That costs {view.money(cost)}, and {domain.name} can expect {view.money(self.gold)}.")
            self.gold -= cost.value if isinstance(cost.value, int) else cost.decimal
        elif isinstance(order, InfluenceOrder):
            regency = influence_cost(view.tables, order.influence).whole
        elif isinstance(order, kit.Give):
            self.gold -= order.amount
        if self.regency_spent + regency > domain.regency:
            expected = domain.regency - self.regency_spent
            if "income" not in view.state.done:
                expected += regency_gain(view.tables, domain, self.house.regent, regency_income(view, domain)).whole
            check_regency(replace(domain, regency=expected), regency)
        self.regency_spent += regency
