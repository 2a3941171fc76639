"""Checks a ledger: its hashes, then one branch's seals and dice, and whether the rules give its results."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.dice import key_for, throw
from turnledger.domain.state import State, apply
from turnledger.ledger_store import CATALOGUE, BranchLog, ChainCheck, Damaged, Entry, Ledger, StoreError
from turnledger.projections.dice import drand
from turnledger.projections.dice.beacons import doubt_about, exact_text
from turnledger.projections.dice.proof_check import faces_text
from turnledger.projections.history import History, ProgressCallback
from turnledger.projections.integrity.findings import Verification
from turnledger.projections.integrity.replay import broken_seal
from turnledger.projections.integrity.rerun import Rerun, entries_in, rerun_ranges
from turnledger.projections.parallel import TurnRange, on_ranges

_FOLD_ERRORS = (KeyError, TypeError, AttributeError)
"""What folding raises when an event changes something that does not exist."""
_OUTSIDE_DICE = "outside dice"
"""Counts the beacons and the changes of secret. The rules take those as given, so running them checks neither."""


def hashes_checked(ledger: Ledger, stored: ChainCheck) -> Verification:
    problems = [fault.message for fault in stored.faults]
    problems += [_damage(ledger, stored, damage) for damage in stored.damage.values()]
    problems += [
        f'The snapshot at entry {position} of branch "{branch}" is not the one that was sealed.'
        for branch, position in stored.bad_snapshots
    ]
    return Verification(not problems, stored.stored, stored.intact, stored.snapshots, problems)


def _damage(ledger: Ledger, stored: ChainCheck, damage: Damaged) -> str:
    if damage.branch != CATALOGUE and stored.intact.get(damage.branch):
        with suppress(StoreError):  # The damage must be told even where the branch cannot be opened.
            last = ledger.log(damage.branch).at(damage.position - 1)
            return f"{damage.message} The entry before it is `{last.label}`, in turn {last.turn}."
    return damage.message


class _RangeCheck(Struct):
    """What was found in a range of turns. `problems` has the first of each kind, and `counts` are `Verification`'s."""

    counts: Counter[str] = field(default_factory=Counter)
    problems: dict[str, str] = {}
    doubts: list[str] = []
    difference: str | None = None


def check_history(history: History, found: Verification, rules: bool, progress: ProgressCallback | None) -> None:
    """Adds the first problem of each kind to `found`."""
    found.branch, found.head = history.branch, history.log.head.hash
    progress = progress or (lambda done, total: None)
    checks = _check_ranges(history, progress) if rules else [_check_record(history, None, progress)]
    problems: dict[str, str] = {}
    for check in checks:
        problems |= {kind: problem for kind, problem in check.problems.items() if kind not in problems}
        found.doubts += check.doubts
        for name, count in check.counts.items():
            setattr(found, name, getattr(found, name) + count)
    found.problems += problems.values()
    if rules and "fold" not in problems:
        differences = [check.difference for check in checks if check.difference]
        found.problems += differences[:1]
        found.rules_agree = not differences


def _check_ranges(history: History, progress: ProgressCallback) -> list[_RangeCheck]:
    """Checks the record and the rules, in ranges side by side."""
    ranges, checks = rerun_ranges(history, history.setup_turn), list[_RangeCheck]()
    with on_ranges(history, _check_range, ranges) as results:
        for check in results:
            checks.append(check)
            progress(len(checks), len(ranges))
            if check.problems.keys() & {"seal", "fold"}:
                break
    if len(checks) < len(ranges):  # The next range starts from a sealed snapshot, which now cannot be trusted.
        return [_check_range(history, TurnRange(ranges[0].first, ranges[-1].last))]
    return checks


def _check_range(history: History, turns: TurnRange) -> _RangeCheck:
    """Runs the rules on a range. If they make its very events and seals, its dice and seals need no other check."""
    counts = Counter[str]()
    try:
        rerun = Rerun(history, turns)
        difference = rerun.run(partial(_count, counts))
    except _FOLD_ERRORS:
        if "fold" in (check := _check_record(history, turns)).problems:
            return check
        raise
    if rerun.exact and not difference and not counts.pop(_OUTSIDE_DICE, 0):
        return _RangeCheck(counts)
    return replace(_check_record(history, turns), difference=difference)


def _count(counts: Counter[str], events: list[ev.Event]) -> None:
    counts["events"] += len(events)
    for event in events:
        if type(event) is ev.Roll:
            counts[f"{event.source}_rolls"] += 1
        elif type(event) is ev.TurnClosed:
            counts["seals"] += 1
        elif type(event) is ev.DiceSet or (type(event) is ev.PhaseResolved and event.beacon):
            counts[_OUTSIDE_DICE] += 1


