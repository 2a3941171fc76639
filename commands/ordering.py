"""Taking orders."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from turnledger.commands.session import Session
from turnledger.domain import limits
from turnledger.domain.audience import RESERVED
from turnledger.domain.engine.game import Game
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.ids import slug
from turnledger.domain.orders.filing import suggest
from turnledger.projections.history import History

if TYPE_CHECKING:
    from turnledger.commands.intake import Message
    from turnledger.domain.orders.blocks import Block
    from turnledger.domain.orders.submission import Receipt


class Submitted(Struct):
    """`skipped` holds the problems of blocks that were left out; `ignored` counts lines outside any block."""

    receipts: list["Receipt"]
    skipped: list[Problem]
    ignored: int


class Post:
    """The blocks in some messages, and what is wrong with the messages themselves."""

    def __init__(self, orders: "str | Sequence[Message]", only: str | None = None, name: str = "") -> None:
        """`only` is the id of the one actor whose orders are taken, and `name` is what to call it."""
        from turnledger.commands.intake import Message
        from turnledger.domain.orders.blocks import find_blocks

        self.only = only
        self.blocks: list[tuple[Block, str | None]] = []
        self.problems: list[Problem] = []
        self.ignored = 0
        messages = [Message("orders", orders)] if isinstance(orders, str) else orders
        idle = []
        for message in messages:
            found = find_blocks(message.text, message.source, name if slug(name) == only else only)
            self.blocks += [(block, message.sender) for block in found.blocks]
            if len(self.blocks) > limits.BLOCKS:
                raise Refusal(f"There are more than {limits.BLOCKS:,} blocks of orders here.", "Send them in parts.")
            self.problems += found.problems
            self.ignored += found.ignored
            idle += [] if found.blocks or found.problems else [message]
        # A mailbox holds other mail too, but a file of orders with none in it is a mistake.
        for message in idle:
            if message.sender is None or not self.blocks:
                problem = "There is no block of orders here. One starts with a line such as `Orders for NAME`."
                self.problems.append(Problem(problem, message.source))

    def file(self, game: Game, skip_bad: bool = False) -> Submitted:
        from turnledger.domain.orders.submission import submit

        done, hints = Submitted([], list(self.problems), self.ignored), set()
        for block, sender in self.blocks:
            try:
                done.receipts.append(submit(game.turn, block, self.only, sender, len(done.skipped)))
            except Refusal as refusal:
                done.skipped += refusal.problems
                hints.add(refusal.hint)
        if not done.receipts or (done.skipped and not skip_bad):
            if done.receipts:
                hints.add("`submit --skip-bad` records the blocks that are clean.")
            hint = f"Nothing was recorded. `turnledger rules {game.rules.name}` lists the orders."
            raise Refusal(done.skipped or "There are no orders here.", "\n".join([*sorted(hints - {""}), hint]))
        return done


class Ordering(Session):
    def check(self, orders: "str | Sequence[Message]", actor: str | None = None) -> Submitted:
        """What `submit` would make of some orders. Nothing is recorded."""
        return _file(self._post(orders, actor), self._game(self.ledger.line(self.branch)), False)

    def submit(self, orders: "str | Sequence[Message]", actor: str | None = None, skip_bad: bool = False) -> Submitted:
        """Records orders: all of them or none, unless `skip_bad`. With `actor`, only that one's are taken."""
        post = self._post(orders, actor)
        return self._write("submit", lambda game, _: _file(post, game, skip_bad))

    def _post(self, orders: "str | Sequence[Message]", actor: str | None) -> Post:
        if actor is None:
            return Post(orders)
        history = self.history()
        only = _actor(history, actor)
        return Post(orders, only, history.now.name_of(only))

    def actor(self, name: str) -> str:
        """The id of the actor that a name means."""
        return _actor(self.history(), name)

    def suggest(self, actor: str) -> str:
        """The autoplayer's orders for an actor, as text that `submit` takes."""
        history = self.history()
        actor_id = _actor(history, actor)
        if actor_id not in history.now.record:
            raise Refusal(f"{history.now.name_of(actor_id)} has left the game.")

        def lines() -> Iterator[str]:
            yield f"Orders for {history.now.name_of(actor_id)}, turn {history.open_turn}"
            yield from (order.typed for order in suggest(history.world, actor_id))
            yield "End\n"

        return "\n".join(lines())


def _actor(history: History, name: str) -> str:
    found = history.viewer(name)
    if found in RESERVED:
        raise Refusal(f'"{found}" is an audience, and gives no orders.', "Name an actor.")
    return found


def _file(post: Post, game: Game, skip_bad: bool) -> Submitted:
    if game.state.lock:
        raise Refusal(
            f"Orders for turn {game.state.turn} are locked.",
            "Nothing was recorded. The GM can reopen them, in public, with `turnledger unlock --reason TEXT`.",
        )
    return post.file(game, skip_bad)
