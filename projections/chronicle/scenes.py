"""Writes one turn as a scene: the GM's and players' own words first, then the news, with the routine set apart."""

from collections.abc import Sequence
from fractions import Fraction

from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.facts import ANSWERED, COMPUTED, RULED_LOCKED, SET_UP, Weight
from turnledger.projections.chronicle.model import RoutineLine, Scene
from turnledger.projections.chronicle.threads import ThreadTracker
from turnledger.projections.dice.chance import chance_of_success
from turnledger.projections.document import Quote
from turnledger.projections.report.notices import turn_notices
from turnledger.projections.report.wording import addressed, roll_line
from turnledger.projections.sentences import label
from turnledger.projections.story.answers import QUESTION, answers_in
from turnledger.projections.story.deeds import (
    GM_NAME,
    GM_NEWS,
    PLAYERS_PROSE,
    DeedReader,
    is_bookkeeping_ruling,
    mentions,
)
from turnledger.projections.story.model import Deed
from turnledger.projections.story.paragraphs import paragraphs
from turnledger.projections.story.prose import ProseWriter
from turnledger.projections.templates import LONG_SHOT, UPSET

LONG_ODDS = Fraction(1, 10)
"""A roll that decides some news is a long shot if it came out a way that was no likelier than this."""
_NEVER_TOLD = (UNEXPLAINED, RULED_LOCKED.kind, SET_UP.kind)


