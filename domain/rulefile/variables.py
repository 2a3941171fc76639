"""Compiles the effects that give a value a name: `let` and `roll`."""

from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.names import CONSTANTS
from turnledger.domain.formulas.rolling import roll_term
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, Reads, Variable, constant
from turnledger.domain.formulas.types import CHECK, ENTITY, NONE, NUMBER, TRUTH, Type
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.program import Effect, Program, Rule
from turnledger.domain.rulefile.runner import Runner

_LARGEST_WORKING = 100
"""A name keeps the arithmetic of its number only if that has at most this many parts."""


class VariableCompiler:
    """Makes the variables of one rule. Each keeps the audience of what went into it."""

    def __init__(self, program: Program, rule: Rule) -> None:
        self.program, self.rule, self.shared = program, rule, program.root.shared

    def variable(self, scope: Scope, term: CompiledTerm) -> Variable:
        """A variable for a term's value. One for an entity ignores whether it is hidden: each sentence checks that."""
        variable = scope.new_variable(term.type, term.mine)
        variable.tracked = term.type.element.sort != "entity" or bool(term.reads & Reads.PRIVATE_FIELD)
        variable.reads = term.reads & ~(Reads.DICE | Reads.TELLING_DICE)
        if term.rolls:
            variable.reads |= self._roll_secrecy()
        return variable

    def _roll_secrecy(self) -> int:
        return 0 if self.rule.seen == PUBLIC and not self.rule.secret_if else Reads.OWN_FIELD

    def _check_dice(self, term: CompiledTerm, node: SyntaxNode) -> None:
        if term.reads & Reads.TELLING_DICE and self.rule.seen == PUBLIC:
            problem = "Which dice are thrown depends on something private, and this rule is public. Use reveal(...)."
            raise node.error(problem)

    def let(self, scope: Scope, name: str, node: SyntaxNode) -> tuple[Effect, Scope]:
        term = scope.compile(node)
        self._check_dice(term, node)
        if term.type in (CHECK, NONE):
            raise node.error(f"This is {term.type}, so what {name} is to hold cannot be told.")
        variable = replace(self.variable(scope, term), assignable=True)
        explained = term.type is NUMBER and term.size <= _LARGEST_WORKING
        variable.size = term.size if explained else 1
        compute, slot = term.explain if explained else term.run, variable.slot

        def run(runner: Runner) -> None:
            runner.values[slot], runner.secrets[slot] = runner.measure(compute)

        return run, scope.with_variable(name, variable)

    def roll_statement(self, scope: Scope, node: SyntaxNode) -> tuple[Effect, Scope]:
        """`roll NAME = ...` or `WHO rolls NAME = ...`. Only the roller sees one made `privately`, or by the `gm`."""
        *before, formula = node.parts
        privately, roller = bool(before) and before[-1].kind == "privately", None
        names_roller = bool(before) and before[0].kind != "privately"
        if names_roller and before[0].text.lower() == GM:
            privately, roller = True, constant(ENTITY, GM)
        elif names_roller:
            roller = scope.typed(before[0], Type("entity", scope.library.actor))
        name = new_name(node)
        effect, after = self.roll(scope, name, formula, roller, privately)
        is_field = scope.me and name in scope.library.member_names(scope.me.type)
        return effect, after if is_field else after.with_variable(name, after.variables["total"])

    def roll(
        self, scope: Scope, name: str, node: SyntaxNode, roller: CompiledTerm | None = None, privately: bool = False
    ) -> tuple[Effect, Scope]:
        """Names the roll's `total`, and its first dice `natural`. A check adds `margin` and `success`."""
        term, purpose = scope.compile(node, NUMBER), slug(name)
        if term.type not in (NUMBER, CHECK):
            raise node.error(f'This is {term.type}. A roll is a number, or two with "vs" between them.')
        if not privately:
            self._check_dice(term, node)
        self.program.declare_purpose(purpose, plain=False)
        secrecy = Reads.OTHER_FIELD if privately else self._roll_secrecy()
        reads = term.reads & ~(Reads.DICE | Reads.TELLING_DICE) | secrecy
        total, natural, margin, success = (
            replace(scope.new_variable(type_), tracked=True, reads=each)
            for type_, each in ((NUMBER, reads), (NUMBER, secrecy), (NUMBER, reads), (TRUTH, secrecy))
        )
        names = {"total": total, "natural": natural}
        if term.type is CHECK:
            names |= {"margin": margin, "success": success}
        find_roller = roller.run if roller else None

        def run(runner: Runner) -> None:
            plan = runner.plan(find_roller(runner) if find_roller else runner.actor, purpose)
            plan.plain, plan.luck = False, int(plan.actor != GM)
            if privately:
                plan.audience = runner.readers(plan.actor)
            result = roll_term(runner.turn, runner, term, node, plan)
            if result.roll:
                runner.rolls.append(result.roll)
            values, secrets = runner.values, runner.secrets
            values[total.slot], secrets[total.slot] = result.total, result.total_audience
            values[margin.slot], secrets[margin.slot] = result.margin, result.margin_audience
            values[natural.slot], values[success.slot] = result.natural, result.success
            secrets[natural.slot] = secrets[success.slot] = plan.audience

        return run, replace(scope, variables=scope.variables | names)


def new_name(node: SyntaxNode) -> str:
    """The name in `let NAME = ...` or `roll NAME = ...`."""
    name = field_name(node.tokens[1])
    if node.tokens[2] != "=" or name in ("me", "it", *CONSTANTS) or len(name) > limits.NAME_LENGTH:
        raise node.error(f"Write: {node.kind} NAME = ..., with a name of your own.")
    return name
