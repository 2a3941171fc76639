"""The tables and the map of a report."""

from collections.abc import Iterator, Mapping

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Cell, Graph, Node, Progress, Sheet, border_map

from . import formulas as f
from . import tables as t
from .formulas import goals
from .formulas.slots import ActionSlots
from .model import Business, Espionage, Goal, Hero, Institute, Project, Province, Realm, Ship, View
from .phases import settling

SheetRow = tuple[Cell, ...]
_TURNS_A_CHAPTER = 10


def date(options: t.Options, turn: int) -> kit.Date:
    first = (max(turn, 1) - 1) // _TURNS_A_CHAPTER * _TURNS_A_CHAPTER + 1
    return kit.Date(f"Turn {turn}", f"Turns {first} to {first + _TURNS_A_CHAPTER - 1}")


def sheets(view: View) -> Iterator[Sheet]:
    if own := view.find(Realm, view.viewer):
        yield from _realm_sheets(view, own, "")
    for realm in view.all(Realm) if view.viewer == kit.GM else ():
        yield from _realm_sheets(view, realm, f" of {realm.name}")
    provinces = view.listed(Province, "owner")
    rows: list[SheetRow] = [
        (each.name, _name(view, each.owner), each.population, _features(view, each))
        for each in sorted(provinces, key=lambda each: (each.owner is None, each.owner or ""))
        if not each.sea or each.owner
    ]
    yield Sheet("The world", ("Province", "Owner", "Population (thousands)", "Features"), rows)
    yield warfare.siege_sheet(view)
    rows = [
        (goal.name, goal.action, _size(goal), goal.cost, goal.construction, goal.upkeep, _terms(view, goal))
        for goal in view.all(Goal)
    ]
    yield Sheet("Special goals", ("Goal", "Action", "Progress", "Cost", "Construction", "Upkeep", "Terms"), rows)


def _realm_sheets(view: View, realm: Realm, whose: str) -> Iterator[Sheet]:
    """A realm's own tables. `whose` is added to each title."""
    provinces = view.all(Province, owner=realm.id)
    columns: tuple[str, ...] = ("Province", "Tax", "Other", "Military", "Admin", "Law", "Infra", "Upkeep", "Net")
    yield Sheet(f"Budget{whose}", columns, _budget(view, realm, provinces))
    columns = ("Province", "Pop", "Manpower", "In use", "Wealth", "Infra", "Admin", "Law", "Life", "Actions")
    yield Sheet(
        f"Provinces{whose} (effective ratings in brackets)",
        columns,
        [_ratings(view, each) for each in provinces if not each.sea],
    )
    rows: list[SheetRow] = [
        (
            goals.title(view, goals.key_of(each)),
            _name(view, each.province),
            Progress(each.progress, each.needed),
            ", ".join(worker.name for key in each.workers if (worker := view.find(kit.Entity, key))),
        )
        for each in view.all(Project, owner=realm.id)
        if each.goal in view.tables.goals or view.find(Goal, each.goal)
    ]
    yield Sheet(f"Projects{whose}", ("Project", "Where", "Progress", "Workers"), rows)
    rows = [
        (hero.name, ", ".join(hero.qualities), ", ".join(hero.equipment), ", ".join(hero.actions))
        for hero in view.all(Hero, owner=realm.id)
    ]
    yield Sheet(f"Heroes{whose}", ("Hero", "Qualities", "Equipment", "Further actions"), rows)
    rows = [(b.name, _name(view, b.province), b.size, b.profitability) for b in view.all(Business, owner=realm.id)]
    yield Sheet(f"Businesses{whose}", ("Business", "Where", "Size", "Profitability"), rows)
    rows = []
    for force in f.forces(view, owner=realm.id):
        being_built = isinstance(force, Ship) and force.turns_left
        kind = f"{force.type} (being built)" if being_built else force.type
        places = _name(view, force.location), _name(view, force.home)
        bound_for = _name(view, force.destination) if force.march_route else None
        strength = None if being_built else f.battle_strength(view, force).whole
        rows.append((force.name, kind, force.men, *places, strength, _name(view, force.led_by), bound_for))
    yield Sheet(f"Forces{whose}", ("Force", "Type", "Men", "Where", "Home", "Strength", "Leader", "Bound for"), rows)
    rows = [(_name(view, spies.province), spies.level) for spies in view.all(Espionage, owner=realm.id)]
    yield Sheet(f"Espionage{whose}", ("Where", "Level"), rows)


