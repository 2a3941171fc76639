"""Compiles blocks of effects: names, rolls, conditions, loops and procedures."""

from collections.abc import Iterable

from msgspec.structs import replace

from turnledger.domain.formulas.catalogues import row_reader
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.lists import compile_loop
from turnledger.domain.formulas.names import check_arguments
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, Reads
from turnledger.domain.formulas.types import ENTITY, TRUTH
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile import changes, creating
from turnledger.domain.rulefile.grammar import EffectLine, read_block
from turnledger.domain.rulefile.program import Effect
from turnledger.domain.rulefile.runner import Runner
from turnledger.domain.rulefile.sentences import compile_sentence
from turnledger.domain.rulefile.variables import VariableCompiler, new_name
from turnledger.domain.schema.values import unknown

ROLL_NAMES = ("total", "natural", "margin", "success")
"""The variables that a roll makes."""


def _with_else_lines(statements: list[EffectLine]) -> list[list[EffectLine]]:
    """Groups each `if` with the `else if` and `else` lines that follow it. Any other statement stands alone."""
    chains: list[list[EffectLine]] = []
    for statement in statements:
        is_open = chains and chains[-1][0].node.kind == "if" and chains[-1][-1].node.kind != "else"
        if is_open and statement.node.kind in ("else_if", "else"):
            chains[-1].append(statement)
        else:
            chains.append([statement])
    return chains


def in_order(effects: list[Effect]) -> Effect:
    """One effect that runs some in turn, until one of them stops the rule."""
    if len(effects) == 1:
        return effects[0]

    def run(runner: Runner) -> bool:
        for effect in effects:  # noqa: SIM110 - a generator would double the time of a short block
            if effect(runner):
                return True
        return False

    return run


class EffectCompiler(VariableCompiler):
    """Compiles the effects of one rule. A mistake is noted, and its statement left out."""

    def lines(self, scope: Scope, sources: Iterable[Source]) -> Effect:
        return self.block(scope, read_block(sources, self.program.mistakes))

    def block(self, scope: Scope, statements: list[EffectLine]) -> Effect:
        effects: list[Effect] = []
        for chain in _with_else_lines(statements):
            node, depth = chain[0].node, self.shared.depth
            try:
                scope.check_limits(node)
                self.shared.size, self.shared.depth, self.shared.reads = self.shared.size + 1, depth + 1, 0
                effect, scope = self._statement(scope, chain)
                effects.append(effect)
            except FormulaError as error:
                self.program.mistakes.add_formula(error)
                if node.kind in ("let", "roll", "create"):
                    self.program.mistakes.broken.add(field_name(node.tokens[1]))
                if node.kind == "roll":
                    self.program.mistakes.broken.update(ROLL_NAMES)
            finally:
                self.shared.depth = depth
        return in_order(effects)

    def _statement(self, scope: Scope, chain: list[EffectLine]) -> tuple[Effect, Scope]:
        node, body = chain[0].node, chain[0].body
        if node.kind == "roll":
            return self.roll_statement(scope, node)
        label = "dice"
        if node.kind == "let":
            (effect, scope), label = self.let(scope, new_name(node), node.parts[0]), node.tokens[1]
        elif node.kind == "create":
            effect, scope = creating.compile_create(self.program, scope, node)
        elif node.kind in ("set", "add", "subtract"):
            effect, label = changes.compile_change(scope, node)
        elif node.kind == "remove":
            effect = creating.compile_remove(scope, node)
        elif node.kind == "sentence":
            effect = compile_sentence(self.program, self.rule, scope, node, chain[0].wordings)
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
        return self._naming_dice(effect, slug(label)) if self.shared.reads & Reads.DICE else effect, scope

    def _naming_dice(self, effect: Effect, label: str) -> Effect:
        self.program.declare_purpose(slug(self.rule.name), plain=True)

        def run(runner: Runner) -> bool | None:
            runner.dice_label = label
            return effect(runner)

        return run

    def _conditional(self, scope: Scope, chain: list[EffectLine]) -> Effect:
        branches, reads = [], 0
        for each in chain:
            test = None
            with self.program.mistakes.at(each.node.source.path):
                if each.node.parts:
                    term = scope.typed(each.node.parts[0], TRUTH)
                    test, reads = term.run, reads | term.reads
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
        """Compiles `for each`. The list is made first, and an entity that has left the game since is passed over."""
        loop = compile_loop(scope, node.parts[0])
        item = self.variable(scope, replace(loop.items, type=loop.item.type, reads=self.shared.reads))
        name = loop.name or item.type.name
        if not name:
            raise node.error("Give the items a name, as in: for each x in LIST.")
        effect, size = self._sized_block(scope.with_variable(name, item), body)
        items, slot, of_entities = loop.items.run, item.slot, item.type.sort == "entity"
        names_rolls = item.type.sort in ("entity", "word") and not item.reads & Reads.PRIVATE_FIELD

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
        check_arguments(name, procedure.parameters, len(arguments), node)
        variables = [self.variable(scope, term) for term in arguments]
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

    def _cell(self, scope: Scope, row: CompiledTerm, column: str, node: SyntaxNode) -> Effect:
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
