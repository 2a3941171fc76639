"""The figures that a chart or a forecast can follow, as lists to choose from."""

from msgspec import Struct

from turnledger.domain.engine.view import View
from turnledger.domain.schema.shapes import Mark
from turnledger.projections.profiles import field_label

_MOST_NAMES = 200


class FigureGroup(Struct):
    """The numbers of one kind, as labels by `KIND.FIELD`, and the names of its entities by their ids."""

    kind: str
    figures: dict[str, str]
    entities: dict[str, str]


def chosen_paths(groups: list[FigureGroup], figures: list[str], entities: list[str]) -> list[str]:
    """Each figure for the chosen entities of its kind or, with none of those, for all. Typed paths stay as they are."""
    paths = []
    for figure in filter(None, (part.strip() for text in figures for part in text.split(","))):
        own = [each for group in groups if figure in group.figures for each in entities if each in group.entities]
        paths += [f"{each}.{figure.partition('.')[2]}" for each in own] or [figure]
    return paths


def figure_groups(view: View) -> list[FigureGroup]:
    """What a viewer can see of anything. The actors come first, with their standings first."""
    groups = []
    for kind in sorted(view.index.kinds.values(), key=lambda kind: kind.cls is not view.rules.actor):
        entities = sorted(view.all(kind.cls), key=lambda entity: not view.keeps(entity))[:_MOST_NAMES]
        seen = {name for entity in entities for name, value in view.values(entity.id).items() if value is not None}
        first = view.rules.standings if kind.cls is view.rules.actor else ()
        shapes = {name: kind.fields[name].shape for name in [*first, *kind.fields] if name in seen}
        figures = {
            f"{kind.name}.{name}": field_label(name)
            for name, shape in shapes.items()
            if shape.sort in ("whole", "decimal") and Mark.SCRATCH not in shape.marks
        }
        if figures:
            groups.append(FigureGroup(kind.name, figures, {entity.id: entity.name for entity in entities}))
    return groups
