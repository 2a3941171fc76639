"""The explanation of a value, as data and as a document."""

from itertools import groupby
from typing import Any

from msgspec import Struct

from turnledger.domain import hints
from turnledger.domain.schema.statements import Statement
from turnledger.projections.described import EventDescription
from turnledger.projections.document import Block, Bullets, Document, Heading, Inline, Item, Link, Paragraph, Strong
from turnledger.projections.log import turn_label
from turnledger.projections.statements import statements_block
from turnledger.projections.why.causes import cause_line


class ValueChange(Struct):
    """One change of the value. `summary` is its before and after in words, and `text` its outcome's sentence."""

    turn: int
    phase: str | None
    outcome: str | None
    key: str | None
    before: Any
    after: Any
    delta: Any
    summary: str
    text: str
    rule: str
    arithmetic: list[str]
    causes: list[EventDescription]


class Why(Struct, kw_only=True):
    """The explanation of a value.

    `changes`, those of turn `since` and later, lead from `opening` to `value`, as turn `turn` left it.

    `complete` says that they go back to the entity's start. `opening_text` is None where there is no opening value to
    give: before that start, or where the viewer did not see it. `rules` states the rules behind the changes, with the
    numbers that they had in turn `turn`.

    `unreplayed` are the turns, newest first, whose changes to a computed value are given without their causes.
    """

    entity: str
    name: str
    field: str
    key: str | None
    viewer: str
    turn: int
    value: Any
    value_text: str
    removed: bool
    computed: bool
    formula: str | None
    since: int
    complete: bool
    opening: Any
    opening_text: str | None
    changes: list[ValueChange]
    title: str
    unreplayed: list[int]
    rules: list[Statement]


def turn_anchor(turn: int) -> str:
    return f"moved/{turn}"


def why_document(why: Why, newest_first: bool = False, linked: bool = False) -> Document:
    """With `linked`, it is for a page: ids are left out, and each unreplayed turn has a link to its `turn_anchor`."""
    blocks: list[Block] = []
    if why.computed and not why.removed:
        formula = f": {why.formula}." if why.formula else "."
        blocks.append(Paragraph(f"The rules work it out from other figures{formula}"))
    opening: list[Block] = []
    if why.opening_text is not None:
        when = "Before these changes" if why.changes else f"As turn {why.since} began"
        opening.append(Paragraph((f"{when} it was ", Strong(why.opening_text), ".")))
    turns: list[Block] = []
    for turn, steps in groupby(why.changes[::-1] if newest_first else why.changes, lambda step: step.turn):
        turns += [Heading(turn_label(turn)), Bullets([_item(step, why.computed, linked) for step in steps])]
        if linked and turn in why.unreplayed:
            turns.append(Paragraph((Link(f"What moved it in turn {turn}", turn_anchor(turn)),)))
    blocks += turns + opening if newest_first else opening + turns
    if not why.changes:
        blocks.append(Paragraph("There is no change to show" + ("." if why.complete else f" since turn {why.since}.")))
    if why.unreplayed and not linked:
        blocks.append(Paragraph((hints.SHOW_EARLIER_CAUSES.format(turn=why.unreplayed[0]),)))
    if not (why.complete or linked):
        blocks.append(Paragraph((hints.SHOW_ALL_CHANGES,)))
    if why.rules:
        blocks += [Heading("The rules behind this"), statements_block(why.rules, in_words=linked)]
    return Document(why.title, blocks)


def _item(step: ValueChange, computed: bool, linked: bool) -> Item:
    details: list[Inline] = [*step.arithmetic]
    details += (cause_line(cause, linked) for cause in step.causes)
    if computed:
        return Item((Strong(step.summary),), details)
    return Item(
        (Strong(step.summary), f": {step.text}", f" (rule {step.rule})" if step.rule and not linked else ""), details
    )
