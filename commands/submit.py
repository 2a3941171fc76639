"""`submit` and `check`: reading players' orders, and recording them."""

from collections.abc import Sequence

from msgspec import Struct

from turnledger.commands.arguments import actor_id, refuse_if_held
from turnledger.commands.intake import Message
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import dry_run, write
from turnledger.domain import hints, limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.game import Game
from turnledger.domain.ids import slug
from turnledger.domain.orders.blocks import Block, find_blocks
from turnledger.domain.orders.submission import Receipt
from turnledger.domain.orders.submission import submit as submit_block


class Submitted(Struct):
    """`skipped` holds the problems of blocks that were left out; `ignored` counts lines outside any block."""

    receipts: list[Receipt]
    skipped: list[Problem]
    ignored: int


class Post:
    """The blocks in some messages, and what is wrong with the messages themselves."""

    def __init__(self, orders: str | Sequence[Message], only: str | None = None, name: str = "") -> None:
        """`only` is the id of the one actor whose orders are taken, and `name` is what to call it."""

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
        done = Submitted([], list(self.problems), self.ignored)
        advice: list[str | hints.Hint] = []
        for block, sender in self.blocks:
            try:
                done.receipts.append(submit_block(game.turn, block, self.only, sender, len(done.skipped)))
            except Refusal as refusal:
                done.skipped += refusal.problems
                advice += refusal.hints
        if not done.receipts or (done.skipped and not skip_bad):
            if done.receipts:
                advice.append(hints.SKIP_BAD)
            advice += ["Nothing was recorded.", hints.LIST_ORDERS.format(rules=game.rules.name)]
            raise Refusal(done.skipped or "There are no orders here.", *dict.fromkeys(advice))
        return done


def check(
    campaign: Session, orders: str | Sequence[Message], actor: str | None = None, turn: int | None = None
) -> Submitted:
    """What `submit` would make of some orders. Nothing is recorded."""
    post = _post(campaign, orders, actor)
    return dry_run(campaign.expecting(turn), lambda work: _file(post, work.game, skip_bad=False))


def submit(
    campaign: Session,
    orders: str | Sequence[Message],
    actor: str | None = None,
    skip_bad: bool = False,
    turn: int | None = None,
) -> Submitted:
    """Records orders: all of them or none, unless `skip_bad`.

    With `actor`, only that one's are taken. With `turn`, they are refused unless that is the open turn.
    """
    post = _post(campaign, orders, actor)
    return write(campaign.expecting(turn), "submit", lambda work: _file(post, work.game, skip_bad), same_turn=True)


def _post(campaign: Session, orders: str | Sequence[Message], actor: str | None) -> Post:
    if actor is None:
        return Post(orders)
    only = actor_id(campaign, actor)
    return Post(orders, only, campaign.history().now.name_of(only))


def _file(post: Post, game: Game, skip_bad: bool) -> Submitted:
    refuse_if_held(game.state)
    if game.state.lock:
        raise Refusal(
            f"Orders for turn {game.state.turn} are locked.",
            "Nothing was recorded.",
            hints.UNLOCK,
        )
    return post.file(game, skip_bad)
