"""Drafts a whole thread: a block for each actor who posted orders, and a list of the posts that went into none."""

from collections.abc import Mapping, Sequence

from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.labels import has_tag, take_label
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.lines import is_terse, read_sentences
from turnledger.domain.drafting.model import Draft, DraftBlock, Post, Unplaced
from turnledger.domain.drafting.mood import Mood
from turnledger.domain.drafting.order_list import DraftedOrders
from turnledger.domain.drafting.owners import Part, assign
from turnledger.domain.drafting.post_reader import PostReader
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.orders.repeating import LastOrders

_GUESSED = "Nothing says who wrote the post at {}. It names this actor's own more than any other's."


def draft_thread(
    world: World,
    posts: Sequence[Post],
    public: bool = False,
    owners: Mapping[str, str] | None = None,
    last_orders: LastOrders = lambda _: (),
) -> Draft:
    """The orders that some posts seem to give. Role-play becomes `story:`, or `proclaim:` if the posts are `public`.

    `owners` has the GM's word on whose a post is, by its `where`.
    """
    lexicon = Lexicon(world, world.index.forms.values())
    by_block: dict[tuple[str, bool], list[Part]] = {}
    draft = Draft(world.number, [], [])
    for part in assign(lexicon, posts, owners or {}):
        if part.actor:
            by_block.setdefault((part.actor, bool(part.heading and part.heading.secret)), []).append(part)
        else:
            draft.unplaced.append(_unplaced(lexicon, part))
    for (actor, secret), parts in by_block.items():
        orders, written = DraftedOrders(View(world, actor), secret), [part.post for part in parts]
        reader = PostReader(lexicon, orders, public and not secret, last_orders)
        for post in written:
            reader.read(post)
        if orders.changed:
            remark = " ".join(_GUESSED.format(part.post.where) for part in parts if part.guessed)
            draft.blocks.append(DraftBlock(actor, world.state.name_of(actor), written, orders.finish(), secret, remark))
        else:
            draft.unplaced += [Unplaced(post, "It has no orders in it.") for post in written]
    return draft


def _unplaced(lexicon: Lexicon, part: Part) -> Unplaced:
    if part.problem:
        return Unplaced(part.post, part.problem, doubt=not (part.heading and part.heading.turn))
    if _seems_to_hold_orders(lexicon, part.post):
        return Unplaced(part.post, "It seems to hold orders, and nothing says whose they are.", doubt=True)
    return Unplaced(part.post, "It is by no known player, and has no orders in it.")


def _seems_to_hold_orders(lexicon: Lexicon, post: Post) -> bool:
    """Whether a line is set out as an order and reads like one. Any actor's view will do to tell that."""
    actors = lexicon.world.actors()
    checker = Checker(View(lexicon.world, actors[0].id)) if actors else None
    for line in post.lines:
        label, text = take_label(line.text)
        if checker and text and (line.bulleted or label or has_tag(text) or is_terse(text)):
            readings = read_sentences(lexicon, checker, text, listed=True)
            if any(
                guess.order or (guess.choices and guess.mood is Mood.ORDER) or (line.bulleted and guess.doubt)
                for reading in readings
                for guess in reading.guesses
            ):
                return True
    return False
