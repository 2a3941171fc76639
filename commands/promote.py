"""`promote`: makes a branch canon."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.arguments import checked_text
from turnledger.commands.session import Session
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.game.readjudication import RecordedInput, recorded_inputs, replay_input
from turnledger.domain.orders.filing import PLAYER, STANDING
from turnledger.projections.branches import Origin, baseline, first_unshared_turn
from turnledger.projections.history import History
from turnledger.projections.orders import order_fates
from turnledger.projections.promoted import Promoted

_CARRIED = (ev.BlockFiled, ev.Noted, ev.RollAsked, ev.Locked, ev.Unlocked, ev.Notice)


def promote(campaign: Session, name: str, reason: str, reroll: bool = False) -> Promoted:
    """Makes a branch canon, in public. Orders, notes and free rolls that canon has taken since come along."""
    reason = checked_text(reason, "The reason")

    def act(work: UnitOfWork) -> Promoted:
        canon, branch = work.history, campaign.on(name).history()
        if branch.branch == canon.branch:
            raise Refusal(f'"{branch.branch}" is canon already.')
        done, page = promotion(canon, branch, baseline(campaign.ledger, branch.line), reason, reroll)
        notice = ev.Notice(canon.now.next_id(f"{canon.open_turn}/gm/demotion"), "demotion", reason, {})
        work.promote([EventBatch(canon.open_turn, [notice])], branch.line, [page])
        return done

    return write(campaign.on(None), "promote", act)


class _Played(Struct):
    """One turn of one line, as far as promotion cares."""

    faces: dict[tuple[str, int, int], list[int]]
    secrets: set[str]
    rolled_with: set[str]
    orders: dict[str, list[tuple[str, dict[str, Any]]]]


def _played(history: History, turn: int, then: Sequence[ev.Event] = (), phases: Collection[str] = ()) -> _Played:
    """`then` are further events of the turn. With `phases`, only the orders of those count."""
    events = [*(event for entry in history.entries(turn, turn) for event in history.events_of(entry)), *then]
    played, secret = _Played({}, set(), set(), {}), ""
    for event in events:
        if isinstance(event, ev.TurnOpened | ev.DiceSet):
            played.secrets.add(secret := event.dice.secret)
        elif isinstance(event, ev.Roll):
            played.faces[event.id, event.sides, len(event.faces)] = event.faces
            played.rolled_with.add(secret)
    for fate in order_fates(events).values():
        if fate.status != "replaced" and fate.source != STANDING and (not phases or fate.order.phase in phases):
            played.orders.setdefault(fate.order.actor, []).append((fate.order.form, fate.order.args))
    return played


def promotion(
    canon: History, branch: History, origin: Origin, reason: str, reroll: bool
) -> tuple[Promoted, EventBatch]:
    """What the promotion does, and the page that the new canon starts with."""
    since = _since(canon, branch, origin)
    done, why_reroll = _compare(canon, branch)
    if why_reroll and not reroll:
        raise Refusal(f'"{branch.branch}" {why_reroll}.', hints.ALLOW_REROLL, "The report will flag that.")
    game = Game(branch.rules, branch.state())
    state, same_turn = game.state, branch.open_turn == canon.open_turn
    game.emit(ev.DiceSet(state.next_id(f"{state.turn}/gm/dice"), *_dice(canon, branch)))
    if origin.fresh or not same_turn:
        since = [move for entry in canon.entries(canon.open_turn) for move in recorded_inputs(canon.inputs_of(entry))]
    own = [
        move
        for entry in branch.entries(canon.open_turn, canon.open_turn)
        for move in recorded_inputs(branch.inputs_of(entry))
    ]
    for event, orders in since:
        if (origin.fresh or not same_turn) and (event, orders) in own:
            continue
        if isinstance(event, _CARRIED) and (same_turn or isinstance(event, ev.Noted | ev.Notice)):
            replay_input(game, _renumbered(game, event, orders))
            done.carried.append(event.id)
        elif isinstance(event, ev.Ruled | ev.RollAsked) or (
            isinstance(event, ev.BlockFiled) and event.source == PLAYER
        ):
            done.left_behind.append(event.id)
    # The turn is open, but canon has locked its orders, or rolled some phases, if only before an undo.
    closed = [phase.name for phase in canon.rules.phases] if canon.now.lock else canon.now.dice.beacons | canon.now.done
    if same_turn and closed:
        old, new = _played(canon, state.turn, (), closed), _played(branch, state.turn, game.unsaved(), closed)
        done.orders_changed += _changed(state.turn, old, new)
    texts = {order.id: order.text for order in game.unsaved() if isinstance(order, ev.OrderGiven)}
    done.lapsed = [f"{key} “{text}”: {state.lapsed[key]}" for key, text in texts.items() if key in state.lapsed]
    details = {
        "former_head": canon.line.head.hash,
        "from_turn": done.from_turn,
        "reroll": done.reroll,
        "orders_changed": done.orders_changed,
    }
    game.emit(ev.Notice(state.next_id(f"{state.turn}/gm/promotion"), "promotion", reason, details))
    return done, game.take_batches()[0]


def _since(canon: History, branch: History, origin: Origin) -> list[RecordedInput]:
    """Canon's inputs that the branch knows nothing of. Refuses unless they can all be carried over."""
    again = "Make the what-if again on today's canon, under a new name."
    if origin.canon != canon.branch:
        raise Refusal(f'"{branch.branch}" was made before {canon.branch} became canon.', again)
    moves: list[RecordedInput] = []
    for entry in canon.line.everything(origin.canon_position):
        for event, orders in recorded_inputs(canon.inputs_of(entry)):
            if isinstance(event, ev.ResolveAsked | ev.Ruled) or entry.returns_to is not None:
                did = {ev.ResolveAsked: "resolved a phase", ev.Ruled: "taken a ruling"}.get(type(event), "had an undo")
                raise Refusal(f'Canon has {did} since "{branch.branch}" was made.', again)
            moves.append((event, orders))
    return moves


