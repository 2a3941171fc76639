"""A rule set's reference, made from its declarations: rules, orders, rulings, fields, options and tables."""

from collections.abc import Callable, Iterable, Iterator
from inspect import cleandoc
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.orders.forms import order_forms
from turnledger.domain.orders.syntax import usages
from turnledger.domain.rulings.common import ruling_forms
from turnledger.domain.schema.entities import Kind, kind_name
from turnledger.domain.schema.forms import Form, form_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Mark, Shape, stored, typed
from turnledger.domain.schema.statements import Article, Statement
from turnledger.projections.document import (
    Block,
    Bullets,
    Code,
    Document,
    Heading,
    Item,
    Mono,
    Paragraph,
    Table,
    section,
)
from turnledger.projections.entities import plain_value
from turnledger.projections.sentences import figure_text, label
from turnledger.projections.statements import path_in_words, statements_block, with_numbers

PARTS = ("rules", "orders", "rulings", "fields", "options", "tables")


class FormHelp(Struct):
    name: str
    usages: list[str]
    help: str
    actions: int = 0


class Rulebook(Struct):
    """A rule set's reference, as data.

    `house_rules` maps each dotted option or table path that a campaign has changed to (default, now).
    """

    name: str
    summary: str
    phases: list[str]
    orders: list[FormHelp]
    rulings: list[FormHelp]
    fields: dict[str, dict[str, str]]
    rolls: list[str]
    options: dict[str, Any]
    tables: dict[str, Any]
    house_rules: dict[str, tuple[Any, Any]]
    rules: list[Statement]
    articles: list[Article] = []
    """The parts of a rule file, as they are written."""


def form_help(forms: Iterable[type[Form]], tables: Any) -> list[FormHelp]:
    return [
        FormHelp(form_name(f), usages(f, tables), " ".join(cleandoc(f.__doc__ or "").split()), getattr(f, "actions", 0))
        for f in forms
    ]


def flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in a table with its dotted path, as a `table` ruling names it."""
    if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, list | dict) for v in value)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, start=1):
            yield from flatten(item, f"{path}.{key}" if path else str(key))
    else:
        yield path, value


def _plain(settings: Struct) -> dict[str, Any]:
    values: dict[str, Any] = plain_value(Shape("struct", struct=type(settings)), stored(settings))
    return values


def rulebook(rules: RuleSet, campaign: dict[str, Any] | None = None) -> Rulebook:
    """The defaults, or with a campaign's own record, its options and tables as they now stand."""
    defaults = {"options": rules.options(), "tables": rules.tables()}
    now = defaults
    if campaign:
        options = typed(rules.options, {**rules.options.if_unrecorded, **campaign["options"]})
        now = {"options": options, "tables": typed(rules.tables, campaign["tables"])}
    before, after = (dict(flatten({key: _plain(value) for key, value in each.items()})) for each in (defaults, now))
    custom = campaign["fields"] if campaign else rules.file.added_fields if rules.file else {}
    kinds = [Kind(cls, rules.formulas, custom.get(kind_name(cls), {})) for cls in rules.all_entities]
    return Rulebook(
        name=rules.name,
        summary=rules.summary,
        phases=[phase.name for phase in rules.phases],
        orders=form_help(order_forms(rules).values(), now["tables"]),
        rulings=form_help(ruling_forms(rules).values(), now["tables"]),
        fields={kind.name: _fields(kind) for kind in kinds},
        rolls=list(dict.fromkeys(purpose.name for purpose in rules.purposes)),
        options=_plain(now["options"]),
        tables=_plain(now["tables"]),
        house_rules={path: (before.get(path), value) for path, value in after.items() if before.get(path) != value},
        rules=[with_numbers(each, now["options"], now["tables"]) for each in rules.statements.values()],
        articles=list(rules.articles),
    )


def _fields(kind: Kind) -> dict[str, str]:
    """A note on each field of a kind, such as `public, required`."""
    notes = {}
    for name, field in kind.fields.items():
        if Mark.SCRATCH in field.shape.marks:
            continue
        notes[name] = {PUBLIC: "public", OWN: "private", GM: "GM only"}[field.seen]
        if field.origin == "computed":
            notes[name] += ", computed"
        if name in kind.required:
            notes[name] += ", required"
    return notes


