"""Awkward rulings and orders, made from a rule set's own declarations, so that none is left out."""

from random import Random

from turnledger.domain import limits
from turnledger.domain.orders.syntax import Colon, Maybe, Slot, Word, steps_of
from turnledger.domain.schema.shapes import Mark, shapes_of

NUMBERS = [0, -1, 1, 2, 7, -1000, 1000, 10**6, limits.NUMBER, -limits.NUMBER]
TEXTS = ["none", "Ærø’s 王国", "{0} {x} %s", "<b>[/quote]</b> @everyone", "0", "a; b", "x" * 90]


def spellings(shape, world, random):
    """Ways to give a value of some shape. The ends of its range are among them."""
    low, high = shape.range.low, shape.range.high
    if shape.sort in ("whole", "decimal"):
        ends = [end for end in (low, high) if end is not None]
        inside = [n for n in NUMBERS if (low is None or n >= low) and (high is None or n <= high)]
        found = [*ends, *inside, *(["0.000001", "0.5"] if shape.sort == "decimal" else [])]
    elif shape.sort == "bool":
        found = ["yes", "no"]
    elif shape.choice:
        found = list(world.words(shape.choice).values())
    elif shape.sort == "ref":
        kinds = world.index.kinds_named(shape.kinds)
        found = [key for kind in kinds for key in _some(world.index.members[kind.cls], random)]
    elif shape.sort == "text":
        found = TEXTS
    else:
        found = ["none", *(_compound(shape, world, random) for _ in range(4))]
    return [*dict.fromkeys(map(str, found)), *["none"] * (shape.optional or not found)]


def _some(ids, random):
    return random.sample(ids, min(len(ids), 4))


def spelling(shape, world, random):
    return random.choice(spellings(shape, world, random))


def _compound(shape, world, random):
    if shape.sort == "struct":
        return ", ".join(f"{key}={spelling(part, world, random)}" for key, part in shapes_of(shape.struct).items())
    if shape.sort == "map":
        return "=".join(spelling(part, world, random) for part in shape.parts)
    parts = shape.parts * (random.choice([1, 2, 5]) if shape.sort == "list" else 1)
    return "; ".join(spelling(part, world, random) for part in parts)


def settings(world):
    """Every option, and every part of every table: how a ruling starts that changes it, and its shape."""

    def parts(path, shape, held):
        yield path, shape
        if shape.sort == "struct" and held:
            for key, part in shapes_of(shape.struct).items():
                yield from parts(f"{path}.{key}", part, held.get(key))
        elif shape.sort == "map" and held:
            for key, item in held.items():
                yield from parts(f"{path}.{key.replace(' ', '_')}", shape.parts[1], item)
        elif shape.sort in ("list", "tuple") and held:
            for number, item in enumerate(held):
                yield from parts(f"{path}.{number + 1}", shape.parts[number if shape.sort == "tuple" else 0], item)

    for shelf in ("options", "tables"):
        for key, shape in shapes_of(getattr(world.rules, shelf)).items():
            yield from parts(f"{shelf[:-1]} {key}", shape, world.state.campaign[shelf].get(key))


def line_of(form, world, random):
    """A line that fits one of a form's syntaxes, with whatever its slots allow."""
    steps, words, at = random.choice(steps_of(form)), [], 0
    while at < len(steps):
        step, at = steps[at], at + 1
        if isinstance(step, Maybe) and random.random() < 0.5:
            at = step.end
        elif isinstance(step, Word | Colon):
            words.append(":" if isinstance(step, Colon) else step.shown)
        elif isinstance(step, Slot):
            words.append(_slot(step, world, random))
    return " ".join(words).replace(" :", ":")


def _slot(slot, world, random):
    if slot.shape.sort == "bool":
        return slot.name
    if Mark.CHUNK in slot.shape.marks:
        return random.choice(["*", *(f"*/{purpose.name}*" for purpose in world.rules.purposes)])
    if slot.shape.sort in ("whole", "decimal") and random.random() < 0.5:
        return str(random.randint(1, 5))
    return spelling(slot.shape, world, random).replace(";", ",")


def creation(kind, world, random):
    fields = [field for field in kind.fields.values() if field.origin != "computed" and field.name != "name"]
    given = [field for field in fields if field.name in kind.required or random.random() < 0.15]
    number = random.randrange(20, 99)
    name = random.choice([f"New {number}", f"New {number}", f"{number},{random.randrange(9)}", f"Z{number}", ""])
    return " ".join(["create", kind.name, name, *(f"{f.name}={spelling(f.shape, world, random)}" for f in given)])


def ruling(world, random: Random):
    """Any ruling, about anything."""
    from turnledger.domain.rulings.common import ruling_forms

    kind = random.choice(list(world.index.kinds.values()))
    members, way = world.index.members[kind.cls], random.random()
    if way < 0.15 or not members:
        return creation(kind, world, random)
    if way < 0.25:
        return f"remove {random.choice(members)}"
    if way < 0.65:
        field = random.choice([field for field in kind.fields.values() if field.origin != "computed"])
        verb = random.choice(["set", "set", "set", "add"])
        return f"{verb} {random.choice(members)} {field.name} {spelling(field.shape, world, random)}"
    if way < 0.75:
        start, shape = random.choice(list(settings(world)))
        return f"{start} {spelling(shape, world, random)}"
    forms = [form for form in ruling_forms(world.rules).values() if not form.usage]
    return line_of(random.choice(forms), world, random)


def mutated(line, random):
    """A line with one slip in it."""
    words = line.split() or [""]
    at = random.randrange(len(words))
    words[at : at + 1] = random.choice(
        [[], [words[at]] * 2, [words[at][::-1]], [str(random.choice(NUMBERS))], [random.choice(TEXTS)]]
    )
    return " ".join(words)
