"""The events of some turns, one a line."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.filter import seen_by
from turnledger.domain.ids import field_name
from turnledger.domain.schema.facts import COMMON, COMPUTED
from turnledger.ledger_store import Entry
from turnledger.projections.described import TYPES, Describer, EventDescription, with_event_ids
from turnledger.projections.document import Block, Bullets, Document, Heading, Mono, Paragraph
from turnledger.projections.history import History
from turnledger.projections.orders import taken_back_ids


def turns_back(history: History, first: int, last: int) -> Iterator[tuple[int, list[Entry]]]:
    """The entries of each turn in a range, from the last turn to the first."""
    for turn, entries in groupby(history.log.backwards(history.log.end_of(last)), lambda entry: entry.turn):
        if turn < first:
            return
        yield turn, list(entries)[::-1]


def events_in(history: History, turn: int, entries: Iterable[Entry]) -> Iterator[tuple[str, ev.Event]]:
    """A turn's unfiltered events with their ids. `turn` is the number that users see."""
    return with_event_ids(turn, (event for entry in entries for event in history.events_of(entry)))


def shown_turn(history: History, turn: int) -> int:
    """A stored turn as users see it: the setup is turn 0 even in a game that moved in."""
    return 0 if turn == history.setup_turn else turn


def turn_label(turn: int) -> str:
    return f"Turn {turn}" if turn else "Setup"


def log(
    history: History, viewer: str, first: int, last: int, actor: str | None, type: str | None, limit: int | None
) -> list[EventDescription]:
    """The events of a range of turns, oldest first; with a limit, the last so many."""
    describe, wanted = Describer(history.rules, history.now.name_of, viewer), _of_type(history, type)
    turns: list[list[EventDescription]] = []
    count = 0
    for stored, entries in turns_back(history, first, last):
        turn, lines = shown_turn(history, stored), []
        events = list(events_in(history, turn, entries))
        # A wrong paste may be one player's orders under another's name.
        withheld = set() if viewer == GM else taken_back_ids([event for _, event in events])
        for event_id, event in events:
            if (event.input if isinstance(event, ev.Lapsed) else event_id) in withheld:
                continue
            # Only what the viewer sees is matched, or a filter would say whose a hidden outcome is.
            seen = seen_by(viewer, event)
            if seen is None or (viewer != GM and isinstance(seen, ev.DiceSet)):
                continue
            if actor in (None, getattr(seen, "actor", GM)) and wanted(seen):
                lines.append(describe(event_id, turn, seen))
        turns.append(lines)
        count += len(lines)
        if limit and count >= limit:
            break
    return [line for lines in reversed(turns) for line in lines][-(limit or 0) :]


def _of_type(history: History, typed: str | None) -> Callable[[ev.Event], bool]:
    """Matches a type of event or a kind of outcome. Computed fields are shown only when asked for."""
    name = typed and field_name(typed)
    known = [*TYPES.values(), *COMMON, *history.rules.facts]
    if name and name not in known:
        name = name.removesuffix("s")
    if name is not None and name not in known:
        raise Refusal(
            f'There is no type of event "{str(typed)[:60]}".{did_you_mean(name, known)}',
            f"The types are {', '.join(sorted(TYPES.values()))}, and each kind of outcome, such as computed.",
        )

    def wanted(event: ev.Event) -> bool:
        kind = event.kind if isinstance(event, ev.Outcome | ev.Notice) else ""
        return name == kind or (name in (None, TYPES[type(event)]) and kind != COMPUTED.kind)

    return wanted


def log_document(lines: list[EventDescription]) -> Document:
    blocks: list[Block] = []
    for turn, own in groupby(lines, lambda line: line.turn):
        items = [(line.text, "  ", Mono(f"[{line.id}]")) if line.id else line.text for line in own]
        blocks += [Heading(turn_label(turn)), Bullets(items)]
    return Document("", blocks or [Paragraph(("No events match. ", hints.SEARCH_ALL_TURNS))])
