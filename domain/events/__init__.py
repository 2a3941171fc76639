"""Every kind of event. They are stored as JSON arrays, so a new field goes last and has a default."""

from typing import TypeAlias

from turnledger.domain.events.base import Stored
from turnledger.domain.events.inputs import (
    Act,
    Amended,
    Answering,
    Attributed,
    BlockFiled,
    Dice,
    DiceSet,
    Founded,
    Input,
    Judged,
    Locked,
    Noted,
    Notice,
    OrderGiven,
    ResolveAsked,
    Restoration,
    RollAsked,
    Ruled,
    RuleSource,
    Schedule,
    Scheduled,
    TableDice,
    TurnOpened,
    Unlocked,
    standing_prefix,
)
from turnledger.domain.events.results import (
    KIND,
    AlternativeChosen,
    Change,
    Changed,
    FoldedChange,
    Lapsed,
    Outcome,
    PhaseResolved,
    Roll,
    RollFormula,
    RollMade,
    TurnClosed,
)

__all__ = [
    "KIND", "Act", "AlternativeChosen", "Amended", "Answering", "Attributed", "BlockFiled", "Bookkeeping", "Change",
    "Changed", "Dice", "DiceSet", "Event", "Foldable", "FoldedChange", "Founded", "Input", "Judged", "Lapsed", "Locked",
    "Noted", "Notice", "OrderGiven", "Outcome", "PhaseResolved", "ResolveAsked", "Restoration", "Roll", "RollAsked",
    "RollFormula", "RollMade", "RuleSource", "Ruled", "Schedule", "Scheduled", "Stored", "TableDice", "TurnClosed",
    "TurnOpened", "Unlocked", "standing_prefix", "type_of",
]  # fmt: skip

Bookkeeping: TypeAlias = (
    Founded
    | TurnOpened
    | DiceSet
    | BlockFiled
    | OrderGiven
    | Amended
    | Locked
    | Unlocked
    | Ruled
    | Noted
    | RollAsked
    | TableDice
    | ResolveAsked
    | Notice
    | Scheduled
    | Attributed
    | Lapsed
    | Judged
    | AlternativeChosen
    | PhaseResolved
    | TurnClosed
)
Event: TypeAlias = Bookkeeping | Roll | Outcome
Foldable: TypeAlias = Bookkeeping | RollMade | Changed


def type_of(event: Stored) -> str:
    """The stored name of an event's type."""
    return str(event.__struct_config__.tag)
