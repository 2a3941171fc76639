"""Finds out whether a half-written order can be finished legally, by trying it against the rules' own checks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import astuple

from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.orders.filing import as_filed
from turnledger.domain.orders.review import check_alone, is_refusal, review
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.forms import Order
from turnledger.projections.editor.estimates import actions_of
from turnledger.projections.editor.layouts import Control, Layout, Values, build_order

MOST_CANDIDATES = 2_000
_PLACEHOLDER = "whatever"
"""Stands for text that the player has yet to write."""
_NUMBERS = (1, 2, 3, 4, 10, 100, 1_000)
_EFFORT = 30_000
"""How many orders one search may check. Past that, it takes whatever is left to be legal."""
_REVIEW_EFFORT = 8
"""Checking an order together with the others costs about this many checks of one alone, and one for each of them."""
_STARTS_PER_REASON, _OWN_STARTS = 3, 40
"""From how many orders with one kind of objection the search goes on: in all, and of the actor's own things."""
_MOST_OPTIONAL = 150
"""How many values of an optional control are tried in the hope of making an order legal."""
_TRIES_IN_VAIN = 2
_TrialKey = tuple[str, frozenset[str], str]
"""A layout's key, a kind of objection, and the name of a control that was changed to get past it."""


class Grade(IntEnum):
    LEGAL = 0
    WARNED = 1
    REFUSED = 2


class Verdict(Struct, frozen=True):
    """How good an order is and, unless it is legal, why. `order` is the one that was tried, if it could be made."""

    grade: Grade
    reason: str = ""
    order: Order | None = None


_Verdicts = dict[tuple[str, frozenset[Any]], Verdict]
"""Verdicts by the key of a layout and the values in its controls."""
_found: WeakKeyDictionary[EntityIndex, dict[str, tuple[list[Order], _Verdicts]]] = WeakKeyDictionary()


def _remembered(view: View, others: Sequence[Order]) -> _Verdicts:
    """What the actor's last search in this world found, if that was beside the same orders.

    The editor's page is made again at each tap, and most of its menus stay as they were.
    """
    by_actor = _found.setdefault(view.index, {})
    if view.viewer not in by_actor or by_actor[view.viewer][0] != list(others):
        by_actor[view.viewer] = list(others), {}
    return by_actor[view.viewer][1]


