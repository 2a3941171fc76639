"""The map, the realm's own tables, and what a ruler should be warned of."""

from collections import Counter
from collections.abc import Iterator

from turnledger.domain.kit import Cell, HexMap, Sheet, Tile

from . import formulas as f
from .grid import place
from .model import Hex, Realm, Relation, Route, View, ties
from .orders.cautions import before_actions
from .reach import by_road


def _counted(structures: tuple[str, ...]) -> list[str]:
    return [name if number == 1 else f"{name} ×{number}" for name, number in Counter(structures).items()]


def picture(view: View) -> HexMap:
    realms = {realm.id: realm for realm in view.all(Realm)}
    tiles = []
    for land in view.all(Hex):
        owner = realms.get(land.owner or "")
        marks = ["guard"] * land.guard + _counted(land.structures)
        capital = owner is not None and owner.capital == land.id
        name = owner.name if owner else None
        tiles.append(
            Tile(
                *place(land.id), land.name, land.terrain, name, land.river, land.road, land.bases, capital, tuple(marks)
            )
        )
    return HexMap(tiles)


def sheets(view: View) -> Iterator[Sheet]:
    if realm := view.find(Realm, view.viewer):
        yield from _own_sheets(view, realm)
    name, own = view.state.name_of, realm if view.narrow else None
    routes: list[tuple[Cell, ...]] = []
    for route in ties(view, Route, own) if own else view.all(Route):
        road = by_road(view, view.get(Realm, route.first), view.get(Realm, route.second))
        routes.append((name(route.first), name(route.second), "yes" if road else "no"))
    yield Sheet("Trade routes", ("Between", "And", "Road"), routes)
    relations = ties(view, Relation, own) if own else view.all(Relation)
    ratings: list[tuple[Cell, ...]] = [(name(each.first), name(each.second), each.rating) for each in relations]
    yield Sheet("Diplomacy ratings", ("Between", "And", "Rating"), ratings)


def _own_sheets(view: View, realm: Realm) -> Iterator[Sheet]:
    tables, rows = view.tables, list[tuple[Cell, ...]]()
    for land in view.all(Hex, owner=realm.id):
        features = {"capital": land.id == realm.capital, "river": land.river, "coast": land.on_coast(view)}
        features |= {"road": land.road, "guard": land.guard}
        notes = ", ".join([*(name for name, there in features.items() if there), *_counted(land.structures)])
        rows.append((land.name, land.terrain, land.bases or None, land.people(tables), land.produce(tables), notes))
    yield Sheet("Lands", ("Hex", "Terrain", "Bases", "Population", "Resources", "Notes"), rows)
    if realm.capital:
        lines = {name: gold for name, gold in f.outlook(view, realm).items() if gold}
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
    if (gold := before_actions(view, realm, view.orders(realm)).treasury) < 0:
        yield f"{realm.name} is heading for a treasury of {view.money(gold)}. Raise taxes, or disband troops."
    if not realm.anarchy and realm.failures and realm.failures + 1 >= view.tables.failures_to_anarchy:
        yield f"{realm.name} falls into anarchy if its next discontent roll fails."
