"""Forms drawn from a rule set's fields: what a ruling may change, and what a new player needs."""

from decimal import Decimal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import Mark, Shape, shapes_of, stored
from turnledger.projections.document import Block, Document, Heading, Paragraph, Table
from turnledger.projections.entities import cell
from turnledger.projections.formats.cells import cell_text
from turnledger.projections.sentences import few

_MOST_OFFERED = 2_000
_READERS = {PUBLIC: "everyone", OWN: "the player and you", GM: "you alone"}


class FormField(Struct):
    """A field that a user may fill in. `takes` says what it takes, in words.

    `choices` has the words allowed, and `kinds` the kinds of entity; with `many` it takes a list of them.
    """

    name: str
    takes: str
    required: bool
    default: str
    numeric: bool
    many: bool
    choices: list[str]
    kinds: list[str]
    readers: str


class EntityForm(Struct):
    """The fields of one kind of entity. `names` are the entities of that kind, as they can be typed."""

    kind: str
    fields: list[FormField]
    names: list[str]


class JoinForm(Struct):
    """What a new player needs: the actor's own fields, and those of what it `comes_with`, such as a ruler.

    `land` has, by kind, the names of what nobody owns yet.
    """

    actor: EntityForm
    comes_with: list[EntityForm]
    land: dict[str, list[str]]


def ruling_form(world: World) -> list[EntityForm]:
    """Every kind, with the fields that a ruling may change."""
    return [
        EntityForm(
            kind.name, _form_fields(world, kind), [typed_name(world, e) for e in world.all(kind.cls)[:_MOST_OFFERED]]
        )
        for kind in world.index.kinds.values()
    ]


def join_form(world: World) -> JoinForm:
    def form(kind: Kind) -> EntityForm:
        owner = None if kind.cls is world.rules.actor else owner_field(world, kind)
        return EntityForm(kind.name, [each for each in _form_fields(world, kind) if each.name != owner], [])

    land = {}
    for kind in world.index.kinds.values():
        owner = owner_field(world, kind)
        if owner and kind.fields[owner].shape.optional and kind.cls is not world.rules.actor:
            free = [each for each in world.all(kind.cls) if getattr(each, owner) is None][:_MOST_OFFERED]
            land[kind.name] = [typed_name(world, each) for each in free if _may_be_owned(world, each, owner)]
    comes_with = [form(world.index.by_name[name]) for name in world.rules.actor.comes_with]
    return JoinForm(form(world.index.kinds[world.rules.actor]), comes_with, land)


def owner_field(world: World, kind: Kind) -> str | None:
    """The field that names the actor to whom an entity of this kind belongs, if it has one."""
    actors = [world.index.kinds[world.rules.actor]]
    for field in kind.fields.values():
        shape = field.shape
        if field.origin == "kept" and shape.sort == "ref" and world.index.kinds_named(shape.kinds) == actors:
            return field.name
    return None


def typed_name(world: World, entity: Entity) -> str:
    """An entity's name, or its id where the name would mean something else."""
    return entity.name if world.lookup(slug(entity.name)) == entity.id else entity.id


def _may_be_owned(world: World, entity: Entity, owner: str) -> bool:
    try:
        replace(entity, **{owner: world.ids(world.rules.actor)[0]}).check(world)
    except Illegal:
        return False
    return True


def _form_fields(world: World, kind: Kind) -> list[FormField]:
    defaults = {each.name: each.default for each in msgspec.structs.fields(kind.cls)}

    def form_field(field: Field) -> FormField:
        shape, default = field.shape, defaults.get(field.name, msgspec.NODEFAULT)
        item = shape.parts[0] if shape.sort == "list" else shape
        return FormField(
            name=field.name,
            takes=_takes(world, shape),
            required=field.name in kind.required and not shape.optional,
            default="" if default is msgspec.NODEFAULT else cell_text(cell(shape, stored(default), world.state)),
            numeric=shape.sort in ("whole", "decimal"),
            many=shape.sort == "list",
            choices=_choices(world, item),
            kinds=[each.name for each in world.index.kinds_named(item.kinds)] if item.sort == "ref" else [],
            readers=_READERS[field.seen],
        )

    editable = (each for each in kind.fields.values() if each.origin != "computed")
    return [form_field(each) for each in editable if Mark.SCRATCH not in each.shape.marks]


def _choices(world: World, shape: Shape) -> list[str]:
    if shape.sort == "bool":
        return ["yes", "no"]
    return list(shape.choice.words(world.tables)) if shape.choice else []


def _takes(world: World, shape: Shape) -> str:
    if choices := _choices(world, shape):
        return " | ".join(choices)
    match shape.sort:
        case "whole" | "decimal":
            low, high = shape.range.low, shape.range.high
            span = "".join(
                f" {word} {Decimal(end):,}" for word, end in (("from", low), ("up to", high)) if end is not None
            )
            return f"a whole number{span}" if shape.sort == "whole" else f"a number{span}"
        case "ref":
            return f"the name of any {world.index.label(*shape.kinds)}"
        case "list":
            return f"{_takes(world, shape.parts[0])}, or several with semicolons between"
        case "map":
            return f"KEY=VALUE pairs with semicolons between. A key is {_takes(world, shape.parts[0])}"
        case "struct":
            return ", ".join(f"{name}=…" for name in shapes_of(shape.struct))
        case "tuple":
            return "; ".join(_takes(world, part) for part in shape.parts)
    return "text"


def fields_table(form: EntityForm, prefix: str = "") -> Table:
    rows = [(prefix + each.name, "required" if each.required else each.default, each.takes) for each in form.fields]
    return Table(("Field", "Default", "Takes"), rows)


def ruling_form_document(forms: list[EntityForm]) -> Document:
    return Document("", [block for form in forms for block in (Heading(form.kind.capitalize()), fields_table(form))])


def join_form_document(form: JoinForm) -> Document:
    own = replace(form.actor, fields=[each for each in form.actor.fields if each.name != "name"])
    blocks: list[Block] = [fields_table(own)]
    for other in form.comes_with:
        blocks += [Heading(f"Its first {other.kind}, if it has one"), fields_table(other, f"{other.kind}.")]
    for kind, names in form.land.items():
        if names:
            blocks += [Heading(f"Starting {kind}"), Paragraph(f"Nobody owns {few(names, 40)}.")]
    return Document(f"A new {form.actor.kind}", blocks)
