"""A turn's rolls with the keys that they follow from, for someone who has no ledger."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.audience import sees
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import seen_by
from turnledger.projections.dice import keys
from turnledger.projections.dice.beacons import beacon_sources
from turnledger.projections.history import History


class ProofRoll(Struct):
    id: str
    audience: str
    beacon: str
    sides: int
    faces: list[int]
    source: str


class KeySet(Struct):
    """The keys of one secret, by audience, and the rolls that were made under it."""

    keys: dict[str, str]
    commitments: dict[str, str]
    rolls: list[ProofRoll]


class Proof(Struct, omit_defaults=True):
    """The proof of one turn's dice.

    A turn has one secret, unless a branch parted from canon in the middle of it.

    Rolls under a secret other than the last are then in `earlier`, or in `withheld` if its keys are not out. A check
    that was made with another actor's key is withheld too.
    `sources` has, for each beacon, the source that a lock named, or "" if none did.
    """

    turn: int
    keys: dict[str, str]
    commitments: dict[str, str]
    rolls: list[ProofRoll]
    earlier: list[KeySet] = []
    withheld: list[str] = []
    sources: dict[str, str] = {}

    def key_sets(self) -> list[KeySet]:
        return [KeySet(self.keys, self.commitments, self.rolls), *self.earlier]

    def text(self) -> str:
        """As JSON, with a line for each roll, so that it can be read and fits in a post."""

        def spread(value: object) -> str:
            if isinstance(value, list) and value:
                return "[\n    " + ",\n    ".join(map(_inline, value)) + "\n  ]"
            return msgspec.json.format(msgspec.json.encode(value), indent=2).decode().replace("\n", "\n  ")

        fields = (f'  "{name}": {spread(value)}' for name, value in msgspec.to_builtins(self).items())
        return "{\n" + ",\n".join(fields) + "\n}\n"


def _inline(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def seen_with_dice(history: History, turn: int, viewer: str) -> Iterator[tuple[ev.Event, ev.Dice]]:
    """What a viewer sees of a turn, each event with the dice then in force, whose secret must not be shown."""
    dice = ev.Dice(turn, "")
    for event in history.events(turn, turn):
        if isinstance(event, ev.TurnOpened | ev.DiceSet):
            dice = event.dice
        if (seen := seen_by(viewer, event)) is not None:
            yield seen, dice


def proof(history: History, given: int | None, viewer: str) -> Proof:
    if given == history.open_turn or history.resolved == history.setup_turn:
        raise Refusal(
            f"Turn {history.open_turn} is still open, and its keys would give away its dice.",
            "Its commitments are in the report. The proof comes once it is resolved.",
        )
    turn = history.turn(given)
    last = keys.dice_in_force(history, turn)
    if last is None:
        raise Refusal("The setup makes no rolls.", f"The first turn is {history.setup_turn + 1}.")
    if not keys.is_out(history, last):
        raise Refusal(
            f"This branch played turn {turn} with dice that canon has yet to roll.",
            "Their keys come out once canon has resolved that turn.",
        )
    by_secret: dict[str, tuple[ev.Dice, list[ProofRoll]]] = {last.secret: (last, [])}
    seen = list(seen_with_dice(history, turn, viewer))
    withheld: list[str] = []
    for roll, dice in seen:
        if isinstance(roll, ev.Roll) and not sees(viewer, roll.key_audience):
            withheld.append(roll.id)
        elif isinstance(roll, ev.Roll):
            thrown = ProofRoll(roll.id, roll.key_audience, roll.beacon, roll.sides, roll.faces, roll.source)
            by_secret.setdefault(dice.secret, (dice, []))[1].append(thrown)
    own, sets = keys.audiences(history, turn, viewer), []
    for dice, rolls in by_secret.values():
        audiences = dict.fromkeys([*(own if dice is last else ()), *(roll.audience for roll in rolls)])
        if keys.is_out(history, dice):
            sets.append(KeySet(keys.keys_of(dice, audiences), keys.commitments_of(dice, audiences), rolls))
        else:
            withheld += [roll.id for roll in rolls]
    sources = beacon_sources(event for event, _ in seen)
    return Proof(turn, sets[0].keys, sets[0].commitments, sets[0].rolls, sets[1:], withheld, sources)
