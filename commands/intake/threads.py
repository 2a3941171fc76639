"""Splits a pasted chat log or forum thread into one message for each post.

Each program starts a post with a stamp of its own: a line with the time, and usually the author. A paste is read
with the one kind of stamp that it has most of. Text above the first stamp is a message with no author.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.intake.model import Message
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.posts import is_end, read_header, split_lines, strip_markup

_LONGEST_STAMP = 200
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:\s?[ap]\.?m\.?)?"
_DAY = r"(?:\d{1,4}[./-]\d\d?[./-]\d{1,4}|(?:\w{3,9},? )?(?:\w{3,9} \d\d?(?:st|nd|rd|th)?,?|\d\d?\.? \w{3,9}\.?) \d{4})"
_WHEN = rf"(?:(?:{_DAY}|[^\W\d]{{3,11}}),? (?:[^\W\d]{{1,3}} |à |a las )?)?{_TIME}"
_NAME = r"(?!(?:ask|action|story|proclaim|every turn) ?:|give |tell |\W{0,9}(?:\w+ )?orders for)[^:<>]{1,40}"
_ABSOLUTE_DATE = re.compile(_DAY)
_BOLD = re.compile(r"\[/?b\]|\*\*", re.I)
# A byte-order mark parts two joined files, even if the first lacked its last line end.
_JOINED_FILES = re.compile(r"\ufeff(?=\W{0,9}(?:\w{1,9}\W{1,9})?orders\sfor)|(?<=\bend)\ufeff|(?<=\n)\ufeff", re.I)
_PROFILE = re.compile(
    r"(?:join date|joined|location|posts|messages|reaction score|likes(?: received)?|trophy points|points|gender|age"
    r"|pronouns|karma|contact|rep power|thanks|has thanked|been thanked|country)(?::.{0,60}| [\d,]+| \w{3} .{4,9})?"
    rf"|{_DAY}(?: at {_TIME})?|{_WHEN}|\d+ \w+ ago|[\d,]+|\*+|re: .{{1,120}}|new|add bookmark|thread starter"
    r"|online|offline|view profile.{0,60}|user avatar|quote",
    re.I,
)
_FOOTER = re.compile(
    r"(?:(?:like|reply|quote|report|share|top|logged|with quote|multi-?quote|edit|delete|to moderator)[ +|]*)+"
    r"|reactions:.*|last edit(?:ed)?\b.*|« last edit.*|(?:prev )?[\d …]+(?: next)|« previous thread.*"
    r"|you must log in.*|={20,}|exported [\d,]+ message\(s\)",
    re.I,
)
_SIGNATURE_RULE = re.compile(r"_{10,}")
_EDITED = re.compile(
    r"\s*\((?:edited|bearbeitet|modifié|editado|bewerkt|modificato|edytowane|изменено)\)(?:\s*\w+, .{6,40})?$"
)
_DISCORD_EXTRA = re.compile(
    rf"{_DAY}|{_TIME}|\d{{1,4}}|:\w+:|[^\w\x00-\x7f]{{1,8}}|image|new|click to react|add reaction|reply|forward|more|",
    re.I,
)
_EXPORT_SECTION = re.compile(r"\{(?:Attachments|Embed|Stickers|Reactions|Forwarded Message)\}")


class _StampFormat(Struct, frozen=True):
    """How one program stamps a post. The stamp's groups are `name`, `when`, `number` and, in a log, `said`."""

    stamp: re.Pattern[str]
    author: str = "stamp"
    """Where the author's name is: in the `stamp`, or in a profile box `above` or `below` it."""
    is_chat: bool = False
    must_lead: bool = False
    """Whether the stamp could also be the title of a quotation, and so counts only if the paste starts with one."""


