"""The aliases that rules use, products of figures, and the naming of what rules create."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, TypeAlias

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Ref, amount, slug

from .. import tables as t

World: TypeAlias = kit.World[t.Options, t.Tables]
Turn: TypeAlias = kit.Turn[t.Options, t.Tables]
View: TypeAlias = kit.View[t.Options, t.Tables]
ProvinceId: TypeAlias = Annotated[str, Ref("province")]
GoalId: TypeAlias = Annotated[str, Ref("goal")]
NameOf: TypeAlias = Callable[[str], str]


@lru_cache(maxsize=8192)
def product(**factors: int) -> Amount:
    """Named numbers multiplied, in the order given. The same ones come up turn after turn."""
    first = next(iter(factors))
    start = amount(**{first: factors.pop(first)})
    return start.times(**factors) if factors else start


def shortened(text: str) -> str:
    """A made-up name or id, cut so that it is still within the limits once a number is added."""
    kept = words = text[: kit.limits.NAME_LENGTH - 8].split()
    if not _is_short(words):
        kept = []
        for word in words:
            if _is_short([*kept, word]):
                kept.append(word)
    return " ".join(kept) or text[: kit.limits.NAME_WORDS]


def _is_short(words: list[str]) -> bool:
    return slug(" ".join(words)).count("-") < kit.limits.NAME_WORDS - 1


@lru_cache(maxsize=4096)
def id_and_name(name: str, owner: str = "") -> tuple[str, str]:
    """The id and name of a made-up name. A secret's id holds its owner's, so that it never meets a rival's."""
    return slug(shortened(f"{owner} {name}")), shortened(name[0].upper() + name[1:])


def unused_names(turn: Turn, wanted: tuple[str, str]) -> dict[str, Any]:
    """The `id` and `name` of a new entity, numbered if they are taken."""
    entity_id, number = turn.unused(wanted[0])
    return {"id": entity_id, "name": f"{wanted[1]} {number}" if number > 1 else wanted[1]}
