"""What is wrong with a turn's orders taken together, and what a realm should know before the turn runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Objection

from .. import words
from ..formulas import goals
from ..model import Province, Realm, Unit, View, World
from ..phases import settling, training
from .military import Build, Hasten, Train
from .movement import MoveForce
from .people import Colonize, Declare
from .planning import ASSIGNMENTS, JobAssignment, WorkPlan
from .work import Fight, JobOrder, Teach, Work

_MUSTERS = (Train, Build)
_ONCE: dict[type, tuple[str, str]] = {
    Colonize: ("place", "An earlier order founds a colony there."),
    MoveForce: ("unit", "A force moves once a turn."),
    Declare: ("colony", "An earlier order declares that."),
    Fight: ("hero", "A hero joins one combat a turn."),
    Teach: ("province", "The schools of a province help one action a turn."),
}


def vet(view: View, realm: Realm, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    """Checks a realm's orders against each other, and against its actions, facilities and treasury."""
    orders = [order for order in orders if order.when not in view.state.done]
    seen = set()
    yield from _ships_sent_two_ways(orders)
    for order in orders:
        if type(order) in _ONCE:
            slot, problem = _ONCE[type(order)]
            if (key := (type(order), getattr(order, slot))) in seen:
                yield order, Illegal(problem)
            seen.add(key)
        elif isinstance(order, _MUSTERS) and (problem := _no_facility(view, realm, order, orders)):
            yield order, Illegal(problem)
    if contested := _contested(view, orders):
        try:
            assignment = _fit(view, realm, contested)
        except Illegal:
            assignment = _fit(view, realm, _still_legal(view, realm, contested))
        yield from assignment.objections


def _ships_sent_two_ways(orders: Sequence[kit.Order]) -> Iterator[Objection]:
    bound_for: dict[str, str] = {}
    for order in orders:
        if isinstance(order, MoveForce):
            for ship in order.ships:
                if bound_for.setdefault(ship, order.province) != order.province:
                    yield order, Illegal("An earlier order sends one of those ships elsewhere.")
    for order in orders:
        if isinstance(order, MoveForce) and bound_for.get(order.unit, order.province) != order.province:
            yield order, Illegal("Another order puts soldiers aboard that ship, and sends it elsewhere.")


def _fit(view: View, realm: Realm, orders: Sequence[kit.Order]) -> JobAssignment:
    return JobAssignment(
        view, realm, [order.job(view, realm) for order in orders if isinstance(order, ASSIGNMENTS)], orders
    )


def _no_facility(view: View, realm: Realm, order: Train | Build, orders: Sequence[kit.Order]) -> str:
    """The refusal of an order whose facility is missing, unless it may be finished or was there when filed."""
    province = view.find(Province, order.province)
    if province is None or order.facility in province.improvements:
        return ""
    if isinstance(order, Train) and not order.load(view):
        return ""
    key = goals.ProjectKey(words.IMPROVEMENTS[order.facility], province.id)
    ordered = any(isinstance(other, Work) and other.goal == key.goal for other in orders)
    if ordered or goals.project_for(view, realm, key) or order in view.orders(realm):
        return ""
    return f"{province.name} has no {order.facility}."


def _contested(view: View, orders: Sequence[kit.Order]) -> Sequence[kit.Order]:
    """The orders that may find no action left. A worker's only order fits, unless a colony holds the action."""
    if kit.Action in map(type, orders):
        return orders
    assignments = [order for order in orders if order.actions and isinstance(order, ASSIGNMENTS)]
    given: dict[str, int] = {}
    for order in assignments:
        given[order.who] = given.get(order.who, 0) + 1
    return [order for order in assignments if given[order.who] > 1 or view.all(Province, parent=order.who)]


