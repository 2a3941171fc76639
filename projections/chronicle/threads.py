"""Follows wars and long works from turn to turn, so that a scene can say what it continues."""

from collections.abc import Hashable, Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.schema.facts import Weight
from turnledger.domain.storytelling import LongWork
from turnledger.domain.words import capitalized
from turnledger.projections.chronicle.model import Moment, Scene, Thread
from turnledger.projections.sentences import figure_text
from turnledger.projections.story.deeds import DeedReader
from turnledger.projections.story.model import Deed
from turnledger.projections.story.prose import ProseWriter
from turnledger.projections.templates import WAR_BEGAN, WAR_GOES_ON, WORK_DONE

_LULL = 4
"""After this many quiet turns a war is over, and more fighting is a new one."""
_OPENINGS_IN_A_TURN = 2
_THREADS, _MOMENTS = 6, 6


class _OpenThread(Struct):
    title: str
    deeds: list[tuple[Scene, Deed]] = []

    @property
    def turns(self) -> int:
        return len({scene.turn for scene, _ in self.deeds})


class ThreadTracker:
    """Collects the deeds of each war and work."""

    def __init__(self, reader: DeedReader) -> None:
        self.reader, self.story = reader, reader.story
        self.work_of: dict[str, LongWork] = {
            kind: work for work in self.story.works for kind in (*work.begins, *work.goes_on, *work.ends)
        }
        self.current: dict[Hashable, _OpenThread] = {}
        self.wars: list[_OpenThread] = []
        self.works: list[_OpenThread] = []

    def follow_work(self, scene: Scene, outcome: ev.Outcome, deed: Deed | None) -> None:
        """Notes a step of a work. `deed` is None if it is routine. The deed that ends a work says how long it took."""
        work = self.work_of[outcome.kind]
        names = [figure_text(outcome.figures.get(name, "")) for name in work.known_by]
        key = (work.known_by, *names) if "actor" not in work.known_by else (work.known_by, outcome.actor, *names)
        if outcome.kind in work.begins:
            title = " in ".join(filter(None, names))
            self.current.setdefault(key, _OpenThread(capitalized(title)))
        if not (thread := self.current.get(key)):
            return
        thread.deeds.append((scene, deed or self.reader.deed(outcome)))
        if outcome.kind in work.ends:
            began = self.current.pop(key).deeds[0][0]
            if deed and scene.turn - began.turn > 1:
                figures = {"since": began.date, "turns": scene.turn - began.turn + 1}
                deed.remarks = [*deed.remarks, Deed(WORK_DONE.kind, "", figures, Weight.NEWS)]
                self.works.append(thread)

    def follow_wars(self, scene: Scene, paragraphs: list[list[Deed]]) -> list[list[Deed]]:
        """The paragraphs, with a sentence that opens or takes up again the first few wars in them."""
        told: list[list[Deed]] = []
        openings = 0
        for paragraph in paragraphs:
            told.append([])
            for deed in paragraph:
                opening = self._follow_war(scene, deed, paragraph) if deed.war else None
                if opening and openings < _OPENINGS_IN_A_TURN:
                    openings += 1
                    told[-1].append(opening)
                told[-1].append(deed)
        return told

    def _follow_war(self, scene: Scene, deed: Deed, paragraph: list[Deed]) -> Deed | None:
        sides = [self.reader.state.name_of(side) for side in deed.war]
        thread = self.current.get(deed.war)
        if thread is None or scene.turn - thread.deeds[-1][0].turn > _LULL:
            thread = self.current[deed.war] = _OpenThread(f"The {self.story.war} between {' and '.join(sides)}")
            self.wars.append(thread)
        thread.deeds.append((scene, deed))
        began = thread.deeds[0][0]
        figures = {"sides": sides, "war": self.story.war, "since": began.date}
        if began is not scene:
            return Deed(WAR_GOES_ON.kind, "", figures, Weight.NEWS) if thread.deeds[-2][0] is not scene else None
        is_more_than_a_blow = deed.weight > Weight.NEWS or sum(each.war == deed.war for each in paragraph[:50]) > 1
        return (
            Deed(WAR_BEGAN.kind, "", figures, Weight.NEWS) if is_more_than_a_blow and len(thread.deeds) == 1 else None
        )

    def threads(self) -> list[Thread]:
        """The longest wars and works, each told from start to end, in the order in which they began."""
        wars = sorted((war for war in self.wars if war.turns > 1), key=lambda war: -len(war.deeds))
        works = sorted(self.works, key=lambda work: (-work.turns, work.deeds[0][0].turn - work.deeds[-1][0].turn))
        chosen = [*wars[:_THREADS], *works[: _THREADS // 2]]
        prose = ProseWriter(self.reader.narrator)
        chosen.sort(key=lambda thread: thread.deeds[0][0].turn)
        return [Thread(thread.title, list(_moments(thread, prose))) for thread in chosen]


def _moments(thread: _OpenThread, prose: ProseWriter) -> Iterator[Moment]:
    """The first and last turns of a thread and the weightiest between, each by its weightiest deeds."""
    turns = [list(own) for _, own in groupby(thread.deeds, lambda pair: pair[0].turn)]
    between = sorted(turns[1:-1], key=lambda own: -max(deed.weight for _, deed in own))[: _MOMENTS - 2]
    for own in sorted([turns[0], *between, turns[-1]], key=lambda own: own[0][0].turn):
        most = max(deed.weight for _, deed in own)
        deeds = [replace(deed, quotes=(), remarks=()) for _, deed in own if deed.weight == most][-3:]
        scene = own[0][0]
        yield Moment(scene.turn, scene.date, " ".join(sentence.text for sentence in prose.sentences(deeds)))
