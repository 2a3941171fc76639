"""Inputs: the events that come from outside the rules, and the values that they hold."""

# ruff: noqa: RUF012 - msgspec copies an empty default for each instance.

from typing import Any

from msgspec import Struct

from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.events.base import Stored
from turnledger.domain.words import counted


class Dice(Struct, frozen=True, omit_defaults=True):
    """All that decides a turn's dice. It survives undo and promotion.

    `beacons` has a key for each phase that was ever rolled. `stand_in` names the branch that drew a secret
    for itself, off canon.
    """

    turn: int
    secret: str
    stand_in: str = ""
    table: dict[str, list[int]] = {}
    beacons: dict[str, str] = {}
    sources: dict[str, str] = {}
    """For each beacon, the source that a lock named."""
    bound: str = ""
    """A promised drand round that came out, and that the turn must use although its lock was taken back."""


class Input(Stored):
    """An event from outside the rules. It keeps its id on every branch."""

    id: str


class RuleSource(Struct, frozen=True, omit_defaults=True):
    """A rule file as the ledger keeps it: its text, its sheets' cells, and the text of a rule file that it extends.

    `retired` has the rule, words and weight of each sentence that only earlier versions of it had.
    """

    file: str
    text: str
    sheets: dict[str, list[list[str]]] = {}
    extended: str = ""
    retired: dict[str, tuple[str, str, int]] = {}


class Founded(Input, tag="founded"):
    """The setup, checked and with every default of options and tables filled in."""

    name: str
    rules: str
    first_turn: int
    seed: str | None
    options: dict[str, Any]
    tables: dict[str, Any]
    fields: dict[str, Any]
    entities: list[dict[str, Any]]
    source: RuleSource | None = None
    retired: dict[str, str] = {}
    """By id, the names of the entities that had left a running game before it moved in."""


class TurnOpened(Input, tag="turn_opened"):
    """A turn begins. `reserved` holds the dice of later turns that were drawn and then undone."""

    dice: Dice
    reserved: list[Dice] = []
    code: str = ""
    """A fingerprint of the installed rules, by which a what-if can tell that they have not changed since."""


class DiceSet(Input, tag="dice_set"):
    """The open turn's dice are restored after an undo or a promotion, or swapped off canon."""

    dice: Dice
    reserved: list[Dice] = []


class Restoration(Struct, frozen=True, omit_defaults=True):
    """How things stood for one set of an actor's orders without the `blocks` that the GM has taken back.

    `source` is that of the actor's last block, or empty if it had sent none. `standing` has the standing orders that
    have already run, with their turns. The rest is what the ledger remembered of the actor's messages.
    """

    blocks: list[str]
    source: str = ""
    standing: dict[str, int] = {}
    messages: list[str] = []
    latest: str = ""
    settled: str = ""


class BlockFiled(Input, tag="block"):
    """A block as it was typed; its orders follow. `source` is `player`, `autoplayer`, `standing` or `restored`."""

    actor: str
    source: str
    more: bool = False
    typed: str = ""
    secret: bool = False
    message: str = ""
    """A digest of the id and text of the message that it came in, if that had an id."""
    sent: str = ""
    """When that message was sent, if its source said so."""
    restores: Restoration | None = None
    """Set if the block puts back the orders that a wrong paste replaced."""


class OrderGiven(Input, tag="order"):
    """One order of a block, as typed and as parsed."""

    actor: str
    text: str
    form: str
    args: dict[str, Any]
    phase: str
    audience: str
    standing: bool = False
    secret: bool = False
    """Whether it is in the actor's second set, which only a block of `Secret orders` replaces."""
    turns: int = 0
    """For a standing order that ends by itself: the turns that it has left, counting this one."""

    @property
    def block(self) -> str:
        """The id of the block that the order was filed in."""
        return self.id.rpartition(".")[0]

    @property
    def prefix(self) -> str:
        """What is typed before the text to make the order stand as it does."""
        return standing_prefix(self.standing, self.turns)


def standing_prefix(standing: bool, turns: int) -> str:
    if turns:
        return f"for {counted(turns, 'turn')}: "
    return "every turn: " if standing else ""


class Judged(Input, tag="judged"):
    """The GM's verdicts on conditions in words, by the id of each. Players learn theirs from the outcomes."""

    verdicts: dict[str, bool]
    audience: str = GM


