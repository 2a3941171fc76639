"""A rule file as a rulebook: all of it but its comments, its starter and what is the GM's alone."""

from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from turnledger.domain.audience import GM
from turnledger.domain.display import Sheet
from turnledger.domain.ids import field_name
from turnledger.domain.rulefile.display import heading
from turnledger.domain.rulefile.document import Section, formula_text
from turnledger.domain.rulefile.grammar import OTHER_WORDING, without_comments
from turnledger.domain.rulefile.program import Program
from turnledger.domain.schema.statements import Article, Statement

RULE_GROUPS = {"actions": "action", "steps": "step", "thresholds": "threshold", "rulings": "ruling"}


def public_rules(top: Section) -> Iterator[tuple[str, str, Section]]:
    """Each action, step, threshold and ruling that players may read, with its group and name."""
    default = top.raw("seen")
    for group in RULE_GROUPS:
        outer = top.section(group)
        for name in outer:
            section = outer.section(name)
            if group == "actions" or str(section.raw("seen", default)).lower() != "gm":
                yield group, name, section


def statements(program: Program) -> dict[str, Statement]:
    """Each `about`, under the id that the rule's outcomes cite, or tied to its computed field."""
    found = [Statement(f"{group}.{name}", section.prose()) for group, name, section in public_rules(program.top)]
    for kind in program.kinds.values():
        for field in kind.fields.values():
            if field.seen != GM:
                name = f"{kind.name}.{field.name}"
                found.append(Statement(name, field.about, fields=(name,)))
    return {each.id: each for each in found if each.text}


def articles(program: Program, secret: set[str]) -> Iterator[Article]:
    top = program.top
    if "allowance" in top:
        yield Article("allowance", "actions a turn", [formula_text(top.raw("allowance"))])
    for kind in program.kinds.values():
        lines = []
        for key in kind.section:
            names = kind.groups[key].fields.values() if key in kind.groups else [key]
            if key in ("about", "cedable") or not any(kind.fields[name].seen == GM for name in names):
                lines += _lines(key, kind.section.raw(key))
        yield Article("kind", kind.name, lines)
    for group, name, section in public_rules(top):
        if group != "rulings":
            keys = [key for key in section if key not in ("about", "wordings")]
            lines = [line for key in keys for line in _lines(key, section.raw(key))]
            yield Article(RULE_GROUPS[group], name, lines, section.prose())
    for group, word in (("formulas", "formula"), ("procedures", "procedure")):
        for key, value in top.section(group).values.items():
            if field_name(key.partition("(")[0]) not in secret:
                yield Article(word, key, _text_lines(value))
    for name, catalogue in program.library.catalogues.items():
        if not catalogue.secret and name in program.cells:
            rows, columns = program.cells[name], list(catalogue.columns)
            cells: list[tuple[Any, ...]] = [
                (key, *(" ".join(without_comments(row[c].text).split("\n")) if c in row else "" for c in columns))
                for key, row in rows.items()
            ]
            yield Article("table", name, [], table=Sheet(heading(name), ("Name", *map(heading, columns)), cells))


def _lines(key: str, value: Any) -> list[str]:
    lines = _text_lines(value)
    return [f"{key}: {lines[0]}"] if len(lines) == 1 else [f"{key}:", *(f"  {line}" for line in lines)]


def _text_lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        lines = [line for key, item in value.items() for line in _lines(key, item)]
        return [", ".join(lines)] if len(lines) == len(value) and sum(map(len, lines)) < 70 else lines
    if isinstance(value, list):
        return [line for item in value for line in _text_lines(item)]
    text = dedent(without_comments(value if isinstance(value, str) else formula_text(value)))
    return [line for line in text.strip("\n").split("\n") if not OTHER_WORDING.match(line)]
