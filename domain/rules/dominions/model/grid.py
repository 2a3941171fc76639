"""Hex geometry. `0302` is column 3, row 2. Tops are flat, and even columns are shifted down by half a hex."""

from functools import lru_cache

from turnledger.domain.kit import limits


@lru_cache(maxsize=limits.ENTITIES)
def place(hex_id: str) -> tuple[int, int]:
    """Column and row."""
    half = len(hex_id) // 2
    return int(hex_id[:half]), int(hex_id[half:])


def hex_id(column: int, row: int, digits: int) -> str:
    return f"{column:0{digits}}{row:0{digits}}"


@lru_cache(maxsize=limits.ENTITIES)
def neighbours_of(centre: str) -> tuple[str, ...]:
    """The six ids around a hex, clockwise from north. Some may be off the map."""
    column, row = place(centre)
    upper = row - column % 2
    places = (0, row - 1), (1, upper), (1, upper + 1), (0, row + 1), (-1, upper + 1), (-1, upper)
    return tuple(hex_id(column + across, down, len(centre) // 2) for across, down in places)


def distance(start: str, end: str) -> int:
    """The number of steps from one hex to another."""
    (column, row), (other_column, other_row) = place(start), place(end)
    across = other_column - column
    down = other_row - (other_column + 1) // 2 - row + (column + 1) // 2
    return max(abs(across), abs(down), abs(across + down))


@lru_cache(maxsize=limits.ENTITIES)
def towards(centre: str, goal: str) -> tuple[str, ...]:
    """The six ids around a hex, those nearest the goal first."""
    return tuple(sorted(neighbours_of(centre), key=lambda each: distance(each, goal)))