class Amended(Input, tag="amended"):
    """New rules. Only the GM sees their `source`, which is None if the amendment has lapsed in a what-if.

    `changes` is what everyone is told. `orders` are the filed orders that now belong to another phase.
    """

    source: RuleSource | None
    reason: str
    changes: list[str] = []
    orders: list[OrderGiven] = []


class Locked(Input, tag="locked"):
    """Orders are closed. `beacon_from` names the source of the beacon, if there is to be one."""

    beacon_from: str = ""


class Unlocked(Input, tag="unlocked"):
    """Locked orders are reopened."""

    reason: str


class Act(Struct, array_like=True, gc=False):
    """One line of a ruling, as typed and as parsed."""

    text: str
    form: str
    args: dict[str, Any]


class Ruled(Input, tag="ruling"):
    """A ruling by the GM. `audience` sees its reason. Its acts may name private values, so only the GM sees those."""

    acts: list[Act]
    reason: str
    audience: str
    answers: str | None = None
    asked: str = ""
    """The player's own words in the question answered. In a what-if, other words may come to have its id."""
    lapsed: dict[str, dict[str, Any]] = {}
    """The questions answered that had left the waiting list, as each was asked."""
    rolls: dict[str, str] = {}
    """The checks that it follows from, each id with its audience. Its outcomes cite them."""
    staked: bool = False
    """Whether it is the stake of a check. The check is then the input, and this follows from it."""

    @property
    def questions(self) -> list[str]:
        """The ids in `answers`. Several are joined by commas there, as their words are in `asked`."""
        return [] if self.answers is None else self.answers.split(",")


class Noted(Input, tag="note"):
    """A piece of story by the GM. A `headline` is a turning point."""

    text: str
    audience: str
    headline: bool = False


class Answering(Struct, frozen=True):
    """What ties a check to the `questions` that it answers, each id with its audience.

    Its dice come from the key of the `asker` and from the `beacon`. `told` is who hears of it if it is undone.
    """

    questions: dict[str, str]
    asker: str
    told: str
    beacon: str = ""
    beacon_from: str = ""


class RollAsked(Input, tag="roll_asked"):
    """The GM calls for a roll.

    `notation` is the formula. `formula_audience` is who may read it, since it may name a hidden entity.

    `success` and `failure` are a check's stakes: the rulings, one of which follows from the roll.
    """

    notation: str
    purpose: str
    audience: str
    formula_audience: str = PUBLIC
    success: Ruled | None = None
    failure: Ruled | None = None
    answers: Answering | None = None

    @property
    def roll_id(self) -> str:
        return (
            self.id.replace("/asked/check/", "/check/", 1) if self.answers else self.id.replace("/asked/", "/free/", 1)
        )


class TableDice(Input, tag="table_dice"):
    """Faces thrown at a table, by the id of the roll that they were matched to."""

    faces: dict[str, list[int]]


class ResolveAsked(Input, tag="resolve_asked"):
    """The GM resolves the turn, or its phases `through` one.

    With `hold`, the turn stays open after its last phase, until another request closes it.
    """

    through: str
    beacon: str = ""
    hold: bool = False


class Notice(Input, tag="notice"):
    """Something done to the history or its dice. `kind` is `undo`, `promotion`, `demotion`, `restore` or `beacon`.

    `readers` are those of the `audience` who also see the reason.
    """

    kind: str
    reason: str
    details: dict[str, Any]
    audience: str = PUBLIC
    readers: str = PUBLIC


class Schedule(Struct, frozen=True, omit_defaults=True):
    """A turn's deadline, and what follows it. Times are ISO 8601 with their offset; lengths of time are in seconds."""

    due: str
    zone: str
    first: str
    """The deadline from which repeats are counted."""
    since: str
    """When this turn's deadline was set."""
    every: int = 0
    then: str = "lock"
    beacon: str = ""
    judging: int = 12 * 3600
    """How long the turn waits, once locked, for the GM to judge conditions in words."""
    extensions: dict[str, str] = {}
    """The later deadlines of actors who were given more time."""
    closed: bool = False
    """Whether only the actors in `extensions` may still send orders."""
    paused: str = ""
    """What has paused the schedule, such as `undo`."""


class Scheduled(Input, tag="deadline"):
    """The open turn's schedule is set or, with none, ended."""

    schedule: Schedule | None


class Attributed(Input, tag="by"):
    """Who gave the command that it starts: a co-GM, the schedule or a channel. The owner's commands have none."""

    name: str
    command: str
