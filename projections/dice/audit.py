"""One roll in full. Only its own turn is read, so a long campaign costs no more than a short one."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from fractions import Fraction

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import hints, limits
from turnledger.domain.audience import sees
from turnledger.domain.dice import throw
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import kind_name
from turnledger.domain.schema.shapes import Mark, shapes_of
from turnledger.domain.state import CAMPAIGN
from turnledger.domain.table_dice import read_pattern
from turnledger.projections.arithmetic import dice_of, dice_worth, hidden_parts, is_amount, roll_sum, working
from turnledger.projections.dice import keys
from turnledger.projections.dice.beacons import beacon_sources, doubt_about, exact_text
from turnledger.projections.dice.chance import chance_of_roll
from turnledger.projections.dice.proof import seen_with_dice
from turnledger.projections.dice.wording import percent
from turnledger.projections.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Inline,
    Item,
    Mono,
    Paragraph,
    Table,
    section,
)
from turnledger.projections.entities import cell
from turnledger.projections.history import History
from turnledger.projections.questions import question_as_seen
from turnledger.projections.sentences import Narrator, figure_text, label
from turnledger.projections.statements import path_in_words

_TURN = re.compile(r"\W{0,9}(?:turn\s?|t)?(\d{1,9})[/\\\s,:]", re.IGNORECASE)
_MOST_OFFERED = 12
Seen = list[tuple[ev.Event, ev.Dice]]


class RollEffect(Struct):
    kind: str
    rule: str
    text: str
    changes: list[str]


class KeyCheck(Struct):
    """A roll checked against its key.

    `result` is `matches`, `differs`, `waiting` (the key is not out), `private` (it is another actor's) or `table`
    (no key applies). `owner` is the audience whose key it is.

    """

    result: str
    commitment: str | None = None
    key: str | None = None
    gives: list[int] | None = None
    owner: str = ""


class Audit(Struct, kw_only=True):
    """One roll in full.

    `worth` is what the faces add to the modifiers. `chance` is a fraction: that of success or, with no target, of this
    total or more. It is None where the dice are too many to work out.
    """

    id: str
    turn: int
    phase: str
    actor: str
    name: str
    purpose: str
    audience: str
    dice: str
    faces: list[int]
    source: str
    beacon: str
    worth: int
    modifiers: dict[str, int]
    total: int | None
    target: int | None
    under: bool
    target_working: str
    success: bool | None
    chance: str | None
    summary: str
    because: list[str]
    caused: list[RollEffect]
    check: KeyCheck
    seeded: bool
    beacon_doubt: str = ""
    formula: str = ""
    total_working: str = ""
    """The arithmetic of a total that is more than faces and modifiers."""
    other_dice: list[str] = []
    hidden: list[str] = []
    """Which of the formula's `text`, the `total` and the `target` the viewer may not see."""
    stakes: dict[str, list[str]] = {}
    """The rulings that were to follow from `success` and from `failure`. Like all rulings, only the GM reads them."""


def audit(history: History, typed: str, viewer: str) -> Audit:
    roll, dice, seen = _find(history, typed, viewer)
    state, events = history.now, [event for event, _ in seen]
    narrator, inputs = Narrator(history.rules, state.name_of), {e.id: e for e in events if isinstance(e, ev.Input)}
    outcomes = [e for e in events if isinstance(e, ev.Outcome) and roll.id in (e.causes or ())]
    chance = chance_of_roll(roll)
    formula = roll.formula or ev.RollFormula()
    return Audit(
        id=roll.id,
        turn=dice.turn,
        phase=roll.phase,
        actor=roll.actor,
        name="the GM" if roll.actor == "gm" else state.name_of(roll.actor),
        purpose=roll.note or label(roll.purpose),
        audience=roll.audience,
        dice=dice_of(roll),
        faces=roll.faces,
        source=roll.source,
        beacon=roll.beacon,
        worth=roll.sign * dice_worth(roll),
        modifiers=roll.modifiers,
        total=roll.total,
        target=roll.target,
        under=roll.under,
        target_working=working(roll.target_terms) if is_amount(roll.target_terms) else "",
        success=roll.success,
        chance=None if chance is None else str(chance),
        summary=roll_sum(roll),
        because=[
            f"The question: {narrator.sentence(asking)}"
            if roll.keyed_to and (asking := question_as_seen(history, cause, viewer))
            else _cause(cause, inputs.get(cause))
            for cause in roll.causes or ()
        ],
        stakes=_stakes(roll, inputs),
        caused=[RollEffect(o.kind, o.rule, narrator.sentence(o), _changes(o, history)) for o in outcomes],
        check=_key_check(history, roll, dice, viewer),
        seeded=bool(state.campaign["seed"]),
        beacon_doubt=roll.beacon and doubt_about(roll.beacon, beacon_sources(events)[roll.beacon]),
        formula=formula.text,
        total_working=(formula.working and (working(formula.working) or str(formula.working["="]))) or "",
        other_dice=[
            f"{e.id}: {dice_of(e)}, {roll_sum(e)}" for e in events if isinstance(e, ev.Roll) and e.id in formula.others
        ],
        hidden=hidden_parts(roll),
    )


def _find(history: History, typed: str, viewer: str) -> tuple[ev.Roll, ev.Dice, Seen]:
    """Finds a roll by its id. An id without its turn means the open turn or, failing that, the last one resolved."""
    typed = typed.strip()[: limits.LINE_LENGTH]
    if found := _TURN.match(typed + " "):
        turns, rest = [history.turn(int(found[1]), open_too=True)], typed[found.end() :]
    else:
        turns, rest = [history.open_turn, history.resolved], typed
    offered: list[str] = []
    for turn in turns:
        seen = list(seen_with_dice(history, turn, viewer))
        rolls = {event.id: (event, dice) for event, dice in seen if isinstance(event, ev.Roll)}
        exact, loose = f"{turn}/{read_pattern(rest)}", slug(f"{turn} {rest}")
        meant = [exact] if exact in rolls else [each for each in rolls if slug(each) == loose]
        if len(meant) == 1:
            return *rolls[meant[0]], seen
        offered += rolls
    where = " or ".join(str(turn) for turn in sorted(turns) if turn > history.setup_turn)
    raise Refusal(
        f'There is no roll "{typed[:100]}" {f"in turn {where}" if where else "in the setup"}.{_near(rest, offered)}',
        "An id reads TURN/ACTOR/PURPOSE.",
        hints.LIST_ROLLS,
    )


def _near(typed: str, ids: list[str]) -> str:
    words = slug(typed).split("-")
    near = [each for each in ids if all(word in each.partition("/")[2] for word in words)]
    if not near:
        by_slug = {slug(each.partition("/")[2]): each for each in ids}
        near = [by_slug[each] for each in get_close_matches(slug(typed)[:200], by_slug, n=3, cutoff=0.7)]
    if len(near) == 1:
        return f' Did you mean "{near[0]}"?'
    shown = near[:_MOST_OFFERED] + ["and others"] * (len(near) > _MOST_OFFERED)
    return "\n  ".join([" Did you mean one of these?", *shown]) if near else ""


def _stakes(roll: ev.Roll, inputs: Mapping[str, ev.Input]) -> dict[str, list[str]]:
    for asked in inputs.values():
        if isinstance(asked, ev.RollAsked) and asked.roll_id == roll.id:
            stakes = {"success": asked.success, "failure": asked.failure}
            return {when: [act.text for act in stake.acts] for when, stake in stakes.items() if stake and stake.acts}
    return {}


def _cause(cause: str, event: ev.Input | None) -> str:
    if isinstance(event, ev.OrderGiven):
        return f"The order “{event.text}”"
    if isinstance(event, ev.Ruled):
        return f"A ruling: “{event.reason}”"
    return f"The ruling {cause}" if "/gm/ruling/" in cause else cause


def _changes(outcome: ev.Outcome, history: History) -> list[str]:
    """An outcome's changes in words, apart from entities that come or go and the rules' own bookkeeping."""
    state, classes = history.now, {kind_name(cls): cls for cls in history.rules.all_entities}
    skipped = {CAMPAIGN, *(change.entity for change in outcome.changes if change.field == ev.KIND)}

    lines = []
    for change in (each for each in outcome.changes if each.entity not in skipped):
        cls = classes.get(state.record.get(change.entity, {}).get(ev.KIND, ""))
        shape = shapes_of(cls).get(change.field) if cls else None
        if shape and (Mark.SCRATCH in shape.marks or any(part.struct for part in (shape, *shape.parts))):
            continue
        before, after = (
            figure_text(cell(shape, value, state) if shape and change.key is None else value)
            for value in (change.before, change.after)
        )
        key = f" ({state.name_of(change.key)})" if change.key else ""
        lines.append(f"{state.name_of(change.entity)}, {label(change.field)}{key}: {before} → {after}")
    return lines


def _key_check(history: History, roll: ev.Roll, dice: ev.Dice, viewer: str) -> KeyCheck:
    if roll.source == "table":
        return KeyCheck("table")
    owner = roll.key_audience
    if not sees(viewer, owner):
        return KeyCheck("private", owner=owner)
    commitment = keys.commitments_of(dice, [owner])[owner]
    if not keys.is_out(history, dice):
        return KeyCheck("waiting", commitment, owner=owner)
    key = keys.keys_of(dice, [owner])[owner]
    gives = throw(bytes.fromhex(key), roll.id, roll.beacon, roll.sides, len(roll.faces))
    return KeyCheck("matches" if gives == roll.faces else "differs", commitment, key, gives, owner)


def audit_document(found: Audit, in_words: bool = False) -> Document:
    """`in_words` names each rule as the Rules page does, and not by its id."""
    named = (lambda rule: f"“{path_in_words(rule)}”") if in_words else str
    when = f"turn {found.turn}" + (f", {found.phase} phase" if found.phase else "")
    terms = [(f"{found.dice} showing {', '.join(map(str, found.faces))}", found.worth)]
    terms += [(name.replace("_", " "), value) for name, value in found.modifiers.items()]
    blocks: list[Block] = [
        Paragraph(f"Rolled for {found.name} in {when}: {found.purpose}."),
        *([Paragraph(("The formula was ", Mono(found.formula), "."))] if found.formula else []),
        Paragraph(found.summary),
    ]
    if found.total is not None and not found.total_working:
        blocks.append(Table(["Term", "Adds"], [*terms, ("Total", found.total)]))
    if found.other_dice:
        blocks += [Paragraph("These dice went into it too:"), Bullets(found.other_dice)]
    if found.target is not None:
        how = f": {found.target_working}" if found.target_working else ""
        blocks.append(Paragraph(f"The target was {found.target} or {'less' if found.under else 'more'}{how}."))
    blocks.append(Paragraph(_chance_text(found)))
    blocks += section("Because of", [Bullets(found.because)])
    blocks += section("The stakes", [Bullets([Item(f"On {when}:", acts) for when, acts in found.stakes.items()])])
    caused = [
        Item(f"{each.text} (rule {named(each.rule)})" if each.rule else each.text, each.changes)
        for each in found.caused
    ]
    blocks += [Heading("What it caused"), Bullets(caused) if caused else Paragraph("No outcome shown here cites it.")]
    return Document(f"Roll {found.id}", [*blocks, Heading("The dice"), *_check_blocks(found)])


def _chance_text(found: Audit) -> str:
    if {"total", "target"} & set(found.hidden):
        return "The chance is left out, since it would give away a number that is hidden from you."
    what = f"a total of {found.total} or more" if found.target is None else "meeting it"
    if found.chance is None:
        return f"These dice are too many, or too entangled, to work out the chance of {what}."
    chance = Fraction(found.chance)
    exact = f" (exactly {found.chance})" if 1 < chance.denominator < 10**12 else ""
    return f"The chance of {what} was {percent(chance, 2)}{exact}."


def _check_blocks(found: Audit) -> list[Block]:
    check = found.check
    verdict = {
        "table": "These dice were thrown at a table and entered by the GM. No key can prove them.",
        "private": f"This check answers a question, so its dice come from the key of {found.name}, who can check them.",
        "waiting": f"The key is not out until canon has resolved turn {found.turn}. Keep the commitment until then.",
        "matches": f"The key gives these faces. Compare its commitment with the one published for turn {found.turn}.",
        "differs": f"THE FACES DO NOT FOLLOW FROM THE KEY, which gives {figure_text(check.gives)}.",
    }[check.result]
    values = {f"Commitment ({check.owner})": check.commitment, "Key": check.key, "Beacon": exact_text(found.beacon)}
    lines: list[Inline] = [(f"{name}: ", Mono(value)) for name, value in values.items() if value and check.commitment]
    if found.beacon_doubt and check.commitment:
        lines.append(f"The beacon is in doubt. {found.beacon_doubt}")
    if found.seeded and check.commitment:
        lines.append("This campaign has a seed, so anyone who knows it knows every die.")
    return [Paragraph(verdict), Bullets(lines)]
