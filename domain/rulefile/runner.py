"""Runs one rule for one entity, and gathers its changes into outcomes.

Changes wait in an open outcome for the next sentence, which then tells of them. Those that no sentence follows
get a plain line of their own.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount, tidy
from turnledger.domain.audience import GM, OWN, PUBLIC, overlap, sees
from turnledger.domain.dice_pools import Pool
from turnledger.domain.engine.turn import Turn
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.rolling import RollPlan, roll_pool
from turnledger.domain.formulas.terms import Number, has_arithmetic
from turnledger.domain.ids import slug
from turnledger.domain.rulefile.program import Program, Rule, work_limit
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Entity, Field
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.shapes import Mark

_CITED_ROLLS = 6
_NAMED_SUBJECTS = 4


class PendingChange(Struct, gc=False):
    """A change that waits for a sentence. With no `field`, the entity has come or gone.

    `how` is what a number has gained, or words. `working` is who may see the arithmetic of `amount`.
    """

    entity: Entity
    field: Field | None
    how: Number | str
    label: str = ""
    amount: Amount | None = None
    working: str = PUBLIC


class Runner(Frame):
    """The frame of one rule as it runs. It starts with the `values` of an order's or ruling's slots, if any.

    `actor` is the player that the rule runs for, if any. `subjects` are what it is about, as roll ids name them.
    """

    __slots__ = (
        *("actor", "changed", "dice_label", "gone", "is_open", "me", "program", "rolls", "rule"),
        *("pending", "seen", "subjects", "turn"),
    )

    def __init__(
        self, program: Program, rule: Rule, turn: Turn, me: str | None,
        values: dict[int, Any] | None = None, subjects: Sequence[str] = (),
    ) -> None:  # fmt: skip
        super().__init__(turn, work_limit(turn))
        self.program, self.rule, self.turn, self.throw = program, rule, turn, self._throw
        self.actor, self.seen, self.dice_label, self.is_open = "", rule.seen, "dice", False
        self.values, self.subjects, self.me = values or {}, subjects, me
        self.rolls: list[ev.Roll] = []
        self.pending: list[PendingChange] = []
        self.changed: dict[str, None] = {}
        self.gone: dict[str, Entity] = {}
        if rule.me and me:
            self.values[rule.me.slot] = me
            keepers = turn.index.entities[me].keepers()
            self.actor = "" if keepers == GM or "," in keepers else keepers
            self.subjects = subjects if keepers == me else (me, *subjects)
            self.seen = keepers if rule.seen == OWN else rule.seen
        elif rule.seen == OWN:
            self.seen = GM

    def entity(self, entity_id: str) -> Entity | None:
        """An entity as it is, or as it was when this rule removed it."""
        found: Entity | None = self.turn.index.entities.get(entity_id)
        return found or self.gone.get(entity_id)

    def known_to(self, entity: Entity) -> str:
        return self.turn.index.kinds[type(entity)].audience(entity)

    def readers(self, among: str = "") -> str:
        """The rule's audience, or another, less anyone from whom one of its subjects is hidden at this moment."""
        readers = among or self.seen
        for subject in self.subjects:
            if entity := self.entity(subject):
                kind = self.turn.index.kinds[type(entity)]
                if kind.may_hide:
                    readers = overlap(readers, kind.audience(entity))
        return readers

    def plan(self, actor: str, purpose: str, *more: str) -> RollPlan:
        turn, readers = self.turn, self.readers()
        parts = (str(turn.state.turn), actor or GM, purpose, *map(slug, self.subjects[:_NAMED_SUBJECTS]), *more)
        audience = readers
        if "," in readers:  # A roll has one viewer, whose key it is made with.
            audience = self.actor if self.actor and sees(self.actor, readers) else GM
        return RollPlan(turn.state.next_id("/".join(parts)), actor or GM, purpose, audience)

    def _throw(self, pool: Pool, node: SyntaxNode) -> int:
        """Throws dice that stand in an amount or a condition, and records them as a roll of their own."""
        self.spend(20 * pool.count, node)
        roll = roll_pool(self.turn, self.plan(self.actor, slug(self.rule.name), self.dice_label), pool)
        self.rolls.append(roll)
        self.disclose(roll.audience, node)
        return roll.total

    def begin_change(self, entity: Entity) -> None:
        self.changed[entity.id] = None
        if not self.is_open:
            self._open()

    def _open(self) -> None:
        self.is_open = True
        self.turn.recorder.open(facts.RULE_APPLIED, self.actor, None, GM, {})

    def say(
        self, fact: Fact, to: str, figures: dict[str, Any], private: dict[str, str], anonymous: bool = False
    ) -> None:
        """Records a sentence, with the changes that were waiting for one. An `anonymous` one names no actor."""
        if not self.is_open:
            self._open()
        recorder = self.turn.recorder
        outcome = recorder.current
        for change in self.pending:
            if change.amount and has_arithmetic(change.amount):
                name = change.label if change.entity.id == self.actor else f"{change.label} of {change.entity.name}"
                while name in figures:
                    name += " again" if name.endswith(("change", "again")) else " change"
                figures[name], audience = change.amount, overlap(self._audience(change), change.working)
                if audience != PUBLIC:
                    private[name] = audience
        outcome.kind, outcome.rule, outcome.audience, outcome.working = fact.kind, self.rule.id, to, PUBLIC
        outcome.figures, outcome.private = figures, private or None
        if anonymous:
            outcome.actor = ""
        if self.rolls:
            outcome.causes = (recorder.causes or {}) | {roll.id: roll.audience for roll in self.rolls[-_CITED_ROLLS:]}
        self.pending, self.is_open = [], False
        recorder.__exit__()

    def _audience(self, change: PendingChange) -> str:
        entity = self.entity(change.entity.id) or change.entity
        return self.turn.index.kinds[type(entity)].audience(entity, change.field.seen if change.field else PUBLIC)

    def close(self) -> None:
        """Finishes, and lets go of the reference to itself, so that no collector is needed to free it."""
        if self.is_open:
            self.finish()
        del self.throw

    def finish(self) -> None:
        """Records the changes that no sentence has told of."""
        if not self.is_open:
            return
        listed = [(t, self._audience(t)) for t in self.pending if not (t.field and Mark.SCRATCH in t.field.shape.marks)]
        audiences = (self.readers(), *([self.actor] if self.actor and self.seen != GM else []), GM)
        to = next((each for each in audiences if any(overlap(each, seen) == each for _, seen in listed)), GM)
        shown = [change for change, seen in listed if overlap(to, seen) == to]
        own = [change for change, seen in listed if self.actor and overlap(to, seen) != to and sees(self.actor, seen)]
        figures = {"rule": self.rule.name.replace("_", " ").capitalize(), "changes": _listed(shown)}
        if own:
            figures["own"] = _listed(own)
        self.say(facts.RULE_APPLIED, to, figures, {"own": self.actor} if own else {})


def _listed(changes: list[PendingChange]) -> str:
    """Some changes in words, as in `Eels: scrip +3, xp +1; Moths: grip -2`."""
    by_entity: dict[str, list[str]] = {}
    for change in changes:
        how = change.how if isinstance(change.how, str) else f"{tidy(change.how):+,f}"
        by_entity.setdefault(change.entity.name, []).append(f"{change.label.replace('_', ' ')} {how}".strip())
    return "; ".join(f"{name}: {', '.join(words)}" for name, words in by_entity.items())
