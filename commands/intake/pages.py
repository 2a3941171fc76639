"""Reads a saved web page: one message for each post of a forum thread or chat export, or else its whole text."""

import re

from msgspec import Struct

from turnledger.commands.intake.html_text import Attributes, HtmlText
from turnledger.commands.intake.model import Message

# Each program names the author before the post's text, except that phpBB may also do so after it.
_AUTHOR_CLASSES = {
    "bigusername",  # vBulletin 3
    "username_container",  # vBulletin 4
    "author",  # vBulletin 5, phpBB 3
    "postauthor",  # phpBB's subsilver
    "poster",  # SMF
    "chatlog__author",  # DiscordChatExporter
}
_BODY_CLASSES = {
    "message-body",  # XenForo 2
    "messagetext",  # XenForo 1
    "js-post__content-text",  # vBulletin 5
    "chatlog__content",  # DiscordChatExporter
}
_BODY_ID = re.compile(r"(?:post_message_|msg_)(\d+)")  # vBulletin 3 and 4, SMF
_POST_ID = re.compile(r"(?:js-post-|post-|post_?|p|chatlog__message-container-)(\d+)")
_NAME_TAGS = ("a", "strong", "b", "span")


class _PagePost(Struct):
    id: str
    names: list[str]
    first: int
    last: int | None = None
    unread_files: list[str] = []


class _PostFinder(HtmlText):
    """Notes which of the page's lines belong to which post."""

    def __init__(self) -> None:
        super().__init__()
        self.posts: list[_PagePost] = []
        self.post_id = ""
        self.names: list[str] = []
        self.wants_name = False

    def effects(self, tag: str, given: Attributes) -> set[str]:
        effects, classes = super().effects(tag, given), set(given.get("class", "").lower().split())
        if self.inside[".post"] or "signature" in classes:
            return effects
        element_id = given.get("id", "")
        if found := _POST_ID.fullmatch(element_id) or _BODY_ID.fullmatch(element_id):
            self.post_id = found[1]
        if given.get("data-author"):
            self.names = [given["data-author"]]
        elif classes & _AUTHOR_CLASSES:
            self.names = [given["title"]] if "chatlog__author" in classes and given.get("title") else []
            self.wants_name = True
            effects.add(".author")
        elif "chatlog__attachment-generic-name" in classes:
            effects.add(".file")
        is_in_postbody = "content" in classes and bool(self.inside[".postbody"])
        if classes & _BODY_CLASSES or _BODY_ID.fullmatch(element_id) or is_in_postbody:
            self.end_line()
            self.posts.append(_PagePost(self.post_id, self.names, len(self.lines)))
            effects.add(".post")
        return effects | ({".postbody"} if "postbody" in classes else set())

    def leave(self, effects: set[str]) -> None:
        super().leave(effects)
        if ".post" in effects:
            self.end_line()
            self.posts[-1].last = len(self.lines)

    def handle_data(self, data: str) -> None:
        words = " ".join(data.split())
        if words and self.wants_name and self.inside[".author"] and self.is_in_name():
            self.names, self.wants_name = [*self.names, words], False
        elif words and self.inside[".file"] and self.posts:
            self.posts[-1].unread_files.append(words)
        super().handle_data(data)

    def is_in_name(self) -> bool:
        """phpBB's line reads "by NAME » DATE", with the name in bold. Elsewhere the name is the first link."""
        if self.inside["p"]:
            return bool(self.inside["strong"] or self.inside["b"])
        return self.open[-1][0] in _NAME_TAGS or ".author" in self.open[-1][1]


def read_page(name: str, html: str) -> list[Message]:
    """The posts on a page that a known forum program or DiscordChatExporter made, or else the page as one message."""
    page = _PostFinder()
    text = page.read(name, html)
    messages = [
        Message(
            f"{name}#{number}",
            "\n".join(page.lines[post.first : post.last]),
            author=post.names[0] if post.names else "",
            also_known_as=tuple(post.names[1:]),
            id=post.id and f"post|{post.id}",
            unread_files=tuple(post.unread_files),
        )
        for number, post in enumerate(page.posts, 1)
    ]
    return messages or [Message(name, text)]
