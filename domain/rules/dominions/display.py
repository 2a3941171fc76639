"""The map, the realm's own tables, and what a ruler should be warned of."""

from collections.abc import Iterator
from functools import partial

from turnledger.domain import kit
from turnledger.domain.kit import Cell, HexMap, Sheet, Tile

from . import formulas as f
from .formulas.reach import RoadNetworks, by_road
from .model import Hex, Realm, Relation, Route, View, pairs_of
from .model.grid import place
from .orders.cautions import before_actions


def picture(view: View) -> HexMap:
    realms = {realm.id: realm for realm in view.all(Realm)}
    return HexMap([_tile(land, realms.get(land.owner or "")) for land in view.all(Hex)])


def _tile(land: Hex, owner: Realm | None) -> Tile:
    marks = ("guard", *kit.tallied(land.structures)) if land.guard else tuple(kit.tallied(land.structures))
    ruler, is_capital = (owner.name, owner.capital == land.id) if owner else (None, False)
    column, row = place(land.id)
    return Tile(
        column, row, land.name, land.terrain, ruler, land.river, land.road, land.bases, is_capital, marks, land.id
    )


def sheets(view: View) -> Iterator[Sheet]:
    if realm := view.find(Realm, view.viewer):
        yield from _own_sheets(view, realm)
    name, own = view.state.name_of, realm if view.narrow else None
    realms = view.listed(Realm)
    rows: list[tuple[Cell, ...]] = [(each.name, each.alignment, each.capital, _condition(each)) for each in realms]
    yield Sheet("The realms", ("Realm", "Alignment", "Capital", "Notes"), rows)
    yield Sheet("Trade routes", ("Between", "And", "Road"), list(_routes(view, own)))
    if realm and not own:
        others = [other for other in realms if other.capital and other.id != realm.id]
        rows = [(realm.name, other.name, f.rating(view, realm, other)) for other in others]
    else:
        relations = pairs_of(view, Relation, own) if own else view.all(Relation)
        rows = [(name(each.first), name(each.second), each.rating) for each in relations]
    yield Sheet("Diplomacy ratings", ("Between", "And", "Rating"), rows)


def _condition(realm: Realm) -> str:
    if realm.anarchy:
        return "in anarchy"
    return "" if realm.capital else "fallen"


def _routes(view: View, own: Realm | None) -> Iterator[tuple[Cell, ...]]:
    paved = partial(by_road, view) if own else RoadNetworks(view).join
    for route in pairs_of(view, Route, own) if own else view.all(Route):
        first, second = view.get(Realm, route.first), view.get(Realm, route.second)
        yield first.name, second.name, "yes" if paved(first.capital, second.capital) else "no"


def _own_sheets(view: View, realm: Realm) -> Iterator[Sheet]:
    tables, rows = view.tables, list[tuple[Cell, ...]]()
    for land in view.all(Hex, owner=realm.id):
        features = {"capital": land.id == realm.capital, "river": land.river, "coast": land.on_coast(view)}
        features |= {"road": land.road, "guard": land.guard}
        notes = ", ".join([*(name for name, there in features.items() if there), *kit.tallied(land.structures)])
        rows.append(
            (land.name, land.terrain, land.bases or None, land.people(tables), land.normal_yield(tables), notes)
        )
    yield Sheet("Lands", ("Hex", "Terrain", "Bases", "Population", "Resources", "Notes"), rows)
    if realm.capital:
        lines = {name: gold for name, gold in f.treasury_forecast(view, realm).items() if gold}
        totals: list[tuple[Cell, ...]] = [
            ("In the treasury", realm.treasury),
            *lines.items(),
            ("Gold for actions", realm.treasury + sum(lines.values())),
            ("Resources for actions", f.season_resources(view, realm).whole),
        ]
        yield Sheet("The coming season, as things stand", ("Item", "Amount"), totals)


def warnings(view: View, realm: Realm) -> Iterator[str]:
    if not realm.capital:
        return
    orders = view.orders(realm)
    at_risk = before_actions(view, realm, orders, count_roads=False).treasury < 0
    if at_risk and (gold := before_actions(view, realm, orders).treasury) < 0:
        yield f"{realm.name} is heading for a treasury of {view.money(gold)}. Raise taxes, or disband troops."
    if not realm.anarchy and realm.failures and realm.failures + 1 >= view.tables.failures_to_anarchy:
        yield f"{realm.name} falls into anarchy if its next discontent roll fails."