def _budget(view: View, realm: Realm, provinces: list[Province]) -> list[SheetRow]:
    lines: list[tuple[str, list[int]]] = []
    for province in provinces:
        books = f.budget(view, province)
        tax, other, spent = books.tax.whole, books.other_income.whole, books.expenses.whole
        four = [part.whole for part in f.four_expenses(view, province).values()]
        lines.append((province.name, [tax, other, *four, spent - sum(four), tax + other - spent]))
    if upkeep := f.realm_upkeep(view, realm).whole:
        lines.append(("Forces and spies", [0, 0, 0, 0, 0, 0, upkeep, -upkeep]))
    if len(lines) > 1:
        lines.append(("Total", [sum(column) for column in zip(*(figures for _, figures in lines), strict=True)]))
    return [(name, *figures) for name, figures in lines]


def _ratings(view: View, province: Province) -> SheetRow:
    def both(bare: int, effective: kit.Amount) -> str:
        return f"{bare}" if bare == effective.whole else f"{bare} ({effective.whole})"

    rated = f.ratings(view, province)
    return (
        *(province.name, province.population, province.manpower, f.manpower_in_use(view, province).decimal),
        both(province.wealth, rated.wealth),
        province.infrastructure,
        both(province.base_statistic("administration"), rated.administration),
        both(province.base_statistic("law"), rated.law),
        f.life_quality(view, province).whole,
        ActionSlots(view, province).spare,
    )


def _name(view: View, entity_id: str | None) -> str | None:
    entity = view.find(kit.Entity, entity_id)
    return entity.name if entity else None


def _features(view: View, province: Province) -> str:
    words = [f"{province.colony} colony"] if province.colony else []
    words += [feature for feature in ("coastal", "river") if getattr(province, feature)]
    words += province.qualities
    words += kit.tallied(province.improvements)
    words += [f"{institute.focus} institute" for institute in view.all(Institute, province=province.id)]
    words += [business.name for business in view.all(Business, province=province.id)]
    return ", ".join([*words, *filter(None, (_name(view, work) for work in province.works + province.secret_works))])


def _size(goal: Goal) -> str:
    return f"{goal.progress:,}/{goal.divisor}" if goal.divisor > 1 else f"{goal.progress:,}"


def _terms(view: View, goal: Goal) -> str:
    def listed(figures: Mapping[str, int], sign: str) -> list[str]:
        return [f"{name.replace('_', ' ')} {value:{sign},}" for name, value in figures.items()]

    needs = [need.removesuffix(" 1") for need in listed(goal.requires, "")]
    needs += [*filter(None, (_name(view, earlier) for earlier in goal.after))]
    parts = {"needs": needs, "gives": listed(goal.effects, "+"), "topics": list(goal.topics)}
    scale = ["figures are for each point of population"] if goal.per == "population" else []
    return "; ".join([*(f"{label} {', '.join(items)}" for label, items in parts.items() if items), *scale])


def picture(view: View) -> Graph:
    provinces = view.all(Province)
    nodes = []
    for each in provinces:
        if each.colony:
            detail = f"{each.colony} colony, {each.population:,}k"
        elif each.population:
            detail = f"{each.population:,}k"
        else:
            detail = "sea" if each.sea else ""
        nodes.append(Node(each.id, each.name, _name(view, each.owner), detail))
    return border_map(nodes, {each.id: each.neighbours for each in provinces})


def warnings(view: View, realm: Realm) -> Iterator[str]:
    yield from warfare.siege_warnings(view, realm)
    if (left := realm.treasury + view.values(realm.id)["income"]) < 0:
        yield f"At its present income, {realm.name} ends the turn with {view.money(left)}."
    for province in view.all(Province, owner=realm.id):
        if (free := f.men_free(view, province)) < 0:
            yield f"{province.name} has {-free:,} more men under arms than its manpower allows."
        if province.colony and (lacking := settling.missing_statistics(province)):
            parent = f.parent_of(view, province)
            dice = view.tables.immigration_dice
            may_reach = province.population + dice.count * dice.sides
            if parent is None or (isinstance(parent, Province) and may_reach > parent.population):
                yield f"{province.name} may soon have to stand alone, and would collapse without {', '.join(lacking)}."