def _stamp(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


_DISCORD = _StampFormat(
    _stamp(rf"(?P<name>{_NAME}?)(?: \[\w{{1,4}}\],?)?\s+— (?P<when>{_WHEN})$|\[{_TIME}\] ?(?P<said>.*)"), is_chat=True
)
_DISCORD_EXPORT = _StampFormat(
    _stamp(rf"\[(?P<when>{_DAY},? {_TIME})\] (?P<name>[^:<>]{{1,40}}?)(?: \(pinned\))?$"), is_chat=True
)
_CHAT_LOG = _StampFormat(
    _stamp(
        rf"\[?(?P<when>(?:{_DAY},? )?{_TIME})(?:\] ?| (?:- )?)"
        rf"(?:<(?P<nick>[^<>]{{1,40}})>|(?P<name>{_NAME}):) ?(?P<said>.*)"
    ),
    is_chat=True,
)
_LAYOUTS = (
    _CHAT_LOG,
    _DISCORD_EXPORT,
    _DISCORD,
    _StampFormat(_stamp(rf"(?P<name>[^:]{{1,40}}) wrote on (?P<when>{_WHEN}):$"), must_lead=True),
    _StampFormat(_stamp(rf"posted by:? (?P<name>.{{1,40}}?) (?:on|at|-) (?P<when>{_WHEN}|{_DAY})$")),
    _StampFormat(
        _stamp(rf"(?:(?:unread )?post ?)?(?:by|von|par|por|door) (?P<name>.{{1,40}}?) » (?P<when>.{{0,30}}{_TIME})$")
    ),
    _StampFormat(_stamp(rf"(?P<when>{_WHEN})\s+#(?P<number>[\d,]+)$"), author="below"),
    _StampFormat(_stamp(r"« (?:\w+ #(?P<number>\d+) )?\w+: (?P<when>.{5,50}) »$"), author="above"),
    _StampFormat(_stamp(r"#(?P<number>\d[\d,]*)$"), author="above"),
)


class _PastedPost(Struct):
    """One post in a paste.

    `top` is the first line of the post's stamp or profile box, and `body` the first line of its text.
    """

    top: int
    body: int
    author: str
    when: str
    number: str


def split_thread(message: Message) -> list[Message]:
    """One message for each post in a paste. A mail, or a message whose author is known, stays as it is."""
    if message.sender is not None or message.author or message.id:
        return [message]
    messages, first_line = list[Message](), message.first_line
    for text in _JOINED_FILES.split(message.text):
        try:
            lines = split_lines(text)
        except Illegal:
            return [message]  # Reading its blocks reports the cause.
        messages += _split(replace(message, text=text, first_line=first_line), lines)
        first_line += len(lines) - 1
    return [each for each in messages if each.text.strip()] or [message]


def _split(message: Message, lines: list[str]) -> Iterator[Message]:
    plain = [_BOLD.sub("", line[:_LONGEST_STAMP]).strip() for line in lines]
    _join_discord_stamps(plain)
    layout, posts = max(((layout, _posts(layout, plain)) for layout in _LAYOUTS), key=lambda pair: len(pair[1]))
    if not posts:
        yield message
        return
    authors = {post.author for post in posts}
    yield replace(message, text="\n".join(lines[: posts[0].top]))
    for post, following in pairwise([*posts, _PastedPost(len(lines), 0, "", "", "")]):
        body = lines[post.body : following.top]
        body = _chat_text(body, layout) if layout.is_chat else _forum_text(body)
        body = _without_discord_extras(body, authors) if layout is _DISCORD else body
        # "Today at 9:14" comes round again, so only a date or a post's number tells one post from another.
        is_unique = post.number or _ABSOLUTE_DATE.search(post.when)
        post_id = f"{post.author}|{post.number or post.when}" if is_unique else ""
        text, first_line = "\n".join(body), message.first_line + post.body
        time = "".join(re.findall(_TIME, post.when, re.I))
        yield replace(message, text=text, author=post.author, id=post_id, first_line=first_line, time_of_day=time)


def _join_discord_stamps(plain: list[str]) -> None:
    """A browser copies Discord's stamp as a name, a dash and a time on two or three lines. Puts them on the first."""
    for at in range(1, len(plain) - 1):
        if plain[at].startswith("—"):
            length = 2 if plain[at] == "—" else 1
            joined = " ".join(plain[at - 1 : at + length])
            if _DISCORD.stamp.match(joined):
                plain[at - 1 : at + length] = [joined, *["\0"] * length]


def _posts(layout: _StampFormat, plain: Sequence[str]) -> list[_PastedPost]:
    posts: list[_PastedPost] = []
    if layout.must_lead and not layout.stamp.match(next(filter(None, plain), "")):
        return posts
    for at, line in enumerate(plain):
        if not (stamp := layout.stamp.match(line)):
            continue
        found = stamp.groupdict("")
        name = (found.get("name") or found.get("nick", "")).strip(" *@")
        post = _PastedPost(at, at + 1, name, found.get("when", ""), found.get("number", ""))
        floor = posts[-1].body if posts else 0
        if layout.is_chat and stamp.groupdict().get("said") is not None:
            post.body, post.author = at, name or (posts[-1].author if posts else "")
            # A log stamps every line, so one speaker's lines are one message until they start another block.
            if posts and post.author == posts[-1].author and not read_header(strip_markup(found["said"])):
                continue
        elif layout.author == "below":
            _read_profile_below(post, plain)
        elif not layout.is_chat and not _read_profile_above(post, plain, floor, layout.author == "above"):
            continue
        while post.body < len(plain) and plain[post.body] == "\0":
            post.body += 1
        posts.append(post)
    return posts


def _is_name_or_title(line: str) -> bool:
    return 0 < len(line) <= 40 and not (_FOOTER.fullmatch(line) or is_end(line) or read_header(line))


def _read_profile_above(post: _PastedPost, plain: Sequence[str], floor: int, needs_name: bool) -> bool:
    """Moves the post's top up over its profile box, and says whether the stamp is real. A name heads the box."""
    top = post.top
    while top > floor and post.top - top < 30 and (not plain[top - 1] or _PROFILE.fullmatch(plain[top - 1])):
        top -= 1
    details = [line for line in plain[top : post.top] if line]
    if not needs_name:
        # The previous post's last line could look like a name, so only the author's own name is taken with the box.
        above = range(max(floor, top - 3), top)
        post.top = next((at for at in above if plain[at] == post.author), top)
        return True
    if not post.when and not any(re.search(rf"{_DAY}|{_TIME}| ago|^joined|^posts", line, re.I) for line in details):
        return False
    start = top
    while start > floor and top - start < 5 and _is_name_or_title(plain[start - 1]):
        start -= 1
    if start == top:
        return False
    if start > 0 and plain[start - 1] and not _FOOTER.fullmatch(plain[start - 1]):
        start = max(start, top - 2)
    # An avatar without a picture is copied as the name's first letter.
    post.top, post.author = start, plain[start + (len(plain[start]) == 1 and top - start > 1)]
    return True


def _read_profile_below(post: _PastedPost, plain: Sequence[str]) -> None:
    """Moves the post's body down past the author's name and profile box."""
    filled = [at for at in range(post.body, min(post.body + 20, len(plain))) if plain[at]]
    if not filled:
        return
    post.author, post.body = plain[filled[0]].partition(" is o")[0], filled[0] + 1
    details = [at for at in filled[1:5] if _PROFILE.fullmatch(plain[at])]
    if details and all(_is_name_or_title(plain[at]) for at in filled[1:] if at < details[0]):
        post.body = details[0]
        while post.body < len(plain) and (not plain[post.body] or _PROFILE.fullmatch(plain[post.body])):
            post.body += 1


def _forum_text(lines: list[str]) -> list[str]:
    """A post without the buttons under it. The rule above a signature becomes the one that mail uses."""
    end = len(lines)
    while end and (not (last := lines[end - 1].strip()) or _FOOTER.fullmatch(last[:_LONGEST_STAMP])):
        end -= 1
    return ["-- " if _SIGNATURE_RULE.fullmatch(line.strip()) else line for line in lines[:end]]


def _chat_text(lines: list[str], layout: _StampFormat) -> list[str]:
    """A chat message without the stamps and notes that the program added."""
    text = []
    for line in lines:
        if layout is not _DISCORD_EXPORT and (stamp := layout.stamp.match(line.strip())):
            line = stamp["said"] or ""
        is_section = layout is _DISCORD_EXPORT and _EXPORT_SECTION.fullmatch(line.strip())
        text.append("-- " if is_section else line[:-80] + _EDITED.sub("", line[-80:]))
    return _forum_text(text) if layout is _DISCORD_EXPORT else text


def _without_discord_extras(lines: list[str], authors: set[str]) -> list[str]:
    """A message without the reactions and dividers under it. What the next message replies to becomes a quotation."""
    end = len(lines)
    replies = end > 2 and lines[-2].startswith("@") and lines[-2][1:].strip() in authors
    end -= 2 * replies
    while end > 1 and _DISCORD_EXTRA.fullmatch(lines[end - 1][:_LONGEST_STAMP].strip()):
        end -= 1
    quoted = [*[""] * (len(lines) - end - 1), f"> {lines[-1]}"] if replies else []
    return [*lines[:end], *quoted]