class SceneWriter:
    """Writes the scenes of one viewer, in order.

    With `dice`, each scene keeps its rolls, and with `routine` its routine. With `reign`, an actor's id, it keeps
    only what concerns that actor.
    """

    def __init__(self, reader: DeedReader, viewer: str, dice: bool, routine: bool = True, reign: str = "") -> None:
        self.reader, self.narrator, self.viewer = reader, reader.narrator, viewer
        self.dice, self.routine, self.reign = dice, routine, reign
        self.prose, self.threads = ProseWriter(self.narrator), ThreadTracker(reader)
        self.news: set[str] = set()
        routine_kinds = {kind for kind, fact in self.narrator.facts.items() if not fact.weight}
        self.always_routine = routine_kinds - self.threads.work_of.keys() - set(_NEVER_TOLD)

    def write(self, scene: Scene, events: Sequence[ev.Event], extra: Sequence[Deed] = ()) -> Scene:
        """Writes one turn's scene.

        `events` are those that the viewer sees. `extra` are the chronicler's own deeds, which end the turn.
        """
        self.scene, self.deeds, self.rolls = scene, list[Deed](), dict[str, ev.Roll]()
        self.last_news, self.news, self.remarked = self.news, set(), set[str]()
        self.shortened: list[RoutineLine] = []
        self.episodes: dict[str, str] = {}
        self.reported: set[str] = set()
        self.rulings: list[ev.Ruled] = []
        self.reader.start_turn(events)
        noticed = [event for event in events if type(event) is not ev.Outcome or event.kind == RULED_LOCKED.kind]
        scene.remarks = turn_notices(scene.turn, noticed, self.narrator)
        for event in events:
            if type(event) is ev.Outcome:
                self._take_outcome(event)
            elif type(event) is ev.Roll:
                self.rolls[event.id] = event
                if event.note and self.routine:
                    scene.routine.append(RoutineLine(roll_line(event, self.narrator).text + "."))
            elif type(event) is ev.Noted and (event.headline or self._concerns_reign(event.text, event.audience)):
                (scene.headlines if event.headline else scene.notes).append(self._gm_quote(event.text, event.audience))
            elif type(event) is ev.Ruled:
                self.episodes = self.episodes or answers_in(events)
                self.episodes.setdefault(event.id, event.id)
                self.rulings.append(event)
        self._finish(self._with_reasons(), extra)
        return scene

    def _gm_quote(self, text: str, audience: str) -> Quote:
        return Quote(text, ", ".join(filter(None, [GM_NAME, addressed(audience, self.viewer, self.narrator)])))

    def _concerns_reign(self, text: str, audience: str) -> bool:
        name = self.reign and self.narrator.name_of(self.reign)
        return not self.reign or self.reign in audience.split(",") or name.casefold() in text.casefold()

    def _take_outcome(self, outcome: ev.Outcome) -> None:
        if outcome.kind == COMPUTED.kind:
            if self.routine and (not self.reign or self.reign in mentions(outcome)):
                self.scene.figures.append(self.narrator.sentence(outcome))
            return
        if outcome.kind in self.always_routine and not (self.dice or self.reign or QUESTION in outcome.figures):
            if self.routine:
                self.scene.routine.append(RoutineLine(self.narrator.sentence(outcome)))
        elif outcome.kind not in _NEVER_TOLD:
            self._place(outcome)
        for news in self.reader.implied_news(outcome) if outcome.changes else ():
            self._place(news, is_implied=True)

    def _place(self, outcome: ev.Outcome, is_implied: bool = False) -> None:
        """Puts an outcome in the story, in the routine, or in both if the story shortens it."""
        if self.reign and not self._is_of_reign(outcome):
            return
        causes = outcome.causes or ()
        rolls = [self.rolls[cause] for cause in causes if cause in self.rolls]
        roll_ids = [roll.id for roll in rolls] if self.dice else ()
        sentence = self.narrator.sentence(outcome) if self.routine or self.narrator.fact(outcome.kind).weight else ""
        deed = self._deed(outcome, sentence, rolls)
        if outcome.kind in self.threads.work_of:
            self.threads.follow_work(self.scene, outcome, deed)
        if deed is None:
            if self.routine:
                self.scene.routine.append(RoutineLine(sentence, roll_ids))
            return
        ruling = next((cause for cause in causes if cause in self.episodes), "") if not outcome.phase else ""
        deed.episode = outcome.figures.get(QUESTION) or self.episodes.get(ruling, "")
        if outcome.kind == GM_NEWS:
            self.reported.add(deed.episode)
        if outcome.kind in PLAYERS_PROSE and not deed.kind:
            self.scene.notes += deed.quotes
        elif outcome.kind == GM_NEWS and deed.episode == ruling:
            self.scene.notes += deed.quotes
            self.rulings = [each for each in self.rulings if each.id != ruling]
        elif outcome.kind == ANSWERED.kind:
            # The answer is recorded after its effects, and is told straight after its action.
            action = (at + 1 for at, each in enumerate(self.deeds) if each.episode == deed.episode)
            self.deeds.insert(next(action, len(self.deeds)), deed)
        else:
            self.deeds.append(deed)
        if self.routine and deed.kind and not is_implied:
            self.shortened.append(RoutineLine(sentence, roll_ids))

    def _is_of_reign(self, outcome: ev.Outcome) -> bool:
        about = mentions(outcome)
        if self.reign in about or any(self.reader.public_field(entity, "owner") == self.reign for entity in about):
            return True
        return outcome.kind == GM_NEWS and self._concerns_reign(outcome.figures["text"], outcome.audience)

    def _deed(self, outcome: ev.Outcome, sentence: str, rolls: list[ev.Roll]) -> Deed | None:
        """The outcome's part in the story, or None if it is routine."""
        weight, figures = self.narrator.fact(outcome.kind).weight, outcome.figures
        is_judged = QUESTION in figures and (outcome.kind == ANSWERED.kind or outcome.rule != "questions")
        if not (weight or is_judged) or is_bookkeeping_ruling(outcome):
            return None
        remark = next(filter(None, map(self._long_shot, rolls)), None) if weight and rolls else None
        if not (remark or is_judged or figures.get("text")):
            # What was news last turn, word for word, has become a habit. Within a turn it is told once.
            is_stale = sentence in self.news or (sentence in self.last_news and weight == Weight.NEWS)
            self.news.add(sentence)
            if is_stale:
                return None
        deed = self.reader.deed(outcome, [roll.id for roll in rolls] if self.dice else ())
        if remark:
            deed.weight, deed.remarks = Weight.TURNING_POINT, [remark]
        return deed if deed.kind or deed.quotes else None

    def _long_shot(self, roll: ev.Roll) -> Deed | None:
        if roll.success is None or not roll.luck or roll.id in self.remarked:
            return None
        chance = chance_of_success(roll)
        if chance is None or not 0 < (chance := chance if roll.success else 1 - chance) <= LONG_ODDS:
            return None
        self.remarked.add(roll.id)
        high_succeeds = roll.under == (roll.sign < 0)
        lucky = (roll.success == high_succeeds) == (roll.luck > 0)
        figures = {
            "actor": self.narrator.name_of(roll.actor),
            "purpose": label(roll.purpose),
            "odds": round(1 / chance),
        }
        return Deed((LONG_SHOT if lucky else UPSET).kind, roll.actor, figures, Weight.NEWS)

    def _with_reasons(self) -> list[Deed]:
        """The deeds, with the reason for each ruling ahead of its results, unless an answer or news speaks for it."""
        episodes = {deed.episode for deed in self.deeds}
        spoken = {deed.episode for deed in self.deeds if any(quote.by == GM_NAME for quote in deed.quotes)}
        deeds = list(self.deeds)
        for ruled in self.rulings:
            episode, quote = self.episodes[ruled.id], self._gm_quote(ruled.reason, ruled.audience)
            if episode not in episodes and not self._concerns_reign(ruled.reason, ruled.audience):
                continue
            if episode in spoken and (ruled.audience != PUBLIC or episode in self.reported):
                self.scene.routine += [RoutineLine(f"The GM rules: “{ruled.reason}”")] * self.routine
                continue
            own = (at for at, deed in enumerate(deeds) if deed.episode == episode and QUESTION not in deed.figures)
            deeds.insert(next(own, len(deeds)), Deed("", "", {}, Weight.NEWS, quotes=[quote], episode=episode))
        return deeds

    def _finish(self, deeds: list[Deed], extra: Sequence[Deed]) -> None:
        scene = self.scene
        grouped = self.threads.follow_wars(scene, list(paragraphs(deeds, self.prose)))
        scene.news = [self.prose.sentences(paragraph) for paragraph in (*grouped, extra) if paragraph]
        told = [sentence for paragraph in scene.news for sentence in paragraph]
        scene.turning_points = [sentence for sentence in told if sentence.weight == Weight.TURNING_POINT]
        in_full = {sentence.text for sentence in told}
        scene.routine += [line for line in self.shortened if line.text not in in_full]
        scene.rolls = [roll_line(roll, self.narrator) for roll in self.rolls.values()] if self.dice else []
