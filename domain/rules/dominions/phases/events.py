"""The random events. Those that only change a later roll, price or income are read where they apply."""

from collections.abc import Callable, Sequence
from typing import Any

from turnledger.domain import kit
from turnledger.domain.kit import Purpose, Roll, amount, replace

from .. import facts
from ..formulas import defences, hexes_affected
from ..model import Hex, Realm, Turn
from ..model.grid import neighbours_of
from ..orders.territory import ensure_capital, hand_over
from ..tables import Effect, RandomEvent


class EventDraw:
    """One realm's event, while it is being worked out."""

    def __init__(self, turn: Turn, realm: Realm, event: RandomEvent, roll: Roll) -> None:
        self.turn, self.realm, self.event, self.rolls = turn, realm, event, [roll]
        self.lands = turn.all(Hex, owner=realm.id)
        self.size = max(event.size, 0)

    def announce(self, realm: Realm | None = None, **figures: Any) -> None:
        """Records the event, with what it changes in the realm."""
        figures = {"event": self.realm.event, "size": self.event.size} | figures
        if figures.get("hexes") == [] or figures.get("loss") == 0:
            figures["effect"] = "no"
        with self.turn.outcome(facts.DRAWN[self.event.effect], self.realm, because=self.rolls, **figures):
            self.realm = self.turn.put(realm or self.realm)

    def strikes(self, land: Hex, chance: int, purpose: Purpose = facts.EVENT_CHECK) -> bool:
        """Rolls whether the event touches one hex."""
        self.rolls.append(self.turn.roll(purpose, self.realm, land.id, target=chance, sides=self.turn.tables.check_die))
        return bool(self.rolls[-1].success)

    def pick(self, among: Sequence[Any]) -> Any:
        chosen, roll = self.turn.pick(facts.EVENT_PICK, self.realm, among)
        self.rolls.append(roll)
        return chosen

    def percent(self, purpose: Purpose) -> int:
        self.rolls.append(self.turn.roll(purpose, self.realm, sides=self.turn.tables.size_die))
        return self.rolls[-1].total * self.size

    def suited(self) -> list[Hex]:
        return [land for land in self.lands if self.event.terrain in (None, land.terrain)]

    def destroy(self, hex_id: str, structure: str) -> None:
        land, because = self.turn.get(Hex, hex_id), (self.rolls[0], self.rolls[-1])
        standing = list(land.structures)
        standing.remove(structure)
        figures: dict[str, Any] = {"structure": structure, "hex": land, "event": self.realm.event}
        with self.turn.outcome(facts.STRUCTURE_LOST, self.realm, because=because, **figures):
            self.turn.put(replace(land, structures=tuple(standing)))

    def raze(self, land: Hex) -> None:
        lose_bases(self.turn, self.realm, land, 1, (self.rolls[0], self.rolls[-1]))


def lose_bases(turn: Turn, realm: Realm, land: Hex, number: int, because: Sequence[Roll] = ()) -> None:
    with turn.outcome(facts.BASE_LOST, realm, because=because, bases=number, hex=land, event=realm.event):
        turn.put(replace(land, bases=land.bases - number))


def draw_events(turn: Turn) -> None:
    season = kit.season_of(turn.options, turn.number)
    rows = sorted(turn.tables.event_rows, key=lambda row: row.up_to)
    for realm in turn.all(Realm):
        if not realm.capital:
            continue
        roll = turn.roll(facts.EVENT, realm)
        row = next((row for row in rows if roll.total <= row.up_to), None)
        if row is None:
            continue
        name = getattr(row, season)
        event = turn.tables.events[name]
        if event.effect != "nothing" or row.mood:
            apply_event = _IMMEDIATE_EFFECTS.get(event.effect, EventDraw.announce)
            apply_event(EventDraw(turn, replace(realm, event=name, omen=row.mood), event, roll))


