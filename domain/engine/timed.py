"""Changes that last for some turns, and are then taken back."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.amounts import amount
from turnledger.domain.audience import GM
from turnledger.domain.engine.creation import rule_violations, write_field
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Entity, Field
from turnledger.domain.schema.shapes import Shape, stored
from turnledger.domain.schema.values import checked_number, within_range
from turnledger.domain.state import CAMPAIGN

TIMED = "timed"
"""Where the campaign's record keeps them. A campaign has this key only once it has had one."""


def shape_at(field: Field, key: str) -> Shape:
    """The shape of a field, or of one key of it."""
    return field.shape.parts[1] if key else field.shape


def value_at(turn: Turn, entity: Entity, name: str, key: str) -> Any:
    """The stored value of a field, or of one key of it."""
    # A snapshot sorts the record's keys and play does not, and the value must read the same after either.
    held = stored(turn.state.record[entity.id].get(name))
    return (held or {}).get(key) if key else held


def write_at(turn: Turn, entity: Entity, name: str, key: str, value: Any) -> None:
    """Gives a field, or one key of it, a stored value inside the open outcome."""
    if key:
        keyed = (value_at(turn, entity, name, "") or {}) | {key: value}
        value = {each: item for each, item in keyed.items() if item is not None}
    write_field(turn, entity, name, value)


def remember(turn: Turn, entity: Entity, name: str, key: str, change: tuple[Any, Any], turns: int) -> None:
    """Notes in the open outcome that a change, from one stored value to another, lasts until some turns have closed."""
    campaign, recorder = turn.state.campaign, turn.recorder
    pending = [each.key for each in recorder.current.changes if (each.entity, each.field) == (CAMPAIGN, TIMED)]
    place = 1 + len(pending) + max(map(int, campaign.get(TIMED, ())), default=0)
    entry = {"entity": entity.id, "field": name, "key": key, "before": change[0], "after": change[1]}
    entry |= {"until": max(turn.number, campaign["first_turn"]) + turns - 1, "causes": recorder.causes or {}}
    recorder.set_campaign_key(TIMED, str(place), entry, GM)


def tidy_after_timed(turn: Turn, mark: int) -> None:
    """Runs the rule set's `tidy`. Where that corrects a timed change made since `mark`, less is to be taken back."""
    if not turn.rules.tidy:
        return
    made = [
        (change.key, change.after)
        for event in turn.recorder.events[mark:]
        if isinstance(event, ev.Outcome)
        for change in event.changes
        if (change.entity, change.field) == (CAMPAIGN, TIMED) and change.key and change.after
    ]
    latest = {(entry["entity"], entry["field"], entry["key"]): (place, entry) for place, entry in made}
    untidy = {target: _now(turn, entry) for target, (_, entry) in latest.items()}
    turn.rules.tidy(turn)
    for target, (place, entry) in latest.items():
        if untidy[target] == entry["after"] != (now := _now(turn, entry)):
            with turn.outcome(facts.TIMED_ADJUSTED):
                turn.recorder.set_campaign_key(TIMED, place, entry | {"after": now}, GM)


def _now(turn: Turn, entry: dict[str, Any]) -> Any:
    entity = turn.find(Entity, entry["entity"])
    return value_at(turn, entity, entry["field"], entry["key"]) if entity else None


def end_timed(turn: Turn) -> None:
    """Takes back the changes whose time is up, the latest first."""
    recorder = turn.recorder
    due = [place for place, entry in turn.state.campaign.get(TIMED, {}).items() if entry["until"] <= turn.number]
    for place in sorted(due, key=int, reverse=True):
        entry, mark = turn.state.campaign[TIMED][place], len(recorder.events)
        with recorder.citing(entry["causes"]):
            try:
                _take_back(turn, place, entry)
            except Illegal as error:
                recorder.rewind(mark)
                name = turn.state.name_of(entry["entity"])
                with turn.outcome(facts.TIMED_STAYS, entity=name, field=entry["field"], reason=str(error)):
                    recorder.set_campaign_key(TIMED, place, None, GM)


def _take_back(turn: Turn, place: str, entry: dict[str, Any]) -> None:
    entity = turn.find(Entity, entry["entity"])
    if entity is None:
        raise Illegal("It has left the game.")
    kind, name, key = turn.index.kinds[type(entity)], entry["field"], entry["key"]
    if name not in kind.fields:
        raise Illegal("The rules no longer have that field.")
    field, now, before, after = kind.fields[name], _now(turn, entry), entry["before"], entry["after"]
    shape, figures = shape_at(field, key), dict[str, Any]()
    if shape.sort in ("whole", "decimal") and now != after:
        number = within_range(shape, Decimal(now or 0) - Decimal(after or 0) + Decimal(before or 0))
        value: Any = checked_number(shape, number, name)
    elif shape.sort == "list" and now != after:
        value = _without_change(list(now or ()), list(before or ()), list(after or ()))
    else:
        value = before if now == after else now
    if shape.sort == "ref" and value and not turn.find(Entity, value):
        raise Illegal(f"{turn.state.name_of(value)} has left the game.")
    if shape.sort in ("whole", "decimal"):
        figures["sum"] = amount(taken_back=Decimal(value or 0) - Decimal(now or 0))
    label, to = f"{name}.{key}" if key else name, kind.audience(entity, field.seen)
    with turn.outcome(facts.TIMED_ENDED, to=to, entity=entity, field=label, **figures):
        write_at(turn, entity, name, key, value)
        turn.recorder.set_campaign_key(TIMED, place, None, GM)
        if not figures and shape.sort != "list" and now != after:
            _pass_on(turn, entry)
    if turn.rules.tidy:
        turn.rules.tidy(turn)
    for _, error in rule_violations(turn, [entity.id]):
        raise error


def _without_change(now: list[Any], before: list[Any], after: list[Any]) -> list[Any]:
    """A list with the items that a change added taken out, and those that it took out put back."""
    added = list(after)
    lost = []
    for item in before:
        if item in added:
            added.remove(item)
        else:
            lost.append(item)
    for item in added:
        with suppress(ValueError):
            now.remove(item)
    return now + [item for item in lost if item not in now]


def _pass_on(turn: Turn, ended: dict[str, Any]) -> None:
    """Hands an ended change's old value on to a later timed change.

    A longer change that replaced this one's value must now return to what this one replaced.
    """
    for place, entry in sorted(turn.state.campaign[TIMED].items()):
        same = all(entry[part] == ended[part] for part in ("entity", "field", "key"))
        if same and entry is not ended and entry["before"] == ended["after"]:
            turn.recorder.set_campaign_key(TIMED, place, entry | {"before": ended["before"]}, GM)
