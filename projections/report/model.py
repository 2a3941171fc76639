"""A report as data. All of it has been through the audience filter."""

from msgspec import Struct

from turnledger.domain.display import Cell, Sheet
from turnledger.projections.deadlines import Deadline
from turnledger.projections.series import Quantity
from turnledger.projections.story.model import StorySentence


class AnswerResult(Struct):
    """A change that an answer made, in words, with the arithmetic of its amounts."""

    text: str
    working: list[str] = []


class AnsweredQuestion(Struct):
    """What the GM made of an action or a question: the words, the changes that followed, and any check's rolls."""

    text: str = ""
    results: list[AnswerResult] = []
    rolls: list[str] = []


class OutcomeLine(Struct):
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
    answer: AnsweredQuestion | None = None


class RollLine(Struct):
    """A roll in words. `target` is the arithmetic of the number that was needed, where it has any."""

    id: str
    actor: str
    purpose: str
    text: str
    target: str = ""


class OrderLine(Struct):
    """An order and what came of it. `status` is `pending`, `done`, `skipped` or `failed`.

    Another actor's order is only `given`, since failures are private.
    """

    id: str
    actor: str
    name: str
    text: str
    status: str
    standing: bool = False
    autoplayed: bool = False
    reason: str = ""
    results: list[OutcomeLine] = []
    rolls: list[str] = []
    form: str = ""
    secret: bool = False
    turns: int = 0
    """For a standing order that ends by itself: the turns that it had left, counting this one."""
    unanswered: bool = False
    """Whether it put a question to the GM that has no answer yet."""


class RulingLine(Struct):
    """A ruling. `reason` is empty for those who may not read it. `addressed` says who may, unless everyone may."""

    reason: str = ""
    addressed: str = ""
    results: list[OutcomeLine] = []
    lapsed: str = ""


class Note(Struct):
    """Somebody's own prose. `addressed` says who may read it, unless everyone may."""

    text: str
    addressed: str
    by: str = "The GM"
    headline: bool = False
    letter: bool = False


class Posting(Struct):
    """One change to a treasury, the balance after it, and its cause."""

    change: Quantity
    balance: Quantity
    why: OutcomeLine


class Account(Struct):
    """One actor's treasury through a turn."""

    actor: str
    name: str
    unit: str
    opening: Quantity
    postings: list[Posting]
    closing: Quantity


class FieldChange(Struct):
    """A field, or one key of a map, as it was and as it is."""

    entity: str
    field: str
    before: Cell
    after: Cell


class TurnSection(Struct):
    """What happened in one turn, or in as much of it as has been played.

    `news` has every outcome that no ruling made. `changes` are those whose cause the viewer may not see.
    """

    turn: int
    date: str
    notices: list[str] = []
    phases: list[str] = []
    notes: list[Note] = []
    news: list[OutcomeLine] = []
    orders: list[OrderLine] = []
    rulings: list[RulingLine] = []
    rolls: list[RollLine] = []
    accounts: list[Account] = []
    changes: list[FieldChange] = []
    story: list[StorySentence] = []
    """The news that is not about the viewer, folded into sentences, the weightiest first."""
    has_earlier_answers: bool = False
    """Whether the turn began with answers that are told in the report of the turn before."""


class Standing(Struct):
    """One actor's row in the standings. Equals share a `rank`. `gain` is how far the first value has moved."""

    rank: int
    actor: str
    name: str
    values: list[Quantity | None]
    gain: Quantity


class Standings(Struct):
    """The actors in order. `unlisted` counts the actors whose rows are left to the public report."""

    fields: list[str]
    rows: list[Standing]
    unlisted: int = 0


class Report(Struct):
    """One viewer's report. `stage` is `opening`, `resolved` or `open`.

    `since` is the open turn so far, in the latest report.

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
    told: TurnSection
    since: TurnSection | None
    abridged: bool
    warnings: list[str]
    figures: list[FieldChange]
    standings: Standings
    sheets: list[Sheet]
    questions: dict[str, str]
    head: str
    commitments: dict[int, dict[str, str]]
    upcoming: str
    template: str
    deadline: Deadline | None = None
    due: list[str] = []
    """What waits for the viewer's answer, such as an offer of a treaty."""
    warned: list[str] = []
    """For each of the `warnings`, the id of the actor that it is for."""
