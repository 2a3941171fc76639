"""`restore`: puts a backup in the ledger's place, and keeps the ledger that it replaces."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.arguments import checked_text
from turnledger.commands.backup import damage_of
from turnledger.commands.delivery.location import has_store
from turnledger.commands.drand import bind_due_round, is_due
from turnledger.commands.schedule.origin import forget_origin
from turnledger.commands.session import Location, Session, system_clock
from turnledger.commands.turn_secrets import set_dice
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.beacons import rolled_dice
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.state import apply
from turnledger.domain.words import numbered_names
from turnledger.ledger_store import Ledger, StoreError, is_url
from turnledger.ledger_store.catalogue import EntryRef
from turnledger.ledger_store.errors import NoLedger, NotALedger, Unreadable
from turnledger.ledger_store.locations import file_at
from turnledger.ledger_store.salvage import move_aside
from turnledger.ledger_store.transfer import Exporter, import_lines
from turnledger.projections.document import Document, Paragraph
from turnledger.projections.history import History


class Restored(Struct):
    """The result of `restore`.

    `turn` is the open turn now. `replaced` is where the former ledger was kept, if there was one.

    `former_turn` is the turn that it had reached, if it had gone past the backup. `unreadable` says that it was
    missing, or too damaged to show whether it had. In either case, players are told.
    """

    turn: int
    replaced: str | None
    former_turn: int | None
    paused: bool
    connected: bool
    unreadable: bool = False


class _FormerLedger(Struct):
    """What a restore has found out about the ledger that it replaces, as `Restored` gives it."""

    turn: int | None = None
    unreadable: bool = False


def restore(location: Location, backup: Location, reason: str = "", caller: str = "") -> Restored:
    """Checks a backup, and puts it in place of the ledger at `location`, which may be missing or damaged."""
    reason = reason and checked_text(reason, "The reason")
    kept = _name_for_replaced(location)
    with Ledger.open(file_at(backup)) as source:
        if not is_url(location) and file_at(location).exists() and file_at(location).samefile(backup):
            raise Refusal(Problem("This is the ledger itself.", str(backup)), "Name a backup of it.")
        if damage := damage_of(source.verify()):
            raise Refusal(Problem(damage[0], str(backup)), "Nothing was restored. Try another backup.")
        try:
            with Ledger.open(location) as present, _scratch_copy(source.copy_to) as restored:
                former = _replace_in_place(present, restored.acting_as(caller), kept, reason)
        except (NoLedger, NotALedger, Unreadable):
            with _scratch_copy(source.copy_to) as restored:
                former = _replace_file(location, restored.acting_as(caller), kept, reason)
    with Session.open(location) as campaign:
        state, connected = campaign.history().now, has_store(campaign.ledger)
    replaced = str(kept) if kept.exists() else None
    return Restored(state.turn, replaced, former.turn, state.schedule is not None, connected, former.unreadable)


@contextmanager
def _scratch_copy(create: Callable[[Path], Ledger]) -> Iterator[Session]:
    """A ledger that `create` makes in a temporary folder."""
    with TemporaryDirectory(prefix="turnledger-") as folder, Session(create(Path(folder, "ledger"))) as campaign:
        yield campaign


def _name_for_replaced(location: Location) -> Path:
    """An unused name beside the ledger or, for one in PostgreSQL, in the current folder."""
    path = Path("campaign.ledger") if is_url(location) else file_at(location)
    names = map(path.with_name, numbered_names(f"{path.stem}-replaced-{system_clock():%Y%m%d-%H%M%S}", path.suffix))
    return next(name for name in names if not os.path.lexists(name))


def _replace_in_place(present: Ledger, restored: Session, kept: Path, reason: str) -> _FormerLedger:
    """Replaces the history in one transaction, which keeps the sign-in links and lets a running server carry on."""
    _check_same_campaign(present, restored)
    with present.restoring() as replace_with:
        present.backup(kept)
        try:
            former = _carry_over(present, restored, reason)
            replace_with(restored.ledger)
        except BaseException:
            kept.unlink()
            raise
    forget_origin(present)
    return former


def _replace_file(location: Location, restored: Session, kept: Path, reason: str) -> _FormerLedger:
    """Creates the ledger anew, where there is none or SQLite cannot use its file. What can be read of it is used."""
    former, links = None, list[bytes]()
    with suppress(StoreError), Ledger.open(location) as present:
        _check_same_campaign(present, restored)
        former = _carry_over(present, restored, reason)
        links = present.side_records("links")
    if former is None:
        former = _record_unreadable(restored, reason)
    if not is_url(location):
        move_aside(file_at(location).resolve(), kept)
    with restored.ledger.copy_to(location) as ledger, ledger.burst():
        for link in links:
            ledger.side_append("links", link)
    return former


def _check_same_campaign(present: Ledger, restored: Session) -> None:
    with suppress(StoreError):
        if present.identity != restored.ledger.identity:
            name = restored.history().now.campaign["name"]
            problem = f'That is a backup of another campaign, "{name}", which was created separately.'
            raise Refusal(problem, "Nothing was restored.", hints.OPEN_BACKUP)


def _carry_over(present: Ledger, restored: Session, reason: str) -> _FormerLedger:
    """Records a notice and canon's dice in the backup, if canon has gone past it."""
    with ExitStack() as stack:
        campaign, damaged = Session(present), damage_of(present.verify())
        if damaged:
            try:
                intact = _scratch_copy(lambda path: import_lines(path, Exporter(present)))
                campaign = stack.enter_context(intact)
            except StoreError:
                return _record_unreadable(restored, reason)
        later = campaign.history()
        if restored.ledger.holds(EntryRef.of(later.log.head)):
            # The damaged part may have gone further than the part that can be read.
            return _record_unreadable(restored, reason) if damaged else _FormerLedger()
        write(restored, "restore", lambda work: _record_restore(work, later, reason))
        return _FormerLedger(later.open_turn)


