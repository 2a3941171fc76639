"""The state of a campaign, and the one way in which it changes."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import astuple, replace

from turnledger.domain import events as ev
from turnledger.domain.codec import canonical
from turnledger.domain.events import KIND, BlockFiled, Changed, OrderGiven, Outcome, Roll, RollMade
from turnledger.domain.message_memory import MessageMemory, memory_key

CAMPAIGN = "@campaign"
"""The record's own row: name, rules, options, tables, the GM's fields, questions, modifiers, retired ids."""

Record: TypeAlias = dict[str, dict[str, Any]]


class _Snapshot(msgspec.Struct, array_like=True):
    """The parts of a state that outlast a turn, as they are stored."""

    turn: int
    standing: list[OrderGiven]
    record: Record
    messages: dict[str, MessageMemory] = {}


_snapshot = msgspec.json.Decoder(_Snapshot)


class State:
    """Entities as plain JSON values, which need no rule set to fold, and the open turn's bookkeeping.

    Only `turn`, `standing`, `record` and `messages` outlive a turn, so they are all that a snapshot holds.
    """

    def __init__(self) -> None:
        self.turn = 0
        self.record: Record = {}
        self.standing: list[OrderGiven] = []
        self.messages: dict[str, MessageMemory] = {}
        self._clear_turn()

    def _clear_turn(self) -> None:
        self.open = False
        self.dice = _NO_DICE
        self.reserved: list[ev.Dice] = []
        self.orders: dict[str, list[OrderGiven]] = {}
        self.filed: dict[str, str] = {}
        self.lapsed: dict[str, str] = {}
        self.choices: dict[str, tuple[int, bool]] = {}
        """For each `if` or `else` order: the position of its current alternative, and whether its condition held."""
        self.verdicts: dict[str, bool] = {}
        self.used: set[str] = set()
        self.done: dict[str, str] = {}
        self.lock: ev.Locked | None = None
        self.lock_source = ""
        """The lock's `beacon_from`, until that beacon has been used."""
        self.schedule: ev.Schedule | None = None
        self.held = False
        """Whether every phase has run, and the turn is being kept open for the GM's answers."""

    @property
    def campaign(self) -> dict[str, Any]:
        return self.record[CAMPAIGN]

    @property
    def promised_source(self) -> str:
        """The source from which the turn's next beacon must come, if one was promised and has not been used."""
        return self.dice.bound or self.lock_source

    @property
    def resolved(self) -> int:
        """The last turn that was resolved."""
        return self.turn - self.open

    def takes_orders_from(self, actor: str, turn: int | None = None) -> bool:
        """Whether an actor may order for a turn, by default the open one. Past a deadline, it needs an extension."""
        closed = self.schedule and self.schedule.closed and actor not in self.schedule.extensions
        return turn in (None, self.turn) and not (self.lock or self.held or closed)

    def next_id(self, base: str) -> str:
        """`base`, or `base#2` and so on if this turn has used it."""
        found, repeat = base, 1
        while found in self.used:
            repeat += 1
            found = f"{base}#{repeat}"
        return found

    def name_of(self, entity: str) -> str:
        """The name of an entity, living or removed; failing that, its id."""
        fields = self.record.get(entity)
        return str(fields["name"] if fields else self.campaign["retired"].get(entity, entity))

    def snapshot(self, rows: dict[str, msgspec.Raw] | None = None) -> bytes:
        """The state between turns, as canonical JSON.

        `rows` keeps each entity's JSON from one call to the next. The caller drops those that change.
        """
        if rows is not None:
            rows.update({key: msgspec.Raw(canonical(row)) for key, row in self.record.items() if key not in rows})
        parts = (self.turn, list(map(_sealed_order, self.standing)), self.record if rows is None else rows)
        # Left out while empty, so that the seals of ledgers from before it was kept still hold.
        return canonical((*parts, self.messages) if self.messages else parts)

    def digest(self) -> str:
        return sha256(self.snapshot()).hexdigest()

    @classmethod
    def restore(cls, snapshot: bytes) -> "State":
        state = cls()
        state.turn, state.standing, state.record, state.messages = astuple(_snapshot.decode(snapshot))
        return state


def _sealed_order(order: OrderGiven) -> list[Any]:
    """An order as a snapshot holds it. Fields added since format 1 are left out while unset, so old seals hold."""
    row = [ev.type_of(order), *astuple(order)]
    while len(row) > _FORMAT_1_ORDER_LENGTH and not row[-1]:
        row.pop()
    return row


_FORMAT_1_ORDER_LENGTH = 9
_NO_DICE = ev.Dice(0, "")