def _compare(canon: History, branch: History) -> tuple[Promoted, str]:
    """The flags that the report must carry, and why the promotion would be a reroll, if it would."""
    first = first_unshared_turn(canon.line, branch.line)
    changed: list[tuple[int, str]] = []

    def rerolls() -> Iterator[str]:
        if (canon.open_turn, len(canon.now.done)) > (branch.open_turn, len(branch.now.done)):
            yield "stops short of phases that canon has resolved, so they would be rolled again"
        for turn in range(first, branch.open_turn + 1):
            old, new = _played(canon, turn), _played(branch, turn)
            if other := [key[0] for key, faces in old.faces.items() if new.faces.get(key, faces) != faces]:
                yield f"replaces rolls of canon's with other dice, starting with {other[0]}"
            elif new.rolled_with - old.secrets:
                yield f"rolled turn {turn} with dice that are not canon's"
            if turn <= canon.resolved and (turn <= branch.resolved or new.orders):
                changed.extend(_changed(turn, old, new))

    reasons = list(rerolls())
    from_turn = 0 if first <= canon.setup_turn else first
    return Promoted(branch.branch, canon.branch, from_turn, bool(reasons), changed), reasons[0] if reasons else ""


def _changed(turn: int, old: _Played, new: _Played) -> list[tuple[int, str]]:
    actors = sorted(old.orders.keys() | new.orders.keys())
    return [(turn, actor) for actor in actors if old.orders.get(actor) != new.orders.get(actor)]


def _dice(canon: History, branch: History) -> tuple[ev.Dice, list[ev.Dice]]:
    """The new canon's dice. Each secret that players hold a commitment to is kept, wherever it still can be.

    A branch's own secret never is: another branch may share it, and could roll it first.
    """
    theirs, ours = canon.now, branch.now
    held = {later.turn: later for later in theirs.reserved}
    held[theirs.turn] = replace(theirs.dice, beacons=theirs.dice.beacons | theirs.done)
    dice = ours.dice
    if ours.turn in held and held[ours.turn].secret != dice.secret:
        dice = held[ours.turn]
    elif dice.stand_in:
        dice = secret_source(ours.campaign["seed"])(ours.turn)
    unrolled = [] if theirs.done else [theirs.dice]
    return dice, [later for later in (*unrolled, *theirs.reserved) if later.turn > ours.turn]


def _renumbered(game: Game, event: ev.Input, orders: list[ev.OrderGiven]) -> RecordedInput:
    """An input keeps its id, unless the branch has given that id to another."""
    state = game.state
    if event.id not in state.used and event.id.startswith(f"{state.turn}/"):
        return event, orders
    new_id = state.next_id(f"{state.turn}/{event.id.partition('/')[2].partition('#')[0]}")
    return replace(event, id=new_id), [replace(order, id=f"{new_id}.{n}") for n, order in enumerate(orders, start=1)]
