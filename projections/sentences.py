"""Turns outcomes into sentences. They must have been through the audience filter first."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.errors import Refusal
from turnledger.domain.events import Outcome
from turnledger.domain.schema.facts import COMMON, Fact
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.words import listed

from .arithmetic import is_amount, number

_PLACEHOLDER = re.compile(r"\{(\w+)(:\+)?(?:\|([^|{}]*)\|([^|{}]*))?\}")
HIDDEN = "(hidden)"


def few(names: list[str], most: int = 12) -> str:
    """A list in words that stays short in a campaign of any size."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} others"])


def readers_text(audience: str, name_of: Callable[[str], str]) -> str:
    """Who belongs to an audience, as the GM is told it."""
    return {PUBLIC: "everyone", GM: "the GM alone"}.get(audience) or listed([*map(name_of, audience.split(","))])


def label(name: str) -> str:
    """A stored name as words."""
    return name.replace("_", " ").replace("-", " ")


def dated(turn: int, date: str) -> str:
    """`turn 3 (Autumn, year 1)`, or just the turn for a game with no other calendar."""
    return f"turn {turn}" if date.casefold() == f"turn {turn}" else f"turn {turn} ({date})"


def figure_text(figure: Any) -> str:
    """A stored figure or field value as words."""
    if isinstance(figure, dict):
        if "=" in figure:
            return number(figure["="])
        if len(figure) == 2 and "id" in figure and "name" in figure:
            return str(figure["name"])
        return ", ".join(f"{key} {figure_text(value)}" for key, value in figure.items()) or "none"
    if isinstance(figure, int):
        return ("yes" if figure else "no") if isinstance(figure, bool) else f"{figure:,}"
    if isinstance(figure, list) and figure:
        return listed([figure_text(item) for item in figure])
    return "none" if figure is None or figure == [] else str(figure)


class _TemplatePart(NamedTuple):
    """A required or optional part of a template. `places` has each placeholder's groups, and the text after it."""

    optional: bool
    lead: str
    places: list[tuple[str, ...]]


@cache
def _parts(template: str) -> list[_TemplatePart]:
    parts, step = [], _PLACEHOLDER.groups + 1
    for n, piece in enumerate(re.split(r"\[([^\[\]]*)\]", template)):
        lead, *rest = _PLACEHOLDER.split(piece)
        parts.append(_TemplatePart(n % 2 == 1, lead, [tuple(rest[at : at + step]) for at in range(0, len(rest), step)]))
    return parts


def figures_in(template: str) -> set[str]:
    return {place[0] for part in _parts(template) for place in part.places}


def _lacks_any(places: list[tuple[str, ...]], figures: Mapping[str, Any]) -> bool:
    for place in places:
        figure = figures.get(place[0])
        if not figure or (is_amount(figure) and not figure["="]):
            return True
    return False


def fill(template: str, figures: Mapping[str, Any]) -> str:
    """Fills a template in one pass, so that braces and brackets in a figure stay text."""
    filled = ""
    for optional, lead, places in _parts(template):
        if optional and _lacks_any(places, figures):
            continue
        filled += lead
        for name, signed, one, many, following in places:
            if name not in figures:
                filled += HIDDEN + following
                continue
            figure = figures[name]
            text = number(figure, "+") if signed else figure if type(figure) is str else figure_text(figure)
            filled += f"{text}{following}" if one is None else f"{text} {one if text == '1' else many}{following}"
    # Quoted words that have a stop of their own end the sentence.
    is_stopped_twice = filled[-2:] == "”." and filled[-3:-2] in (".", "!", "?", "…") and template.endswith(".")
    return filled[:-1] if is_stopped_twice else filled


class Narrator:
    """Writes one campaign's sentences. `templates` are the GM's own, by kind of outcome."""

    def __init__(
        self, rules: RuleSet, name_of: Callable[[str], str], templates: Mapping[str, str] | None = None
    ) -> None:
        self.facts: dict[str, Fact] = {**COMMON, **rules.facts}
        self.name_of = name_of
        self.templates = templates or {}

    def fact(self, kind: str) -> Fact:
        if kind not in self.facts:
            raise Refusal(f'The ledger has an outcome "{kind}" that the installed rule set does not know.')
        return self.facts[kind]

    def tell(self, kind: str, actor: str, figures: Mapping[str, Any]) -> str:
        template = self.templates.get(kind) or self.fact(kind).says
        if isinstance(figures.get("field"), str):
            field, _, key = figures["field"].replace("_", " ").partition(".")
            figures = {**figures, "field": f"{field} ({key})" if key else field}
        return fill(template, {"actor": self.name_of(actor), **figures} if actor else figures)

    def sentence(self, outcome: Outcome) -> str:
        return self.tell(outcome.kind, outcome.actor, outcome.figures)
