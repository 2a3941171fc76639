"""Events to and from the JSON that an entry holds."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import msgspec
from msgspec.structs import astuple

from turnledger.domain.audience import sees
from turnledger.domain.events import Bookkeeping, Event, Foldable, Outcome, Roll, Stored


class _SkippedRoll(Stored, tag="roll"):
    """A roll whose fields are left unparsed."""


class _SkippedOutcome(Stored, tag="outcome"):
    """An outcome whose fields are left unparsed."""


class Headline(Stored, tag="outcome"):
    """An outcome's kind and audience, with the rest left unparsed."""

    changes: msgspec.Raw
    kind: str
    rule: msgspec.Raw
    phase: msgspec.Raw
    actor: msgspec.Raw
    audience: str
    figures: msgspec.Raw


class _OutcomeWithoutFigures(Outcome, tag="outcome"):
    """An outcome whose figures are left unparsed."""

    figures: msgspec.Raw  # type: ignore[assignment]


class _OutcomeWithoutDetails(_OutcomeWithoutFigures, tag="outcome"):
    """An outcome whose changes are left unparsed too."""

    changes: msgspec.Raw  # type: ignore[assignment]


def _spell(value: Any) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError(f"{type(value).__name__} cannot be stored")


encode: Callable[[Any], bytes] = msgspec.json.Encoder(enc_hook=_spell).encode
canonical: Callable[[Any], bytes] = msgspec.json.Encoder(order="deterministic").encode

# Each reader parses only the fields that its job needs, and skips the rest of an event unparsed.
decode: Callable[[bytes], list[Event]] = msgspec.json.Decoder(list[Event]).decode
split: Callable[[bytes], list[msgspec.Raw]] = msgspec.json.Decoder(list[msgspec.Raw]).decode
decode_to_fold: Callable[[bytes], list[Foldable]] = msgspec.json.Decoder(list[Foldable]).decode
decode_inputs: Callable[[bytes], Sequence[Stored]] = msgspec.json.Decoder(
    list[Bookkeeping | _SkippedRoll | _SkippedOutcome]
).decode
decode_without_details: Callable[[bytes], Sequence[Event]] = msgspec.json.Decoder(
    list[Bookkeeping | Roll | _OutcomeWithoutDetails]
).decode
decode_headlines: Callable[[bytes], Sequence[Stored]] = msgspec.json.Decoder(
    list[Bookkeeping | _SkippedRoll | Headline]
).decode
_decode_without_figures: Callable[[bytes], list[Any]] = msgspec.json.Decoder(
    list[Bookkeeping | Roll | _OutcomeWithoutFigures]
).decode
_decode_figures = msgspec.json.Decoder(dict[str, Any]).decode


def decode_for(viewer: str, payload: bytes) -> list[Event]:
    """Events with no figures in the outcomes that a viewer does not see. Figures take half the time to parse."""
    events: list[Event] = _decode_without_figures(payload)
    for place, event in enumerate(events):
        if type(event) is _OutcomeWithoutFigures:
            whole = events[place] = Outcome(*astuple(event))
            whole.figures = _decode_figures(event.figures) if sees(viewer, event.audience) else {}
    return events


def as_stored(value: Any) -> Any:
    """A value as it will be once it has been stored and read back."""
    return msgspec.json.decode(encode(value))
