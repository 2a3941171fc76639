"""Awkward rulings and orders, made from a rule set's own declarations, so that none is left out."""

from random import Random

from turnledger.domain import limits
from turnledger.domain.orders.syntax import Colon, Maybe, Slot, Word, steps_of
from turnledger.domain.rulings.common import ruling_forms
from turnledger.domain.schema.shapes import Mark, shapes_of

NUMBERS = [0, -1, 1, 2, 7, -1000, 1000, 10**6, limits.NUMBER, -limits.NUMBER]
TEXTS = ["none", "Ærø’s 王国", "{0} {x} %s", "<b>[/quote]</b> @everyone", "0", "a; b", "x" * 90]


def sample_values(shape, world, random):
    """Texts that give a value of some shape, including the ends of its range."""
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
    texts = list(dict.fromkeys(map(str, found)))
    if shape.optional or not found:
        texts.append("none")
    return texts


def _some(ids, random):
    return random.sample(ids, min(len(ids), 4))


def random_value(shape, world, random):
    return random.choice(sample_values(shape, world, random))


def _compound(shape, world, random):
    if shape.sort == "struct":
        return ", ".join(f"{key}={random_value(part, world, random)}" for key, part in shapes_of(shape.struct).items())
    if shape.sort == "map":
        return "=".join(random_value(part, world, random) for part in shape.parts)
    parts = shape.parts * (random.choice([1, 2, 5]) if shape.sort == "list" else 1)
    return "; ".join(random_value(part, world, random) for part in parts)


def settings(world):
    """Yields each option and each part of each table, as the start of a ruling that sets it and its shape."""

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


def random_line(form, world, random):
    """A line that fits one of a form's syntaxes, with random values in its slots."""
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
    return random_value(slot.shape, world, random).replace(";", ",")


def create_ruling(kind, world, random):
    fields = [field for field in kind.fields.values() if field.origin != "computed" and field.name != "name"]
    given = [field for field in fields if field.name in kind.required or random.random() < 0.15]
    number = random.randrange(20, 99)
    name = random.choice([f"New {number}", f"New {number}", f"{number},{random.randrange(9)}", f"Z{number}", ""])
    return " ".join(["create", kind.name, name, *(f"{f.name}={random_value(f.shape, world, random)}" for f in given)])


def ruling(world, random: Random):
    """A random ruling of any form, about any entity."""
    kind = random.choice(list(world.index.kinds.values()))
    members, way = world.index.members[kind.cls], random.random()
    if way < 0.15 or not members:
        return create_ruling(kind, world, random)
    if way < 0.25:
        return f"remove {random.choice(members)}"
    if way < 0.65:
        field = random.choice([field for field in kind.fields.values() if field.origin != "computed"])
        verb = random.choice(["set", "set", "set", "add"])
        return f"{verb} {random.choice(members)} {field.name} {random_value(field.shape, world, random)}"
    if way < 0.75:
        start, shape = random.choice(list(settings(world)))
        return f"{start} {random_value(shape, world, random)}"
    forms = [form for form in ruling_forms(world.rules).values() if not form.usage]
    return random_line(random.choice(forms), world, random)


def _numbers(kind):
    return [field for field in kind.fields.values() if field.shape.sort in ("whole", "decimal")]


def formula(world, random, dice=True):
    """A number worked out from the actors' fields, hidden ones among them."""
    fields = _numbers(world.index.kinds[world.rules.actor])
    terms = ["3", "7 / 2", "1,000", *(["2d6", "4dF", "3d6!", "5d10>=7"] if dice else [])]
    terms += [f"{actor.id}.{random.choice(fields).name}" for actor in world.actors()[:4] if fields]
    return random.choice(["{}", "{} + {}", "-{} * {}", "max({}, {})", "round({} / {})"]).format(
        *random.choices(terms, k=2)
    )


def numeric_ruling(world, random, amount=""):
    """A ruling that changes a number, perhaps by a formula, for some turns or on many entities.

    Now and then it declares a new field instead.
    """
    kinds = [kind for kind in world.index.kinds.values() if kind.name != "treaty" and world.index.members[kind.cls]]
    kind = random.choice([*kinds, world.index.kinds[world.rules.actor]])
    fields = [field.name for field in _numbers(kind) if field.origin != "computed"]
    if not (fields and world.index.members[kind.cls]) or random.random() < 0.15:
        return f"field {kind.name} omen_{random.randrange(3)} integer {random.choice(['public', 'owner', 'gm'])}"
    one, field = random.choice(world.index.members[kind.cls]), random.choice(fields)
    whom = random.choice([one, one, f"every {kind.name}", f"every {kind.name} where {random.choice(fields)} > 1"])
    amount = amount or random.choice(["2", "-1", formula(world, random)])
    return f"{random.choice(['add', 'add', 'set'])} {whom} {field} {amount}" + random.choice(["", " for 2 turns"])


def treaty_terms(world, random):
    """Some terms of a treaty, which may ask for more than a party has."""
    terms = ["peace", "peace", "for 2 turns", '"no spies"']
    for side in ("we", "they"):
        if world.rules.treasury:
            terms.append(f"{side} pay {random.choice([1, 500, 10**5])}{random.choice(['', ' a turn'])}")
        for cession in world.rules.cessions:
            terms += [f"{side} cede {entity}" for entity in _some(world.index.members[cession.kind], random)[:1]]
    return "; ".join(dict.fromkeys(random.sample(terms, random.randint(1, 3))))


def with_condition(line, fallback, world, random, words="the wind turns"):
    """An order with a condition, a fallback or a time limit."""
    condition = f"{formula(world, random, dice=False)} > 2"
    starts = ["", f"if {condition}: ", f'if "{words}": ', "for 2 turns: ", f'for 3 turns: if "{words}": ']
    return random.choice(starts) + line + random.choice(["", f"\nelse {fallback}"])


def with_typo(line, random):
    """A line with one word dropped, doubled, reversed or replaced."""
    words = line.split() or [""]
    at = random.randrange(len(words))
    words[at : at + 1] = random.choice(
        [[], [words[at]] * 2, [words[at][::-1]], [str(random.choice(NUMBERS))], [random.choice(TEXTS)]]
    )
    return " ".join(words)
