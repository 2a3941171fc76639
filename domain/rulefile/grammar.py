"""The grammar of effects, and the reading of their lines into blocks."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.syntax import GRAMMAR, Parser, keywords
from turnledger.domain.rulefile.document import Mistakes
from turnledger.domain.schema.values import unknown

SENTENCE_VERBS = ("say", "note", "announce", "headline", "ask")
_VERBS = ("set", "add", "subtract", "remove", "let", "roll", "create", "do", "stop", "tell", *SENTENCE_VERBS)
_OPENERS = (*_VERBS, "if", "else", "for", "repeat")
_LINKS = ("to", "from", "rolls", "named", "as", "with", "each", "while", "privately")

OTHER_WORDING = re.compile(r"\s*or\s*:\s*", re.IGNORECASE)
_SENTENCE_START = rf"(?i:\b(?:{'|'.join(SENTENCE_VERBS)}|tell [^:]*|^\s*or)\s*:)"

_EFFECTS = rf"""
line: header | header? _simple (";" _simple)*
header: IF query ":" -> if
    | ELSE IF query ":" -> else_if
    | ELSE ":" -> else
    | FOR EACH query ":" -> for_each
    | REPEAT query TIMES (WHILE query)? ":" -> repeat
_simple: change | let | roll | create | remove | do | stop | sentence
change: SET postfix TO query lasting? -> set
    | ADD query TO postfix lasting? -> add
    | (SUBTRACT | REMOVE) query FROM postfix lasting? -> subtract
lasting: FOR query TURNS
let: LET NAME COMPARE expression
roll: (ROLL | postfix ROLLS) privately? NAME COMPARE formula
privately: PRIVATELY
create: CREATE NAME title? alias? (WITH given ("," given)*)?
title: NAMED STRING
alias: AS NAME
given: NAME COMPARE query
remove: REMOVE query
do: DO postfix
stop: STOP
sentence: ({" | ".join(verb.upper() for verb in SENTENCE_VERBS)} | TELL postfix) ":" prose
need: query (ELSE ":" prose)?
prose: PROSE

