"""The GM's rulings."""

from typing import Any

from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import E
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.schema.entities import kind_name


def create_as_ruled(turn: Turn[Any, Any], cls: type[E], words: str) -> E:
    """Does what `create KIND WORDS` does, for a rule set's own ruling that takes `NAME FIELD=VALUE...`."""
    from turnledger.domain.rulings.entities import Create

    known = set(turn.cast.members[cls])
    read_line(turn, [Create], f"create {kind_name(cls)} {words}", "a ruling").run(turn)
    return next(entity for entity in turn.all(cls) if entity.id not in known)
