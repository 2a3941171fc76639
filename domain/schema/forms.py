"""Orders and rulings as a rule set declares them. One class gives the parser, the help and the web form."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.amounts import Term
from turnledger.domain.schema.shapes import stored

if TYPE_CHECKING:
    from turnledger.domain.engine.turn import Turn
    from turnledger.domain.engine.world import World


class Form(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="form"):
    """A line that can be typed. Its `tag` is its stored name, and its docstring is its help.

    In `syntax`, `{slot}` is a field, `[...]` is optional, and `a|b` are spellings of one word. Of several
    syntaxes, the first that can spell a value is used to write it. A slot's type says what it takes: a number,
    a `Literal` or `Choice`, a `Ref`, a tuple of those, a `bool` (its own name), or a `str` (the rest of the line).
    """

    syntax: ClassVar[str | tuple[str, ...]]
    usage: ClassVar[str] = ""
    """How help shows the form, where `refine` reads more than the syntax tells."""
    wordings: ClassVar[tuple[str, ...]] = ()
    """Looser syntaxes, such as `spy on {province}`. `draft` reads them, and `submit` does not."""
    inner: ClassVar[Mapping[str, type["Form"]]] = {}
    """For a text slot that `refine` may read as another form, that form. The editor offers its controls too."""
    slot_labels: ClassVar[Mapping[str, str]] = {}
    """What the editor calls a slot whose name would not do."""
    own_slots: ClassVar[tuple[str, ...]] = ()
    """The slots that can name only the actor's own things. The editor saves time by trying no others in them."""

    def refine(self, world: "World") -> Self:
        """Finishes reading the line, where a syntax cannot. Raising `Illegal` rules this reading out."""
        return self

    def spell(self, world: "World") -> str | None:
        """The line's text, for a form whose `refine` leaves it in a shape that no syntax spells."""
        return None

    def args(self) -> dict[str, Any]:
        """The slots, as they are stored."""
        args: dict[str, Any] = stored(self)
        del args["form"]
        return args


class Estimate(Struct, frozen=True):
    """What an order would cost in money, and its chance of success. Either is None where the actor cannot know it."""

    cost: "Term | None" = None
    chance: Fraction | None = None


class Order(Form, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Something that an actor may order. The kernel fills in these four fields once it is filed."""

    id: str = ""
    giver: str = ""
    typed: str = ""
    when: str = ""

    phase: ClassVar[str] = ""
    """When it runs; by default in the rule set's `action_phase`."""
    actions: ClassVar[int] = 1
    """How many actions it uses. 0 is free."""
    once: ClassVar[bool] = False
    """Whether an actor may give only one such order in a turn."""
    early: ClassVar[bool] = False
    """Whether the kernel carries it out before the rest of its phase."""
    repeatable: ClassVar[bool] = True
    """Whether `same as last turn` files it again."""

    def bare(self) -> Self:
        """The order as it was read, without what the kernel filled in."""
        return replace(self, id="", giver="", typed="", when="")

    def check(self, world: "World", actor: Any) -> None:
        """Raises `Illegal` or `NotNow`. Runs on the actor's view when filed, and again just before `run`."""

    @classmethod
    def slot_choices(cls, world: "World", actor: Any) -> Mapping[str, Sequence[str | int]]:
        """For a text or number slot that can take only a few values now, those that the order editor offers."""
        return {}

    @staticmethod
    def candidates(view: "World", actor: Any, slot: str, chosen: Mapping[str, Any]) -> Sequence[Any] | None:
        """The values worth trying for a slot, given those before it. None leaves the plain autoplayer to its type."""
        return None

    def estimate(self, world: "World", actor: Any) -> Estimate:
        """What the order editor shows beside the order. Runs on the actor's view, and may raise `Illegal`."""
        return Estimate()

    def run(self, turn: "Turn", actor: Any) -> None:
        """Carries the order out. If it raises `Illegal`, the order fails and all that it did is taken back."""

    def audience(self, world: "World", actor: Any) -> str:
        """Who may read the order, and why it fails if it does."""
        return str(actor.id)


ORDER_FIELDS = frozenset(Order.__struct_fields__)


class Ruling(Form, frozen=True, kw_only=True):
    """Something that the GM may do by a ruling."""

    def run(self, turn: "Turn") -> None:
        """Applies the ruling, or raises `Illegal`."""
        raise NotImplementedError


def form_name(form: type[Form] | Form) -> str:
    return str(form.__struct_config__.tag)
