"""One turn as a scene: its turning points, its news and its people's own words, apart from its routine."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.facts import COMPUTED, RULED_LOCKED, SET_UP, Weight
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.dice.chance import chance_of_success
from turnledger.projections.document import Quote
from turnledger.projections.report.model import RollLine
from turnledger.projections.report.notices import turn_notices
from turnledger.projections.report.telling import addressed, mentions, roll_line
from turnledger.projections.sentences import HIDDEN, Narrator, label
from turnledger.projections.templates import LONG_SHOT, UPSET

LONG_ODDS = Fraction(1, 10)
"""A roll that decides some news is a long shot if it came out a way that was no likelier than this."""
_LEDGER_WORK = (SET_UP.kind, COMPUTED.kind)


class Deed(Struct):
    """A sentence of the story. `words` are what somebody said of it, and `remark` what the chronicler does.

    `preludes` are the deeds that led up to a turning point, and must be told before it.
    """

    text: str
    kind: str
    actor: str
    rolls: Sequence[str] = ()
    words: Quote | None = None
    remark: str = ""
    preludes: Sequence["Deed"] = ()


class Scene(Struct):
    """`news` is in threads, each about the same actors.

    `routine` and `figures` (the setup and the computed fields) hold every sentence that the story does not.
    """

    turn: int
    date: str
    chapter: str
    open: bool
    turning_points: list[Deed] = []
    notes: list[Quote] = []
    news: list[list[Deed]] = []
    remarks: list[str] = []
    routine: list[Deed] = []
    figures: list[str] = []
    rolls: list[RollLine] = []
    closing: str = ""

    @property
    def eventful(self) -> bool:
        return any((self.turning_points, self.notes, self.news, self.remarks))


class _Threads:
    """Draws together the deeds of the same actors, but never puts one before another that it may follow from."""

    def __init__(self) -> None:
        self.threads: list[list[Deed]] = []
        self.latest: dict[frozenset[str], int] = {}
        self.changed: dict[str, int] = {}
        self.involved: dict[str, int] = {}
        self.last_actor = ""
        self.openers: dict[tuple[str, str], Deed] = {}
        self.taken: set[int] = set()
        self.changers: dict[str, list[Deed]] = {}

    def add(self, deed: Deed, cast: frozenset[str], things: set[str], changes: set[str]) -> None:
        """`cast` are the actors in a deed, `things` the other entities, and `changes` those that it changes."""
        earlier = [self.changed.get(entity, 0) for entity in changes]
        earlier += [self.involved.get(actor, 0) for actor in cast if len(cast) == 1]
        place = self.latest.get(cast, -1)
        if deed.actor == self.last_actor != "" and (place < 0 or len(cast) == 1):
            place = len(self.threads) - 1
        if place < max(earlier, default=0):
            place = self.latest[cast] = len(self.threads)
            self.threads.append([])
        self.threads[place].append(deed)
        self.last_actor = deed.actor if place == len(self.threads) - 1 else ""
        self.openers |= {(deed.actor, thing): deed for thing in things if not changes}
        self.changed |= dict.fromkeys(changes, place)
        for thing in things & changes:
            self.changers.setdefault(thing, []).append(deed)
        self.involved |= {actor: max(place, self.involved.get(actor, 0)) for actor in cast}

    def take_preludes(self, point: Deed, things: set[str], changes: set[str]) -> list[Deed]:
        """Takes out what changed the same things earlier, and the deed with which the actor began on one of them.

        For a conquest, those are a rival's claim to the place and the march on it.
        """
        preludes = []
        for thing in sorted(things & changes):
            preludes += self.changers.get(thing, [])
            self.changers[thing] = [point]
        openers = (self.openers.get((point.actor, thing)) for thing in sorted(things))
        preludes += [deed for deed in openers if deed and id(deed) not in self.taken][:1]
        self.taken.update(map(id, preludes))
        return preludes

    def left(self) -> list[list[Deed]]:
        return [kept for thread in self.threads if (kept := [deed for deed in thread if id(deed) not in self.taken])]


class SceneWriter:
    """Writes the scenes of one viewer, in order. With `dice`, each keeps its rolls."""

    def __init__(self, narrator: Narrator, viewer: str, is_actor: Callable[[str], bool], dice: bool) -> None:
        self.narrator, self.viewer, self.is_actor, self.dice = narrator, viewer, is_actor, dice
        self.last_news: set[str] = set()

    def write(self, scene: Scene, events: Sequence[ev.Event]) -> Scene:
        """`events` are those that the viewer sees."""
        narrator, rolls = self.narrator, dict[str, ev.Roll]()
        self.stale, self.last_news, self.remarked = self.last_news, set(), set[str]()
        self.threads = _Threads()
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
                whom = addressed(event.audience, self.viewer, narrator)
                scene.notes.append(Quote(event.text, "The GM" + (whom and f", {whom}")))
            elif isinstance(event, ev.Ruled):
                whom = addressed(event.audience, self.viewer, narrator)
                scene.remarks.append(f"The GM rules: “{event.reason}”" + (whom and f" ({whom})"))
        scene.news = self.threads.left()
        scene.rolls = [roll_line(roll, narrator) for roll in rolls.values()] if self.dice else []
        return scene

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
        if self.narrator.fact(outcome.kind).weight:
            deed.remark = next(filter(None, map(self._long_shot, rolls)), "")
        if not (weight or deed.remark):
            scene.routine.append(deed)
            return
        about, changes = mentions(outcome) - {"", CAMPAIGN}, {change.entity for change in outcome.changes}
        cast = frozenset(filter(self.is_actor, about))
        if deed.remark or weight == Weight.TURNING_POINT:
            deed.preludes = self.threads.take_preludes(deed, about - cast, changes)
            scene.turning_points.append(deed)
        else:
            self.threads.add(deed, cast, about - cast, changes)

    def _quote(self, scene: Scene, deed: Deed, outcome: ev.Outcome, said: str) -> None:
        """Lifts somebody's words out of their sentence, where it can stand without them or lead up to them."""
        figures = {name: figure for name, figure in outcome.figures.items() if name != "text"}
        whole, bare = deed.text, self.narrator.tell(outcome.kind, outcome.actor, figures)
        if HIDDEN not in bare:
            by_gm = outcome.rule.startswith("rulings.") or not outcome.actor
            deed.text, deed.words = bare, Quote(said, "The GM" if by_gm else self.narrator.name_of(outcome.actor))
        elif whole.removesuffix(".").endswith(ending := f": “{said}”"):
            deed.text, deed.words = whole.removesuffix(".").removesuffix(ending) + ":", Quote(said)
        if deed.text != whole:
            scene.routine.append(Deed(whole, deed.kind, deed.actor))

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
