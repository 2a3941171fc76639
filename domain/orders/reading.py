"""Reads one line of a player's block as an order, with its `if`, `else` and `for N turns`."""

import re
from contextlib import suppress
from functools import cache

from turnledger.domain import limits
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.common import Action, Ask, Give
from turnledger.domain.orders.conditions import read_condition
from turnledger.domain.orders.dead_ends import UnreadableLine
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.orders.syntax import Word, has_free_text, steps_of
from turnledger.domain.schema.conditional import Alternative, Conditional
from turnledger.domain.schema.forms import Order, form_name
from turnledger.domain.words import NUMBER_WORDS

_DURATION = re.compile(r"\s*for\s+(?:the\s+next\s+)?(\w+)\s+turns?\s*[:：,]\s*", re.IGNORECASE)
_IF = re.compile(
    r'\s*if\b\s*(?:["“](?P<words>[^"“”]*)["”]\s*[:：,]|(?P<formula>(?:"[^"]*"|[^:："])*)[:：])?\s*', re.IGNORECASE
)
_ELSE = re.compile(r"[,;]?\s+(?:or\s+)?else\b[:,]?\s*", re.IGNORECASE)
_ELSE_LINE = re.compile(r"\n\s*else\b[:,]?\s*", re.IGNORECASE)
_NAMES_A_TREATY = re.compile(r"\W*(?:accept|decline|withdraw|break)\s+treaty\s", re.IGNORECASE)


def split_duration(view: View, text: str) -> tuple[int, str]:
    """The N of a line that starts `for N turns:`, or else 0, and the rest of the line."""
    found = _DURATION.match(text)
    if not found or _read_with_own_keywords(view, text):
        return 0, text
    typed = found[1].lower()
    turns = NUMBER_WORDS.index(typed) + 1 if typed in NUMBER_WORDS else int(typed[:9]) if typed.isdecimal() else 0
    if not 1 <= turns <= limits.STANDING_TURNS:
        raise Illegal(f"An order stands for 1 to {limits.STANDING_TURNS:,} turns, or else for `every turn:`.")
    return turns, text[found.end() :]


def read_order(view: View, text: str, suggest: bool = True) -> Order:
    """The order that a line means to its writer. One with `if` or `else` is a `Conditional`."""
    lowered = text.lower()
    if "else" not in lowered and not _IF.match(text):
        return _read_plain(view, text, suggest)
    if len(text) > limits.LINE_LENGTH:
        raise Illegal(f"The line is over {limits.LINE_LENGTH:,} characters.")
    read: list[tuple[Alternative, Order]] = []
    for part in _ELSE_LINE.split(text):
        rest: str | None = strip_comment(part)
        while rest is not None:
            if len(read) == limits.ALTERNATIVES:
                raise Illegal(f"A line has at most {limits.ALTERNATIVES} orders to choose from.")
            alternative, order, rest = _read_alternative(view, rest, suggest, bool(read))
            read.append((alternative, order))
    first, order = read[0]
    if len(read) == 1 and not (first.formula or first.words):
        return order
    return Conditional(tuple(alternative for alternative, _ in read))


def _read_alternative(view: View, text: str, suggest: bool, after_else: bool) -> tuple[Alternative, Order, str | None]:
    """The first order in some text, with its condition, and the text after its `else` if it has one."""
    formula = words = ""
    rest = None
    if not (order := _read_with_own_keywords(view, text)):
        if found := _IF.match(text):
            formula, words = read_condition(view, found["formula"], found["words"])
            text = text[found.end() :]
        if not text.strip():
            raise Illegal(f"An order is missing after {'the condition' if found else '`else`'}.")
        if (found or after_else) and (
            _IF.match(text) or _DURATION.match(text) or text.lower().startswith("every turn")
        ):
            raise Illegal("Start the line with any `for N turns:` or `every turn:`, and give each order one `if`.")
        order, text, rest = _read_up_to_else(view, text, suggest)
    return Alternative(text.strip(), form_name(order), order.args(), formula, words), order, rest


def _read_up_to_else(view: View, text: str, suggest: bool) -> tuple[Order, str, str | None]:
    """An order, its text, and what follows its `else`. Free text runs to the end of the line, over any `else`."""
    errors = []
    for found in list(_ELSE.finditer(text))[: limits.ALTERNATIVES]:
        try:
            order = _read_plain(view, text[: found.start()], suggest)
        except Illegal as error:
            errors.append(error)
            continue
        if not has_free_text(order):
            return order, text[: found.start()], text[found.end() :]
        errors = []
        break
    try:
        return _read_plain(view, text, suggest), text, None
    except Illegal as error:
        raise (errors[0] if errors else error) from None


def swallowed_order(view: View, order: Order) -> str:
    """The end of an order's free text, from its last `else`, if that part would read as an order by itself."""
    *before, last = _ELSE.split(order.typed)
    if before and not isinstance(order, Conditional) and has_free_text(order):
        with suppress(Illegal):
            _read_plain(view, last, suggest=False)
            return last
    return ""


def _read_plain(view: View, text: str, suggest: bool) -> Order:
    """Reads an order that has no `if` or `else`.

    A rule set's own forms come first, so that a word which is later made common keeps its meaning there.
    """
    own: list[type[Order]] = []
    common: list[type[Order]] = []
    for form in view.index.forms.values():
        (own if form in view.rules.orders or issubclass(form, (Give, Action, Ask)) else common).append(form)
    errors = []
    for forms in (common, own) if common and _NAMES_A_TREATY.match(text) else (own, common):
        try:
            return read_line(view, forms, text, suggest=suggest)
        except Illegal as error:
            errors.append(error)
    for closest in errors:
        if not isinstance(closest, UnreadableLine):
            raise closest
    return read_line(view, [*own, *common], text, suggest=suggest)  # Refuses it, with the nearest of all the words.


def _read_with_own_keywords(view: View, text: str) -> Order | None:
    """The line as an order of the rule set's own that starts with `if` or `for`, or has `else` in it."""
    if forms := [form for form in view.rules.orders if _uses_keywords(form)]:
        with suppress(Illegal):
            return read_line(view, forms, text, suggest=False)
    return None


@cache
def _uses_keywords(form: type[Order]) -> bool:
    return any(
        isinstance(step, Word) and ("else" in step.spellings or (place == 0 and {"if", "for"} & set(step.spellings)))
        for steps in steps_of(form)
        for place, step in enumerate(steps)
    )