def _check_record(history: History, turns: TurnRange | None, progress: ProgressCallback | None = None) -> _RangeCheck:
    """Checks the dice, beacons and seals of some turns, or of all, in one pass."""
    found, state = _RangeCheck(), None
    dice = _DiceChecker(history.log, found.counts)
    for entry in entries_in(history, turns) if turns else history.entries():
        events = history.events_of(entry)
        found.counts["events"] += len(events)
        for fault in dice.faults(entry, events):
            found.problems.setdefault("dice", fault)
        try:
            state = state or history.state_at(entry.position - 1)
            for fault in _apply_and_check_beacons(state, events, found):
                found.problems.setdefault("beacon", fault)
        except _FOLD_ERRORS:
            where = f"Entry {entry.position}, in turn {entry.turn}"
            found.problems["fold"] = f"{where}, changes something that does not exist."
            break
        if entry.seal and entry.schema != history.version:
            found.counts["old_seals"] += 1
        elif entry.seal and state.digest() == entry.seal:
            found.counts["seals"] += 1
        elif entry.seal:
            found.problems.setdefault("seal", broken_seal(entry))
        if progress:
            progress(entry.position, history.log.head.position)
    return found


def _apply_and_check_beacons(state: State, events: list[ev.Event], found: _RangeCheck) -> Iterator[str]:
    """Folds an entry's events, and checks each beacon against its source as the turn first uses it."""
    start = 0
    for place, event in enumerate(events):
        if type(event) is ev.PhaseResolved and event.beacon:
            apply(state, events[start:place])
            is_new, start = event.beacon not in state.done.values(), place + 1
            apply(state, [event])
            source = state.dice.sources[event.beacon]
            if is_new and (doubt := doubt_about(event.beacon, source)):
                found.doubts.append(f"Turn {state.turn} has the beacon “{exact_text(event.beacon)}”. {doubt}")
            if is_new and (number := drand.round_of(source)):
                found.counts["drand_rounds"] += 1
                if not drand.is_signature_of(number, event.beacon):
                    yield f"The beacon of turn {state.turn} is not the signature of drand round {number}."
    apply(state, events[start:])


class _DiceChecker:
    """Checks rolls against the dice in force, which can change within an entry, and counts them."""

    def __init__(self, log: BranchLog, counts: Counter[str]) -> None:
        promotions = log.catalogue.promotions
        canon_since = promotions[-1].new_position if promotions else 0
        self.off_canon_until = canon_since if log.is_canon else log.head.position
        self.counts = counts
        self.secret = ""
        self.keys: dict[str, bytes] = {}
        self.table: dict[str, list[int]] = {}

    def faults(self, entry: Entry, events: list[ev.Event]) -> Iterator[str]:
        for event in events:
            if isinstance(event, ev.Roll):
                due, source = self._due(event)
                if event.faces != due:
                    shown = faces_text(event.faces)
                    yield f"The roll {event.id} shows {shown}, and {source} {faces_text(due) or 'none'}."
            elif isinstance(event, ev.TurnOpened | ev.DiceSet):
                if isinstance(event, ev.DiceSet) and not self._may_follow(event.dice, entry, events):
                    yield f"Entry {entry.position} swaps the secret of turn {event.dice.turn} for another."
                self.secret, self.keys, self.table = event.dice.secret, {}, dict(event.dice.table)
            elif isinstance(event, ev.TableDice):
                self.table |= event.faces

    def _may_follow(self, dice: ev.Dice, entry: Entry, events: list[ev.Event]) -> bool:
        """A turn keeps its secret, unless a branch takes dice of its own or a public notice says otherwise.

        That is the notice of a promotion, or of a restore that keeps the dice which a promotion gave the turn.
        """
        if dice.secret == self.secret or (dice.stand_in and entry.position <= self.off_canon_until):
            return True
        notices = (event for event in events if isinstance(event, ev.Notice))
        return any(n.kind == "promotion" or (n.kind == "restore" and "new_secret" in n.details) for n in notices)

    def _due(self, roll: ev.Roll) -> tuple[list[int], str]:
        if roll.source == "table":
            self.counts["table_rolls"] += 1
            return self.table.get(roll.id, []), "the table dice entered for it are"
        self.counts["keyed_rolls"] += 1
        owner = roll.key_audience
        key = self.keys.get(owner) or self.keys.setdefault(owner, key_for(self.secret, owner))
        return throw(key, roll.id, roll.beacon, roll.sides, len(roll.faces)), "its turn's secret gives"
