"""The text of a reply: finding the orders between its greeting and sign-off, and explaining its problems."""

import re
from contextlib import suppress

from msgspec.structs import replace

from turnledger.commands.draft import corrections, draft
from turnledger.commands.intake import Message
from turnledger.commands.session import Session
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.orders.posts import LineFate, PostLine, split_lines
from turnledger.domain.words import excerpt
from turnledger.projections.draft import suggested_text

_GREETING = re.compile(
    r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))(?: [^\W\d]+){0,2}[,.!]*", re.I
)
_SIGN_OFF = re.compile(
    r"(?:(?:many )?thanks|thank you|cheers|(?:best |kind )?regards|(?:all the )?best|best wishes|yours)"
    r"(?:[,.!]+(?: [^\W\d]+)?)?[.!]*",
    re.I,
)
_QUOTED_LENGTH = 60


def _lines(message: Message) -> list[PostLine]:
    with suppress(Illegal):
        return message.lines()
    return []


def between_greeting_and_sign_off(message: Message, actor: str) -> Message:
    """Makes a block of what stands between a greeting and a sign-off, in a mail that has no block of its own.

    No line is removed, so one outside the block that reads like an order still refuses the mail.
    """
    own = [line for line in _lines(message) if line.fate == LineFate.TEXT]
    greeting = own[0] if own and _GREETING.fullmatch(own[0].text) else None
    sign_off = next((line for line in own[-3:] if _SIGN_OFF.fullmatch(line.text)), None)
    body = [line for line in own if line is not greeting and (sign_off is None or line.number < sign_off.number)]
    if not (body and (greeting or sign_off)) or message.blocks().has_own_block:
        return message
    lines, start = split_lines(message.text), message.first_line
    first, end = body[0].number - start, body[-1].number - start + 1
    framed = [*lines[:first], f"Orders for {actor}", *lines[first:end], "End", *lines[end:]]
    return replace(message, text="\n".join(framed))


def suggested_orders(campaign: Session, actor: str, messages: list[Message]) -> str:
    """The orders that a refused mail seems to give, for its writer to check and send back. Empty if there are none."""
    try:
        return suggested_text(draft(campaign, messages, actor), actor)
    except Refusal:
        return ""


def explain(
    campaign: Session, actor: str, messages: list[Message], problems: list[Problem], quoted: bool, guess: bool = True
) -> list[str]:
    """Each problem with its line, which a mail program does not number. `guess` adds the orders that it may mean.

    Remarks on the quoted report are left out, unless `quoted` asks for them and there is nothing else to say.
    """
    if not problems:
        return []
    lines = {f"{each.source}:{line.number}": line for each in messages for line in reversed(_lines(each))}
    in_quote = {where for where, line in lines.items() if line.fate in (LineFate.QUOTED, LineFate.EARLIER)}
    problems = [each for each in problems if each.where not in in_quote] or (problems if quoted else [])
    texts = {each.where: lines[each.where].text for each in problems if each.where in lines}
    guesses = corrections(campaign, actor, list(texts.values())) if texts and guess else {}

    def explained(problem: Problem) -> str:
        text = texts.get(problem.where, "")
        likely = [order.replace("\n", "; ") for order in guesses.get(text, ()) if not order.endswith(text)]
        place = "" if text[:_QUOTED_LENGTH] in problem.message else f"“{excerpt(text, _QUOTED_LENGTH)}”: "
        return f"{place}{problem.message}" + (f" You may mean: {' or '.join(likely)}" if likely else "")

    return [*map(explained, problems)]