def forms_block(forms: list[FormHelp], costs: bool = False) -> Bullets:
    items = []
    for form in forms:
        first, *others = form.usages
        free = "  (free)" if costs and not form.actions else ""
        items.append(Item((Mono(first), free), [*((Mono(other),) for other in others), form.help]))
    return Bullets(items)


def house_rules_table(book: Rulebook, in_words: bool = False) -> Table:
    rows = [
        (path_in_words(path.partition(".")[2]) if in_words else path, figure_text(was), figure_text(now))
        for path, (was, now) in book.house_rules.items()
    ]
    return Table(("House rule", "Default", "Here"), rows)


def _fields_block(book: Rulebook) -> Bullets:
    kinds = []
    for kind, fields in book.fields.items():
        groups = {note: [name for name in fields if fields[name] == note] for note in sorted(set(fields.values()))}
        kinds.append(Item(kind, [f"{note}: {', '.join(names)}" for note, names in groups.items()]))
    return Bullets(kinds)


def _tables_block(book: Rulebook, named: Callable[[str], str]) -> Table:
    rows: dict[str, list[str]] = {}
    shown = {article.name for article in book.articles if article.table}
    for path, value in flatten({name: table for name, table in book.tables.items() if name not in shown}):
        row, _, last = path.rpartition(".")
        rows.setdefault(row or last, []).append(f"{last} {figure_text(value)}" if row else figure_text(value))
    return Table(("Table", "Values"), [(named(row), ", ".join(values)) for row, values in rows.items()])


def _article_blocks(articles: list[Article]) -> list[Block]:
    blocks: list[Block] = []
    for each in articles:
        name = each.name.replace("_", " ") if each.table else each.name
        blocks.append(Heading(f"{each.group.capitalize()}: {name}", 3))
        blocks += [Paragraph(each.about)] if each.about else []
        blocks += [Table(each.table.columns, each.table.rows)] if each.table else []
        blocks += [Code("\n".join(each.lines))] if each.lines else []
    return blocks


def _with_plain_names(book: Rulebook) -> Rulebook:
    """The same book with its fields, options and tables named in words, for reading rather than for typing."""

    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {str(key).replace("_", " "): renamed(item) for key, item in value.items()}
        return [*map(renamed, value)] if isinstance(value, list) else value

    written_out = {article.name for article in book.articles if article.table}
    tables = {name: table for name, table in book.tables.items() if name not in written_out}
    parts = {"fields": book.fields, "options": book.options, "tables": tables}
    return replace(book, rolls=[*map(label, book.rolls)], **{name: renamed(part) for name, part in parts.items()})


def rulebook_document(book: Rulebook, part: str | None = None, in_words: bool = False) -> Document:
    """The whole reference, or one of its `PARTS`. `in_words` names things for reading, rather than for typing."""
    book, named = (_with_plain_names(book), path_in_words) if in_words else (book, str)
    options = Table(("Option", "Value"), [(named(key), figure_text(value)) for key, value in flatten(book.options)])
    orders, rulings = forms_block(book.orders, costs=True), forms_block(book.rulings)
    bodies: list[Block] = [
        statements_block(book.rules, in_words),
        orders,
        rulings,
        _fields_block(book),
        options,
        _tables_block(book, named),
    ]
    if part:
        written = _article_blocks([a for a in book.articles if part == ("tables" if a.table else "rules")])
        return Document(f"The {book.name} rules: {part}", [bodies[PARTS.index(part)], *written])
    blocks: list[Block] = [
        Paragraph(book.summary),
        Paragraph(f"Phases: {', '.join(book.phases)}. Rolls: {', '.join(book.rolls)}."),
    ]
    blocks += section("This campaign's house rules", [house_rules_table(book, in_words)])
    # What a rule file's articles say of themselves is not said twice.
    stated = {article.about for article in book.articles}
    book = replace(
        book, rules=[each for each in book.rules if not book.articles or (each.text not in stated and not each.fields)]
    )
    bodies[0] = statements_block(book.rules, in_words)
    for name, body in zip(PARTS, bodies, strict=True):
        if name not in ("rules", "rulings", "fields", "tables") or getattr(book, name):
            blocks += [Heading(name.capitalize()), body]
    if book.articles:
        blocks += [*_article_blocks([a for a in book.articles if a.table]), Heading("The rules as they are written")]
        blocks += _article_blocks([article for article in book.articles if not article.table])
    return Document(f"The {book.name} rules", blocks)
