"""Compiles sentences, in which a formula stands in braces: `{me} plants {trees|tree|trees}[ for {cost} coins].`"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from turnledger.domain.audience import GM, OWN, PUBLIC, among, overlap, sees
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, Reads, single
from turnledger.domain.formulas.types import NUMBER, Type, list_of
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.program import Effect, Program, Rule
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.facts import Weight
from turnledger.domain.words import listed

_PIECES = re.compile(r"\{([^{}|]*?)(:\+)?(\|[^|{}\[\]]*\|[^|{}\[\]]*)?\}|[\[\]{}]")
_WEIGHTS = {"note": Weight.ROUTINE, "ask": Weight.ROUTINE, "headline": Weight.TURNING_POINT}
_SORTS = ("number", "truth", "text", "word", "entity")


class Placeholder(Struct, frozen=True):
    """A formula in a sentence. An `optional` one stands in square brackets."""

    name: str
    term: CompiledTerm
    node: SyntaxNode
    optional: bool


def compile_template(
    scope: Scope, node: SyntaxNode, start: int, end: int, known: Sequence[Placeholder] = ()
) -> tuple[str, list[Placeholder]]:
    """A stretch of a line as a template with a name in each pair of braces, and the formulas behind those names.

    A formula that is `known` from another template keeps its name.
    """
    source, template, optional, at = node.source, "", False, start
    figures = {each.name: each for each in known}
    for found in _PIECES.finditer(source.text, start, end):
        template, at = template + source.text[at : found.start()], found.end()
        if found[1] is None:
            if found[0] != "[]"[optional]:
                raise FormulaError(f"This {found[0]} has no partner.", source, *found.span())
            template, optional = template + found[0], not optional
            continue
        # Blanking the rest keeps the formula at its place in the line, for errors.
        blanked = Source(re.sub(r"[^\n]", " ", source.text[: found.start(1)]) + found[1], source.path, source.line)
        try:
            inner = scope.parse(blanked)
            term = scope.typed(inner, NUMBER) if found[2] else scope.compile(inner)
            if term.type.sort == "map" or term.type.element.sort not in _SORTS:
                raise inner.error(f"This is {term.type}, which a sentence cannot show.")
            if term.rolls:
                raise inner.error('A sentence rolls no dice. Write "let NAME = ..." before it.')
        except FormulaError as error:
            error.source = source if error.source == blanked else error.source
            raise
        name = re.sub(r"\W", "", field_name(found[1]))[:30] or "value"
        while name in ("actor", "field") or (name in figures and figures[name].node.text != inner.text):
            name += "_"
        required = name in figures and not figures[name].optional
        figures[name] = Placeholder(name, term, source.as_node(*found.span(1)), optional and not required)
        template += f"{{{name}{found[2] or ''}{found[3] or ''}}}"
    if optional:
        raise FormulaError("A [ in this sentence has no partner.", source, start, end)
    return template + source.text[at:end], list(figures.values())


def compile_message(scope: Scope, node: SyntaxNode, start: int, end: int) -> Callable[[Frame, str], str]:
    """Text that is put together at once, for one reader: why an order fails, or a new entity's name."""
    template, figures = compile_template(scope, node, start, end)

    def fill(frame: Frame, reader: str) -> str:
        words = {}
        for figure in figures:
            value, audience = frame.measure(figure.term.run)
            is_seen = sees(reader, audience)
            words[figure.name] = _words(frame, figure.term.type, value, reader) if is_seen else "(hidden)"

        def put(found: re.Match[str]) -> str:
            if found[1] is None:
                return ""
            one, _, many = (found[3] or "|")[1:].partition("|")
            return f"{words[found[1]]} {one if words[found[1]] == '1' else many}".rstrip()

        return _PIECES.sub(put, template)

    return fill


def _words(frame: Frame, type_: Type, value: Any, reader: str) -> str:
    if type_.item:
        return listed([_words(frame, type_.item, item, reader) for item in value]) or "none"
    if type_.sort == "entity" and value:
        entity = frame.world.find(Entity, value)
        known = entity and sees(reader, frame.world.index.kinds[type(entity)].audience(entity))
        return entity.name if entity and known else "(hidden)"
    if type_.sort == "truth":
        return "yes" if value else "no"
    if value is None:
        return "none"
    return f"{value:,}" if type(value) is int else str(value)


