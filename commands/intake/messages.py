"""Turns files into messages. Each kind of source has a module of its own, which is loaded only when it is met."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from turnledger.commands.intake.files import check_size, name_of, read_bytes, refuse, text_from
from turnledger.commands.intake.folders import expand_wildcards, files_in
from turnledger.commands.intake.model import Message
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from turnledger.commands.intake import chat_exports, mail, pages, threads
else:
    chat_exports = LazyModule("turnledger.commands.intake.chat_exports")
    mail = LazyModule("turnledger.commands.intake.mail")
    pages = LazyModule("turnledger.commands.intake.pages")
    threads = LazyModule("turnledger.commands.intake.threads")

_MAILBOX = re.compile(rb"From [^\r\n]*+\r?\n[\w-]++:")
_APPLE_MAIL = re.compile(rb"(\d{1,9}) *\r?\n")
_HEADERS = re.compile(rb"(?:[\w-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++")
_MAIL_ONLY = re.compile(rb"^(?:mime-version|message-id|received|content-type):", re.I | re.M)
_PAGE = re.compile(r"\s*+(?:<!--[^>]*+>\s*+)?<(?:!doctype html|html)\b", re.I)
_JSON_EXPORT = re.compile(r'\s*+\{\s*+"(?:guild|channel|messages)"')
_SIGN_OF_POSTS = re.compile(r"\d:\d\d|#\d|«|posted by|\ufeff", re.I)
"""Every stamp that `threads` knows has one of these, and so does the joint between two files."""
_CSV_EXPORT = re.compile(r'(?:^|[,;\t])[ "]*author ?id[ "]*(?:[,;\t]|$)', re.I | re.M)


def read_messages(paths: Sequence[str]) -> list[Message]:
    """The messages in these files and folders, which may have wildcards, in the order in which they count."""
    messages: list[Message] = []
    problems: list[Problem] = []
    paths = [match for path in paths for match in expand_wildcards(path)]
    for path in paths:
        try:
            files = files_in(path, paths)
        except Refusal as refusal:
            files, problems = [], problems + refusal.problems
        for file in files:
            try:
                messages += messages_from(name_of(file), read_bytes(file))
            except Refusal as refusal:
                problems += refusal.problems
    if problems:
        raise Refusal(problems)
    return in_order(messages)


def messages_from(name: str, data: bytes) -> list[Message]:
    """The messages in one file, whose kind is known by the ending of its name or else by how it starts."""
    ending = name.rpartition(".")[2].lower()
    raw = check_size(name, data).removeprefix(b"\xef\xbb\xbf").lstrip()
    if ending == "emlx" and (length := _APPLE_MAIL.match(raw)):
        ending, raw = "eml", raw[length.end() :][: int(length[1])]
    headers = _HEADERS.match(raw)
    if _MAILBOX.match(raw):
        return in_order(mail.read_mailbox(name, raw))
    if headers and (ending in ("eml", "mbox") or _MAIL_ONLY.search(headers[0])):
        return mail.read_mail(name, raw)
    text = text_from(name, data)
    if ending == "eml":
        refuse("This does not start with a mail's headers. Save the mail again, or name it .txt.", name)
    if ending in ("html", "htm") or _PAGE.match(text):
        return split_messages(pages.read_page(name, text))
    if _JSON_EXPORT.match(text) or _CSV_EXPORT.search(text[:1000].replace("\r", "\n")):
        return in_order(chat_exports.read_export(name, text))
    return split_messages([Message(name, text)])


def split_messages(orders: str | Sequence[Message]) -> list[Message]:
    """Text or messages, with each pasted thread among them split into its posts."""
    messages = [Message("orders", orders)] if isinstance(orders, str) else orders
    return [post for message in messages for post in _posts_in(message)]


def _posts_in(message: Message) -> list[Message]:
    return threads.split_thread(message) if _SIGN_OF_POSTS.search(message.text) else [message]


def in_order(messages: Sequence[Message]) -> list[Message]:
    """Sorts the messages that have a time among themselves, oldest first. The rest keep their places."""
    dated = sorted((message.sent_at, at) for at, message in enumerate(messages) if message.sent_at)
    by_time = (messages[at] for _, at in dated)
    return [next(by_time) if message.sent_at else message for message in messages]
