"""Describes an event: its id, its sentence and its data. Everything that lists events uses this."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import asdict

from turnledger.domain import events as ev
from turnledger.domain.amounts import tidy
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.projections.arithmetic import dice_of, roll_sum
from turnledger.projections.deadlines import schedule_text
from turnledger.projections.dice.beacons import exact_text
from turnledger.projections.sentences import Narrator, figure_text, label

TYPES: dict[type, str] = {cls: str(cls.__struct_config__.tag) for cls in get_args(ev.Event)}
_FILED = {
    "autoplayer": "The autoplayer files orders for {}.",
    "standing": "The standing orders of {} are filed.",
    "restored": "The orders of {} are put back as they stood without a paste.",
}


class EventDescription(Struct, gc=False):
    """An event as one viewer sees it. `audience` and `data` are for the GM, as are most ids."""

    id: str | None
    turn: int
    phase: str | None
    type: str
    actor: str | None
    audience: str | None
    text: str
    data: dict[str, Any] | None


def with_event_ids(turn: int, events: Iterable[ev.Event]) -> Iterator[tuple[str, ev.Event]]:
    """Pairs a whole turn's events with their ids. An event that stores no id gets one shaped like a roll's."""
    counts: dict[str, int] = {}
    for event in events:
        if isinstance(event, ev.Outcome):
            name = f"{turn}/{event.actor or GM}/outcome/{event.kind}"
        elif isinstance(event, ev.Roll | ev.Input):
            yield event.id, event
            continue
        elif isinstance(event, ev.Lapsed):
            name = f"{event.input}/lapsed"
        elif isinstance(event, ev.AlternativeChosen):
            name = f"{event.order}/alternative"
        else:
            name = f"{turn}/{GM}/phase/{event.phase}" if isinstance(event, ev.PhaseResolved) else f"{turn}/{GM}/close"
        count = counts[name] = counts.get(name, 0) + 1
        yield name if count == 1 else f"{name}#{count}", event


def phase_and_actor(event: ev.Event) -> tuple[str | None, str | None]:
    return getattr(event, "phase", "") or None, getattr(event, "actor", GM) or None


def delta_of(before: Any, after: Any) -> int | Decimal | None:
    """How far a number moved. No value counts as 0, so that a field's deltas add up to the field."""
    numbers = (int, Decimal)
    before = 0 if before is None and type(after) in numbers else before
    after = 0 if after is None else after
    if type(before) not in numbers or type(after) not in numbers:
        return None
    delta: int | Decimal = after - before
    return delta if type(delta) is int else tidy(delta)


class Describer:
    """Describes events that have been through the audience filter for its viewer."""

    def __init__(self, rules: RuleSet, name_of: Callable[[str], str], viewer: str = GM) -> None:
        self.narrator = Narrator(rules, name_of)
        self.name_of = name_of
        self.viewer = viewer

    def __call__(self, event_id: str, turn: int, event: ev.Event) -> EventDescription:
        phase, actor = phase_and_actor(event)
        told = EventDescription(event_id, turn, phase, TYPES[type(event)], actor, None, self.text(event), None)
        if self.viewer == GM:
            told.audience, told.data = audience_of(event), data_of(event)
        elif not self._knows_id(event):
            told.id = None
        return told

    def _knows_id(self, event: ev.Event) -> bool:
        """Whether the viewer may see an event's id. Other ids would reveal how many hidden events there were."""
        if isinstance(event, ev.BlockFiled | ev.OrderGiven):
            return event.actor == self.viewer
        return isinstance(event, ev.Roll | ev.Ruled | ev.Noted | ev.RollAsked | ev.Amended)

    def text(self, event: ev.Event) -> str:
        match event:
            case ev.Outcome():
                return self._unexplained(event) if event.kind == UNEXPLAINED else self.narrator.sentence(event)
            case ev.Roll():
                who = "The GM" if event.actor in (GM, "") else self.name_of(event.actor)
                return f"{who} rolls {dice_of(event)} for {event.note or label(event.purpose)}: {roll_sum(event)}."
            case ev.OrderGiven():
                standing = f", {event.prefix.rstrip(': ')}" if event.standing else ""
                return f"{self.name_of(event.actor)} orders{standing}: “{event.text}”"
            case ev.BlockFiled():
                filed = _FILED.get(event.source, "{} sends more orders." if event.more else "{} sends orders.")
                return filed.format(self.name_of(event.actor))
            case ev.Lapsed():
                what = "A ruling" if event.actor == GM else f"An order of {self.name_of(event.actor)}"
                return f"{what} lapses. {event.reason}"
            case ev.Scheduled():
                return schedule_text(event.schedule, self.name_of)
            case ev.Attributed():
                return f"The command “{event.command}” is given by {event.name}."
            case _:
                return _procedure(event)

    def _unexplained(self, outcome: ev.Outcome) -> str:
        fields: dict[str, list[str]] = {}
        for change in outcome.changes:
            fields.setdefault(change.entity, []).append(label(change.field))
        parts = [
            f"{entity} {'leaves' if names[-1] == ev.KIND else 'enters'} the game"
            if ev.KIND in names
            else f"the {figure_text(list(dict.fromkeys(names)))} of {entity}"
            for entity, names in fields.items()
        ]
        return f"A change whose cause is not shown: {'; '.join(parts)}."


