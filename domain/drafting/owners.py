"""Finds whose orders each post holds: by its author, by a heading, or by the things that it names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.drafting.headings import ActorHeading, actor_heading
from turnledger.domain.drafting.labels import Label, take_label
from turnledger.domain.drafting.lexicon import Lexicon, entity_mentions
from turnledger.domain.drafting.model import Post
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.orders.authors import handles_of
from turnledger.domain.orders.posts import PostLine, is_end
from turnledger.domain.schema.entities import Actor, Entity


class PostSection(Struct):
    """A post, or as much of one as stands under one heading. `problem` says why it cannot be given to an actor."""

    post: Post
    heading: ActorHeading | None = None
    actor: str | None = None
    guessed: bool = False
    problem: str = ""


def assign(lexicon: Lexicon, posts: Sequence[Post], owners: Mapping[str, str]) -> list[PostSection]:
    """The sections of a thread, each with its actor where that can be told."""
    sections = [section for post in posts for section in _sections(lexicon, post)]
    headed: dict[str, set[str]] = {}
    for section in sections:
        section.actor = section.post.actor
        section.post = replace(section.post, where=f"{section.post.where}:{section.post.lines[0].number}")
        if section.post.where in owners:
            section.actor = owners[section.post.where]
        elif section.heading:
            _follow_heading(lexicon, section, section.heading)
        if section.actor and section.post.author:
            headed.setdefault(section.post.author, set()).add(section.actor)
    taken = {actor for actors in headed.values() for actor in actors}
    for section in sections:
        if section.actor or section.problem:
            continue
        known = headed.get(section.post.author, set())
        if len(known) == 1:
            section.actor = min(known)
        elif (named := _most_named(lexicon, section.post)) and not _has_other_player(
            lexicon, named, section.post, taken
        ):
            section.actor, section.guessed = named, True
            if section.post.author:
                headed[section.post.author] = {named}
                taken.add(named)
    return sections


def _sections(lexicon: Lexicon, post: Post) -> Iterator[PostSection]:
    """Cuts a post at each heading that changes the actor. A paste with no authors is also cut after each `End`."""
    section = PostSection(replace(post, lines=[]))
    for line, following in zip_longest(post.lines, post.lines[1:]):
        heading = None if line.bulleted else actor_heading(lexicon, line.text)
        if heading and _starts_section(section, heading):
            # What stands above a post's first heading is by the same writer, unless the post is many run together.
            above: list[PostLine] = (
                section.post.lines if post.author and not section.heading and not heading.secret else []
            )
            if section.post.lines and not above:
                yield section
            section = PostSection(replace(post, lines=above), heading)
        section.post.lines.append(line)
        is_edited = following is not None and take_label(following.text)[0] is Label.EDIT
        if is_end(line.text) and not (post.author or post.actor or is_edited):
            yield section
            section = PostSection(replace(post, lines=[]))
    if section.post.lines:
        yield section


def _starts_section(section: PostSection, heading: ActorHeading) -> bool:
    if heading.formal or heading.turn is not None:
        return True
    # A rival's name alone on a line heads what is said to it. Only a paste with no authors changes hands so.
    post = section.post
    return heading.actor == post.actor if post.actor else not (post.author and section.heading)


def _follow_heading(lexicon: Lexicon, section: PostSection, heading: ActorHeading) -> None:
    world, post = lexicon.world, section.post
    name = world.state.name_of(heading.actor)
    if heading.turn not in (None, world.number):
        section.actor, section.problem = None, f"It is for turn {heading.turn}, and the open turn is {world.number}."
    elif post.actor and post.actor != heading.actor:
        section.actor, section.problem = (
            None,
            f"It is headed {name}, and its author plays {world.state.name_of(post.actor)}.",
        )
    elif not post.actor and not heading.formal and _has_other_player(lexicon, heading.actor, post, set()):
        section.problem = f"It is headed {name}, and {post.author} is not on record as that actor's player."
    else:
        section.actor = heading.actor


def _has_other_player(lexicon: Lexicon, actor_id: str, post: Post, taken: set[str]) -> bool:
    """Whether a named author is plainly not the actor's player, as the GM is not."""
    return bool(post.author) and (actor_id in taken or bool(handles_of(lexicon.world, actor_id)))


def _most_named(lexicon: Lexicon, post: Post) -> str | None:
    """The one actor whose own things, or whose name, a post names more than any other's."""
    world, counts = lexicon.world, Counter[str]()
    for line in post.lines:
        for mention in entity_mentions(lexicon.mentions(tokenize(line.text))):
            if mention.whole and (entity := world.find(Entity, mention.value)):
                owner = getattr(entity, "owner", None) or entity.keepers()
                if world.find(Actor, owner):
                    # Players name rivals as often as themselves, but give orders only to what is theirs.
                    counts[owner] += 1 if owner == entity.id else 2
    (first, most), (_, second), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
    return first if most > max(second, 1) else None
