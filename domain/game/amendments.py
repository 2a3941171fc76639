"""Puts new rules in force, and tells what has changed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.engine.world import World
from turnledger.domain.game.migration import RecordMigration
from turnledger.domain.orders.filing import review_filed
from turnledger.domain.registry import rule_set
from turnledger.domain.rulefile.compiler import compile_rules
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import stored
from turnledger.domain.schema.treaties import Treaty
from turnledger.domain.state import apply
from turnledger.domain.words import listed

if TYPE_CHECKING:
    from turnledger.domain.game.game import Game


def with_earlier_sentences(old: RuleSet, new: RuleSet) -> ev.RuleSource:
    """The new source, with the sentences that only earlier rules had, so that past turns can still be told."""
    assert new.file
    base = rule_set(new.file.extends).facts if new.file.extends else {}
    earlier = {kind: fact for kind, fact in old.facts.items() if kind not in new.facts and kind not in base}
    retired = {kind: (fact.rule, fact.says, int(fact.weight)) for kind, fact in sorted(earlier.items())}
    return msgspec.structs.replace(new.file.source, retired=retired)


def changes_in_words(old: RuleSet, new: RuleSet) -> list[str]:
    """What differs between the two rulebooks, which hold only what every player may read."""
    before, after = ({(each.group, each.name): each for each in rules.articles} for rules in (old, new))
    before_numbers, after_numbers = (stored(rules.tables()) for rules in (old, new))
    found = {
        "New": [key for key in after if key not in before],
        "Changed": [key for key in after if key in before and before[key] != after[key]],
        "Gone": [key for key in before if key not in after],
    }
    lines = [
        f"{how}: {listed([f'the {group} {name}' for group, name in keys])}." for how, keys in found.items() if keys
    ]
    for name, value in after_numbers.items():
        if not isinstance(value, dict | list) and before_numbers.get(name) != value:
            lines.append(f"{name} is now {value}." if name in before_numbers else f"New: the number {name}, {value}.")
    if off := sorted(new.switched_off - old.switched_off):
        lines.append(f"No longer ordered: {listed(off)}.")
    return [line.replace("_", " ") for line in lines]


def filled_in(world: World[Any, Any], had: dict[str, set[str]]) -> Iterator[Entity]:
    """The entities whose new fields start by a formula, with those filled in."""
    assert world.rules.file
    inherited = (Treaty, *(rule_set(world.rules.file.extends).entities if world.rules.file.extends else ()))
    for entity_id, given in had.items():
        entity = world.get(Entity, entity_id)
        if type(entity) not in inherited and (whole := entity.fill_in(world, given)) != entity:
            yield whole


def amend(game: "Game", amended: ev.Amended) -> None:
    """Records an amendment and puts it in force. Raises a `Refusal`, having changed nothing, if data would be lost."""
    assert amended.source
    old, new = game.rules, compile_rules(msgspec.structs.replace(amended.source, retired={}))
    migration = RecordMigration(game.turn, new)
    migration.refuse_if_lossy()
    amended.source, amended.changes, amended.orders = with_earlier_sentences(old, new), changes_in_words(old, new), []
    figures = {"reason": amended.reason, "changes": " ".join(amended.changes)}
    causes, fact = {amended.id: PUBLIC}, facts.AMENDED
    game.emit(amended, ev.Outcome(migration.changes, fact.kind, fact.rule, "", "", PUBLIC, figures, causes=causes))
    game.load_rules()
    turn = game.turn
    with turn.recorder.citing(causes):
        if started := list(filled_in(turn, migration.unfilled)):
            with turn.outcome(facts.FIELDS_STARTED):
                for entity in started:
                    turn.put(entity)
        if turn.rules.tidy:
            turn.rules.tidy(turn)
    game.computed.record()
    amended.orders, lapses = review_filed(turn)
    apply(game.state, [amended])
    game.emit(*lapses)


def replay_amendment(game: "Game", amended: ev.Amended) -> None:
    """Takes up a recorded amendment again. One that would now lose data lapses."""
    assert amended.source
    if problems := RecordMigration(game.turn, compile_rules(amended.source)).problems:
        unused = msgspec.structs.replace(amended, source=None, changes=[], orders=[])
        game.emit(unused, ev.Lapsed(amended.id, GM, problems[0], GM))
    else:
        amend(game, msgspec.structs.replace(amended))
