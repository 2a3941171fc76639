"""Walks a range of turns once, and gathers all that a chronicle is made of."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import RESERVED
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import seen_by
from turnledger.domain.game import load_world
from turnledger.domain.schema.entities import kind_name
from turnledger.domain.state import apply
from turnledger.domain.words import listed
from turnledger.projections.chronicle.scenes import Deed, Scene, SceneWriter
from turnledger.projections.history import History
from turnledger.projections.maps import draw_map
from turnledger.projections.report.model import Standings
from turnledger.projections.report.notices import campaign_notices, promotion_notices
from turnledger.projections.report.tables import comparable, standings
from turnledger.projections.sentences import label
from turnledger.projections.series import Number, Points, Tracker
from turnledger.projections.templates import CHAPTER_ENDS, LEAD_TAKEN, Storyteller

FRAMES = 24
"""The most maps under the slider. Large maps get fewer, so that all of them stay within `_FRAME_BYTES`."""
_FRAME_BYTES = 2_000_000
_NAMED = 12


class Chronicle(Struct):
    """`fortunes` are by standing and then by name. `frames` are (date, SVG)."""

    campaign: str
    viewer: str
    viewer_name: str
    cast: str
    notices: list[str]
    scenes: list[Scene]
    setup: Scene | None
    quiet: str
    standings: Standings
    fortunes: dict[str, dict[str, Points]]
    frames: list[tuple[str, str]]
    head: str


def turns_of(history: History, first: int | None, last: int | None) -> range:
    """The turns that `--from` and `--to` mean: by default, from the setup to the present."""
    start = history.turn(first or 0, open_too=True)
    end = history.open_turn if last is None else history.turn(last, open_too=True)
    if end < start:
        raise Refusal(f"There are no turns from {first} to {last}.", hints.EARLIER_FIRST)
    return range(start, end + 1)


class Reading:
    """With `pictures`, it keeps what only a web page can show: rolls to link to, and maps."""

    def __init__(
        self, history: History, turns: range, viewer: str, templates: Mapping[str, str] | None, pictures: bool
    ) -> None:
        self.history, self.turns, self.viewer, self.pictures = history, turns, viewer, pictures
        self.before = max(turns.start - 1, history.setup_turn)
        self.state = history.state(self.before)
        self.narrator = Storyteller(history.rules, self.state.name_of, templates)
        view = self._view()
        self.cast = [actor.name for actor in view.actors()]
        self.tracker = Tracker(view, [(kind_name(history.rules.actor), name) for name in history.rules.standings])
        self.tracker.mark(self.before)
        self.field = next(iter(comparable(view, viewer)), None)
        self.leader = self._alone_in_front()
        self.chapter_start = dict(self._scores())
        self.frames: list[tuple[str, str]] = []
        self.frame_turns: set[int] = set()
        if pictures and history.rules.picture:
            self._frame(self.before)
            span = min(turns[-1], history.resolved) - self.before
            steps = min(max(_FRAME_BYTES // len(self.frames[0][1]), 2), FRAMES) - 1
            self.frame_turns = {self.before + span * step // steps for step in range(1, steps + 1)} - {self.before}

    def chronicle(self, progress: Callable[[int, int], None] | None = None) -> Chronicle:
        history, names = self.history, self.cast
        scenes = []
        for scene in self._scenes():
            scenes.append(scene)
            if progress:
                progress(len(scenes), len(self.turns))
        more = [f"{len(names) - _NAMED:,} more"] if len(names) > _NAMED else []
        return Chronicle(
            campaign=self.state.campaign["name"],
            viewer=self.viewer,
            viewer_name=self.viewer if self.viewer in RESERVED else history.now.name_of(self.viewer),
            cast=listed([*names[:_NAMED], *more]),
            notices=[*campaign_notices(history, self.viewer), *promotion_notices(history, self.turns)],
            scenes=[scene for scene in scenes if scene.turn > history.setup_turn],
            setup=scenes[0] if self.turns.start == history.setup_turn else None,
            quiet=self.narrator.tell("quiet_turn", "", {}),
            standings=standings(self._view(), {}),
            fortunes={name: self.tracker.named(self.tracker.points[name]) for name in history.rules.standings},
            frames=self.frames,
            head=history.line.head.hash,
        )

    def _scenes(self) -> Iterator[Scene]:
        history, kinds, actor = self.history, self.tracker.kinds, kind_name(self.history.rules.actor)
        writer = SceneWriter(self.narrator, self.viewer, lambda entity: kinds.get(entity) == actor, self.pictures)
        for turn, entries in groupby(history.entries(self.turns.start, self.turns[-1]), lambda entry: entry.turn):
            events = [event for entry in entries for event in history.events_of(entry)]
            seen = [visible for event in events if (visible := seen_by(self.viewer, event)) is not None]
            if turn > self.before:
                apply(self.state, events)
                for event in seen:
                    if isinstance(event, ev.Outcome):
                        self.tracker.take(event)
            date = history.date(max(turn, history.setup_turn + 1))
            scene = writer.write(Scene(turn, date.label, date.chapter, turn == history.open_turn), seen)
            if self.before < turn <= history.resolved:
                self._close(scene)
            if not scene.open or scene.eventful or scene.routine or scene.figures:
                yield scene

    def _close(self, scene: Scene) -> None:
        self.tracker.mark(scene.turn)
        if scene.turn in self.frame_turns:
            self._frame(scene.turn)
        scores, leader = self._scores(), self._alone_in_front()
        if leader and leader != self.leader:
            former = self.leader and self.state.name_of(self.leader)
            figures = {"former": former, "field": self.field, "value": f"{scores[leader]:,}"}
            scene.turning_points.append(
                Deed(self.narrator.tell(LEAD_TAKEN.kind, leader, figures), LEAD_TAKEN.kind, leader)
            )
            self.leader = leader
        if len(scores) > 1 and self.history.date(scene.turn + 1).chapter != scene.chapter:
            scene.closing = self._closing(_period(scene), scores)
            self.chapter_start = dict(scores)

    def _scores(self) -> Mapping[str, Number]:
        return self.tracker.now[self.field] if self.field else {}

    def _alone_in_front(self) -> str | None:
        """A leader who is only caught up with has not lost the lead."""
        leaders = _highest(self._scores())
        return leaders[0] if len(leaders) == 1 < len(self._scores()) else None

    def _closing(self, chapter: str, scores: Mapping[str, Number]) -> str:
        leaders = _highest(scores)
        if len(leaders) > min(3, len(scores) - 1):
            return ""
        gains = {actor: score - self.chapter_start.get(actor, score) for actor, score in scores.items()}
        riser, *equals = _highest(gains)
        figures = {
            "chapter": chapter,
            "leaders": [self.state.name_of(actor) for actor in leaders],
            "field": label(self.field or ""),
            "value": f"{scores[leaders[0]]:,}",
            "riser": self.state.name_of(riser) if gains[riser] > 0 and not equals and riser not in leaders else None,
            "gain": f"{gains[riser]:,}",
        }
        return self.narrator.tell(CHAPTER_ENDS.kind, "", figures)

    def _view(self) -> View[object, object]:
        return View(load_world(self.history.rules, self.state), self.viewer)

    def _frame(self, turn: int) -> None:
        date = self.history.date(turn).label if turn > self.history.setup_turn else "At the start"
        self.frames.append((date, draw_map(self.history, self._view(), turn)))


def _period(scene: Scene) -> str:
    """What a chapter's last turn closes, in the middle of a sentence."""
    if scene.date.casefold() == f"turn {scene.turn}":
        return scene.date.casefold()
    return scene.chapter.replace("Year ", "year ")


def _highest(scores: Mapping[str, Number]) -> list[str]:
    top = max(scores.values(), default=0)
    return sorted(actor for actor, score in scores.items() if score == top)
