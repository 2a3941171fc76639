"""Plain rolls are read without the grammar, and just as it would read them."""

from itertools import product

from turnledger.domain.formulas.errors import Source
from turnledger.domain.formulas.syntax import Parser, formula_parser


def test_a_plain_roll_gives_the_grammars_nodes_without_making_its_tables():
    parser, bonuses = Parser(), ["", "+3", "-1", " + 10", " -007", "+ 0", "+1234567"]
    for count, sides, bonus in product(["", "0", "2", "100"], ["0", "6", "020"], bonuses):
        source = Source(f"{count}d{sides}{bonus}")
        assert parser.parse(source) == formula_parser()._parse_by_grammar(source, "formula")
    assert "_lark" not in vars(parser)
