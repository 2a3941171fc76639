"""How large input may be. Past a limit comes a quick refusal; docs/limits.md lists them."""

FILE_BYTES = 20_000_000
LINE_LENGTH = 4_000
TEXT_LENGTH = 20_000
NAME_LENGTH = 100
NAME_WORDS = 16
ORDERS_PER_ACTOR = 500
LIST_ITEMS = 1_000
NESTING = 20
ENTITIES = 100_000
NUMBER = 10**15
DICE = 1_000
SIDES = 1_000_000
