"""Finds whose orders each post holds: by its author, by a heading, or by the things that it names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.drafting.headings import ActorHeading, actor_heading
from turnledger.domain.drafting.labels import Label, take_label
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.model import Post
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.orders.authors import handles_of
from turnledger.domain.orders.posts import PostLine, is_end
from turnledger.domain.schema.entities import Actor, Entity


class Part(Struct):
    """A post, or as much of one as stands under one heading. `problem` says why it cannot be given to an actor."""

    post: Post
    heading: ActorHeading | None = None
    actor: str | None = None
    guessed: bool = False
    problem: str = ""


def assign(lexicon: Lexicon, posts: Sequence[Post], owners: Mapping[str, str]) -> list[Part]:
    """The parts of a thread, each with its actor where that can be told."""
    parts = [part for post in posts for part in _parts(lexicon, post)]
    headed: dict[str, set[str]] = {}
    for part in parts:
        part.actor = part.post.actor
        part.post = replace(part.post, where=f"{part.post.where}:{part.post.lines[0].number}")
        if part.post.where in owners:
            part.actor = owners[part.post.where]
        elif part.heading:
            _follow_heading(lexicon, part, part.heading)
        if part.actor and part.post.author:
            headed.setdefault(part.post.author, set()).add(part.actor)
    taken = {actor for actors in headed.values() for actor in actors}
    for part in parts:
        if part.actor or part.problem:
            continue
        known = headed.get(part.post.author, set())
        if len(known) == 1:
            part.actor = min(known)
        elif (named := _most_named(lexicon, part.post)) and not _has_other_player(lexicon, named, part.post, taken):
            part.actor, part.guessed = named, True
            if part.post.author:
                headed[part.post.author] = {named}
                taken.add(named)
    return parts


def _parts(lexicon: Lexicon, post: Post) -> Iterator[Part]:
    """Cuts a post at each heading that changes the actor. A paste with no authors is also cut after each `End`."""
    part = Part(replace(post, lines=[]))
    for line, following in zip_longest(post.lines, post.lines[1:]):
        heading = None if line.bulleted else actor_heading(lexicon, line.text)
        if heading and _starts_part(part, heading):
            # What stands above a post's first heading is by the same writer, unless the post is many run together.
            above: list[PostLine] = part.post.lines if post.author and not part.heading and not heading.secret else []
            if part.post.lines and not above:
                yield part
            part = Part(replace(post, lines=above), heading)
        part.post.lines.append(line)
        is_edited = following is not None and take_label(following.text)[0] is Label.EDIT
        if is_end(line.text) and not (post.author or post.actor or is_edited):
            yield part
            part = Part(replace(post, lines=[]))
    if part.post.lines:
        yield part


def _starts_part(part: Part, heading: ActorHeading) -> bool:
    if heading.formal or heading.turn is not None:
        return True
    # A rival's name alone on a line heads what is said to it. Only a paste with no authors changes hands so.
    post = part.post
    return heading.actor == post.actor if post.actor else not (post.author and part.heading)


def _follow_heading(lexicon: Lexicon, part: Part, heading: ActorHeading) -> None:
    world, post = lexicon.world, part.post
    name = world.state.name_of(heading.actor)
    if heading.turn not in (None, world.number):
        part.actor, part.problem = None, f"It is for turn {heading.turn}, and the open turn is {world.number}."
    elif post.actor and post.actor != heading.actor:
        part.actor, part.problem = None, f"It is headed {name}, and its author plays {world.state.name_of(post.actor)}."
    elif not post.actor and not heading.formal and _has_other_player(lexicon, heading.actor, post, set()):
        part.problem = f"It is headed {name}, and {post.author} is not on record as that actor's player."
    else:
        part.actor = heading.actor


def _has_other_player(lexicon: Lexicon, actor_id: str, post: Post, taken: set[str]) -> bool:
    """Whether a named author is plainly not the actor's player, as the GM is not."""
    return bool(post.author) and (actor_id in taken or bool(handles_of(lexicon.world, actor_id)))


def _most_named(lexicon: Lexicon, post: Post) -> str | None:
    """The one actor whose own things, or whose name, a post names more than any other's."""
    world, counts = lexicon.world, Counter[str]()
    for line in post.lines:
        for source, mentions in lexicon.mentions(tokenize(line.text)).items():
            for mention in mentions if isinstance(source, str) else ():
                if mention.whole and (entity := world.find(Entity, mention.value)):
                    owner = getattr(entity, "owner", None) or entity.keepers()
                    if world.find(Actor, owner):
                        # Players name rivals as often as themselves, but give orders only to what is theirs.
                        counts[owner] += 1 if owner == entity.id else 2
    (first, most), (_, second), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
    return first if most > max(second, 1) else None
