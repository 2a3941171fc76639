"""Walks a range of turns once, and gathers all that a chronicle is made of."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import RESERVED
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import seen_by
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema.entities import kind_name
from turnledger.domain.schema.facts import COMPUTED, Weight
from turnledger.domain.state import apply
from turnledger.domain.words import listed
from turnledger.domain.worlds import load_world
from turnledger.projections.chronicle.model import Chronicle, Scene
from turnledger.projections.chronicle.scenes import SceneWriter
from turnledger.projections.history import History, ProgressCallback
from turnledger.projections.report.notices import campaign_notices, promotion_notices
from turnledger.projections.report.tables import comparable, standings
from turnledger.projections.sentences import label
from turnledger.projections.series import Quantity, SeriesTracker
from turnledger.projections.story.answers import place_answers
from turnledger.projections.story.deeds import DeedReader
from turnledger.projections.story.model import Deed
from turnledger.projections.templates import CHAPTER_ENDS, LEAD_TAKEN, QUIET, REIGN_ENDS, TemplateNarrator

if TYPE_CHECKING:
    from turnledger.projections import maps
else:
    maps = LazyModule("turnledger.projections.maps")

FRAMES = 24
"""The most maps under the slider. Large maps get fewer, so that all of them stay within `_FRAME_BYTES`."""
_FRAME_BYTES = 2_000_000
_NAMED = 12


def turns_of(history: History, first: int | None, last: int | None) -> range:
    """The turns that `--from` and `--to` mean: by default, from the setup to the present."""
    start = history.turn(first or 0, open_too=True)
    end = history.open_turn if last is None else history.turn(last, open_too=True)
    if end < start:
        raise Refusal(f"There are no turns from {first} to {last}.", hints.EARLIER_FIRST)
    return range(start, end + 1)


class ChronicleBuilder:
    """Reads some turns once, as one viewer sees them.

    With `pictures`, it keeps what only a web page can show: rolls to link to, and maps. Without `routine`, it keeps
    only the story. `reign` is the id of the one actor whose story is wanted.
    """

    def __init__(
        self,
        history: History,
        turns: range,
        viewer: str,
        templates: Mapping[str, str] | None,
        pictures: bool,
        routine: bool = True,
        reign: str = "",
    ) -> None:
        self.history, self.turns, self.viewer, self.pictures = history, turns, viewer, pictures
        self.before = max(turns.start - 1, history.setup_turn)
        self.state = history.state(self.before)
        self.narrator = TemplateNarrator(history.rules, self.state.name_of, templates)
        view, self.reign = self._view(), reign
        self.writer = SceneWriter(DeedReader(view, self.narrator), viewer, pictures, routine, reign)
        self.cast = [actor.name for actor in view.actors()]
        self.tracker = SeriesTracker(view, [(kind_name(history.rules.actor), name) for name in history.rules.standings])
        self.tracker.mark(self.before)
        self.field = next(iter(comparable(history.world, viewer)), None)
        self.leader = self._alone_in_front()
        self.chapter_start = dict(self._scores())
        self.frames: list[tuple[str, str]] = []
        self.frame_turns: set[int] = set()
        if pictures and history.rules.picture:
            self._frame(self.before)
            span = min(turns[-1], history.resolved) - self.before
            steps = min(max(_FRAME_BYTES // len(self.frames[0][1]), 2), FRAMES) - 1
            self.frame_turns = {self.before + span * step // steps for step in range(1, steps + 1)} - {self.before}

    def build(self, progress: ProgressCallback | None = None) -> Chronicle:
        history, names = self.history, self.cast
        scenes = []
        for scene in self._scenes():
            scenes.append(scene)
            if progress:
                progress(len(scenes), len(self.turns))
        more = [f"{len(names) - _NAMED:,} more"] if len(names) > _NAMED + 1 else names[_NAMED:]
        return Chronicle(
            campaign=self.state.campaign["name"],
            viewer=self.viewer,
            viewer_name=self.viewer if self.viewer in RESERVED else history.now.name_of(self.viewer),
            cast=listed([*names[:_NAMED], *more]),
            notices=[*campaign_notices(history, self.viewer), *promotion_notices(history, self.turns)],
            scenes=[scene for scene in scenes if scene.turn > history.setup_turn],
            setup=scenes[0] if self.turns.start == history.setup_turn else None,
            quiet=list(self.narrator.wordings(QUIET.kind)),
            standings=standings(self._view(), {}),
            fortunes={name: self.tracker.named(self.tracker.points[name]) for name in history.rules.standings},
            frames=self.frames,
            head=history.log.head.hash,
            threads=self.writer.threads.threads(),
            reign=self.reign and history.now.name_of(self.reign),
            verdict=self._verdict(),
        )

    def _turns(self) -> Iterator[tuple[int, list[ev.Event], list[ev.Event]]]:
        """Each turn with its events and those of the next, which may hold its answers."""
        history, last = self.history, min(self.turns[-1] + 1, self.history.open_turn)
        by_turn = groupby(history.entries(self.turns.start, last), lambda entry: entry.turn)
        events_of = partial(history.events_for, self.viewer)
        read = ((turn, [event for entry in entries for event in events_of(entry)]) for turn, entries in by_turn)
        for (turn, events), (_, following) in pairwise(chain(read, [(0, [])])):
            if turn in self.turns:
                yield turn, events, following

    def _scenes(self) -> Iterator[Scene]:
        history = self.history
        for turn, events, following in self._turns():
            placed = place_answers(history, turn, events, following)
            seen = self._seen(placed.events)
            if turn > self.before:
                apply(self.state, events)
                for at, event in seen:
                    if type(event) is ev.Outcome and at not in placed.borrowed:
                        self.tracker.take(event)
            date = history.date(max(turn, history.setup_turn + 1))
            scene = Scene(turn, date.label, date.chapter, turn == history.open_turn)
            told = [event for at, event in seen if at not in placed.told_earlier]
            if turn == history.setup_turn:
                told = [event for event in told if not (type(event) is ev.Outcome and event.kind == COMPUTED.kind)]
            self.writer.write(scene, told, self._close(scene) if self.before < turn <= history.resolved else [])
            if not scene.open or scene.eventful or scene.routine or scene.figures:
                yield scene

    def _seen(self, events: list[ev.Event]) -> list[tuple[int, ev.Event]]:
        """The events that the viewer sees, by index.

        Orders are left out, and so are most rolls unless it is for a web page.
        """
        cited: set[str] = set()
        seen: list[tuple[int, ev.Event]] = []
        for at in range(len(events) - 1, -1, -1):
            event = events[at]
            if type(event) is ev.Roll:
                if not (self.pictures or event.id in cited or event.note or event.source == "table"):
                    continue
            elif type(event) is ev.OrderGiven or type(event) is ev.BlockFiled:
                continue
            if visible := seen_by(self.viewer, event):
                seen.append((at, visible))
                if type(visible) is ev.Outcome and visible.causes and self.narrator.fact(visible.kind).weight:
                    cited.update(visible.causes)
        return seen[::-1]

    def _close(self, scene: Scene) -> list[Deed]:
        """Marks the end of a turn and perhaps of a chapter. Returns the change of lead, if there was one."""
        self.tracker.mark(scene.turn)
        if scene.turn in self.frame_turns:
            self._frame(scene.turn)
        scores, leader, deeds = self._scores(), self._alone_in_front(), []
        if leader and leader != self.leader:
            name_of = self.state.name_of
            figures = {"actor": name_of(leader), "former": self.leader and name_of(self.leader)}
            figures |= {"field": label(self.field or ""), "value": f"{scores[leader]:,}"}
            if self.reign in ("", leader, self.leader):
                deeds.append(Deed(LEAD_TAKEN.kind, leader, figures, Weight.TURNING_POINT))
            self.leader = leader
        if len(scores) > 1 and not self.reign and self.history.date(scene.turn + 1).chapter != scene.chapter:
            scene.closing = self._closing(_period(scene), scores)
            self.chapter_start = dict(scores)
        return deeds

    def _verdict(self) -> str:
        """How the reigning actor's first standing has moved."""
        first, last = self.chapter_start.get(self.reign), self._scores().get(self.reign)
        if first is None or last is None:
            return ""
        rank = 1 + sum(score > last for score in self._scores().values())
        figures = {"field": label(self.field or ""), "first": f"{first:,}", "last": f"{last:,}"}
        return self.narrator.tell(REIGN_ENDS.kind, self.reign, figures | {"rank": rank, "count": len(self._scores())})

    def _scores(self) -> Mapping[str, Quantity]:
        return self.tracker.now[self.field] if self.field else {}

    def _alone_in_front(self) -> str | None:
        """The actor that leads alone, if one does. A leader who is only caught up with has not lost the lead."""
        leaders = _highest(self._scores())
        return leaders[0] if len(leaders) == 1 < len(self._scores()) else None

    def _closing(self, chapter: str, scores: Mapping[str, Quantity]) -> str:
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
        self.frames.append((date, maps.draw_map(self.history, self._view(), turn)))


def _period(scene: Scene) -> str:
    """The name of the chapter that a turn closes, as it reads in the middle of a sentence."""
    if scene.date.casefold() == f"turn {scene.turn}":
        return scene.date.casefold()
    return scene.chapter.replace("Year ", "year ")


def _highest(scores: Mapping[str, Quantity]) -> list[str]:
    top = max(scores.values(), default=0)
    return sorted(actor for actor, score in scores.items() if score == top)
