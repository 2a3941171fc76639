"""Words deeds as sentences. It folds those that are alike, and takes each kind's wordings in turn.

Folding needs a template that starts with its subject and a verb, as in `{actor} holds festivities.` It is not tried
on the GM's own templates, which may be in any language.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, takewhile
from typing import NamedTuple

from msgspec import Struct

from turnledger.domain.schema.facts import Weight
from turnledger.domain.words import capitalized, listed
from turnledger.projections.sentences import HIDDEN, few, figure_text, figures_in, fill
from turnledger.projections.story.model import Deed, StorySentence
from turnledger.projections.templates import TemplateNarrator

_MOST_IN_A_SENTENCE = 4
_MOST_IN_A_LIST = 8
_SUBJECT_AND_VERB = re.compile(r"\{(\w+)\} ([a-z]+s)\b(.*)\.", re.S)
_CLAUSE_BREAK = re.compile(r"[:;!?“”]|[,.](?!\d)")
_DETERMINER = re.compile(r" (?:its|the|an?) ")
_LAST_FIGURE = re.compile(r"\{(\w+)\}$")
_IRREGULAR = {"is": "are", "has": "have", "was": "were"}


class _TemplateParts(NamedTuple):
    """A template in parts: the figure that is its subject, its verb, and the template of the rest."""

    subject: str
    verb: str
    rest: str


class _StoryClause(Struct):
    """A sentence in the making. It has a `subject` if it can be joined to another clause about the same."""

    text: str
    deeds: Sequence[Deed]
    pattern: str
    subject: str = ""
    predicates: Sequence[str] = ()


@cache
def _shape(template: str) -> _TemplateParts | None:
    match = _SUBJECT_AND_VERB.fullmatch(template)
    return _TemplateParts(*match.groups()) if match else None


def _plural(verb: str) -> str:
    if verb.endswith("ies") and len(verb) > 4:
        return f"{verb[:-3]}y"
    return _IRREGULAR.get(verb) or verb[: -2 if verb.endswith(("sses", "shes", "ches", "xes", "oes")) else -1]


def _is_one_clause(text: str) -> bool:
    return not _CLAUSE_BREAK.search(text)


class ProseWriter:
    """Writes one story from start to end. It remembers which wordings it has just used."""

    def __init__(self, narrator: TemplateNarrator) -> None:
        self.narrator = narrator
        self.uses: Counter[str] = Counter()
        self.recent = ("", "")
        self.connectives = cycle(("Meanwhile, ", "In the same way, ", "So too "))

    def shared_predicate(self, deed: Deed) -> str:
        """What the deed says of its actor, if it could as well be said of several at once."""
        if not deed.kind or deed.quotes or deed.remarks or deed.kind in self.narrator.templates:
            return ""
        shape = _shape(self.narrator.wordings(deed.kind)[0])
        rest = fill(shape.rest, deed.figures) if shape and shape.subject == "actor" else ","
        return f"{shape.verb}{rest}" if shape and _is_one_clause(rest) else ""

    def sentences(self, deeds: Sequence[Deed]) -> list[StorySentence]:
        """The sentences of one paragraph."""
        flat = [each for deed in deeds for each in (deed, *deed.remarks)]
        clauses: list[_StoryClause] = []
        for clause in self._clauses(flat):
            if clauses and self._can_join(clauses[-1], clause):
                clauses[-1] = _joined(clauses[-1], clause)
            else:
                clauses.append(clause)
        return [self._sentence(clause) for clause in clauses]

    def _clauses(self, deeds: list[Deed]) -> Iterator[_StoryClause]:
        at = 0
        while at < len(deeds):
            deed = deeds[at]
            if not deed.kind:
                clause = _StoryClause("", [deed], "")
            elif deed.kind in self.narrator.templates:
                clause = _StoryClause(self.narrator.tell(deed.kind, "", deed.figures), [deed], "")
            else:
                end = at + 1
                while end < len(deeds) and deeds[end].kind == deed.kind and not (deed.quotes or deeds[end].quotes):
                    end += 1
                clause = self._fold(self._next_wording(deed), deeds[at:end])
            yield clause
            at += len(clause.deeds)

    def _next_wording(self, deed: Deed) -> str:
        wordings = self.narrator.wordings(deed.kind)
        self.uses[deed.kind] += 1
        return wordings[(self.uses[deed.kind] - 1) % len(wordings)]

    def _fold(self, template: str, run: list[Deed]) -> _StoryClause:
        """One clause for the first of a run of deeds of one kind, and for as many more as it can take."""
        first, shape = run[0], _shape(template)
        text = fill(template, first.figures)
        if HIDDEN in text:
            return _StoryClause(self.narrator.tell(first.kind, "", first.figures), [first], first.kind)
        if shape and len(run) > 1 and (clause := _folded(template, shape, run)):
            return clause
        if len(run) > 2 and len(self.narrator.wordings(first.kind)) == 1 and _is_one_clause(text[:-1]):
            texts = [_mid_sentence(fill(template, deed.figures), template)[:-1] for deed in run[1:_MOST_IN_A_SENTENCE]]
            return _StoryClause("; ".join([text[:-1], *texts]) + ".", run[:_MOST_IN_A_SENTENCE], template)
        can_join = shape and shape.subject == "actor" and _is_one_clause(text[:-1])
        return _StoryClause(
            text, [first], template, figure_text(first.figures[shape.subject]) if shape and can_join else ""
        )

    @staticmethod
    def _can_join(first: _StoryClause, second: _StoryClause) -> bool:
        is_news = first.deeds[0].weight == second.deeds[0].weight == Weight.NEWS
        fits = len(first.predicates) < 3 and len(first.text) + len(second.text) < 190
        return bool(first.subject == second.subject != "" and is_news and fits and not first.deeds[-1].quotes)

    def _sentence(self, clause: _StoryClause) -> StorySentence:
        text, first = clause.text, clause.deeds[0]
        if text and self.recent == (clause.pattern, clause.pattern) != ("", ""):
            text, clause.pattern = next(self.connectives) + _mid_sentence(text, clause.pattern), ""
        if text.endswith("”") and text[-2] not in ".!?…":
            text += "."
        if text:
            self.recent = self.recent[1], clause.pattern
            is_place = text.startswith(("the ", "its ")) and first.kind not in self.narrator.templates
            text = capitalized(text) if is_place else text
        rolls = list(dict.fromkeys(roll for deed in clause.deeds for roll in deed.rolls))
        weight = max(deed.weight for deed in clause.deeds)
        outcomes = [deed.plain for deed in clause.deeds if deed.plain]
        return StorySentence(text, first.kind, first.actor, weight, rolls, clause.deeds[-1].quotes, outcomes)


def _mid_sentence(text: str, template: str) -> str:
    """The sentence without its capital, unless it starts with a figure, which may be a name."""
    return text[:1].lower() + text[1:] if template[:1].isupper() else text


def _folded(template: str, shape: _TemplateParts, run: list[Deed]) -> _StoryClause | None:
    def subject(deed: Deed) -> str:
        return figure_text(deed.figures.get(shape.subject))

    def rest(deed: Deed) -> str:
        return fill(shape.rest, deed.figures)

    who, what = subject(run[0]), rest(run[0])
    if not _is_one_clause(what):
        return None
    alike = list(takewhile(lambda deed: rest(deed) == what, run))
    if len(subjects := list(dict.fromkeys(map(subject, alike)))) > 1 and not re.search(r"\bit(?:self)?\b", shape.rest):
        shared = fill(re.sub(r"\bits\b", "their", shape.rest), run[0].figures)
        verb = "each " * shared[1:2].isdigit() + _plural(shape.verb)
        return _StoryClause(f"{few(subjects, _MOST_IN_A_LIST)} {verb}{shared}.", alike, template)
    own = list(takewhile(lambda deed: subject(deed) == who and _is_one_clause(rest(deed)), run))
    if len(own) > 1 and (objects := _objects(shape, own)):
        text, count = objects
        return _StoryClause(f"{who} {shape.verb}{text}.", own[:count], template)
    others = list(takewhile(lambda deed: _is_one_clause(rest(deed)), run[1:_MOST_IN_A_SENTENCE]))
    if (
        others
        and shape.subject == "actor"
        and _DETERMINER.match(shape.rest)
        and len({who, *map(subject, others)}) == len(others) + 1
    ):
        # "A raises its chi to 7, B its military to 9, and C its chi to 2."
        *middle, last = (f"{subject(deed)}{rest(deed)}" for deed in others)
        return _StoryClause(
            ", ".join([f"{who} {shape.verb}{what}", *middle, f"and {last}."]), run[: len(others) + 1], template
        )
    return None


def _objects(shape: _TemplateParts, own: list[Deed]) -> tuple[str, int] | None:
    """All that one subject does the same thing to, as a list, and how many deeds that tells."""
    if last := _LAST_FIGURE.search(shape.rest):
        lead = shape.rest[: last.start()]
        fixed = figures_in(lead)
        same = list(takewhile(lambda deed: all(deed.figures.get(n) == own[0].figures.get(n) for n in fixed), own))
        if len(same) > 1 and not re.search(r" an? ", lead):
            names = list(dict.fromkeys(figure_text(deed.figures.get(last[1])) for deed in same))
            return fill(lead, own[0].figures) + few(names, _MOST_IN_A_LIST), len(same)
    if shape.subject == "actor" and (_DETERMINER.match(shape.rest) or shape.rest.startswith(" {")):
        rests = [fill(shape.rest, deed.figures).lstrip() for deed in own[: _MOST_IN_A_SENTENCE - 1]]
        return f" {listed(list(dict.fromkeys(rests)))}", len(rests)
    return None


def _joined(first: _StoryClause, second: _StoryClause) -> _StoryClause:
    """Two clauses about one subject as one, as in "A claims the hill, builds a road and holds a feast"."""
    predicates = [*(first.predicates or [_predicate(first)]), _predicate(second)]
    for figure in second.deeds[0].figures.values():
        # "A marches on Fenford and lays siege to it."
        name = f" {figure['name']}" if isinstance(figure, dict) and figure.get("id") in second.deeds[0].things else None
        if name and predicates[-2].endswith(name) and predicates[-1].endswith(name):
            lead = predicates[-1].removesuffix(name)
            predicates[-1] = f"{lead.removesuffix(' in')} there" if lead.endswith(" in") else f"{lead} it"
    text = f"{first.subject} {listed(predicates)}."
    return _StoryClause(text, [*first.deeds, *second.deeds], first.pattern + second.pattern, first.subject, predicates)


def _predicate(clause: _StoryClause) -> str:
    return clause.text[len(clause.subject) + 1 : -1]