def _procedure(event: ev.Event) -> str:
    """What the GM did, and the steps of a turn."""
    match event:
        case ev.PhaseResolved():
            return f"The {event.phase} phase is resolved."
        case ev.TurnOpened():
            return f"Turn {event.dice.turn} opens."
        case ev.TurnClosed():
            return f"Turn {event.turn} ends."
        case ev.ResolveAsked():
            what = f"through the {event.through} phase" if event.through else "the turn"
            what += " and holds it open for answers" if event.hold else ""
            return f"The GM resolves {what}{f', with the beacon “{exact_text(event.beacon)}”' if event.beacon else ''}."
        case ev.Ruled():
            acts = f"rules “{'; '.join(act.text for act in event.acts)}”" if event.acts else "makes a ruling"
            return f"The GM {acts}{f', settling {event.answers}' if event.answers else ''}. Reason: “{event.reason}”"
        case ev.Noted():
            return f"The GM notes: “{event.text}”"
        case ev.Amended():
            return f"The GM records an amendment of the rules. Reason: “{event.reason}”"
        case ev.RollAsked():
            return f"The GM calls for a roll of {event.notation}: “{event.purpose}”"
        case ev.Locked():
            return f"Orders are locked.{f' The beacon comes from “{event.beacon_from}”.' if event.beacon_from else ''}"
        case ev.Unlocked():
            return f"Orders are unlocked. Reason: “{event.reason}”"
        case ev.TableDice():
            thrown = (f"{roll} = {' '.join(map(str, faces))}" for roll, faces in event.faces.items())
            return f"The GM enters dice thrown at a table: {'; '.join(thrown)}."
        case ev.Judged():
            verdicts = (f"{key}: {'yes' if verdict else 'no'}" for key, verdict in event.verdicts.items())
            return f"The GM judges conditions in words: {'; '.join(verdicts)}."
        case ev.AlternativeChosen():
            if event.held:
                return f"The condition of alternative {event.position + 1} of {event.order} holds."
            return f"Alternative {event.position} of {event.order} is passed over."
        case ev.DiceSet():
            return f"The dice of turn {event.dice.turn} are set."
        case ev.Founded():
            return f"“{event.name}” is founded, under the {event.rules} rules."
        case ev.Notice():
            did = {
                "undo": f"takes back a command ({event.details.get('command')})",
                "promotion": "makes this history canon",
                "demotion": "makes another history canon",
                "restore": "restores a backup",
                "beacon": "resolves with a drand round that the report flags",
            }
            reason = f" Reason: “{event.reason}”" if event.reason else ""
            return f"The GM {did.get(event.kind, event.kind)}.{reason}"
    raise TypeError(f"{type(event).__name__} has no words")


def audience_of(event: ev.Event) -> str:
    """Who may see that an event happened."""
    if isinstance(event, ev.BlockFiled):
        return event.actor
    return getattr(event, "audience", None) or (
        GM if isinstance(event, ev.Founded | ev.TableDice | ev.Attributed) else PUBLIC
    )


def data_of(event: ev.Event) -> dict[str, Any]:
    """The stored fields by name."""
    data = asdict(event)
    if isinstance(event, ev.Outcome):
        data["changes"] = [asdict(change) for change in event.changes]
    elif isinstance(event, ev.Ruled):
        data["acts"] = [asdict(act) for act in event.acts]
    elif isinstance(event, ev.TurnOpened | ev.DiceSet):
        return {"id": event.id, "turn": event.dice.turn, "stand_in": event.dice.stand_in}
    elif isinstance(event, ev.Founded):
        del data["seed"]
    elif isinstance(event, ev.Scheduled) and event.schedule:
        data["schedule"] = asdict(event.schedule)
    return data
