"""What a command has just done, told to the GM who gave it."""

from collections.abc import Iterable

from msgspec import Struct

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.orders.submission import Receipt
from turnledger.domain.schema import facts
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.state import CAMPAIGN, State
from turnledger.projections.arithmetic import roll_sum
from turnledger.projections.document import Block, Bullets, Document, Heading, Mono, Paragraph
from turnledger.projections.sentences import Narrator


class Recap(Struct):
    """`turn` is the one that the command worked on, and `open_turn` the one that is open after it."""

    turn: int
    open_turn: int
    phases: list[str] = []
    news: list[str] = []
    routine: list[str] = []
    failures: list[str] = []
    questions: dict[str, str] = {}
    rolls: dict[str, str] = {}
    ruling: str | None = None


def recap(rules: RuleSet, state: State, turn: int, events: Iterable[ev.Event]) -> Recap:
    narrator, told = Narrator(rules, state.name_of), Recap(turn, state.turn)
    for event in codec.decode(codec.encode(list(events))):
        if isinstance(event, ev.PhaseResolved):
            told.phases.append(event.phase)
        elif isinstance(event, ev.Ruled):
            told.ruling = event.id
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
    if told.failures:
        blocks += [Heading("Orders that failed"), Bullets(told.failures)]
    if told.questions:
        blocks += [Heading(f"Questions for the {GM.upper()}"), _by_id(told.questions)]
    if told.rolls and everything:
        blocks += [Heading("Rolls"), _by_id(told.rolls)]
    return blocks


def _by_id(lines: dict[str, str]) -> Bullets:
    return Bullets([(Mono(key), f"  {line}") for key, line in lines.items()])


def receipts_document(receipts: Iterable[Receipt]) -> Document:
    blocks: list[Block] = []
    for receipt in receipts:
        blocks.append(Heading(f"{'More orders' if receipt.more else 'Orders'} for {receipt.name}, turn {receipt.turn}"))
        blocks.append(Bullets(receipt.understood) if receipt.understood else Paragraph("No orders."))
        notes = {
            "Warnings": [str(warning) for warning in receipt.warnings],
            "Ignored, as quoted or struck out": receipt.ignored,
            "Replaced": receipt.replaced,
            "Standing orders ended": receipt.ended,
        }
        blocks += [block for label, lines in notes.items() if lines for block in (Heading(label, 3), Bullets(lines))]
    return Document("", blocks)
