"""Checks a ledger: its hashes, then one branch's seals and dice, and whether the rules give its results."""

from collections.abc import Iterator
from contextlib import suppress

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
from turnledger.projections.integrity.rerun import first_difference, rerun_ranges
from turnledger.projections.parallel import TurnRange, on_ranges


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


def check_history(history: History, found: Verification, rules: bool, progress: ProgressCallback | None) -> None:
    """Adds the first problem of each kind to `found`."""
    found.branch, found.head = history.branch, history.log.head.hash
    progress = progress or (lambda done, total: None)
    if not rules:
        found.problems += _check_record(history, found, progress).values()
        return
    ranges = rerun_ranges(history, history.setup_turn)
    with on_ranges(history, first_difference, ranges) as differences:
        # The record counts as the first half of the progress, and the rules as the second.
        problems = _check_record(history, found, lambda done, total: progress(50 * done // total, 100))
        found.problems += problems.values()
        if "fold" in problems:
            return
        if "seal" in problems:
            # A range starts from a sealed snapshot, which now cannot be trusted.
            ranges = [TurnRange(ranges[0].first, ranges[-1].last)]
            differences = iter([first_difference(history, ranges[0])])
        for done, difference in enumerate(differences, start=1):
            progress(50 + 50 * done // len(ranges), 100)
            if difference:
                found.problems.append(difference)
                break
        found.rules_agree = not difference


def _check_record(history: History, found: Verification, progress: ProgressCallback) -> dict[str, str]:
    """Checks the dice, beacons and seals in one pass, and returns the first problem of each kind."""
    state, dice = State(), _DiceChecker(history.log, found)
    first: dict[str, str] = {}
    for entry in history.entries():
        events = history.events_of(entry)
        found.events += len(events)
        for fault in dice.faults(entry, events):
            first.setdefault("dice", fault)
        try:
            for fault in _apply_and_check_beacons(state, events, found):
                first.setdefault("beacon", fault)
        except (KeyError, TypeError, AttributeError):
            first["fold"] = f"Entry {entry.position}, in turn {entry.turn}, changes something that does not exist."
            break
        if entry.seal and entry.schema != history.version:
            found.old_seals += 1
        elif entry.seal and state.digest() == entry.seal:
            found.seals += 1
        elif entry.seal:
            first.setdefault("seal", broken_seal(entry))
        progress(entry.position, history.log.head.position)
    return first


def _apply_and_check_beacons(state: State, events: list[ev.Event], found: Verification) -> Iterator[str]:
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
                found.drand_rounds += 1
                if not drand.is_signature_of(number, event.beacon):
                    yield f"The beacon of turn {state.turn} is not the signature of drand round {number}."
    apply(state, events[start:])


class _DiceChecker:
    """Checks rolls against the dice in force, which can change within an entry, and counts them."""

    def __init__(self, log: BranchLog, found: Verification) -> None:
        promotions = log.catalogue.promotions
        canon_since = promotions[-1].new_position if promotions else 0
        self.off_canon_until = canon_since if log.is_canon else log.head.position
        self.found = found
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
        """A turn keeps its secret, unless a branch takes dice of its own or a promotion, which is public, ends that."""
        if dice.secret == self.secret or (dice.stand_in and entry.position <= self.off_canon_until):
            return True
        return any(isinstance(event, ev.Notice) and event.kind == "promotion" for event in events)

    def _due(self, roll: ev.Roll) -> tuple[list[int], str]:
        if roll.source == "table":
            self.found.table_rolls += 1
            return self.table.get(roll.id, []), "the table dice entered for it are"
        self.found.keyed_rolls += 1
        owner = roll.key_audience
        key = self.keys.get(owner) or self.keys.setdefault(owner, key_for(self.secret, owner))
        return throw(key, roll.id, roll.beacon, roll.sides, len(roll.faces)), "its turn's secret gives"