{keywords(*(word for word in (*_OPENERS, *_LINKS) if word != "for"))}
TURNS.3: /turns?\b/i
TIMES.3: /times?\b/i
PROSE: /[^\s#].*/
%ignore /#.*/
"""


class EffectLine(Struct):
    """A simple statement, or a header such as `if ...:` with the statements under it.

    A sentence has `wordings`: the text of each `or:` line that follows it.
    """

    node: SyntaxNode
    body: list["EffectLine"] = []
    wordings: list[SyntaxNode] = []


@cache
def rule_parser() -> Parser:
    return Parser(GRAMMAR + _EFFECTS, ("formula", "line", "need"))


def logical_lines(sources: Iterable[Source]) -> Iterator[tuple[int, Source]]:
    """Each line with its indent. One whose brackets are open goes on, unless they stand in a sentence."""
    for source in sources:
        lines, at = source.text.split("\n"), 0
        while at < len(lines):
            first, text = at, lines[at].strip()
            at += 1
            if not text or text.startswith("#"):
                continue
            while at < len(lines) and _is_open(text):
                text, at = f"{text}\n{lines[at]}", at + 1
            indent = len(lines[first].expandtabs(4)) - len(lines[first].expandtabs(4).lstrip())
            yield indent, Source(text, source.path, source.line + first)


def _is_open(text: str) -> bool:
    code = re.split(f"{_SENTENCE_START}|#", text[: limits.LINE_LENGTH], maxsplit=1)[0]
    return len(text) < limits.LINE_LENGTH and code.count("(") + code.count("[") > code.count(")") + code.count("]")


def read_block(sources: Iterable[Source], mistakes: Mistakes) -> list[EffectLine]:
    """The statements of some lines. A line that cannot be read is reported and left out, with those under it."""
    top: list[EffectLine] = []
    open_blocks: list[tuple[int, list[EffectLine]]] = []
    waiting: EffectLine | None = None
    last: EffectLine | None = None
    skip_below: int | None = None
    for indent, source in logical_lines(sources):
        if skip_below is not None and (indent > skip_below or OTHER_WORDING.match(source.text)):
            continue
        skip_below = None
        try:
            if OTHER_WORDING.match(source.text):
                _add_wording(last, source)
                continue
            block = _block_for(indent, source, waiting, open_blocks, top)
            waiting, node = None, _parse(source)
        except FormulaError as error:
            mistakes.add_formula(error)
            mistakes.broken.update(name.lower() for name in re.findall(r"\b(?:let|rolls?|as) (\w+)", source.text))
            waiting, skip_below = None, indent
            continue
        statements = [EffectLine(part) for part in node.parts]
        last = statements[-1]
        if node.parts[0].kind in ("if", "else_if", "else", "for_each", "repeat"):
            statements = [EffectLine(node.parts[0], statements[1:])]
            waiting = None if statements[0].body else statements[0]
        block += statements
    if waiting:
        mistakes.add_formula(waiting.node.error("Nothing follows this. Indent the lines that belong under it."))
    return top


def _add_wording(sentence: EffectLine | None, source: Source) -> None:
    text = OTHER_WORDING.sub("", source.text, count=1)
    if sentence is None or sentence.node.kind != "sentence" or not text:
        raise FormulaError('"or:" gives another wording of the sentence on the line above it.', source, 0, 2)
    if len(text) > limits.LINE_LENGTH:
        raise FormulaError(f"A sentence has at most {limits.LINE_LENGTH:,} characters.", source, 0, 2)
    sentence.wordings.append(SyntaxNode("prose", [], [text], source, len(source.text) - len(text), len(source.text)))


def _block_for(
    indent: int,
    source: Source,
    waiting: EffectLine | None,
    blocks: list[tuple[int, list[EffectLine]]],
    top: list[EffectLine],
) -> list[EffectLine]:
    """The block that a line belongs to by its indent. `waiting` is a header that has no statement yet."""
    if not blocks:
        blocks.append((indent, top))
    elif waiting and indent <= blocks[-1][0]:
        raise waiting.node.error("Nothing follows this. Indent the lines that belong under it.")
    elif waiting:
        blocks.append((indent, waiting.body))
    while len(blocks) > 1 and indent < blocks[-1][0]:
        blocks.pop()
    if indent != blocks[-1][0]:
        raise FormulaError("This line is indented like none above it.", source, 0, 1)
    if len(blocks) > limits.NESTING:
        raise FormulaError(f"Effects nest at most {limits.NESTING} deep.", source, 0, 1)
    return blocks[-1][1]


def _parse(source: Source) -> SyntaxNode:
    try:
        return rule_parser().parse(source, "line")
    except FormulaError as error:
        first = re.match(r"\w*", source.text)[0].lower()  # type: ignore[index]
        if first not in _OPENERS and not re.search(r"\srolls\s", source.text):
            advice = ' Write "set FIELD to VALUE".' if re.match(r"[\w.\[\]]+\s*[-+]?=", source.text) else ""
            message = f"This is not an effect.{advice}" if advice else str(unknown("effect", first, _OPENERS))
            raise FormulaError(message, source, 0, len(first)) from None
        if (":" not in source.text and first in _USAGES) or error.start >= len(source.text):
            error.message += f" Write: {_USAGES[first]}" if first in _USAGES else ""
        raise


_USAGES = {
    "set": "set FIELD to VALUE",
    "add": "add AMOUNT to FIELD",
    "subtract": "subtract AMOUNT from FIELD",
    "let": "let NAME = VALUE",
    "roll": "roll NAME = FORMULA",
    "create": 'create KIND [named "TEXT"] [as NAME] [with FIELD = VALUE, ...]',
    "if": "if CONDITION:",
    "else": "else:",
    "for": "for each NAME in LIST:",
    "repeat": "repeat NUMBER times [while CONDITION]:",
    "tell": "tell PLAYER: SENTENCE",
    **{verb: f"{verb}: SENTENCE" for verb in SENTENCE_VERBS},
}


def without_comments(text: str) -> str:
    """Effects or formulas without their comments. A # in a sentence is part of it."""
    lines = []
    for line in text.split("\n"):
        code, mark, _ = line.partition("#")
        if not mark or re.search(_SENTENCE_START, code):
            lines.append(line)
        elif code.strip():
            lines.append(code.rstrip())
    return "\n".join(lines)
