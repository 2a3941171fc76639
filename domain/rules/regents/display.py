"""What reports, maps and the status page show of this game."""

from collections.abc import Iterator

from turnledger.domain import warfare
from turnledger.domain.kit import Cell, Graph, Node, Progress, Sheet, border_map, counted

from .formulas import pay, season_balance
from .model import Character, Domain, Holding, Household, Province, Regiment, View
from .tables.characters import SPECIES


def sheets(view: View) -> Iterator[Sheet]:
    domains, provinces = view.listed(Domain), view.listed(Province, "owner")
    if view.narrow:
        stakes = [view.get(Province, holding.province) for holding in view.all(Holding, domain=view.viewer)]
        provinces = list({each.id: each for each in (*provinces, *stakes)}.values())
    provinces.sort(key=lambda p: (p.owner is None, view.state.name_of(p.owner) if p.owner else "", p.name))
    yield Sheet(
        "Provinces and holdings",
        ("Province", "Owner", "Level/source", *map(str.capitalize, SPECIES)),
        [_holdings_row(view, province) for province in provinces],
    )
    yield Sheet(
        "The land",
        ("Province", "Terrain", "Route", "Population", "Highest level", "Growth"),
        [_land_row(view, province) for province in provinces],
    )
    yield warfare.siege_sheet(view)
    houses = [(domain, Household(view, domain)) for domain in domains]
    yield Sheet("Regents", ("Domain", "Regent"), [(d.name, house.regent.name) for d, house in houses if house.regent])
    for domain, house in houses:
        if view.keeps(domain):
            people = sorted(house.people.values(), key=lambda p: (p.role != "regent", p.role, p.hired))
            yield Sheet(
                f"People of {domain.name}",
                ("Name", "Role", "Level", "Class", "Proficiencies", "EXP", "To next EXP", "Pay"),
                [_person_row(view, person) for person in people],
            )
            yield Sheet(
                f"Regiments of {domain.name}",
                ("Regiment", "Arm", "Strength", "In", "Commander", "Marching to"),
                [_regiment_row(view, regiment) for regiment in view.all(Regiment, domain=domain.id)],
            )


def _holdings_row(view: View, province: Province) -> tuple[Cell, ...]:
    name_of = view.state.name_of
    holdings = sorted(view.all(Holding, province=province.id), key=lambda holding: -holding.level)
    cells = (", ".join(f"{name_of(h.domain)} {h.level}" for h in holdings if h.species == each) for each in SPECIES)
    levels = f"{province.level(view.tables)}/{province.capacity(view.tables, 'source')}"
    return province.name, province.owner and name_of(province.owner), levels, *cells


def _land_row(view: View, province: Province) -> tuple[Cell, ...]:
    tables, terrain = view.tables, ", ".join((province.terrain, *province.secondary))
    growth = Progress(province.growth, province.growth_needed(tables).whole) if province.can_grow(tables) else None
    return province.name, terrain, province.route, province.population, province.max_level(tables).whole, growth


def _person_row(view: View, person: Character) -> tuple[Cell, ...]:
    tables = view.tables
    roles = [person.role, *person.positions]
    if person.idle:
        roles.append("idle")
    return (
        person.name,
        ", ".join(roles),
        f"{person.level(tables)} ({person.row(tables).name}, {person.prowess})",
        ", ".join(f"{name} {rank}" for name, rank in person.classes.items()) or person.generic,
        ", ".join(f"{name} +{points}" for name, points in person.proficiencies.items() if points),
        person.exp,
        Progress(person.ee % tables.ee_per_exp, tables.ee_per_exp),
        pay(view, person).decimal or None,
    )


def _regiment_row(view: View, regiment: Regiment) -> tuple[Cell, ...]:
    commander = view.find(Character, regiment.commander)
    here, *ahead = (view.get(Province, each).name for each in (regiment.province, *regiment.march))
    strength = regiment.battle_strength(view.tables).whole
    return regiment.name, regiment.arm, strength, here, commander.name if commander else None, ", ".join(ahead)


def picture(view: View) -> Graph:
    nodes, provinces = [], view.all(Province)
    for province in provinces:
        owner, detail = view.find(Domain, province.owner), f"{province.terrain} {province.level(view.tables)}"
        nodes.append(Node(province.id, province.name, owner.name if owner else None, detail))
    return border_map(nodes, {each.id: (*each.neighbours, *(each.sea_lanes or ())) for each in provinces})


def warnings(view: View, domain: Domain) -> Iterator[str]:
    tables, house = view.tables, Household(view, domain)
    yield from warfare.siege_warnings(view, domain)
    if (regent := house.regent) is None:
        yield f"No character is the regent of {domain.name}, so it plays as under one of level 0 with no class."
    else:
        level = regent.level(tables)
        peers = [p for p in house.people.values() if p.role == "henchman" and p.level(tables) >= level]
        if peers[1:] or any(peer.level(tables) > level for peer in peers):
            names = ", ".join(peer.name for peer in peers)
            yield f"As a rule one henchman may equal {regent.name}'s level of {level}, and the rest are lower: {names}."
    if (left := domain.treasury + season_balance(view, domain)) < 0:
        yield f"Income and upkeep as they stand leave {domain.name} with {view.money(left)}."
    for person in house.people.values():
        if person.idle:
            yield f"{person.name} is idle and unpaid until the court has room, or someone leaves."
        if person.unspent_ranks(tables) > 0:
            yield f"{person.name} may advance in a class."
        if (points := person.unspent_points(tables)[0]) > 0:
            yield f"{person.name} has {counted(points, 'general proficiency point')} to spend."
