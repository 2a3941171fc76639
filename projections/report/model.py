"""A report as data. All of it has been through the audience filter."""

from msgspec import Struct

from turnledger.domain.display import Cell, Sheet
from turnledger.projections.series import Number


class Line(Struct):
    """An outcome in words. `weight` is 0 for routine, 1 for news and 2 for a turning point.

    `working` is the arithmetic of its amounts, and `rolls` the ids of the rolls behind it. `yours` is set if it is
    about the viewer, and `about` has the ids of all that it is about.
    """

    text: str
    kind: str
    actor: str
    weight: int
    working: list[str] = []
    rolls: list[str] = []
    yours: bool = False
    about: list[str] = []


class RollLine(Struct):
    """`target` is the arithmetic of the number that was needed, where it has any."""

    id: str
    actor: str
    purpose: str
    text: str
    target: str = ""


class OrderLine(Struct):
    """`status` is `pending`, `done` or `failed`. Another's order is just `given`, since failures are private."""

    id: str
    actor: str
    name: str
    text: str
    status: str
    standing: bool = False
    autoplayed: bool = False
    reason: str = ""
    results: list[Line] = []
    rolls: list[str] = []


class RulingLine(Struct):
    """`reason` is empty for those who may not read it. `addressed` says who may, unless everyone does."""

    reason: str = ""
    addressed: str = ""
    results: list[Line] = []
    lapsed: str = ""


class Note(Struct):
    text: str
    addressed: str


class Posting(Struct):
    change: Number
    balance: Number
    why: Line


class Account(Struct):
    actor: str
    name: str
    unit: str
    opening: Number
    postings: list[Posting]
    closing: Number


class Shift(Struct):
    """A field, or one key of a map, as it was and as it is."""

    entity: str
    field: str
    before: Cell
    after: Cell


class Stretch(Struct):
    """What happened in one turn, or in as much of it as has been played.

    `news` has every outcome that no ruling made. `changes` are those whose cause the viewer may not see.
    """

    turn: int
    date: str
    notices: list[str] = []
    phases: list[str] = []
    notes: list[Note] = []
    news: list[Line] = []
    orders: list[OrderLine] = []
    rulings: list[RulingLine] = []
    rolls: list[RollLine] = []
    accounts: list[Account] = []
    changes: list[Shift] = []


class Standing(Struct):
    """Equals share a `rank`. `gain` is how far the first value has moved."""

    rank: int
    actor: str
    name: str
    values: list[Number | None]
    gain: Number


class Standings(Struct):
    """`unlisted` counts the actors whose rows are left to the public report."""

    fields: list[str]
    rows: list[Standing]
    unlisted: int = 0


class Report(Struct):
    """`stage` is `opening`, `resolved` or `open`. `since` is the open turn so far, in the latest report.

    `abridged` is set where a large campaign's news of others is left to the public report. `commitments` are by
    turn and then audience. `template` is the viewer's block of orders for the open turn.
    """

    campaign: str
    rules: str
    viewer: str
    viewer_name: str
    actor_kind: str
    turn: int
    date: str
    stage: str
    notices: list[str]
    told: Stretch
    since: Stretch | None
    abridged: bool
    warnings: list[str]
    figures: list[Shift]
    standings: Standings
    sheets: list[Sheet]
    questions: dict[str, str]
    head: str
    commitments: dict[int, dict[str, str]]
    upcoming: str
    template: str