def cautions(view: View, realm: Realm, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    orders = _still_legal(view, realm, [order for order in orders if order.when not in view.state.done])
    plan = WorkPlan(view, realm, [order.job(view, realm) for order in orders if isinstance(order, JobOrder)], orders)
    yield from ((order, error) for order, error in plan.objections if isinstance(error, NotNow))
    yield from _projects(view, realm, plan, orders)
    yield from _facilities(view, orders)
    for order in orders:
        if isinstance(order, Declare):
            yield from ((order, NotNow(loss)) for loss in _cost_of_independence(view, view.get(Province, order.colony)))


def _still_legal(view: View, realm: Realm, orders: Sequence[kit.Order]) -> list[kit.Order]:
    """Leaves out the orders that a ruling has overtaken since they were filed."""
    legal = []
    for order in orders:
        with suppress(Illegal):
            with suppress(NotNow):
                order.check(view, realm)
            legal.append(order)
    return legal


def _projects(view: View, realm: Realm, plan: WorkPlan, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    """Warns of projects that lack the money, the garrison or the infrastructure that they need."""
    left = realm.treasury
    for key, team in plan.teams.items():
        first, province = team.jobs[0].order, team.task.province
        if first is None:
            continue
        if key.goal == words.MARTIAL_LAW and province:
            try:
                goals.check_garrison(view, province, len(team.jobs), _soldiers_after_moves(view, province, orders))
            except NotNow as warning:
                yield first, warning
        elif not ((project := goals.project_for(view, realm, key)) and project.paid):
            cost = goals.price(view, team.task, [job.worker for job in team.jobs]).whole
            if cost > max(left, 0):
                yield first, NotNow(f"That costs {view.money(cost)}, and {realm.name} will have {view.money(left)}.")
            else:
                left -= cost
            if province and province.owner == realm.id:
                most = province.infrastructure * view.tables.rating_per_infrastructure
                for rating, step in team.task.spec.effects.items():
                    if rating in ("wealth", *words.EXPANSIONS) and step > 0 and getattr(province, rating) + step > most:
                        yield first, NotNow(f"The infrastructure of {province.name} holds its {rating} to {most}.")


def _soldiers_after_moves(view: View, province: Province, orders: Sequence[kit.Order]) -> int:
    bound = {
        order.unit: order.province for order in orders if isinstance(order, MoveForce) and order.arrives_at_once(view)
    }
    units = view.all(Unit, owner=province.owner)
    return sum(unit.men for unit in units if bound.get(unit.id, unit.location) == province.id)


def _facilities(view: View, orders: Sequence[kit.Order]) -> Iterator[Objection]:
    """Warns of orders that a province's training centers or shipyards have no room for."""
    haste = Counter((order.place or order.who, order.facility) for order in orders if isinstance(order, Hasten))
    booked: dict[str, Fraction] = {}
    yards: dict[str, training.Shipyards] = {}
    for order in orders:
        if isinstance(order, Train | Build) and (province := view.find(Province, order.province)):
            facility = order.facility
            if facility not in province.improvements:
                continue
            speeds = training.speeds(view, province, facility, haste[province.id, facility])
            try:
                if isinstance(order, Train):
                    training.check_places(view, order, sum(speeds) - booked.get(province.id, Fraction(0)))
                    booked[province.id] = booked.get(province.id, 0) + order.load(view)
                else:
                    yards.setdefault(province.id, training.Shipyards(view, province, speeds)).book(order)
            except NotNow as warning:
                yield order, warning


def _cost_of_independence(world: World, colony: Province) -> Iterator[str]:
    """Warns of what a colony would lose. Its expected Wealth is hidden, so only the cap on that is told."""
    if not (colony.colony and colony.infrastructure):
        return
    independent = kit.replace(settling.as_self_sufficient(colony), wealth=world.tables.top_rating)
    capped = {name: value.whole for name, value in settling.out_of_bounds(world, independent)}
    losses = [f"Wealth above {capped['wealth']}"] if "wealth" in capped else []
    for rating in words.EXPANSIONS:
        kept = capped.get(rating, getattr(independent, rating))
        if kept < colony.base_statistic(rating):
            losses.append(f"{colony.base_statistic(rating) - kept} {rating.title()}")
    if losses:
        yield f"As it stands, self-sufficiency will cost {colony.name}: {', '.join(losses)}."
