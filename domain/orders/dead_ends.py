"""Says what is wrong with a line that no syntax fits, from the attempts that read furthest into it."""

import re

from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, did_you_mean
from turnledger.domain.orders.scanner import Scanner
from turnledger.domain.orders.syntax import Slot, Step, Word, usages
from turnledger.domain.schema.forms import Form
from turnledger.domain.schema.shapes import Shape
from turnledger.domain.schema.values import quoted, unknown


class UnreadableLine(Illegal):
    """The line does not even start like one of the forms."""


class DeadEnds:
    """The failed attempts at one line that got furthest. Without `suggest`, an error offers no nearest name."""

    def __init__(self, world: World, line: Scanner, suggest: bool) -> None:
        self.world, self.line, self.suggest = world, line, suggest
        self.furthest = -1
        self.found: list[tuple[type[Form], Step | Illegal | None, list[Step]]] = []

    def add(self, position: int, form: type[Form], wanted: Step | Illegal | None, after: list[Step]) -> None:
        """`wanted` is the step that did not fit, the error that a value raised, or None if the line should end."""
        reach = self.line.start(position) + isinstance(wanted, Illegal)
        if reach > self.furthest:
            self.furthest, self.found = reach, []
        if reach == self.furthest:
            self.found.append((form, wanted, after))

    def best_error(self, noun: str) -> Illegal:
        """The error for a line that has no reading, made from the dead ends that got furthest."""
        line, world = self.line, self.world
        for _, wanted, _ in self.found:
            if isinstance(wanted, Illegal):
                return wanted
        rest = line.text[self.furthest : line.end].strip()
        words = [wanted.shown for _, wanted, _ in self.found if isinstance(wanted, Word)]
        slots = [(wanted, after) for _, wanted, after in self.found if isinstance(wanted, Slot)]
        first = line.words[line.index(self.furthest)] if rest else ""
        if self.furthest <= line.start(0):
            names = [name for slot, _ in slots for name in self._known(slot.shape)]
            near = did_you_mean(first, words) or did_you_mean(rest.partition(":")[0], names)
            return UnreadableLine(f"{quoted(line.text.strip())} is not {noun} of these rules.{near}")
        forms = dict.fromkeys(form for form, _, _ in self.found)
        ways = [usage for form in forms for usage in usages(form, world.tables)]
        write = f" Write: {' / '.join(ways)}" if len(ways) <= 4 else ""
        if not rest:
            return Illegal(f"The line stops too soon.{write}")
        named = [(slot, after) for slot, after in slots if self._has_names(slot.shape)]
        if named and not did_you_mean(first, words) and not any(w is None for _, w, _ in self.found):
            stops = {word for _, after in named for step in after if isinstance(step, Word) for word in step.spellings}
            stop = next(
                (s for (s, _), w in zip(line.spans, line.words, strict=True) if s > self.furthest and w in stops), None
            )
            typed = re.split("[:,]", line.text[self.furthest : stop or line.end])[0].strip()
            labels = " or ".join(dict.fromkeys(self._label(slot) for slot, _ in named))
            known = [name for slot, _ in named for name in self._known(slot.shape)]
            # Where no keyword ends the name, what follows it may be the next slot.
            starts = [" ".join(typed.split()[:count]) for count in (4, 3, 2, 1)]
            return unknown(labels, next((start for start in starts if did_you_mean(start, known)), typed), known)
        near = did_you_mean(first, [*words, *(name for slot, _ in named for name in self._known(slot.shape))])
        return Illegal(f"{quoted(rest)} does not fit there.{near}{write}", misspelt=bool(near))

    def _has_names(self, shape: Shape) -> bool:
        return bool(self._known(shape)) or (not self.suggest and _item(shape).sort == "ref")

    def _known(self, shape: Shape) -> list[str]:
        shape = _item(shape)
        if shape.choice:
            return list(self.world.words(shape.choice).values())
        return list(self.world.names(*shape.kinds)) if shape.sort == "ref" and self.suggest else []

    def _label(self, slot: Slot) -> str:
        shape = _item(slot.shape)
        return self.world.index.label(*shape.kinds) if shape.sort == "ref" else slot.name.replace("_", " ")


def _item(shape: Shape) -> Shape:
    return shape.parts[0] if shape.sort == "list" else shape