class LegalitySearch:
    """Judges new orders for one actor, beside the orders that it has already."""

    def __init__(self, view: View, others: Sequence[Order]) -> None:
        self.view, self.others = view, others
        self.actor = view.get(Actor, view.viewer)
        used = sum(actions_of(view, order) for order in others)
        self._actions_left = view.rules.actions(view, self.actor) - used if view.rules.actions else None
        self._effort = _EFFORT
        self._verdicts: _Verdicts = {}
        self._entities: dict[tuple[str, ...], list[str]] = {}
        self._is_own_name, self._could_be_own = cache(self._names_own), cache(self._is_or_is_in_own)
        self._best = _remembered(view, others)
        self._in_vain: Counter[_TrialKey] = Counter()
        self._mattered: set[_TrialKey] = set()

    def is_listed(self, layout: Layout, control: Control) -> bool:
        """Whether the candidates for a control are all the values that it can take."""
        if control.shape.sort not in ("ref", "word"):
            return control.name in layout.form.slot_choices(self.view, self.actor)
        return len(self.candidates(layout, control)) < MOST_CANDIDATES

    def candidates(self, layout: Layout, control: Control) -> list[Any]:
        """The values to try in a control: every word or known entity, or a few numbers."""
        shape = control.shape
        if shape.sort in ("text", "whole") and control.name in (
            choices := layout.form.slot_choices(self.view, self.actor)
        ):
            return list(dict.fromkeys(choices[control.name]))
        if shape.choice:
            return list(shape.choice.words(self.view.tables))
        if shape.sort == "ref":
            known = self._known(shape.kinds)
            return list(filter(self._could_be_own, known)) if control.name in layout.form.own_slots else known
        if shape.sort in ("whole", "decimal"):
            low, high = shape.range.low or 1, shape.range.high
            return [n for n in dict.fromkeys([low, *_NUMBERS]) if low <= n and (high is None or n <= high)] or [high]
        return [True if shape.sort == "bool" else _PLACEHOLDER]

    def with_stand_in_text(self, layout: Layout, values: Values) -> Values:
        """The values, with a placeholder for each text that is needed and has yet to be written."""
        unwritten = (c for c in layout.controls if c.shape.sort == "text" and not (c.optional or c.name in values))
        return {**values, **{c.name: _PLACEHOLDER for c in unwritten if not self.is_listed(layout, c)}}

    def _known(self, kinds: tuple[str, ...]) -> list[str]:
        """The entities to try in a control.

        One's own things come first, but an order seldom names the actor who gives it.
        """
        if kinds not in self._entities:
            view = self.view
            known = [entity for kind in view.index.kinds_named(kinds) for entity in view.all(kind.cls)]
            known.sort(key=lambda entity: (entity.id == view.viewer, not self._is_own(entity)))
            self._entities[kinds] = [entity.id for entity in known[:MOST_CANDIDATES]]
        return self._entities[kinds]

    def _is_own(self, entity: Entity) -> bool:
        """Whether the actor keeps it, or a field of it names the actor, as an owner does."""
        return self.view.viewer in astuple(entity) or self.view.keeps(entity)

    def _is_or_is_in_own(self, entity_id: str) -> bool:
        """Whether it is the actor's own, or is part of something that is, as an institute is of its province."""
        values = astuple(self.view.get(Entity, entity_id))
        return any(self._is_own_name(value) for value in values if isinstance(value, str))

    def best(self, layout: Layout, fixed: Values) -> Verdict:
        """The verdict on the best order that has these values."""
        key = layout.key, frozenset(fixed.items())
        if key not in self._best:
            verdict = self._search(layout, fixed)
            if self._effort <= 0:
                return verdict
            self._best[key] = verdict
        return self._best[key]

    def _search(self, layout: Layout, fixed: Values) -> Verdict:
        """Looks for the best order that has these values.

        The rules check one thing after another, so a new kind of objection means that a change got past the last.
        The search changes one control at a time, and goes on from each change that meets a new kind.
        """
        if layout.form.actions and self._actions_left is not None and layout.form.actions > self._actions_left:
            return Verdict(Grade.REFUSED, f"{self.actor.name} has too few actions left.")
        free = {each.name: self._options(layout, each) for each in layout.controls if each.name not in fixed}
        if lacking := next((each for each in layout.controls if free.get(each.name) == []), None):
            return Verdict(Grade.REFUSED, f"There is nothing to choose for “{lacking.label}”.")
        first = {**fixed, **{name: options[0] for name, options in free.items()}}
        best, starts = self.judge(layout, first), [(first, "")]
        reasons = Counter([_kind_of(best.reason, first)])
        for start, changed in starts:
            if best.grade == Grade.LEGAL:
                break
            for name, values, verdict in self._changes(layout, start, {n: o for n, o in free.items() if n != changed}):
                if verdict.grade == Grade.LEGAL:
                    return verdict
                reasons[kind := _kind_of(verdict.reason, values)] += 1
                # Of two objections, a later one about the actor's own things is nearer to what the player could mean.
                is_nearer = verdict.grade == best.grade and reasons[kind] == 1 and self._names_only_own(values)
                if verdict.grade < best.grade or is_nearer:
                    best = verdict
                is_own = best.grade == Grade.REFUSED and self._is_own_name(values[name])
                if reasons[kind] <= (_OWN_STARTS if is_own else _STARTS_PER_REASON) and verdict.grade == best.grade:
                    starts.append((values, name))
        return best

    def _changes(
        self, layout: Layout, start: Values, options: dict[str, list[Any]]
    ) -> Iterator[tuple[str, dict[str, Any], Verdict]]:
        """The changes to one control that give another verdict, each with the control's name and all the values.

        Most objections, such as that a hero is a rival's, hold whatever is in the other controls. So a control that
        has several times made no difference to a kind of objection, and has never made one, is no longer tried.
        """
        before = self.judge(layout, start)
        kind = _kind_of(before.reason, start)
        for name, choices in options.items():
            key = layout.key, kind, name
            if self._in_vain[key] >= _TRIES_IN_VAIN and key not in self._mattered:
                continue
            for values in ({**start, name: choice} for choice in choices if choice != start[name]):
                verdict = self.judge(layout, values)
                is_unreadable = before.order and not verdict.order
                if verdict.grade == Grade.LEGAL or not (verdict.reason == before.reason or is_unreadable):
                    self._mattered.add(key)
                    yield name, values, verdict
            self._in_vain[key] += 1

    def _names_own(self, value: Any) -> bool:
        name = value[-1] if isinstance(value, tuple) else value
        return isinstance(name, str) and (entity := self.view.find(Entity, name)) is not None and self._is_own(entity)

    def _names_only_own(self, values: Values) -> bool:
        named = (item for value in values.values() for item in (value if isinstance(value, tuple) else [value]))
        entities = (self.view.find(Entity, each) for each in named if isinstance(each, str))
        return all(self._is_own(entity) for entity in entities if entity)

    def _options(self, layout: Layout, control: Control) -> list[Any]:
        values = self.candidates(layout, control)[: _MOST_OPTIONAL if control.optional else None]
        return [*([None] if control.optional else []), *([(value,) for value in values] if control.many else values)]

    def judge(self, layout: Layout, values: Values) -> Verdict:
        """The verdict on one whole order."""
        given = {name: value for name, value in values.items() if value is not None}
        key = layout.key, frozenset(given.items())
        if key not in self._verdicts:
            self._verdicts[key] = self._checked(layout, given) if self._effort > 0 else Verdict(Grade.LEGAL)
        return self._verdicts[key]

    def _checked(self, layout: Layout, values: Values) -> Verdict:
        self._effort -= 1
        order = None
        try:
            order = as_filed(build_order(self.view, layout, values), "new", 1, self.actor, "")
            check_alone(self.view, self.actor, order)
        except NotNow as warning:
            return Verdict(Grade.WARNED, str(warning), order)
        except Illegal as error:
            # The player's own text may pass where the placeholder does not.
            if _PLACEHOLDER in str(error) and _PLACEHOLDER in map(values.get, layout.names(required=True)):
                return Verdict(Grade.LEGAL)
            return Verdict(Grade.REFUSED, str(error), order)
        self._effort -= _REVIEW_EFFORT + len(self.others)
        reviewed = review(self.view, self.actor, self.others, [order])
        (order,), objections = reviewed.orders, [error for _, error in reviewed.objections]
        if refusal := next(filter(is_refusal, objections), None):
            return Verdict(Grade.REFUSED, str(refusal), order)
        return Verdict(Grade.WARNED, str(objections[0]), order) if objections else Verdict(Grade.LEGAL, "", order)


def _kind_of(reason: str, values: Values) -> frozenset[str]:
    """The words of an objection, without the names, numbers and chosen words that vary within one kind."""
    return _words_in(reason).difference(*map(_words_of_value, values.values()))


@lru_cache(maxsize=4096)
def _words_in(reason: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b[a-z]+\b", reason))


@lru_cache(maxsize=4096, typed=True)
def _words_of_value(value: object) -> list[str]:
    return re.findall("[a-z]+", repr(value))
