"""Compiles blocks of effects: names, rolls, conditions, loops and procedures."""

from collections.abc import Iterable

from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.formulas.catalogues import row_reader
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.lists import compile_loop
from turnledger.domain.formulas.names import CONSTANTS
from turnledger.domain.formulas.rolling import roll_term
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import (
    DICE,
    OTHER_FIELD,
    OWN_FIELD,
    PRIVATE_FIELD,
    TELLING_DICE,
    Term,
    Variable,
    constant,
)
from turnledger.domain.formulas.types import CHECK, ENTITY, NONE, NUMBER, TRUTH, Type
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile import changes
from turnledger.domain.rulefile.grammar import EffectLine, read_block
from turnledger.domain.rulefile.program import Effect, Program, Rule
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.rulefile.sentences import compile_sentence
from turnledger.domain.schema.values import unknown
from turnledger.domain.words import counted

_LARGEST_WORKING = 100
"""A name keeps the arithmetic of its number only if that has at most this many parts."""


def in_order(effects: list[Effect]) -> Effect:
    if len(effects) == 1:
        return effects[0]

    def run(runner: Runner) -> bool:
        for effect in effects:  # noqa: SIM110 - a generator would double the time of a short block
            if effect(runner):
                return True
        return False

    return run


class EffectCompiler:
    """Compiles the effects of one rule. A mistake is noted, and its statement left out."""

    def __init__(self, program: Program, rule: Rule) -> None:
        self.program, self.rule, self.shared = program, rule, program.root.shared

    def lines(self, scope: Scope, sources: Iterable[Source]) -> Effect:
        return self.block(scope, read_block(sources, self.program.mistakes))

    def block(self, scope: Scope, statements: list[EffectLine]) -> Effect:
        effects: list[Effect] = []
        at = 0
        while at < len(statements):
            end = at + 1
            while (
                statements[at].node.kind == "if"
                and end < len(statements)
                and statements[end].node.kind.startswith("else")
            ):
                end += 1
                if statements[end - 1].node.kind == "else":
                    break
            node, depth = statements[at].node, self.shared.depth
            try:
                scope.check_limits(node)
                self.shared.size, self.shared.depth, self.shared.reads = self.shared.size + 1, depth + 1, 0
                effect, scope = self._statement(scope, statements[at:end])
                effects.append(effect)
            except FormulaError as error:
                self.program.mistakes.add_formula(error)
                if node.kind in ("let", "roll", "create"):
                    self.program.mistakes.broken.update(
                        map(field_name, node.tokens[1:2]), _RESULT_NAMES * (node.kind == "roll")
                    )
            finally:
                self.shared.depth = depth
            at = end
        return in_order(effects)

    def _statement(self, scope: Scope, chain: list[EffectLine]) -> tuple[Effect, Scope]:
        node, body = chain[0].node, chain[0].body
        if node.kind == "roll":
            return self._roll_statement(scope, node)
        label = "dice"
        if node.kind == "let":
            (effect, scope), label = self.let(scope, _new_name(node), node.parts[0]), node.tokens[1]
        elif node.kind == "create":
            effect, scope = changes.compile_create(self.program, scope, node)
        elif node.kind in ("set", "add", "subtract"):
            effect, label = changes.compile_change(scope, node)
        elif node.kind == "remove":
            effect = changes.compile_remove(scope, node)
        elif node.kind == "sentence":
            effect = compile_sentence(self.program, self.rule, scope, node)
        elif node.kind == "if":
            effect = self._conditional(scope, chain)
        elif node.kind == "for_each":
            effect = self._for_each(scope, node, body)
        elif node.kind == "repeat":
            effect = self._repeat(scope, node, body)
        elif node.kind == "do":
            effect = self._do(scope, node.parts[0])
            label = node.parts[0].tokens[0] if node.parts[0].kind == "call" else label
        elif node.kind == "stop":
            return lambda runner: True, scope
        else:
            raise node.error('This "else" follows no "if".')
        return self._naming_dice(effect, slug(label)) if self.shared.reads & DICE else effect, scope

    def _naming_dice(self, effect: Effect, label: str) -> Effect:
        self.program.declare_purpose(slug(self.rule.name), plain=True)

        def run(runner: Runner) -> bool | None:
            runner.dice_label = label
            return effect(runner)

        return run

    def _variable(self, scope: Scope, term: Term) -> Variable:
        """That an entity is hidden is not held against a name for it, since each sentence looks at that afresh."""
        variable = scope.new_variable(term.type, term.mine)
        variable.tracked = (term.type.item or term.type).sort != "entity" or bool(term.reads & PRIVATE_FIELD)
        variable.reads = term.reads & ~(DICE | TELLING_DICE) | self._roll_secrecy() * bool(term.reads & DICE)
        return variable

    def _roll_secrecy(self) -> int:
        return 0 if self.rule.seen == PUBLIC and not self.rule.secret_if else OWN_FIELD

    def _check_dice(self, term: Term, node: SyntaxNode) -> None:
        if term.reads & TELLING_DICE and self.rule.seen == PUBLIC:
            raise node.error(
                "Which dice are thrown depends on something private, and this rule is public. Use reveal(...)."
            )

    def let(self, scope: Scope, name: str, node: SyntaxNode) -> tuple[Effect, Scope]:
        term = scope.compile(node)
        self._check_dice(term, node)
        if term.type in (CHECK, NONE):
            raise node.error(f"This is {term.type}, so what {name} is to hold cannot be told.")
        variable = replace(self._variable(scope, term), assignable=True)
        explained = term.type is NUMBER and term.size <= _LARGEST_WORKING
        variable.size = term.size if explained else 1
        compute, slot = term.explain if explained else term.run, variable.slot

        def run(runner: Runner) -> None:
            runner.values[slot], runner.secrets[slot] = runner.measure(compute)

        return run, scope.with_variable(name, variable)

    def _roll_statement(self, scope: Scope, node: SyntaxNode) -> tuple[Effect, Scope]:
        """`roll NAME = ...` or `WHO rolls NAME = ...`. Only the roller sees one made `privately`, or by the `gm`."""
        *before, formula = node.parts
        privately, roller = bool(before) and before[-1].kind == "privately", None
        if len(before) > privately and before[0].text.lower() == GM:
            privately, roller = True, constant(ENTITY, GM)
        elif len(before) > privately:
            roller = scope.typed(before[0], Type("entity", scope.library.actor))
        name = _new_name(node)
        effect, after = self.roll(scope, name, formula, roller, privately)
        is_field = scope.me and name in scope.library.member_names(scope.me.type)
        return effect, after if is_field else after.with_variable(name, after.variables["total"])

    def roll(
        self, scope: Scope, name: str, node: SyntaxNode, roller: Term | None = None, privately: bool = False
    ) -> tuple[Effect, Scope]:
        """Names the roll's `total`, and its first dice `natural`. A check adds `margin` and `success`."""
        term, purpose = scope.compile(node, NUMBER), slug(name)
        if term.type not in (NUMBER, CHECK):
            raise node.error(f'This is {term.type}. A roll is a number, or two with "vs" between them.')
        if not privately:
            self._check_dice(term, node)
        self.program.declare_purpose(purpose, plain=False)
        secrecy = OTHER_FIELD if privately else self._roll_secrecy()
        reads = term.reads & ~(DICE | TELLING_DICE) | secrecy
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

    def _conditional(self, scope: Scope, chain: list[EffectLine]) -> Effect:
        branches, reads = [], 0
        for each in chain:
            test = None
            with self.program.mistakes.at(each.node.source.path):
                term = scope.typed(each.node.parts[0], TRUTH) if each.node.parts else None
                test, reads = term.run if term else None, reads | (term.reads if term else 0)
            branches.append((test, self.block(scope, each.body)))
        self.shared.reads = reads

        def run(runner: Runner) -> bool | None:
            for test, effect in branches:
                if test is None or test(runner):
                    return effect(runner)
            return False

        return run

    def _sized_block(self, scope: Scope, body: list[EffectLine]) -> tuple[Effect, int]:
        before, reads = self.shared.size, self.shared.reads
        effect, self.shared.reads = self.block(scope, body), reads
        return effect, self.shared.size - before + 1

    def _for_each(self, scope: Scope, node: SyntaxNode, body: list[EffectLine]) -> Effect:
        """The list is made first. An entity that has left the game by its turn is passed over."""
        loop = compile_loop(scope, node.parts[0])
        item = self._variable(scope, replace(loop.items, type=loop.item.type, reads=self.shared.reads))
        name = loop.name or item.type.name
        if not name:
            raise node.error("Give the items a name, as in: for each x in LIST.")
        effect, size = self._sized_block(scope.with_variable(name, item), body)
        items, slot, of_entities = loop.items.run, item.slot, item.type.sort == "entity"
        names_rolls = item.type.sort in ("entity", "word") and not item.reads & PRIVATE_FIELD

        def run(runner: Runner) -> bool:
            values, audience = runner.measure(items)
            runner.spend(len(values) * size, node)
            outer, stopped = runner.subjects, False
            for value in list(values):
                if not stopped and (not of_entities or value in runner.turn.index.entities):
                    runner.values[slot], runner.secrets[slot] = value, audience
                    runner.subjects = (*outer, value) if names_rolls and value else outer
                    stopped = bool(effect(runner))
            runner.subjects = outer
            return stopped

        return run

    def _repeat(self, scope: Scope, node: SyntaxNode, body: list[EffectLine]) -> Effect:
        times = scope.number(node.parts[0]).run
        test = scope.typed(node.parts[1], TRUTH) if len(node.parts) > 1 else None
        effect, size = self._sized_block(scope, body)

        def run(runner: Runner) -> bool:
            for _ in range(times(runner) // 1):
                runner.spend(size + (test.size if test else 0), node)
                if test and not test.run(runner):
                    break
                if effect(runner):
                    return True
            return False

        return run

    def _do(self, scope: Scope, node: SyntaxNode) -> Effect:
        """`do NAME(...)`, `do ENTITY.NAME(...)`, or `do ROW.COLUMN` for a cell that holds effects."""
        procedures = self.program.procedures
        name, has_owner = field_name(node.tokens[0]) if node.tokens else "", node.kind in ("field", "method")
        owner = scope.compile(node.parts[0], ENTITY) if has_owner else None
        if owner and owner.type.sort == "word" and owner.type.name:
            return self._cell(scope, owner, name, node)
        if name not in procedures or node.kind not in ("name", "call", "field", "method"):
            raise node.error(str(unknown("procedure", name or node.text, procedures)))
        if owner and owner.type.sort != "entity":
            raise node.parts[0].error(f"This is {owner.type}. A procedure is done for one entity.")
        procedure, arguments = procedures[name], [scope.compile(part) for part in node.parts[has_owner:]]
        if len(arguments) != len(procedure.parameters):
            usage = f"{name}({', '.join(procedure.parameters)})"
            raise node.error(f"{usage} takes {counted(len(procedure.parameters), 'value')}, not {len(arguments)}.")
        variables = [self._variable(scope, term) for term in arguments]
        me = scope.new_variable(owner.type, owner.mine) if owner else scope.me
        with scope.entering(name, node):
            inner = replace(scope.inside(me), variables=dict(zip(procedure.parameters, variables, strict=True)))
            effect, _ = self._sized_block(inner, read_block(procedure.lines, self.program.mistakes))
        bindings = [(variable.slot, term.run) for variable, term in zip(variables, arguments, strict=True)]
        bindings += [(me.slot, owner.run)] if me and owner else []

        def run(runner: Runner) -> None:
            for slot, compute in bindings:
                runner.values[slot], runner.secrets[slot] = runner.measure(compute)
            effect(runner)

        return run

    def _cell(self, scope: Scope, row: Term, column: str, node: SyntaxNode) -> Effect:
        table, row_of = row.type.name, row_reader(scope, row, node)
        columns = scope.library.catalogues[table].columns
        if column not in columns:
            raise node.error(str(unknown(f"column of {table}", column, columns)))
        effects = {}
        with scope.entering(f"{table}.{column}", node):
            for name, cells in self.program.cells[table].items():
                if column in cells:
                    statements = read_block([cells[column]], self.program.mistakes)
                    effects[name] = self._sized_block(scope.inside(), statements)[0]

        def run(runner: Runner) -> None:
            if effect := effects.get(row_of(runner)):
                effect(runner)

        return run


_RESULT_NAMES = ("total", "natural", "margin", "success")


def _new_name(node: SyntaxNode) -> str:
    """The name in `let NAME = ...` or `roll NAME = ...`."""
    name = field_name(node.tokens[1])
    if node.tokens[2] != "=" or name in ("me", "it", *CONSTANTS) or len(name) > limits.NAME_LENGTH:
        raise node.error(f"Write: {node.kind} NAME = ..., with a name of your own.")
    return name
