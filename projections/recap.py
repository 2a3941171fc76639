"""What a command has just done, as data and as a document for the GM."""

from collections.abc import Iterable

from msgspec import Struct

from turnledger.domain import codec, hints
from turnledger.domain import events as ev
from turnledger.domain.schema import facts
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.state import CAMPAIGN, State
from turnledger.projections.arithmetic import roll_sum
from turnledger.projections.document import Block, Bullets, Document, Inline, Mono, Paragraph, section
from turnledger.projections.sentences import Narrator, few

_ANSWERED_LATE = (
    "Turn {turn} is closed, and the answers to its actions are told in its own reports, not in the next. "
    "If you have posted those by hand already, post them again."
)


class Recap(Struct):
    """What a command did.

    `turn` is the one that the command worked on, and `open_turn` the one that is open after it.

    `held` says that `turn` is being kept open for answers. `silent` names the players who sent no orders for it.
    """

    turn: int
    open_turn: int
    phases: list[str] = []
    news: list[str] = []
    routine: list[str] = []
    failures: list[str] = []
    questions: dict[str, str] = {}
    rolls: dict[str, str] = {}
    ruling: str | None = None
    held: bool = False
    preview: bool = False
    silent: list[str] = []
    warnings: list[str] = []


def recap(rules: RuleSet, state: State, turn: int, events: Iterable[ev.Event]) -> Recap:
    narrator, told = Narrator(rules, state.name_of), Recap(turn, state.turn, held=state.held)
    for event in codec.decode(codec.encode(list(events))):
        if isinstance(event, ev.PhaseResolved):
            told.phases.append(event.phase)
        elif isinstance(event, ev.Ruled):
            told.ruling = event.id
            if not state.done and {key.partition("/")[0] for key in event.questions} == {str(state.turn - 1)}:
                told.warnings = [_ANSWERED_LATE.format(turn=state.turn - 1)]
        elif isinstance(event, ev.Roll):
            told.rolls[event.id] = roll_sum(event)
        elif isinstance(event, ev.Outcome) and event.kind != facts.COMPUTED.kind:
            sentence = narrator.sentence(event)
            asked = [c.key for c in event.changes if (c.entity, c.field) == (CAMPAIGN, "questions") and c.after]
            if asked:
                told.questions[str(asked[0])] = sentence
            elif event.kind == facts.ORDER_FAILED.kind:
                told.failures.append(sentence)
            else:
                (told.news if narrator.fact(event.kind).weight else told.routine).append(sentence)
    return told


def recap_blocks(told: Recap, everything: bool = False) -> list[Block]:
    lines = [*told.news, *(told.routine if everything else ())]
    blocks: list[Block] = [Bullets(lines) if lines or not told.phases else Paragraph("Only routine business.")]
    blocks += section("Orders that failed", [Bullets(told.failures)])
    blocks += section("Questions for the GM", [_by_id(told.questions)])
    if everything:
        blocks += section("Rolls", [_by_id(told.rolls)])
    return blocks


def resolve_document(told: Recap, branch: str | None = None) -> Document:
    """What a resolve did, and what comes next. `branch` is the one that the GM named, if any."""
    details = {"turn": told.turn, "on": f" --branch {branch}" if branch else ""}
    closing: Inline
    if told.preview:
        title, closing = f"A preview of turn {told.turn}", "These are not the real dice. Nothing was recorded."
    elif told.held:
        title = f"Turn {told.turn} is resolved, and held open"
        closing = "Answers that you give now belong to this turn. ", hints.NEXT_AFTER_HOLD.format(**details)
    elif told.open_turn > told.turn:
        title = f"Turn {told.turn} is {'resolved' if told.phases else 'closed'}"
        closing = f"Turn {told.open_turn} is open. ", hints.NEXT_AFTER_TURN.format(**details)
    else:
        title = f"Turn {told.turn} is resolved through {told.phases[-1]}"
        closing = (hints.NEXT_AFTER_PHASE.format(**details),)
    silent = [Paragraph(f"No orders came from {few(told.silent)}.")] if told.silent else []
    return Document(title, [*recap_blocks(told, everything=told.preview), *silent, Paragraph(closing)])


def ruling_document(told: Recap) -> Document:
    """What a ruling did, or in a preview would do."""
    blocks = [*recap_blocks(told, everything=True), *section("Warnings", [Bullets(told.warnings)])]
    dice = "These are not the real dice. " if told.rolls else ""
    closing = f"{dice}Nothing was recorded." if told.preview else f"Recorded as {told.ruling}."
    return Document("", [*blocks, Paragraph(closing)])


def _by_id(lines: dict[str, str]) -> Bullets:
    return Bullets([(Mono(key), f"  {line}") for key, line in lines.items()])
