"""How the chronicle tells these rules' outcomes, and what it calls a hex that has no name."""

from functools import lru_cache
from math import atan2, degrees

from turnledger.domain import kit

from .model import grid

_POINTS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_NEAR = 3
_PLURALS = {"hill": "hills", "mountain": "mountains"}


def place(record: kit.PublicRecord, hex_id: str, actor: str) -> str | None:
    """A hex by the nearest named place, or else its owner's capital, as in "the hills north of Highkeep (0204)"."""
    field, named = record.public_field, record.named
    terrain, owner = field(hex_id, "terrain"), field(hex_id, "owner")
    if terrain is None:
        return None
    capital = field(owner or actor, "capital")
    if capital == hex_id and owner:
        return f"{_possessive(record, owner, actor)} capital ({hex_id})"
    what = "the town" if field(hex_id, "bases") else f"the {_PLURALS.get(terrain, terrain)}"
    landmark = next((each for each in _nearby(hex_id) if each in named or each == capital), capital)
    if landmark is None or landmark == hex_id:
        return f"{what} at {hex_id}"
    name, way = field(landmark, "name"), _direction(landmark, hex_id)
    if name == landmark and field(landmark, "owner") == actor:
        # An actor's own capital goes without saying.
        if what == "the town" and owner == actor:
            return f"its {way}ern town ({hex_id})"
        return f"{what} to the {way} ({hex_id})"
    if name == landmark:
        name = f"{_possessive(record, field(landmark, 'owner'), actor)} capital"
    if grid.distance(landmark, hex_id) > _NEAR + 1:
        way = f"far {way}"
    return f"{what} {way} of {name} ({hex_id})"


def _possessive(record: kit.PublicRecord, owner: str | None, actor: str) -> str:
    if owner == actor:
        return "its"
    name = record.public_field(owner or "", "name")
    if name is None:
        return "the"
    return f"{name}'" if name.endswith("s") else f"{name}'s"


@lru_cache(maxsize=4096)
def _nearby(hex_id: str) -> tuple[str, ...]:
    """The hexes within a few steps, the nearest first."""
    found = {hex_id: None}
    for _ in range(_NEAR - 1):
        found |= dict.fromkeys(near for each in list(found) for near in grid.neighbours_of(each) if "-" not in near)
    return tuple(found)[1:]


@lru_cache(maxsize=4096)
def _direction(start: str, end: str) -> str:
    (column, row), (other_column, other_row) = grid.place(start), grid.place(end)
    down = other_row - other_column % 2 / 2 - (row - column % 2 / 2)
    return _POINTS[round(degrees(atan2((other_column - column) * 0.87, -down)) / 45) % 8]


STORYTELLING = kit.Storytelling(
    place=place,
    fighting=("hex_conquered", "advance_halted", "route_cut"),
    wordings={
        "hex_annexed": ("{actor} claims {hex}.", "{actor} annexes {hex}.", "{actor} extends its rule over {hex}."),
        "hex_conquered": (
            "{actor} takes {hex} from {loser}[, destroying its {guard}].",
            "{actor} wrests {hex} from {loser}[, and destroys its {guard}].",
            "The banners of {actor} rise over {hex}, lately held by {loser}.",
        ),
        "advance_halted": (
            "The army of {actor} is halted before {hex}[, held by {holder}].",
            "{actor} fails to take {hex}[ from {holder}].",
            "{actor} is turned back from {hex}[ by {holder}].",
        ),
        "festival_held": ("{actor} holds festivities.", "{actor} makes merry.", "{actor} keeps a festival."),
        "structure_built": (
            "{actor} completes the {structure} in {hex}.",
            "{actor} finishes work on the {structure} in {hex}.",
            "The builders of {actor} add the {structure} to {hex}.",
        ),
        "landmark_built": ("{actor} completes the {structure} in {hex}.", "{actor} raises the {structure} in {hex}."),
        "roads_built": ("{actor} lays a road through {hexes}.", "{actor} opens a road across {hexes}."),
        "town_founded": ("{actor} founds a town in {hex}.", "Settlers from {actor} build a town in {hex}."),
        "base_built": ("{actor} enlarges {hex}.", "{actor} builds a new quarter in {hex}."),
        "base_lost": ("{actor} loses part of {hex}[ ({event})].", "{actor} sees ruin come to {hex}[ ({event})]."),
        "base_abandoned": ("{actor} abandons part of {hex}.", "{actor} lets houses fall empty in {hex}."),
        "settled": ("Newcomers to {actor} settle in {hex}.", "{actor} finds room for newcomers in {hex}."),
        "structure_lost": (
            "{actor} loses its {structure} in {hex}[ ({event})].",
            "{actor} is left without its {structure} in {hex}[ ({event})].",
        ),
        "raided": ("Raiders tear {hex} from {actor}.", "{actor} loses {hex} to raiders."),
        "capital_moved": ("{actor} moves its court to {hex}.",),
        "guard_placed": ("{actor} posts a guard in {hex}.", "{actor} garrisons {hex}."),
        "recruited": ("{actor} raises fresh troops.", "{actor} adds to its army."),
        "route_opened": (
            "{actor} opens a trade route with {partner}.",
            "Merchants begin to pass between {actor} and {partner}.",
        ),
        "relations_improved": ("The envoys of {actor} win favour with {partner}.", "{actor} courts {partner}."),
        "anarchy_began": ("{actor} collapses into anarchy.", "Law and order break down in {actor}."),
        "anarchy_ended": ("Order returns to {actor}.", "{actor} emerges from anarchy."),
        "anarchy_lasts": ("Anarchy goes on in {actor}.", "{actor} remains without a government."),
        "unrest_grew": ("{actor} grows restless.", "{actor} hears its people grumble."),
        "hardship_struck": ("{actor} has a hard season.", "{actor} falls on hard times."),
    },
)
