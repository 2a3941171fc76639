"""A batch of messages on its way to the ledger: its blocks are found, screened, and then filed all or none."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from turnledger.commands.intake.messages import split_messages
from turnledger.commands.intake.model import Message
from turnledger.commands.intake.screening import Candidate, Screening, screen
from turnledger.domain import hints, limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.events import OrderGiven
from turnledger.domain.game import Game
from turnledger.domain.ids import slug
from turnledger.domain.message_memory import memory_key
from turnledger.domain.orders.blocks import OrderBlock
from turnledger.domain.orders.repeating import LastOrders
from turnledger.domain.orders.submission import submit
from turnledger.domain.state import State
from turnledger.projections.history import History
from turnledger.projections.orders import fates_in_turn
from turnledger.projections.receipts import Submitted

_NO_BLOCK = "There is no block of orders here. One starts with a line such as `Orders for NAME`."
_MANY_PROBLEMS = 3  # Fewer are quicker to mend by hand than to draft.


class OrderBatch:
    """The blocks in some messages. `only` is the id of the one actor whose orders are taken, and `name` its name."""

    def __init__(self, orders: str | Sequence[Message], only: str | None = None, name: str = "") -> None:
        self.only = only
        self.found = []
        self.blocks: list[OrderBlock] = []
        messages = split_messages(orders)
        for message in messages:
            found = message.blocks()
            self.found.append((message, found))
            self.blocks += found.blocks
            if len(self.blocks) > limits.BLOCKS:
                raise Refusal(f"There are more than {limits.BLOCKS:,} blocks of orders here.", "Send them in parts.")
        if only is not None:
            self._assume_header(name if slug(name) == only else only)

    def _assume_header(self, actor: str) -> None:
        """Reads each message that has no header as one block of this actor's.

        A cover note for an attachment is left alone. So is one post among several, since most posts in a thread are
        talk.
        """
        posts = Counter(message.file for message, _ in self.found if message.sender is None)
        covered = {message.id for message, found in self.found if message.id and found.blocks and message.is_attachment}
        for at, (message, found) in enumerate(self.found):
            has_text = not (message.passed_over or message.unreadable or (message.unread_files and not found.outside))
            is_in_thread = message.sender is None and posts[message.file] > 1
            if has_text and not (is_in_thread or message.id in covered or found.has_own_block):
                self.found[at] = message, message.blocks(actor)
        self.blocks = [block for _, found in self.found for block in found.blocks]

    def screen(self, game: Game, last_orders: LastOrders) -> Screening:
        """Which blocks are certain, and whose they are."""
        result = screen(game.turn, self.found, self.only, last_orders)
        # A mailbox or thread holds other talk too, but a file of orders with none in it is a mistake.
        has_orders = bool(result.candidates or result.passed_over or result.unread)
        with_blocks = {message.file for message, found in self.found if found.blocks}
        idle: dict[str, None] = {}
        for message, found in self.found:
            is_talk = message.sender is not None or message.author or message.file in with_blocks
            if not (has_orders and is_talk) and not found.problems:
                idle[message.file] = None
        result.problems += [Problem(_NO_BLOCK, file) for file in idle]
        return result

    def file(self, game: Game, skip_bad: bool = False, last_orders: LastOrders = lambda _: ()) -> Submitted:
        """Records the blocks, or raises `Refusal`. With `skip_bad`, those that are clean are recorded anyway."""
        return file_screened(game, self.screen(game, last_orders), skip_bad)


def file_screened(game: Game, screening: Screening, skip_bad: bool = False, remember: bool = True) -> Submitted:
    """Files the candidates in order. Without `remember`, neither earlier messages nor the deadline matter."""
    done = Submitted([], list(screening.problems), screening.ignored, list(screening.passed_over))
    advice: list[str | hints.Hint] = []
    for each in screening.candidates:
        if remember and (why := _why_not_again(game.state, each)):
            done.passed_over.append(Problem(why, each.block.where))
            continue
        try:
            if not each.actor:
                raise Refusal(each.block.problems)
            if remember and not game.state.takes_orders_from(each.actor):
                late = f"The deadline has passed for {game.state.name_of(each.actor)}."
                raise Refusal(Problem(late, each.block.where))
            done.receipts.append(submit(game.turn, each.actor, each.block, each.key, each.sent, len(done.skipped)))
        except Refusal as refusal:
            done.skipped += refusal.problems
            advice += refusal.hints
    has_problems = bool(done.skipped)
    done.skipped = list(dict.fromkeys([*done.skipped, *screening.unread]))
    if (done.skipped and not (done.receipts or done.passed_over)) or (has_problems and not skip_bad):
        if len(done.skipped) >= _MANY_PROBLEMS:
            advice.insert(0, hints.TRY_DRAFT)
        if done.receipts:
            advice.append(hints.SKIP_BAD)
        advice += ["Nothing was recorded.", hints.LIST_ORDERS.format(rules=game.rules.name)]
        raise Refusal([*done.skipped, *(() if done.receipts else screening.notes)], *dict.fromkeys(advice))
    if not (done.receipts or done.passed_over):
        raise Refusal("There are no orders here.")
    done.passed_over += screening.notes
    return done


def last_orders(history: History, turn: int) -> LastOrders:
    """Looks up the orders of the turn before `turn`, which are read from the ledger only if a block repeats them."""

    @cache
    def by_actor() -> dict[str, list[OrderGiven]]:
        orders: dict[str, list[OrderGiven]] = {}
        for fate in fates_in_turn(history, turn - 1).values():
            if fate.status != "replaced":
                orders.setdefault(fate.order.actor, []).append(fate.order)
        return orders

    return lambda actor: by_actor().get(actor, [])


def _why_not_again(state: State, each: Candidate) -> str:
    memory = state.messages.get(memory_key(each.actor, each.block.secret))
    if not (memory and each.key) or each.block.drafted_from:  # A draft may be mended and submitted again.
        return ""
    if each.key in memory.keys:
        return f"These orders for {state.name_of(each.actor)} were recorded before."
    if each.sent and memory.is_outdated(each.sent, each.block.more):
        return f"These orders for {state.name_of(each.actor)} are older than some that were recorded."
    return ""
