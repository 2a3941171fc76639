"""One turn as a scene: its turning points, its news and its people's own words, apart from its routine."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.facts import COMPUTED, ORDER_FAILED, RULED_LOCKED, SET_UP, Weight
from turnledger.projections.dice.chance import chance_of_success
from turnledger.projections.document import Quote
from turnledger.projections.report.model import RollLine
from turnledger.projections.report.notices import turn_notices
from turnledger.projections.report.telling import addressed, label, roll_line
from turnledger.projections.sentences import HIDDEN, Narrator
from turnledger.projections.templates import LONG_SHOT, UPSET

LONG_ODDS = Fraction(1, 10)
"""A roll that decides some news is a long shot if it came out a way that was no likelier than this."""
_LEDGER_WORK = (SET_UP.kind, COMPUTED.kind)


class Deed(Struct):
    """A sentence of the story. `words` are what somebody said of it, and `remark` what the chronicler does."""

    text: str
    kind: str
    actor: str
    rolls: Sequence[str] = ()
    words: Quote | None = None
    remark: str = ""


class Scene(Struct):
    """`routine` and `figures` (the setup and the computed fields) hold every sentence that the story does not."""

    turn: int
    date: str
    chapter: str
    open: bool
    turning_points: list[Deed] = []
    notes: list[Quote] = []
    news: list[Deed] = []
    remarks: list[str] = []
    routine: list[Deed] = []
    figures: list[str] = []
    rolls: list[RollLine] = []
    closing: str = ""

    @property
    def begun(self) -> bool:
        return any((self.turning_points, self.notes, self.news, self.remarks, self.routine, self.figures))


class SceneWriter:
    """Writes the scenes of one viewer, in order. With `dice`, each keeps its rolls."""

    def __init__(self, narrator: Narrator, viewer: str, dice: bool) -> None:
        self.narrator, self.viewer, self.dice = narrator, viewer, dice
        self.last_news: set[str] = set()

    def write(self, scene: Scene, events: Sequence[ev.Event]) -> Scene:
        """`events` are those that the viewer sees."""
        narrator, rolls = self.narrator, dict[str, ev.Roll]()
        self.stale, self.last_news, self.remarked = self.last_news, set(), set[str]()
        scene.remarks = turn_notices(scene.turn, events, narrator)
        for event in events:
            if isinstance(event, ev.Outcome):
                if event.kind in _LEDGER_WORK:
                    scene.figures.append(narrator.sentence(event))
                elif event.kind not in (UNEXPLAINED, RULED_LOCKED.kind):
                    self._place(scene, event, [rolls[cause] for cause in event.causes or () if cause in rolls])
            elif isinstance(event, ev.Roll):
                rolls[event.id] = event
                if event.note:
                    scene.remarks.append(roll_line(event, narrator).text + ".")
            elif isinstance(event, ev.Noted):
                scene.notes.append(Quote(event.text, self._by_gm(event.audience)))
            elif isinstance(event, ev.Ruled):
                scene.remarks.append(f"{self._by_gm(event.audience, ',')} rules: “{event.reason}”")
        scene.rolls = [roll_line(roll, narrator) for roll in rolls.values()] if self.dice else []
        return scene

    def _by_gm(self, audience: str, end: str = "") -> str:
        whom = addressed(audience, self.viewer, self.narrator)
        return f"The GM, {whom}{end}" if whom else "The GM"

    def _place(self, scene: Scene, outcome: ev.Outcome, rolls: list[ev.Roll]) -> None:
        sentence, weight = self.narrator.sentence(outcome), self.narrator.fact(outcome.kind).weight
        deed = Deed(sentence, outcome.kind, outcome.actor, [roll.id for roll in rolls] if self.dice else ())
        if isinstance(said := outcome.figures.get("text"), str) and said:
            weight = max(weight, Weight.NEWS)
            self._quote(scene, deed, outcome, said)
        elif weight == Weight.NEWS:
            self.last_news.add(sentence)
            # What was news last turn, word for word, has become a habit.
            weight = Weight.ROUTINE if sentence in self.stale else weight
        if self.narrator.fact(outcome.kind).weight and outcome.kind != ORDER_FAILED.kind:
            deed.remark = next(filter(None, map(self._long_shot, rolls)), "")
        if deed.remark or weight == Weight.TURNING_POINT:
            scene.turning_points.append(deed)
        else:
            (scene.news if weight else scene.routine).append(deed)

    def _quote(self, scene: Scene, deed: Deed, outcome: ev.Outcome, said: str) -> None:
        """Lifts somebody's words out of their sentence, where it can stand without them."""
        figures = {name: figure for name, figure in outcome.figures.items() if name != "text"}
        bare = self.narrator.tell(outcome.kind, outcome.actor, figures)
        if HIDDEN not in bare:
            if bare != deed.text:
                scene.routine.append(Deed(deed.text, deed.kind, deed.actor))
            by_gm = outcome.rule.startswith("rulings.") or not outcome.actor
            deed.text, deed.words = bare, Quote(said, "The GM" if by_gm else self.narrator.name_of(outcome.actor))

    def _long_shot(self, roll: ev.Roll) -> str:
        if roll.success is None or not roll.luck or roll.id in self.remarked:
            return ""
        chance = chance_of_success(roll)
        if chance is None or not 0 < (chance := chance if roll.success else 1 - chance) <= LONG_ODDS:
            return ""
        self.remarked.add(roll.id)
        high_succeeds = roll.under == (roll.sign < 0)
        lucky = (roll.success == high_succeeds) == (roll.luck > 0)
        figures = {"purpose": label(roll.purpose), "odds": round(1 / chance)}
        return self.narrator.tell((LONG_SHOT if lucky else UPSET).kind, roll.actor, figures)
