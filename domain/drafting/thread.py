"""Drafts a whole thread: a block for each actor who posted orders, and a list of the posts that went into none."""

from collections.abc import Mapping, Sequence

from turnledger.domain.drafting.checker import Checker
from turnledger.domain.drafting.labels import has_tag, take_label
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.lines import is_terse, read_sentences
from turnledger.domain.drafting.model import Draft, DraftBlock, Post, Unplaced
from turnledger.domain.drafting.mood import Mood
from turnledger.domain.drafting.order_list import DraftedOrders
from turnledger.domain.drafting.owners import PostSection, assign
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
    by_block: dict[tuple[str, bool], list[PostSection]] = {}
    draft = Draft(world.number, [], [])
    for section in assign(lexicon, posts, owners or {}):
        if section.actor:
            by_block.setdefault((section.actor, bool(section.heading and section.heading.secret)), []).append(section)
        else:
            draft.unplaced.append(_unplaced(lexicon, section))
    for (actor, secret), sections in by_block.items():
        orders, written = DraftedOrders(View(world, actor), secret), [section.post for section in sections]
        reader = PostReader(lexicon, orders, public and not secret, last_orders)
        for post in written:
            reader.read(post)
        if orders.changed:
            remark = " ".join(_GUESSED.format(section.post.where) for section in sections if section.guessed)
            draft.blocks.append(DraftBlock(actor, world.state.name_of(actor), written, orders.finish(), secret, remark))
        else:
            draft.unplaced += [Unplaced(post, "It has no orders in it.") for post in written]
    return draft


def _unplaced(lexicon: Lexicon, section: PostSection) -> Unplaced:
    if section.problem:
        return Unplaced(section.post, section.problem, doubt=not (section.heading and section.heading.turn))
    if _seems_to_hold_orders(lexicon, section.post):
        return Unplaced(section.post, "It seems to hold orders, and nothing says whose they are.", doubt=True)
    return Unplaced(section.post, "It is by no known player, and has no orders in it.")


def _seems_to_hold_orders(lexicon: Lexicon, post: Post) -> bool:
    """Whether a line is set out as an order and reads like one. Any actor's view will do to tell that."""
    actors = lexicon.world.actors()
    if not actors:
        return False
    checker = Checker(View(lexicon.world, actors[0].id))
    for line in post.lines:
        label, text = take_label(line.text)
        if text and (line.bulleted or label or has_tag(text) or is_terse(text)):
            readings = read_sentences(lexicon, checker, text, listed=True)
            for guess in (guess for reading in readings for guess in reading.guesses):
                if guess.order or (guess.choices and guess.mood is Mood.ORDER) or (line.bulleted and guess.doubt):
                    return True
    return False
