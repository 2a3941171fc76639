"""`draft`: guessing orders from posts as they were written. Nothing is recorded."""

from collections.abc import Mapping, Sequence

from turnledger.commands.arguments import actor_id
from turnledger.commands.intake import Message, split_messages
from turnledger.commands.intake.batch import last_orders
from turnledger.commands.session import Session
from turnledger.domain import limits
from turnledger.domain.drafting.corrections import corrections as find_corrections
from turnledger.domain.drafting.model import Draft, Post, Unplaced
from turnledger.domain.drafting.own_words import OwnWords
from turnledger.domain.drafting.thread import draft_thread
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.message_memory import drafted_before
from turnledger.domain.orders.authors import Authors
from turnledger.domain.state import State


def draft(
    campaign: Session,
    posts: str | Sequence[Message],
    actor: str | None = None,
    public: bool = False,
    owners: Mapping[str, str] | None = None,
) -> Draft:
    """The orders that some posts seem to give, with the doubts that are left to the GM.

    With `actor`, every post is that one's. `owners` says the same of single posts, by their `where`. Role-play
    becomes `story:`, or `proclaim:` if the posts are `public`.
    """
    history = campaign.history()
    authors, only = Authors(history.world), actor and actor_id(campaign, actor)
    own_words = OwnWords()
    read: list[Post] = []
    unread: list[Unplaced] = []
    messages = split_messages(posts)
    stale = _from_earlier_turns(history.world.state, messages)
    for at, message in enumerate(messages):
        writer = only or authors.sole_actor_of(message.sender, message.names) or None
        post = _post(message, writer, own_words)
        if at in stale:
            unread.append(Unplaced(post, "It belongs to an earlier turn."))
            continue
        if message.passed_over or message.unreadable:
            unread.append(Unplaced(post, message.passed_over or message.unreadable, doubt=bool(message.unreadable)))
            continue
        if message.unread_files:
            reason = f"Its attachment {', '.join(message.unread_files)} is not text, and was not read."
            unread.append(Unplaced(post, reason, doubt=True))
        if post.lines:
            read.append(post)
    _check_size(read)
    chosen = {where: actor_id(campaign, name) for where, name in (owners or {}).items()}
    drafted = draft_thread(history.world, read, public, chosen, last_orders(history, history.open_turn))
    drafted.unplaced += unread
    if not (drafted.blocks or drafted.unplaced):
        raise Refusal("There is no post here.")
    return drafted


def corrections(campaign: Session, actor: str, lines: Sequence[str]) -> dict[str, list[str]]:
    """For each line that `submit` would refuse, the orders that it may mean. Only what the actor knows is used."""
    view = campaign.history().view(actor_id(campaign, actor))
    return find_corrections(view, [line[: limits.LINE_LENGTH] for line in lines[: limits.SUGGESTIONS]])


def _from_earlier_turns(state: State, messages: Sequence[Message]) -> set[int]:
    """The places of the posts that an earlier turn's orders were drafted from, and of all above them in a thread."""
    drafted = drafted_before(state.messages.values(), state.turn)
    last = {message.source: at for at, message in enumerate(messages) if drafted and message.digest in drafted}
    return {at for at, message in enumerate(messages) if at <= last.get(message.source, -1)}


def _post(message: Message, actor: str | None, own_words: OwnWords) -> Post:
    try:
        lines = own_words.of(message.lines(), is_mail=message.sender is not None)
    except Illegal as error:
        raise Refusal(Problem(str(error), message.where)) from None
    return Post(message.source, message.author or message.sender or "", actor, lines, message.digest)


def _check_size(posts: Sequence[Post]) -> None:
    if sum(len(line.text) for post in posts for line in post.lines) > limits.DRAFT_LENGTH:
        raise Refusal(f"There are more than {limits.DRAFT_LENGTH:,} characters of posts here.", "Draft them in parts.")
