"""The grammar of formulas, and the parser that turns their text into nodes."""

import re
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from turnledger.domain import limits
from turnledger.domain.dice_pools import NOTATION
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.parse_trees import TOKEN, ParseTree, parse_cache
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import lark
else:
    lark = LazyModule("lark")

# All but spaces and signs count as letters. `\w` would leave out the marks with which many scripts spell vowels.
_SIGNS = r"\s!-\/:-@\[-^`{-\u00bf×÷\u2010-\u2027\u2212\u2260-\u2265\u3001\u3002"
_LETTER, _INNER = rf"[^{_SIGNS}\d]", f"[^{_SIGNS}]"
_NAME = rf"{_INNER}+(?:['’-]{_INNER}+)*(?=\.{_LETTER})|{_LETTER}{_INNER}*(?:['’-]{_LETTER}{_INNER}*)*"
_PLAIN_ROLL = re.compile(r"([0-9]*d[0-9]+)(?: ?([-+]) ?([0-9]+))?")


def keywords(*words: str) -> str:
    """Grammar that declares a terminal for each word, named by the word in capitals."""
    return "\n".join(rf"{word.upper()}.3: /(?i:{word})(?!\d|[-.'’]?{_LETTER})/" for word in words)


GRAMMAR = rf"""
?formula: expression | check
check: expression VS expression
?expression: query | query FOR query -> each
?query: either | query WHERE either -> where | query BY either -> sorted
?either: both (OR both)*
?both: negation (AND negation)*
?negation: comparison | NOT negation -> negate
?comparison: sum | sum COMPARE sum -> compare | sum IN sum -> member | sum NOT IN sum -> member
?sum: product (PLUS product)*
?product: signed (TIMES_SIGN signed)*
?signed: postfix | PLUS signed -> sign | postfix "^" signed -> power
?postfix: atom
    | postfix FIELD -> field
    | postfix FIELD "(" _arguments? ")" -> method
    | postfix "[" expression "]" -> index
    | postfix "%" -> percent
?atom: NUMBER -> number
    | DICE -> dice
    | STRING -> string
    | NAME -> name
    | NAME "(" _arguments? ")" -> call
    | EVERY NAME -> every
    | "(" expression ")" -> group
    | "[" _arguments? "]" -> list
_arguments: expression ("," expression)*

{keywords("vs", "for", "where", "by", "or", "and", "not", "in", "every")}
DICE.2: /(?i:{NOTATION})(?!{_INNER}|\.{_LETTER})/
NAME.1: /{_NAME}/
NUMBER: /(?:\d+(?:,\d\d\d(?!\d))*(?:\.\d+)?|\.\d+)(?!{_INNER})/
FIELD: /\.{_LETTER}{_INNER}*/
STRING: /"[^"]*"|“[^”]*”|'[^']*'/
COMPARE: /[<>!=]=|<>|[<>=≤≥≠]/
PLUS: /[-+−–]/
TIMES_SIGN: /[*×÷\/]/
%ignore /\s+/
"""


class Parser:
    """A grammar, ready to read text. Its tables take a tenth of a second to make, so they are made on first need."""

    def __init__(self, grammar: str = GRAMMAR, starts: tuple[str, ...] = ("formula",)) -> None:
        self._grammar, self._starts = grammar, list(starts)
        self.parse = lru_cache(maxsize=4096)(self._parse)

    @cached_property
    def _lark(self) -> "lark.Lark":
        return lark.Lark(
            self._grammar, parser="lalr", start=self._starts, keep_all_tokens=True, maybe_placeholders=False
        )

    def _parse(self, source: Source, start: str = "formula") -> SyntaxNode:
        if len(source.text) > limits.LINE_LENGTH:
            raise FormulaError(f"A formula has at most {limits.LINE_LENGTH:,} characters.", source, 0, 1)
        return (start == "formula" and _plain_roll(source)) or self._parse_by_grammar(source, start)

    def _parse_by_grammar(self, source: Source, start: str) -> SyntaxNode:
        cache = parse_cache.get()
        key = sha256(f"{self._grammar}\0{start}\0{source.text}".encode(errors="surrogatepass")).digest()
        tree = cache.get(key) if cache else None
        if tree is None:
            tree = _from_lark(self._lark_tree(source, start), source, 0)
            if cache:
                cache.put(key, tree)
        return _node(tree, source)

    def _lark_tree(self, source: Source, start: str) -> Any:
        try:
            return self._lark.parse(source.text, start)
        except lark.UnexpectedInput as error:
            raise _syntax_error(error, source) from None