def _record_unreadable(restored: Session, reason: str) -> _FormerLedger:
    """Records a notice in the backup that play may have gone past it."""

    def act(work: UnitOfWork) -> None:
        state = work.game.state
        work.game.emit(ev.Notice(state.next_id(f"{state.turn}/gm/restore"), "restore", reason, {"turn": state.turn}))

    write(restored, "restore", act)
    return _FormerLedger(unreadable=True)


def _record_restore(work: UnitOfWork, later: History, reason: str) -> None:
    game, state, turn = work.game, work.game.state, work.game.state.turn
    dice = {each.turn: each for each in (*state.reserved, state.dice)}
    for each in _dice_since(later, turn, work.now):
        own = dice.get(each.turn)
        if own and own.secret == each.secret:
            dice[each.turn] = replace(each, table=own.table | each.table, beacons=own.beacons | each.beacons)
        elif each.turn > turn or (each.turn == turn and not state.done):
            # A promoted branch's dice are canon's now, and a new branch of the same name must not take them up.
            dice[each.turn] = replace(each, stand_in="")
    details = {"turn": turn, "former_turn": later.open_turn, "former_head": later.log.head.hash}
    if dice[turn].secret != state.dice.secret:
        details["new_secret"] = True
    game.emit(ev.Notice(state.next_id(f"{turn}/gm/restore"), "restore", reason, details))
    set_dice(game, dice[turn], [dice[n] for n in sorted(dice) if n > turn])
    if not state.dice.bound and is_due(state.lock_source, work.now):
        why = "The backup's lock promised a round that was given up, and has come out since."
        game.emit(ev.Unlocked(state.next_id(f"{turn}/gm/unlock"), why))


def _dice_since(history: History, turn: int, now: datetime) -> Iterator[ev.Dice]:
    """Each turn's dice as it left them, from `turn` on, and then those that are reserved."""
    if turn < history.open_turn:
        state = history.state(turn - 1)
        for event in history.events(turn, history.resolved):
            if isinstance(event, ev.TurnClosed):
                yield rolled_dice(state)
            apply(state, [event])
    if history.now.open:
        yield bind_due_round(rolled_dice(history.now), history.now, now)
        yield from history.now.reserved


def restored_document(restored: Restored) -> Document:
    lines: list[Paragraph] = [Paragraph(f"The backup is restored, and turn {restored.turn} is open.")]
    if restored.former_turn is not None:
        told = f"The ledger had gone on to turn {restored.former_turn}. Players are told so, and its dice stand."
        lines.append(Paragraph(told))
    if restored.unreadable:
        lines.append(Paragraph("The ledger was lost or unreadable, so later turns get new dice. Players are told so."))
    if restored.replaced:
        lines.append(Paragraph(f"The ledger that it replaced is kept as {restored.replaced}."))
    if restored.connected and (restored.unreadable or restored.former_turn is not None):
        lines.append(Paragraph("Fetch the mail before you resolve a turn, to file again the orders that came by it."))
    if restored.paused:
        lines.append(Paragraph(("The schedule is paused. ", hints.RESUME_SCHEDULE)))
    return Document("", lines)
