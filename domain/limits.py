"""How large input may be. Past a limit comes a quick refusal; docs/limits.md lists them."""

# Files
FILE_BYTES = 20_000_000
LINES_AND_TAGS = 300_000
NESTING = 20
UNPACKED_BYTES = 100_000_000
SHEET_CELLS = 5_000_000
SHEET_ROWS = 2**20
SHEET_COLUMNS = 2**14

# Words and numbers
LINE_LENGTH = 4_000
TEXT_LENGTH = 20_000
NAME_LENGTH = 100
NAME_WORDS = 16
BRANCH_NAME = 60
LIST_ITEMS = 1_000
NUMBER = 10**15
NUMBER_LENGTH = 64

# A campaign
ENTITIES = 100_000
CUSTOM_FIELDS = 200
FIRST_TURN = 1_000_000
SAMPLE_ACTORS = 2_000

# A turn
BLOCKS = 10_000
BLOCKS_PER_ACTOR = 1_000
ORDERS_PER_ACTOR = 500
REMEMBERED_MESSAGES = 500
STRAY_LINES = 100
READING_STEPS = 50_000
RULING_LINES = 2_000
MODIFIERS = 1_000
SUGGESTIONS = 20
"""After this many problems, the rest are named without a search for the nearest name."""

# Formulas
FORMULA_DEPTH = 40
FORMULA_SIZE = 100_000
"""The parts of a formula or rule file, with each named formula and procedure written out where it is used."""
FORMULA_STEPS = 2_000_000
POWER = 100

# Dice
DICE = 1_000
OPEN_DICE = 100
"""Dice that may explode or be rerolled."""
EXPLOSIONS = 20
SIDES = 1_000_000
DICE_LINES = 20_000
DICE_PATTERNS = 500
PROOF_DICE = 500_000
PROOF_HASHED = 200_000_000

# Long commands
AUTOPLAY_TURNS = 1_000_000
UNDO_TURNS = 200
ODDS_TURNS = 200
ODDS_RUNS = 10_000
ODDS_WORK = 2_000_000
ODDS_VALUES = 20_000
