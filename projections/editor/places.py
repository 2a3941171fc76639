"""The places on the map, and those that an order names."""

from turnledger.domain.display import Graph, Picture
from turnledger.domain.engine.view import View
from turnledger.domain.orders.alternatives import options_of
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.forms import Order
from turnledger.projections.editor.layouts import controls_for


class Places:
    """The entities that a view's map has a hex or a box for."""

    def __init__(self, view: View, picture: Picture) -> None:
        self.view = view
        self._details: dict[str, tuple[str | None, ...]] = (
            {node.id: (node.group,) for node in picture.nodes}
            if isinstance(picture, Graph)
            else {tile.key: (tile.terrain, tile.owner) for tile in picture.tiles}
        )
        self.entities = {key: entity for key in self._details if (entity := view.find(Entity, key))}

    def labels(self) -> dict[str, str]:
        """Each place's name by its id, with what the map shows of it: `0303 (forest, Brand)`."""
        labels = {}
        for key, entity in self.entities.items():
            details = ", ".join(each for each in self._details[key] if each and each != entity.name)
            labels[key] = f"{entity.name} ({details})" if details else entity.name
        return labels

    def home(self) -> str:
        """Where the viewer's map should open: at the viewer itself, at its capital, or at something of its own."""
        view = self.view
        seat = self._place_of(view.viewer) if view.find(Entity, view.viewer) else None
        return seat or next((key for key, each in self.entities.items() if each.keepers() == view.viewer), "")

    def route(self, order: Order) -> list[str]:
        """The places that an order names, in order. A hero or an army stands for the place where it is."""
        if (found := controls_for(self.view, options_of(self.view, order)[0])) is None:
            return []
        layout, values = found
        named: list[str] = []
        for control in layout.controls:
            if control.shape.sort == "ref" and (value := values.get(control.name)):
                named += value if control.many else [value]
        named = [each for each in named if each in self.entities or not self.view.find(self.view.rules.actor, each)]
        route = [*filter(None, map(self._place_of, named))]
        start = [self.view.viewer] if route and self.view.viewer in self.entities else []
        return [*dict.fromkeys([*start, *route])]

    def _place_of(self, entity_id: str) -> str | None:
        if entity_id in self.entities:
            return entity_id
        if (entity := self.view.find(Entity, entity_id)) is None:
            return None
        fields = self.view.index.kinds[type(entity)].fields
        named = (value for name, value in self.view.values(entity_id).items() if fields[name].shape.sort == "ref")
        return next((value for value in named if value in self.entities), None)
