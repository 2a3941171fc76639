"""A chronicle as data. All of it has been through the audience filter."""

from collections.abc import Sequence

from msgspec import Struct

from turnledger.projections.document import Quote
from turnledger.projections.report.model import RollLine, Standings
from turnledger.projections.series import Points
from turnledger.projections.story.model import StorySentence


class RoutineLine(Struct):
    """An outcome in the rule set's full sentence, with the ids of the rolls behind it."""

    text: str
    rolls: Sequence[str] = ()


class Scene(Struct):
    """One turn. The story is `headlines`, `notes` (the GM's and the players' prose) and `news`, in paragraphs.

    `turning_points` repeats those of the news. `routine` has every outcome that the story left out or shortened,
    `figures` the computed fields, and `remarks` the notices of what was done to the record.
    """

    turn: int
    date: str
    chapter: str
    open: bool
    headlines: list[Quote] = []
    notes: list[Quote] = []
    news: list[list[StorySentence]] = []
    turning_points: list[StorySentence] = []
    remarks: list[str] = []
    routine: list[RoutineLine] = []
    figures: list[str] = []
    rolls: list[RollLine] = []
    closing: str = ""

    @property
    def eventful(self) -> bool:
        return any((self.headlines, self.notes, self.news, self.remarks))


class Moment(Struct):
    """What happened to a war or a work in one turn."""

    turn: int
    date: str
    text: str


class Thread(Struct):
    """A war or a long work, from its start to its latest turn."""

    title: str
    moments: list[Moment]


class Chronicle(Struct):
    """A campaign's story, as one viewer knows it.

    `fortunes` are by standing and then by name. `frames` are (date, SVG).

    `reign` is the name of the one actor whose story it is, if it is not everyone's, and `verdict` sums that up.
    """

    campaign: str
    viewer: str
    viewer_name: str
    cast: str
    notices: list[str]
    scenes: list[Scene]
    setup: Scene | None
    quiet: list[str]
    standings: Standings
    fortunes: dict[str, dict[str, Points]]
    frames: list[tuple[str, str]]
    head: str
    threads: list[Thread] = []
    reign: str = ""
    verdict: str = ""