def _yields(draw: EventDraw) -> None:
    """Finds the hexes whose yield changes. The change itself counts when the realm's turn starts."""
    event = draw.event
    purpose = facts.EVENT_CHECK if event.effect in ("barren", "drought") else facts.BOON_CHECK
    exposed = [
        land for land in draw.lands if land.terrain in event.checks and not (event.effect == "drought" and land.river)
    ]
    struck = tuple(land.id for land in exposed if draw.strikes(land, event.checks[land.terrain], purpose))
    realm = replace(draw.realm, struck=struck)
    draw.announce(realm, hexes=hexes_affected(draw.turn, realm))


def _find(draw: EventDraw) -> None:
    suited = draw.suited()
    found = [draw.pick(suited)] if suited else []
    draw.announce(replace(draw.realm, struck=tuple(land.id for land in found)), hexes=found)


def _spoilage(draw: EventDraw) -> None:
    loss = min(draw.realm.stored, draw.size)
    draw.announce(replace(draw.realm, stored=draw.realm.stored - loss), loss=loss)


def _ruin(draw: EventDraw) -> None:
    draw.announce()
    standing = [(land.id, structure) for land in draw.lands for structure in land.structures]
    if standing:
        draw.destroy(*draw.pick(standing))


def _flood(draw: EventDraw) -> None:
    draw.announce()
    for land in draw.lands:
        if not land.river:
            continue
        for structure in land.structures:
            if draw.strikes(land, draw.size):
                draw.destroy(land.id, structure)


def _disaster(draw: EventDraw) -> None:
    draw.announce()
    towns = [land for land in draw.suited() if land.bases]
    if towns:
        draw.raze(draw.pick(towns))


def _plague(draw: EventDraw) -> None:
    draw.announce()
    for land in draw.lands:
        if land.bases and draw.turn.tables.plague_shelter not in land.structures and draw.strikes(land, draw.size):
            draw.raze(land)


def _raiders(draw: EventDraw) -> None:
    turn, own = draw.turn, {land.id for land in draw.lands}
    target = draw.pick([land for land in draw.lands if not own.issuperset(neighbours_of(land.id))])
    draw.announce(hexes=[target])
    roll = turn.roll(facts.RAID_CHECK, draw.realm, target.id, target=defences(turn, target))
    if roll.success:
        with turn.outcome(facts.RAIDED, draw.realm, because=[*draw.rolls, roll], hex=target):
            hand_over(turn, target, None)
        ensure_capital(turn, draw.realm.id, roll)


def _theft(draw: EventDraw) -> None:
    percent, gold = draw.percent(facts.THEFT_SIZE), draw.realm.treasury
    loss = amount(treasury=max(gold, 0)).times(percent=min(percent, 100)).over(hundred=100).down()
    draw.announce(replace(draw.realm, treasury=gold - loss.whole), loss=loss if loss.value else 0, size=percent)


def _windfall(draw: EventDraw) -> None:
    percent = draw.percent(facts.EVENT_SIZE)
    draw.announce(replace(draw.realm, windfall=percent), size=percent)


def _desertion(draw: EventDraw) -> None:
    loss = min(draw.realm.military, draw.size)
    draw.announce(replace(draw.realm, military=draw.realm.military - loss), loss=loss)


def _mercenaries(draw: EventDraw) -> None:
    seasons = draw.turn.tables.mercenary_seasons
    companies = draw.realm.mercenaries + (draw.turn.number + seasons - 1,) * min(draw.size, _MOST_COMPANIES)
    draw.announce(replace(draw.realm, mercenaries=companies), seasons=seasons)


_MOST_COMPANIES = 100
_IMMEDIATE_EFFECTS: dict[Effect, Callable[[EventDraw], None]] = {
    "barren": _yields,
    "drought": _yields,
    "extra": _yields,
    "least": _yields,
    "bumper": _yields,
    "find": _find,
    "spoilage": _spoilage,
    "ruin": _ruin,
    "flood": _flood,
    "disaster": _disaster,
    "plague": _plague,
    "raiders": _raiders,
    "theft": _theft,
    "windfall": _windfall,
    "desertion": _desertion,
    "mercenaries": _mercenaries,
    "ally": lambda draw: draw.announce(replace(draw.realm, favour="discontent")),
    "war": lambda draw: draw.announce(defence=draw.event.defence),
}
