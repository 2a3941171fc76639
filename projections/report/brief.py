"""A report that fits one chat message: what came of my orders, what was done to me, what changed, what is due."""

from collections.abc import Iterator

from turnledger.domain.audience import PUBLIC, RESERVED
from turnledger.domain.schema.diplomacy_facts import MADE
from turnledger.domain.schema.facts import ACTED, ASKED
from turnledger.domain.words import counted
from turnledger.projections.document import Block, Bullets, Document, Inline, Mono, Paragraph, Strong
from turnledger.projections.formats import FORMATS, write
from turnledger.projections.report.blocks import answer_lines, status_in_words, untold_reason
from turnledger.projections.report.layout import commitment_lines, title_of
from turnledger.projections.report.model import OrderLine, OutcomeLine, Report, TurnSection
from turnledger.projections.report.wording import earlier_answers, heading, tallied

_FITS = ((40, 600), (12, 300), (8, 200), (6, 140), (5, 100), (4, 80), (3, 70), (2, 60), (1, 50), (1, 20), (0, 20))
"""How many items a section keeps and how long each may be, from the most generous to what always fits."""
_NEWS = "News"
_DASH = " — "


def brief_document(report: Report) -> Document:
    """The fullest version that fits a Discord message. Whatever is cut is counted, and the commitments never are."""
    sections, limit = dict(brief_sections(report)), FORMATS["discord"].limit or 0
    for most, length in _FITS:
        # Others' news gives way before anything that is the reader's own.
        for most_news in (most, min(most, 3), 0) if report.viewer not in RESERVED else (most,):
            document = _document(report, sections, most, most_news, length)
            if len(write(document, "discord").encode("utf-16-le")) // 2 <= limit:
                return document
    return document


def _document(report: Report, sections: dict[str, list[str]], most: int, most_news: int, length: int) -> Document:
    private = {PUBLIC: "", "gm": " For the GM only."}.get(report.viewer, f" Private to {report.viewer_name}.")
    blocks: list[Block] = [Paragraph((Strong(_cut(report.date, 60)), f".{_cut(private, 130)}"))]
    left_out = 0
    for title, items in sections.items():
        kept = items[: most_news if title == _NEWS else most]
        left_out += len(items) - len(kept)
        if kept:
            blocks += [Paragraph((Strong(title),)), Bullets([_shortened(item, length) for item in kept])]
    more = f"{counted(left_out, 'more item')}, the rolls and the" if left_out else "the rolls and the"
    blocks += [Paragraph(f"The full report has {more} arithmetic."), Bullets(list(_proof(report)))]
    return Document(_cut(title_of(report), 130), blocks)


def _shortened(item: str, length: int) -> str:
    """An item cut to a length. An order's own words are cut first, to leave room for what came of it."""
    order, dash, outcome = item.partition(_DASH)
    return _cut(_cut(order, max(length - len(outcome) - len(dash), length // 3)) + dash + outcome, length)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def _proof(report: Report) -> Iterator[Inline]:
    """The commitments to the newest turn's dice, which a player needs later to check a proof."""
    for turn in list(report.commitments)[-1:]:
        yield from (line for is_own, line in commitment_lines(report, turn) if is_own)
    yield "Head of the ledger: ", Mono(report.head)


def brief_sections(report: Report) -> Iterator[tuple[str, list[str]]]:
    turns = [each for each in (report.told, report.since) if each]
    orders = [
        order for turn in turns for order in turn.orders if order.actor == report.viewer and _is_told(order, turn)
    ]
    under_orders = {id(line) for order in orders for line in order.results}
    yield "Notices", tallied([*report.notices, *(notice for turn in turns for notice in turn.notices)])
    notes = [note for turn in turns for note in turn.notes]
    pointer = [earlier_answers(report.told.turn)] if report.told.has_earlier_answers else []
    yield "From the GM", [*(note.text for note in notes if note.by == "The GM"), *pointer]
    yield "Letters", [f"{note.by}: “{note.text}”" for note in notes if note.letter]
    told_under: dict[int, OrderLine] = {}
    yield "Your orders", [_order(order, told_under) for order in orders]
    own = [line for turn in turns for line in turn.news if line.yours and id(line) not in under_orders]
    # A new treaty comes before weightier news, which may be its breach.
    own.sort(key=lambda line: (not line.answer, line.kind != MADE.kind, -line.weight))
    ruled = [line for turn in turns for ruling in turn.rulings for line in ruling.results if line.yours]
    yield "What happened to you", tallied(_with_answer(line) for line in [*own, *ruled] if line.weight or line.answer)
    changed = [each for each in report.figures if each.before is not None]
    yield "What changed", [f"{heading(each.field)}: {_shown(each.before)} → {_shown(each.after)}" for each in changed]
    story = [sentence for turn in turns for sentence in turn.story]
    proclaimed = [f"{note.by}: “{note.text}”" for note in notes if note.by != "The GM" and not note.addressed]
    yield _NEWS, [*(sentence.text for sentence in story), *proclaimed]
    waiting = [f"The GM has still to answer: {text}" for text in report.questions.values()]
    yield "What is due", [*filter(None, [report.upcoming]), *report.due, *report.warnings, *waiting]


def _is_told(order: OrderLine, turn: TurnSection) -> bool:
    return (
        order.status != "pending"
        and bool(turn.phases)
        and not (order.form in ("story", "proclaim") and not order.reason)
    )


def _order(order: OrderLine, told_under: dict[int, OrderLine]) -> str:
    """An order with the answer to it, its weightier results or else its last, and why it failed.

    A result that several orders share is told once. `told_under` has the order that each was told under, by its `id`.
    """
    results = [line for line in order.results if line.kind not in (ACTED.kind, ASKED.kind)]
    # A sentence that only passes on the player's own words does not say how the order went.
    unquoted = [line for line in results if not line.text.endswith(f"“{order.text.partition(': ')[2]}”")]
    also = unquoted[-1:] if len(unquoted) < len(results) else []
    chosen = [line for line in results if line.weight or line in also] or results[-1:]
    told = [line.text for line in chosen if told_under.setdefault(id(line), order) is order]
    if chosen and not told:
        told = [f"Together with “{told_under[id(chosen[0])].text}”, above."]
    answers = [text for line in order.results for text in answer_lines(line.answer)]
    outcome = " ".join([*answers, *tallied(told), *untold_reason(order, [line.text for line in chosen])])
    verdict = "failed. " if order.status == "failed" else ""
    return f"{order.text}{_DASH}{verdict}{outcome or status_in_words(order)}"


def _with_answer(line: OutcomeLine) -> str:
    return line.text + _DASH + " ".join(answer_lines(line.answer)) if line.answer else line.text


def _shown(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)
