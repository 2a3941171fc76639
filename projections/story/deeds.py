"""Takes the story out of outcomes: who did what to whom, in words that hold no ids and no mechanics."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.world import World
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema import facts
from turnledger.domain.schema.diplomacy_facts import BREACHED, BREACHED_UNSEEN
from turnledger.domain.schema.entities import kind_name
from turnledger.domain.schema.facts import Weight
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.document import Quote
from turnledger.projections.sentences import HIDDEN, fill
from turnledger.projections.story.model import Deed
from turnledger.projections.templates import OWNER_CHANGED, OWNER_GAINED, OWNER_LOST, RENAMED, TemplateNarrator

GM_NAME = "The GM"
GM_NEWS = "gm_news"
PLAYERS_PROSE = (facts.STORY.kind, facts.PROCLAIMED.kind)
_ONLY_WORDS = (*PLAYERS_PROSE, facts.ACTED.kind, facts.ASKED.kind, facts.ANSWERED.kind, GM_NEWS)
_OWNER_FIELDS = ("owner", "ruler", "holder", "controller")


def mentions(outcome: ev.Outcome) -> set[str]:
    """The entities that an outcome is about."""
    found = {outcome.actor, *(change.entity for change in outcome.changes)}
    for figure in outcome.figures.values():
        if isinstance(figure, dict) and "id" in figure:
            found.add(figure["id"])
        elif isinstance(figure, list):
            found.update(item["id"] for item in figure if isinstance(item, dict) and "id" in item)
    return found


def is_bookkeeping_ruling(outcome: ev.Outcome) -> bool:
    """Whether an outcome only says which number, option or table a ruling changed."""
    told = (facts.CREATED.kind, facts.REMOVED.kind, facts.TRANSFERRED.kind, *_ONLY_WORDS)
    return outcome.rule.startswith("rulings.") and outcome.kind in facts.COMMON and outcome.kind not in told


@cache
def _name_actor_first(templates: tuple[str, ...]) -> bool:
    return all(template.partition("{")[2].startswith("actor}") for template in templates)


class DeedReader:
    """Reads the outcomes that one viewer sees. `world` gives the kinds of entity, and its state the names."""

    def __init__(self, world: World, narrator: TemplateNarrator) -> None:
        self.state, self.narrator, self.story = world.state, narrator, world.rules.storytelling
        self.actor_kind = kind_name(world.rules.actor)
        self.kinds = list(world.index.kinds.values())
        self.cedable = {(kind_name(cession.kind), cession.owner) for cession in world.rules.cessions}
        self.owner_fields = {*_OWNER_FIELDS, *(field for _, field in self.cedable)}
        self._named_ids: set[str] | None = None
        self._last_war: dict[str, tuple[str, ...]] = {}
        self._wars: set[tuple[str, ...]] = set()
        self._events: Sequence[ev.Event] = ()
        self._before: dict[tuple[str, str], Any] | None = None

    def start_turn(self, events: Sequence[ev.Event]) -> None:
        """Starts reading a turn.

        `events` are all that the viewer sees from the start of the turn up to the world's state.
        """
        self._events, self._before, self._last_war, self._wars = events, None, {}, set()
        if self._named_ids is not None and any(field == "name" for _, field in self._changes(by_rulings=True)):
            self._named_ids = None

    @property
    def named(self) -> set[str]:
        if self._named_ids is None:
            self._named_ids = {key for key in self.state.record if self.public_field(key, "name") not in (None, key)}
        return self._named_ids

    def is_actor(self, entity: str) -> bool:
        fields = self.state.record.get(entity)
        return (fields[ev.KIND] if fields else self.before().get((entity, ev.KIND))) == self.actor_kind

    def before(self) -> dict[tuple[str, str], Any]:
        """What each field that changed was before the turn was played. Of the GM's rulings, it looks past only those
        that change an owner or take something out of the game, since the story tells of them.
        """
        if self._before is None:
            told = {ev.KIND, *self.owner_fields}
            ruled = {key: value for key, value in self._changes(by_rulings=True).items() if key[1] in told}
            self._before = self._changes(by_rulings=False) | ruled
        return self._before

    def _changes(self, by_rulings: bool) -> dict[tuple[str, str], Any]:
        """The first value of each field that was changed between phases, or else during them."""
        outcomes = (
            each for each in reversed(self._events) if type(each) is ev.Outcome and bool(each.phase) != by_rulings
        )
        return {(c.entity, c.field): c.before for each in outcomes for c in reversed(each.changes)}

    @cached_property
    def _public(self) -> set[tuple[str, str]]:
        kinds = (kind for kind in self.kinds if not kind.may_hide)
        return {(kind.name, field.name) for kind in kinds for field in kind.fields.values() if field.seen == PUBLIC}

    def public_field(self, entity: str, field: str) -> Any:
        fields = self.state.record.get(entity)
        if fields is None or (fields[ev.KIND], field) not in self._public:
            return None
        return (self.before() if self._before is None else self._before).get((entity, field), fields.get(field))

    def implied_news(self, outcome: ev.Outcome) -> Iterator[ev.Outcome]:
        """News that an outcome's own sentence does not give: a change of owner, whatever caused it, or of name."""
        for change in outcome.changes:
            if change.field not in self.owner_fields and change.field != "name":
                continue
            speaks = self.narrator.fact(outcome.kind).weight and not is_bookkeeping_ruling(outcome)
            comes_or_goes = any(c.field == ev.KIND and c.entity == change.entity for c in outcome.changes)
            if not (speaks or comes_or_goes or change.key) and (news := self._news_of(change)):
                kind, actor, figures = news
                causes = outcome.causes if outcome.kind != UNEXPLAINED else None
                yield ev.Outcome([], kind, "chronicle", outcome.phase, actor, outcome.audience, figures, causes=causes)

    def _news_of(self, change: ev.Change) -> tuple[str, str, dict[str, Any]] | None:
        entity = self._named(change.entity)
        if change.field == "name":
            actor = change.entity if self.is_actor(change.entity) else ""
            return RENAMED.kind, actor, {"former": change.before, "entity": {**entity, "name": change.after}}
        kind = self.state.record.get(change.entity, {}).get(ev.KIND)
        old, new = (
            each if isinstance(each, str) and self.is_actor(each) else "" for each in (change.before, change.after)
        )
        if not (old or new) or not (change.field in _OWNER_FIELDS or (kind, change.field) in self.cedable):
            return None
        if old and new:
            return OWNER_CHANGED.kind, new, {"entity": entity, "former": self._named(old)}
        return (OWNER_GAINED if new else OWNER_LOST).kind, new or old, {"entity": entity}

    def _named(self, entity: str) -> dict[str, str]:
        return {"id": entity, "name": self.state.name_of(entity)}

    def deed(self, outcome: ev.Outcome, rolls: Sequence[str] = (), lift_words: bool = True) -> Deed:
        """An outcome as a deed of at least the weight of news. `lift_words` makes a quotation of anyone's words."""
        about = mentions(outcome) - {"", CAMPAIGN}
        actors = frozenset(filter(self.is_actor, about))
        things = frozenset(about - actors)
        figures = self._with_places(outcome) if self.story.place and things else dict(outcome.figures)
        if outcome.actor:
            figures.setdefault("actor", self.state.name_of(outcome.actor))
        weight = max(self.narrator.fact(outcome.kind).weight, Weight.NEWS)
        changed = things.intersection(change.entity for change in outcome.changes)
        deed = Deed(outcome.kind, outcome.actor, figures, int(weight), actors, things, changed, rolls)
        if outcome.kind in self.story.fighting:
            deed.war = self._sides(outcome, actors, things)
            self._wars.add(deed.war)
        elif outcome.kind in (BREACHED.kind, BREACHED_UNSEEN.kind):
            # A breach is told with its attack, and so a treaty made in the same turn is told ahead of both.
            deed.changed = things
            if tuple(sorted(actors)) in self._wars:
                deed.war = tuple(sorted(actors))
        if lift_words and (outcome.kind in _ONLY_WORDS or isinstance(figures.get("text"), str)):
            self._lift_words(deed, outcome)
        return deed

    def _with_places(self, outcome: ev.Outcome) -> dict[str, Any]:
        """The figures, with words for each place that has only a number. Of a list, only the first gets them."""
        # "Its capital" reads rightly only where the actor has just been named.
        actor = outcome.actor if _name_actor_first(self.narrator.wordings(outcome.kind)) else ""

        def worded(figure: Any) -> Any:
            if isinstance(figure, list) and figure:
                return [worded(figure[0]), *figure[1:]]
            if isinstance(figure, dict) and "id" in figure and figure["id"] == figure.get("name") and self.story.place:
                return {
                    **figure,
                    "name": self.story.place(self, figure["id"], actor) or figure["id"],
                }
            return figure

        return {name: worded(each) if isinstance(each, dict | list) else each for name, each in outcome.figures.items()}

    def _sides(self, outcome: ev.Outcome, actors: frozenset[str], things: frozenset[str]) -> tuple[str, ...]:
        """The actor and its enemy: another actor in the outcome, or whoever owns the place, or its last opponent."""
        owners = (self.public_field(thing, field) for thing in sorted(things) for field in _OWNER_FIELDS)
        enemy = next((each for each in (*sorted(actors), *owners) if each and each != outcome.actor), None)
        if enemy and outcome.actor:
            self._last_war |= dict.fromkeys((outcome.actor, enemy), tuple(sorted((outcome.actor, enemy))))
        return self._last_war.get(outcome.actor, ())

    def _lift_words(self, deed: Deed, outcome: ev.Outcome) -> None:
        """Makes a quotation of somebody's words, where the sentence is nothing else or can stand without them."""
        said = outcome.figures.get("text")
        by_gm = outcome.rule.startswith("rulings.") or not outcome.actor
        quotes = [Quote(said, GM_NAME if by_gm else self.state.name_of(outcome.actor))] if said else []
        if outcome.kind in _ONLY_WORDS and outcome.kind not in self.narrator.templates:
            deed.kind, deed.quotes = "", quotes
            return
        bare = {name: figure for name, figure in deed.figures.items() if name != "text"}
        if quotes and all(HIDDEN not in fill(each, bare) for each in self.narrator.wordings(outcome.kind)):
            deed.figures, deed.quotes = bare, quotes