@cache
def formula_parser() -> Parser:
    return Parser()


def _plain_roll(source: Source) -> SyntaxNode | None:
    """What the grammar would make of a roll such as `d6` or `2d6+3`. Most rolls are so, and need not wait for it."""
    found = _PLAIN_ROLL.fullmatch(source.text)
    if found is None:
        return None
    dice = SyntaxNode("dice", [], [found[1]], source, *found.span(1))
    if found[2] is None:
        return dice
    bonus = SyntaxNode("number", [], [found[3]], source, *found.span(3))
    return SyntaxNode("sum", [dice, bonus], [found[2]], source, *found.span())


def _from_lark(tree: Any, source: Source, depth: int) -> ParseTree:
    if not hasattr(tree, "children"):
        return ParseTree(TOKEN, tree.start_pos, tree.end_pos, [])
    if depth > limits.FORMULA_DEPTH:
        raise FormulaError(f"A formula nests at most {limits.FORMULA_DEPTH} deep.", source, 0, len(source.text))
    children = [_from_lark(each, source, depth + 1) for each in tree.children]
    return ParseTree(str(tree.data), children[0].start, children[-1].end, children)


def _node(tree: ParseTree, source: Source) -> SyntaxNode:
    return SyntaxNode(
        kind=tree.kind,
        parts=[_node(each, source) for each in tree.children if each.kind != TOKEN],
        tokens=[source.text[each.start : each.end] for each in tree.children if each.kind == TOKEN],
        source=source,
        start=tree.start,
        end=tree.end,
    )


def _syntax_error(error: "lark.UnexpectedInput", source: Source) -> FormulaError:
    text = source.text
    if isinstance(error, lark.UnexpectedToken) and error.token.type == "$END":
        if not text.strip():
            return FormulaError("The formula is empty.", source, 0, 1)
        unclosed = text.count("(") + text.count("[") > text.count(")") + text.count("]")
        message = "A bracket is not closed." if unclosed else "This stops too soon."
        return FormulaError(message, source, len(text.rstrip()), len(text.rstrip()) + 1)
    assert isinstance(error, lark.UnexpectedToken | lark.UnexpectedCharacters)
    start = error.pos_in_stream or 0
    found = re.match(r"\w+|\S", text[start:])
    word = found[0] if found else text[start : start + 1]
    return FormulaError(_explain(word, text[:start].rstrip(), text[start:]), source, start, start + len(word))


def _explain(word: str, before: str, rest: str) -> str:
    """Says what is wrong with a word that the grammar does not expect, and names the usual slips."""
    if word in "\"“'":
        return "This quotation mark has no partner, or a sign is missing before it."
    if word.lower() in ("if", "then", "else", "?"):
        return f'"{word}" does not fit here. For a choice of values, write if(CONDITION, VALUE, OTHERWISE).'
    if word in ("&", "|") or (word == "!" and not before):
        return 'Write "and", "or" and "not" as words.'
    if before.endswith(("%", "*", "/")) and (before[-1] == word or (before[-1] == "%" and word[0].isalnum())):
        return "Write mod(a, b) for a remainder, a ^ b for a power, and floor(a / b) for a whole share."
    if word.lower() == "vs":
        return 'A check has one "vs", outside all brackets, and stands only where a check is rolled.'
    if word in "<>=!" and re.search(r"[<>=]", before):
        return f'"{word}" does not fit here. Join two comparisons with "and".'
    if re.match(r"\d*d", word, re.IGNORECASE) and re.search(r"\d", word) and not before[-1:].isalnum():
        return f'"{word[:40]}" is not dice. Write them like 2d6, 4d6kh3, 3d6!, 2d6r1, 4dF, d% or 5d10>=7.'
    if word == "," and re.match(r",\d", rest) and before[-1:].isdigit():
        return "A comma in a number stands before three digits. Write a fraction with a point, as in 1.5."
    if before[-1:].isalpha() and re.match(r"[\w ]+\.\w", rest):
        return f'"{word[:40]}" does not fit here. Put a name of several words in quotes, as in "Dun Morrow".treasury.'
    return f'"{word[:40]}" does not fit here.'