def _other_wording(scope: Scope, prose: SyntaxNode, figures: list[Placeholder]) -> str:
    """The template of an `or:` line. It may show only the `figures` of its sentence, since no others are recorded."""
    template, shown = compile_template(scope, prose, prose.start, prose.end, figures)
    if new := shown[len(figures) :]:
        raise new[0].node.error(f"The first wording does not show {{{new[0].node.text}}}, so this one cannot.")
    return template


def compile_sentence(
    program: Program, rule: Rule, scope: Scope, node: SyntaxNode, wordings: Sequence[SyntaxNode]
) -> Effect:
    """Compiles `say`, `note`, `announce`, `headline`, `ask` or `tell`, with its other `wordings`."""
    verb, prose = node.tokens[0].lower(), node.parts[-1]
    template, figures = compile_template(scope, prose, prose.start, prose.end)
    templates = [template, *(_other_wording(scope, each, figures) for each in wordings)]
    public = verb in ("announce", "headline")
    if public or (verb in ("say", "note") and rule.seen == PUBLIC and not rule.secret_if):
        for figure in figures:
            if figure.term.reads & Reads.PRIVATE_FIELD and not figure.optional:
                raise figure.node.error(
                    f"This sentence is public, and {figure.node.text} is not. Put that part in [square brackets],"
                    f" or write reveal({figure.node.text})."
                )
    player = Type("entity", program.library.actor)
    if scope.me and scope.me is rule.me and scope.me.type == player:
        templates = [each.replace("{me}", "{actor}") for each in templates]
        figures = [each for each in figures if each.name != "me"]
    listeners = None
    if verb == "tell":
        listeners = scope.compile(node.parts[0], player)
        if not (listeners.type.fits(player) or listeners.type.fits(list_of(player))):
            raise node.parts[0].error(f"This is {listeners.type}. Only {player}, or a list of them, can be told.")
    seen = {"announce": PUBLIC, "headline": PUBLIC, "tell": OWN, "ask": OWN}.get(verb, rule.seen)
    templates = [" ".join(each.split()) for each in templates]
    fact = program.fact(rule, templates[0], _WEIGHTS.get(verb, Weight.NEWS), seen)
    if wordings:
        program.wordings[fact.kind] = tuple(templates)

    def run(runner: Runner) -> None:
        runner.spend(20, node)
        if listeners:
            told = listeners.run(runner)
            to = among(*told) if listeners.type.item else among(told)
        else:
            to = PUBLIC if public else runner.readers()
        values, private = {}, {}
        for figure in figures:
            value, audience = runner.measure(figure.term.run)
            if type(value) is not int:
                value, known_to = _stored(runner, figure.term.type, value)
                audience = overlap(audience, known_to)
                if not figure.optional:
                    to = overlap(to, known_to)  # A sentence about something hidden is for those who know of it.
            values[figure.name] = value
            if audience != PUBLIC:
                private[figure.name] = audience
        if verb == "ask":
            _ask(runner, fact, values, private)
        elif listeners and runner.actor and "{actor}" not in fact.says and not sees(runner.actor, to):
            runner.say(fact, to, values, private, anonymous=True)
        else:
            runner.say(fact, to, values, private)

    return run


def _ask(runner: Runner, fact: Any, figures: dict[str, Any], private: dict[str, str]) -> None:
    """Records a question, which only the GM and the player that the rule runs for can see."""
    runner.finish()
    to = runner.actor if runner.actor and runner.seen != GM else GM
    with runner.turn.outcome(fact, runner.actor, because=runner.rolls[-1:], to=to):
        outcome = runner.turn.recorder.current
        outcome.figures, outcome.private = figures, private or None
        runner.turn.raise_question(slug(runner.rule.name))


def _stored(runner: Runner, type_: Type, value: Any) -> tuple[Any, str]:
    """A figure as the record holds it, and who knows of the entities in it."""
    if type_.item:
        items, known_to = [], PUBLIC
        for item in value:
            figure, audience = _stored(runner, type_.item, item)
            items.append(figure)
            known_to = overlap(known_to, audience)
        return items, known_to
    if type_.sort == "entity" and value:
        entity = runner.entity(value)
        return ({"id": value, "name": entity.name}, runner.known_to(entity)) if entity else (None, PUBLIC)
    return single("", value) if type(value) is Fraction else value, PUBLIC
