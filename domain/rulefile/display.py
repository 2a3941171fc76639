"""What reports get from a rule file's declarations: its calendar, a table for each kind, and a map."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from turnledger.domain import limits
from turnledger.domain.audience import GM, PUBLIC, sees
from turnledger.domain.display import Cell, Node, Picture, Sheet, border_map
from turnledger.domain.engine.view import View
from turnledger.domain.rulefile.actions import WORK
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.kinds import KindSpec
from turnledger.domain.rulefile.program import Program
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.ruleset import Date
from turnledger.domain.schema.shapes import Mark, Shape

_TURNS_IN_A_CHAPTER = 10


def read_calendar(section: Section) -> Callable[[Any, int], Date]:
    """Reads `[calendar]`. With `seasons`, a turn is a season; otherwise it is `step` units, counted from `first`."""
    section.expect("the calendar", ("unit", "first", "step", "seasons"))
    unit, seasons = section.prose("unit") or "Year", section.words("seasons")
    first, step = section.whole("first", 1, -limits.FIRST_TURN, limits.FIRST_TURN), section.whole("step", 1, 1, 1_000)

    def date(options: Any, turn: int) -> Date:
        if seasons:
            years, season = divmod(turn - 1, len(seasons))
            year = first + years * step
            return Date(f"{seasons[season]}, {unit.lower()} {year}", f"{unit} {year}")
        opening = first + (turn - 1) // _TURNS_IN_A_CHAPTER * _TURNS_IN_A_CHAPTER * step
        return Date(f"{unit} {first + (turn - 1) * step}", f"From {unit.lower()} {opening}")

    return date


def heading(name: str) -> str:
    return name.replace("_", " ").capitalize()


def sheets(program: Program, view: View) -> Iterator[Sheet]:
    """A table of each kind, with the fields that the viewer sees. A player's own figures have their own place."""
    for name, spec in program.kinds.items():
        kind = view.index.by_name[name]
        if program.base and kind.cls in program.base.entities:
            continue
        is_player = kind.cls is view.rules.actor
        fields = [kind.fields[each] for each in spec.fields if each in kind.fields]
        fields = [field for field in fields if Mark.SCRATCH not in field.shape.marks]
        if is_player:
            standings = view.rules.standings
            fields = [f for f in fields if f.name not in standings and (f.seen == PUBLIC or view.viewer == GM)]
        if view.narrow and not is_player and not spec.keepers:
            continue
        listed = view.listed(kind.cls, "id" if is_player else (*spec.keepers, "id")[0])
        held = [view.values(entity.id) for entity in listed]
        if map_kind(program) is spec:
            for values, entity in zip(held, listed, strict=True):
                if "neighbours" in values:  # A border may be listed on the other side alone.
                    values["neighbours"] = [each.id for each in view.linked(entity, "neighbours")]
        cells = {f.name: [_cell(view, f.shape, values.get(f.name)) for values in held] for f in fields}
        shown = {name: column for name, column in cells.items() if any(cell not in (None, "") for cell in column)}
        if shown or not is_player:
            rows = list(zip((values["name"] for values in held), *shown.values(), strict=True))
            yield Sheet(f"Each {name.replace('_', ' ')}", ("Name", *map(heading, shown)), rows)
    under_way = sorted(view.state.campaign.get(WORK, {}).items(), key=lambda pair: int(pair[0]))
    rows = [
        (view.state.name_of(w["actor"]), w["order"], w["last_turn"])
        for _, w in under_way
        if sees(view.viewer, w["actor"])
    ]
    yield Sheet("Work under way", ("For", "Order", "Ends in turn"), rows)


def _cell(view: View, shape: Shape, value: Any) -> Cell:
    if value is None:
        return None
    if shape.sort == "list":
        return ", ".join(filter(None, (str(_cell(view, shape.parts[0], item) or "") for item in value)))
    if shape.sort == "map":
        return ", ".join(f"{name} {value[key]}" for key in sorted(value) if (name := _cell(view, shape.parts[0], key)))
    if shape.sort == "ref":
        entity = view.find(Entity, value)
        return entity.name if entity else None
    if shape.sort == "bool":
        return "yes" if value else ""
    return Decimal(value) if shape.sort == "decimal" else value


def map_kind(program: Program) -> KindSpec | None:
    """The first kind that has `neighbours` of its own kind."""

    def has_neighbours(kind: KindSpec) -> bool:
        field = kind.fields.get("neighbours")
        return bool(field and not field.formula and field.shape.parts and field.shape.parts[0].kinds == (kind.name,))

    return next(filter(has_neighbours, program.kinds.values()), None)


def map_of(program: Program) -> Callable[[View], Picture] | None:
    """A picture of the places and their borders, coloured by owner."""
    spec = map_kind(program)
    if spec is None:
        return None

    def picture(view: View) -> Picture:
        places: list[Any] = view.all(view.index.by_name[spec.name].cls)
        known, nodes = {place.id for place in places}, []
        for place in places:
            owner = place if isinstance(place, view.rules.actor) else view.find(Entity, getattr(place, "owner", None))
            nodes.append(Node(place.id, place.name, owner.name if owner else None))
        return border_map(nodes, {place.id: known.intersection(place.neighbours) for place in places})

    return picture
