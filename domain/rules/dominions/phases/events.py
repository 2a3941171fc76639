"""The random events. Those that only change a later roll, price or income are read where they apply."""

from collections.abc import Callable, Sequence
from typing import Any

from turnledger.domain import kit
from turnledger.domain.kit import Purpose, Roll, amount, replace

from .. import facts
from ..formulas import defences, touched
from ..model import Hex, Realm, Turn
from ..model.grid import around
from ..orders.territory import hand_over, reseat
from ..tables import Effect, Event


class Draw:
    """One realm's event, while it is being worked out."""

    def __init__(self, turn: Turn, realm: Realm, event: Event, roll: Roll) -> None:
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
        if row := next((row for row in rows if roll.total <= row.up_to), None):
            name = getattr(row, season)
            event = turn.tables.events[name]
            if event.effect != "nothing" or row.mood:
                draw = Draw(turn, replace(realm, event=name, omen=row.mood), event, roll)
                _AT_ONCE.get(event.effect, Draw.announce)(draw)


def _yields(draw: Draw) -> None:
    """Finds the hexes whose yield changes. The change itself counts when the realm's turn starts."""
    event = draw.event
    purpose = facts.EVENT_CHECK if event.effect in ("barren", "drought") else facts.BOON_CHECK
    exposed = [
        land for land in draw.lands if land.terrain in event.checks and not (event.effect == "drought" and land.river)
    ]
    struck = tuple(land.id for land in exposed if draw.strikes(land, event.checks[land.terrain], purpose))
    realm = replace(draw.realm, struck=struck)
    draw.announce(realm, hexes=touched(draw.turn, realm))


def _find(draw: Draw) -> None:
    found = [draw.pick(suited)] if (suited := draw.suited()) else []
    draw.announce(replace(draw.realm, struck=tuple(land.id for land in found)), hexes=found)


def _spoilage(draw: Draw) -> None:
    loss = min(draw.realm.stored, draw.size)
    draw.announce(replace(draw.realm, stored=draw.realm.stored - loss), loss=loss)


def _ruin(draw: Draw) -> None:
    draw.announce()
    if standing := [(land.id, structure) for land in draw.lands for structure in land.structures]:
        draw.destroy(*draw.pick(standing))


def _flood(draw: Draw) -> None:
    draw.announce()
    for land in draw.lands:
        for structure in land.structures if land.river else ():
            if draw.strikes(land, draw.size):
                draw.destroy(land.id, structure)


def _disaster(draw: Draw) -> None:
    draw.announce()
    if towns := [land for land in draw.suited() if land.bases]:
        draw.raze(draw.pick(towns))


def _plague(draw: Draw) -> None:
    draw.announce()
    for land in draw.lands:
        if land.bases and draw.turn.tables.plague_shelter not in land.structures and draw.strikes(land, draw.size):
            draw.raze(land)


def _raiders(draw: Draw) -> None:
    turn, own = draw.turn, {land.id for land in draw.lands}
    target = draw.pick([land for land in draw.lands if not own.issuperset(around(land.id))])
    draw.announce(hexes=[target])
    roll = turn.roll(facts.RAID_CHECK, draw.realm, target.id, target=defences(turn, target))
    if roll.success:
        with turn.outcome(facts.RAIDED, draw.realm, because=[*draw.rolls, roll], hex=target):
            hand_over(turn, target, None)
        reseat(turn, draw.realm.id, roll)


def _theft(draw: Draw) -> None:
    percent, gold = draw.percent(facts.THEFT_SIZE), draw.realm.treasury
    loss = amount(treasury=max(gold, 0)).times(percent=min(percent, 100)).over(hundred=100).down()
    draw.announce(replace(draw.realm, treasury=gold - loss.whole), loss=loss if loss.value else 0, size=percent)


def _windfall(draw: Draw) -> None:
    percent = draw.percent(facts.EVENT_SIZE)
    draw.announce(replace(draw.realm, windfall=percent), size=percent)


def _desertion(draw: Draw) -> None:
    loss = min(draw.realm.military, draw.size)
    draw.announce(replace(draw.realm, military=draw.realm.military - loss), loss=loss)


def _mercenaries(draw: Draw) -> None:
    seasons = draw.turn.tables.mercenary_seasons
    companies = draw.realm.mercenaries + (draw.turn.number + seasons - 1,) * min(draw.size, _MOST_COMPANIES)
    draw.announce(replace(draw.realm, mercenaries=companies), seasons=seasons)


_MOST_COMPANIES = 100
_AT_ONCE: dict[Effect, Callable[[Draw], None]] = {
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