def apply(state: State, events: Iterable[ev.Foldable]) -> None:
    """Folds events into the state. Replay spends its time here, so it tests exact types, the commonest first."""
    record = state.record
    for event in events:
        if type(event) is Changed or type(event) is Outcome:
            for change in event.changes:
                name, after = change.field, change.after
                if name == KIND:
                    if after is None:
                        del record[change.entity]
                    else:
                        record[change.entity] = {"id": change.entity, KIND: after}
                    continue
                holder = record[change.entity]
                if change.key is not None:
                    holder, name = holder[name], change.key
                if after is None:
                    holder.pop(name, None)
                else:
                    # A map is copied because it will be changed in place, and the event must not be.
                    holder[name] = after.copy() if type(after) is dict else after
        elif type(event) is RollMade or type(event) is Roll:
            state.used.add(event.id)
        elif type(event) is OrderGiven:
            state.orders[event.actor].append(event)
        elif type(event) is BlockFiled:
            state.used.add(event.id)
            state.filed[event.actor] = event.source
            earlier = state.orders.setdefault(event.actor, [])
            if earlier and not event.more:
                earlier[:] = [
                    old if old.secret != event.secret else replace(old, standing=False, turns=0)
                    for old in earlier
                    if old.secret != event.secret or old.phase in state.done
                ]
            if event.message or event.sent:
                state.messages.setdefault(memory_key(event.actor, event.secret), MessageMemory()).add(event)
            elif event.restores:
                _restore(state, event, event.restores)
        elif type(event) is ev.PhaseResolved:
            state.done[event.phase] = event.beacon
            if event.beacon:
                _use_beacon(state, event.beacon)
        else:
            _apply_rare(state, event)


def _restore(state: State, block: BlockFiled, was: ev.Restoration) -> None:
    """Puts back what a wrong paste changed, apart from the orders that follow the block."""
    state.filed[block.actor] = was.source
    if not was.source:
        del state.filed[block.actor]
    state.orders[block.actor] = [
        replace(order, standing=True, turns=was.standing[order.id]) if order.id in was.standing else order
        for order in state.orders[block.actor]
    ]
    state.messages[memory_key(block.actor, block.secret)] = MessageMemory(was.messages, was.latest, was.settled)


def _use_beacon(state: State, beacon: str) -> None:
    """Notes that a phase used a beacon. If that is new to the turn, it fulfils any promise that a lock made."""
    if beacon not in state.dice.sources:
        state.dice = replace(state.dice, sources=state.dice.sources | {beacon: state.promised_source}, bound="")
        state.lock_source = ""


def _apply_rare(state: State, event: ev.Foldable) -> None:
    if isinstance(event, ev.TurnClosed):
        state.turn = event.turn
        state.standing = [
            order
            for actor in sorted(state.orders)
            for order in state.orders[actor]
            if order.standing and order.turns != 1 and actor in state.record
        ]
        for memory in state.messages.values():
            memory.settled = memory.latest
        state._clear_turn()
    elif isinstance(event, ev.Lapsed):
        state.lapsed[event.input] = event.reason
    elif isinstance(event, ev.AlternativeChosen):
        state.choices[event.order] = event.position, event.held
    elif isinstance(event, ev.Input) and not isinstance(event, ev.Attributed):
        state.used.add(event.id)
        if isinstance(event, ev.TurnOpened | ev.DiceSet):
            state.turn, state.open = event.dice.turn, True
            state.dice, state.reserved = event.dice, event.reserved
            for beacon in event.dice.beacons.values():
                if beacon and beacon not in state.done.values():  # An undone resolve has kept the lock's promise.
                    _use_beacon(state, beacon)
                    state.lock_source = ""
        elif isinstance(event, ev.TableDice):
            state.dice = replace(state.dice, table=state.dice.table | event.faces)
        elif isinstance(event, ev.Locked | ev.Unlocked):
            state.lock = event if isinstance(event, ev.Locked) else None
            state.lock_source = state.lock.beacon_from if state.lock else ""
            if not state.lock:
                state.verdicts.clear()  # They were given on orders that may now change.
            if state.schedule and not state.lock:
                state.schedule = replace(state.schedule, paused="unlock", closed=False)
        elif isinstance(event, ev.Scheduled):
            state.schedule = event.schedule
        elif isinstance(event, ev.Notice):
            if state.schedule and event.kind in ("undo", "promotion", "restore"):
                state.schedule = replace(state.schedule, paused=event.kind)
        elif isinstance(event, ev.Judged):
            state.verdicts |= event.verdicts
        elif isinstance(event, ev.ResolveAsked):
            state.held = event.hold
        elif isinstance(event, ev.Founded):
            state.turn = event.first_turn - 1
            state.record[CAMPAIGN] = {
                KIND: CAMPAIGN,
                "name": event.name,
                "rules": event.rules,
                "first_turn": event.first_turn,
                "seed": event.seed,
                "options": dict(event.options),
                "tables": dict(event.tables),
                "fields": dict(event.fields),
                "questions": {},
                "modifiers": {},
                "retired": dict(event.retired),
            }
            _keep_source(state, event.source)
        elif isinstance(event, ev.Amended):
            _keep_source(state, event.source)
            moved = {order.id: order for order in event.orders}
            for own in state.orders.values():
                own[:] = [moved.get(order.id, order) for order in own]


def _keep_source(state: State, source: ev.RuleSource | None) -> None:
    """Stores a rule file in the state. Campaigns that have none lack the key."""
    if source:
        state.campaign["source"] = msgspec.json.decode(canonical(source))
