"""The rulings that every rule set takes, beside those on entities."""

import re
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from turnledger.domain import hints, limits
from turnledger.domain.amounts import amount
from turnledger.domain.audience import GM, PUBLIC, among
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import field_name
from turnledger.domain.lazy import LazyModule
from turnledger.domain.orders.common import Money, WholeMoney
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.rulings.entities import AddField, Create, Remove
from turnledger.domain.rulings.fields import FINEST, Add, Set, split_key
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor, replace
from turnledger.domain.schema.forms import Ruling, form_name
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import ActorId, Mark, Positive, Ref, Shape, shapes_of, stored
from turnledger.domain.schema.values import read_value, unknown
from turnledger.domain.table_dice import read_pattern

if TYPE_CHECKING:
    from turnledger.domain.rulings import amounts as ruling_amounts
else:
    ruling_amounts = LazyModule("turnledger.domain.rulings.amounts")

_FORMULA = re.compile(r"(?i)d[\d%f]|[*×/÷(+]|\.[^\W\d]|\s[-−]\s|\b(?:total|margin)\b")


class SetOption(Ruling, frozen=True, tag="option"):
    """Changes an option from now on."""

    syntax = "option {key}"
    usage = "option KEY VALUE"
    group: ClassVar[str] = "options"
    fact: ClassVar[facts.Fact] = facts.OPTION_SET
    key: str
    value: str = ""

    def refine(self, world: World) -> Self:
        key, value = split_key(self.key, shapes_of(getattr(world.rules, self.group)), form_name(self))
        return replace(self, key=key, value=value)

    def spell(self, world: Any) -> str:
        return f"{form_name(self)} {self.key} {self.value}"

    def run(self, turn: Turn) -> None:
        given: Any = self.value
        for part in reversed(self.key.split(".")):
            given = {part: given}
        struct = getattr(turn.rules, self.group)
        current = stored(getattr(turn, self.group))
        values = read_value(Shape("struct", struct=struct), given, self.group, turn, current)
        top = field_name(self.key.partition(".")[0])
        with turn.outcome(self.fact, key=self.key, value=self.value):
            turn.recorder.set_campaign_key(self.group, top, values[top], PUBLIC)
        turn.recorder.load_settings()


class SetTable(SetOption, frozen=True, tag="table"):
    """A house rule: changes a number in the tables from now on. Dots lead into a table; lists count from 1."""

    syntax = "table {key}"
    usage = "table KEY[.KEY...] VALUE"
    group = "tables"
    fact = facts.TABLE_SET


class Modify(Ruling, frozen=True, tag="modify"):
    """A named modifier on the rolls that match, as in a dice file, for this turn or for several."""

    syntax = "modify {roll} [by] {amount} [for {turns} turns|turn][: {name}]"
    roll: Annotated[str, Mark.CHUNK]
    amount: int
    turns: Positive = 1
    name: str = ""

    def run(self, turn: Turn) -> None:
        pattern, ruling = read_pattern(self.roll), turn.ruling
        assert ruling is not None
        actor, slash, rest = pattern.partition("/")
        if not slash and "*" not in actor:
            raise Illegal("Name rolls as a dice file does, such as `ACTOR/PURPOSE`, `ACTOR/*` or `*/PURPOSE`.")
        if "*" not in actor:
            pattern = f"{turn.identify(actor, '@actor')}/{rest}"
        purposes = [purpose.name for purpose in turn.rules.purposes if not purpose.plain]
        if slash and "*" not in (purpose := rest.partition("/")[0].partition("#")[0]) and purpose not in purposes:
            raise unknown("roll that takes modifiers", purpose, purposes)
        if len(turn.state.campaign["modifiers"]) >= limits.MODIFIERS:
            raise Illegal(f"At most {limits.MODIFIERS:,} modifiers are in force at once.")
        first = turn.number + 1 if turn.state.held else turn.number  # A held turn's rolls have all been made.
        modifier = {
            "rolls": pattern,
            "sum": self.amount,
            "until": first + self.turns - 1,
            "name": (self.name or f"ruling ({ruling.reason})")[:80],
            "named_to": PUBLIC if self.name else ruling.audience,
            "causes": {ruling.id: ruling.audience},
        }
        key = f"{ruling.id}/{sum(key.startswith(f'{ruling.id}/') for key in turn.state.campaign['modifiers'])}"
        with turn.outcome(facts.MODIFIED, to=ruling.audience, rolls=pattern, sum=self.amount, turns=self.turns):
            turn.recorder.set_campaign_key("modifiers", key, modifier, GM)


