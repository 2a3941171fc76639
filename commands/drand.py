"""drand as a turn's beacon: naming a round at the lock, holding the turn to it, and fetching it for the resolve."""

import os
import re
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from turnledger import commands
from turnledger.commands.session import Session
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import PUBLIC
from turnledger.domain.errors import Refusal
from turnledger.domain.lazy import LazyModule
from turnledger.domain.orders.filing import PLAYER, RESTORED
from turnledger.domain.state import State
from turnledger.projections.dice import drand
from turnledger.projections.history import History

if TYPE_CHECKING:
    from http import client as http_client
    from urllib import request as urllib_request
else:
    http_client = LazyModule("http.client")
    urllib_request = LazyModule("urllib.request")

LEAD = timedelta(minutes=5)
"""How far ahead a lock names its round, which is the time that the lock's hash has to reach the players."""
_LONGEST_LEAD = timedelta(days=366)
_TIMEOUT_SECONDS = 5
_ANSWER_BYTES = 4096


class BeaconNotReady(Refusal):
    """The promised round is not due, or no relay gave it. The same resolve can be tried again later."""


class _RelayAnswer(msgspec.Struct):
    signature: str


def source_to_promise(typed: str, state: State, now: datetime) -> str:
    """The source that a lock records: `drand` becomes `drand:ROUND`, and any other source stays as typed."""
    asked = re.fullmatch(r"drand(?:\s*:\s*(.*)|\s+(?:round\s+)?([0-9,]+))?", typed, re.IGNORECASE)
    digits = (asked[1] or asked[2] or "").replace(",", "") if asked else ""
    named = f"drand:{digits}"
    if bound := state.dice.bound:
        if typed and not (asked and (not digits or named == bound)):
            raise Refusal(f"Turn {state.turn} is bound to {bound}, which is out already.", "Name no other source.")
        return bound
    if not asked:
        return typed
    number = drand.round_of(named) if digits else drand.first_round_after(now + LEAD)
    if number is None:
        raise Refusal(f'"{typed[:60]}" is not a round of drand.', 'Write "drand", or name one as in "drand:657413".')
    if not now < drand.due_at(number) < now + _LONGEST_LEAD:
        raise Refusal(
            f"drand round {number} is due at {drand.due_text(number)}.",
            "A lock names a round that is still to come, and at most a year ahead.",
            'Plain "drand" chooses one.',
        )
    return f"drand:{number}"


def bind_due_round(dice: ev.Dice, state: State, now: datetime) -> ev.Dice:
    """The open turn's `dice`, bound to the promised round if that is out. Use it wherever a lock may be taken back."""
    return replace(dice, bound=state.promised_source) if is_due(state.promised_source, now) else dice


def is_due(source: str, now: datetime) -> bool:
    """Whether a source is a round of drand that is out."""
    number = drand.round_of(source)
    return number is not None and drand.due_at(number) <= now


def checked_signature(number: int, given: str, now: datetime) -> str:
    """A round's signature, as given or else from a relay, and verified either way."""
    if given:
        signature = given.replace(" ", "").lower().removeprefix("0x")
        if not drand.is_signature_of(number, signature):
            where = f"It is the `signature` at {drand.round_url(number)}"
            raise Refusal(f"That is not the signature of drand round {number}, which the lock promised.", where)
        return signature
    if now < drand.due_at(number):
        raise BeaconNotReady(f"The turn waits for drand round {number}, which is due at {drand.due_text(number)}.")
    return _fetch(number)


def _fetch(number: int) -> str:
    failures = []
    for relay in os.environ.get("TURNLEDGER_DRAND_RELAYS", "").replace(",", " ").split() or drand.RELAYS:
        try:
            request = urllib_request.Request(drand.round_url(number, relay), headers={"User-Agent": "Turnledger"})
            with urllib_request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                signature = msgspec.json.decode(response.read(_ANSWER_BYTES), type=_RelayAnswer).signature
        except (OSError, http_client.HTTPException, ValueError, msgspec.DecodeError) as error:
            failures.append(f"{relay}: {error}")
            continue
        if drand.is_signature_of(number, signature):
            return signature
        failures.append(f"{relay}: the signature is false")
    problem = f"No relay gave drand round {number}, so the turn waits. ({'; '.join(failures)})"
    raise BeaconNotReady(problem, "Try again later.", hints.GIVE_SIGNATURE.format(url=drand.round_url(number)))


def beacon_notices(campaign: Session, history: History, state: State) -> list[ev.Notice]:
    """What the report must say of the drand round that the open turn is about to be rolled with, if it has one."""
    promised = drand.round_of(state.promised_source)
    if not (promised or any(map(drand.round_of, state.dice.sources.values()))):
        return []
    late = bool(promised and history.log.is_canon and _hash_was_late(campaign, history, drand.due_at(promised)))
    changed = _orders_changed_after_round(history)
    notice = ev.Notice(
        state.next_id(f"{state.turn}/gm/beacon"), "beacon", "", {"orders_changed": changed, "late": late}
    )
    return [notice] if changed or late else []


def _hash_was_late(campaign: Session, history: History, due: datetime) -> bool:
    """Whether the lock's hash missed someone. A public post reaches all. With no connection, nothing is known."""
    sent = commands.deliveries.lock_delivered_at(campaign, history) or {}
    in_time = {audience for audience, moment in sent.items() if moment and moment < due}
    return PUBLIC not in in_time and in_time != sent.keys()


def _orders_changed_after_round(history: History) -> list[str]:
    """The actors whose orders for the open turn came in while its drand round was known, and are not yet flagged."""
    dice, known, actors = history.now.dice, False, set[str]()
    for event in history.inputs(history.open_turn):
        if isinstance(event, ev.DiceSet):
            known = any(map(drand.round_of, [event.dice.bound, *event.dice.sources.values()]))
        elif isinstance(event, ev.ResolveAsked):
            known = bool(drand.round_of(dice.sources.get(event.beacon, "")))
            actors.clear()
        elif isinstance(event, ev.Locked) and event.beacon_from not in ("", dice.bound, *dice.sources.values()):
            known = False  # This lock promises a new beacon, which nobody knew when the orders came.
            actors.clear()
        elif isinstance(event, ev.BlockFiled) and event.source in (PLAYER, RESTORED) and known:
            actors.add(event.actor)
    return sorted(actors)
