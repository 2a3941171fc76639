"""Events to and from the JSON that an entry holds."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import msgspec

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


class _OutcomeWithoutDetails(Outcome, tag="outcome"):
    """An outcome whose changes and figures are left unparsed."""

    changes: msgspec.Raw  # type: ignore[assignment]
    figures: msgspec.Raw  # type: ignore[assignment]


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


def as_stored(value: Any) -> Any:
    """A value as it will be once it has been stored and read back."""
    return msgspec.json.decode(encode(value))