class Transfer(Ruling, frozen=True, tag="transfer"):
    """Moves money from one treasury to another."""

    syntax = "transfer {amount} from {payer} to {receiver}"
    amount: Money
    payer: ActorId
    receiver: ActorId

    def run(self, turn: Turn) -> None:
        assert turn.rules.treasury
        payer, receiver = turn.get(Actor, self.payer), turn.get(Actor, self.receiver)
        if payer is receiver:
            raise Illegal("A transfer goes from one actor to another.")
        moved, unit, to = amount(ruling=self.amount), turn.rules.treasury.unit, among(payer.id, receiver.id)
        with turn.outcome(facts.TRANSFERRED, to=to, sum=moved, unit=unit, payer=payer, receiver=receiver):
            turn.pay(payer, moved)
            turn.earn(receiver, moved)


class TransferWhole(Transfer, frozen=True, tag="transfer"):
    __doc__ = Transfer.__doc__
    amount: WholeMoney  # type: ignore[assignment]


class TransferWorkedOut(Ruling, frozen=True, tag="transfer_formula"):
    """Moves as much of a formula's amount as the payer has. The payer's own fields need no dot."""

    syntax = "transfer {formula}"
    usage = "transfer FORMULA from PAYER to RECEIVER"
    formula: str
    payer: str = ""
    receiver: str = ""

    def refine(self, world: World) -> Any:
        found = re.fullmatch(r"(?is)(.+?)\s+from\s+(.+?)\s+to\s+(.+)", self.formula)
        if not found or not _FORMULA.search(found[1]):
            plain = TransferWhole if world.rules.counts_whole_money else Transfer
            return read_line(world, [plain], f"transfer {self.formula}", "a ruling")
        payer, receiver = (world.identify(name, Ref.ACTOR) for name in found.groups()[1:])
        return replace(self, formula=found[1], payer=payer, receiver=receiver)

    def spell(self, world: Any) -> str:
        return f"transfer {self.formula} from {self.payer} to {self.receiver}"

    def run(self, turn: Turn) -> None:
        assert turn.rules.treasury
        payer, receiver = turn.get(Actor, self.payer), turn.get(Actor, self.receiver)
        if payer is receiver:
            raise Illegal("A transfer goes from one actor to another.")
        kind, treasury, to = turn.index.kinds[type(payer)], turn.rules.treasury, among(payer.id, receiver.id)
        worked = ruling_amounts.RulingFormula(turn, kind, self.formula).work_out(payer, treasury.field, payer.id)
        moved = worked.amount.down(1 if turn.rules.counts_whole_money else FINEST).at_least(nothing=0)
        moved = moved.at_most(in_hand=max(getattr(payer, treasury.field), 0))
        figures = {"sum": moved, "unit": treasury.unit, "payer": payer, "receiver": receiver}
        with turn.outcome(facts.TRANSFERRED, because=worked.rolls or None, to=to, **figures):
            turn.recorder.current.working = worked.audience
            turn.pay(payer, moved)
            turn.earn(receiver, moved)


class Answer(Ruling, frozen=True, tag="answer"):
    """Words for whoever raised a question. It goes with the question that it answers."""

    syntax = "answer: {text}"
    text: str

    def spell(self, world: Any) -> str:
        return f"answer: {self.text}"

    def run(self, turn: Turn) -> None:
        if not (turn.ruling and turn.ruling.answers):
            raise Illegal("Say which question this answers.", hints.NAME_QUESTION)


class News(Ruling, frozen=True, tag="news"):
    """Words for everyone, about what the ruling has brought about. They lead the story."""

    syntax = "news: {text}"
    text: str

    def spell(self, world: Any) -> str:
        return f"news: {self.text}"

    def run(self, turn: Turn) -> None:
        turn.tell(facts.GM_NEWS, text=self.text)


def ruling_forms(rules: RuleSet) -> dict[str, type[Ruling]]:
    """Every ruling of a rule set, by its stored name."""
    transfer = [TransferWhole if rules.counts_whole_money else Transfer, TransferWorkedOut] if rules.treasury else []
    common = (Set, Add, Create, Remove, SetOption, SetTable, Modify, *transfer, Answer)
    forms = {form_name(form): form for form in (*rules.rulings, *common)}
    for newer in (AddField, News):
        forms.setdefault(form_name(newer), newer)  # A rule set that already had a ruling of this name keeps it.
    return forms
