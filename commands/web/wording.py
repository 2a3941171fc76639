"""How the pages word hints, and show the code in our own help."""

from msgspec.structs import replace

from turnledger.domain import hints
from turnledger.ledger_store.errors import CommandHint, StoreError
from turnledger.projections.document import Block, Bullets, Inline, Paragraph, code_spans, items, spans

PAGE_WORDING: hints.HintWording = {
    hints.ALLOW_REROLL: "To make it canon even so, tick the box that allows other dice.",
    hints.ASK_WHY: "Follow its value on the World page to see which.",
    hints.CHART_INSTEAD: "The Charts page draws the standings.",
    hints.CHOOSE_VIEWER: "Choose other eyes under “As seen by”.",
    hints.CLOSE_TURN: "“Close the turn” opens the next one.",
    hints.CONNECT: "The Schedule page makes one.",
    hints.CORRECT_BY_WHATIF: "Make a ruling instead, or correct it with a what-if.",
    hints.CORRECT_SETUP: "Correct it with rulings, options or another setup.",
    hints.GIVE_VERDICTS: "To say yes, make the what-if again on the What-ifs page, with a line under Verdicts.",
    hints.GIVE_BEACON: "Type it under Beacon.",
    hints.LIST_BRANCHES: "The What-ifs page lists them.",
    hints.LIST_ENTITIES: "The World page lists what there is.",
    hints.LIST_FIELDS: "The World page lists the fields.",
    hints.LIST_INPUTS: "The Timeline page gives the ids.",
    hints.LIST_JOIN_FIELDS: "Each box says what it takes.",
    hints.LIST_ORDERS: "The Rules page lists the orders.",
    hints.LIST_QUESTIONS: "The Desk lists them.",
    hints.LIST_ROLLS: "The Dice page lists the rolls.",
    hints.LIST_RULINGS: "The Rules page lists the rulings.",
    hints.LIST_SQL_VIEWS: "The views and their columns are listed below.",
    hints.LOWER_ODDS: "Lower the turns or the runs.",
    hints.NAME_QUESTION: "Answer it on the Desk, or add a note.",
    hints.NEXT_AFTER_HOLD: "Judge its questions on the Desk, and then close it.",
    hints.GIVE_SIGNATURE: "Or type the signature at {url} under Beacon.",
    hints.NAME_SOURCE: "Name a source under “Lock orders first”, before its value is known.",
    hints.OMIT_BEACON: "Leave the beacon blank.",
    hints.PREVIEW_ROLLS: "Preview shows the rolls.",
    hints.READ_BRANCH: "{branch} stays readable under What-ifs.",
    hints.RESUME_SCHEDULE: "Resume it on the Schedule page.",
    hints.SET_DEADLINE: "Set one on the Schedule page.",
    hints.SKIP_BAD: "Tick the box to record the clean blocks alone.",
    hints.STARTER_SETUP: "“Edit it first” gives a setup to start from.",
    hints.UNLOCK: "The GM can reopen them, in public.",
    hints.VERIFY_HEAD: "Giving a head that was published earlier rules that out.",
    hints.VERIFY_RULES: "“Run the rules again too” does that.",
    hints.Hint(CommandHint.CHECK_DISK): "Check the disk, then see on the Timeline page whether it was recorded.",
    hints.Hint(CommandHint.CHECK_SERVER): "Check the server, then see on the Timeline page whether it was recorded.",
    hints.Hint(
        CommandHint.SALVAGE
    ): "Restore a backup. If you have none, the command line's export saves what is intact.",
    hints.Hint(CommandHint.STOP_SERVER): "Stop the server, and restore it from the command line.",
}


def store_hint(error: StoreError) -> str | hints.Hint:
    """The store's advice, as a `Hint` if it names a command. The store cannot make one, as it knows no domain."""
    return hints.Hint(error.hint) if isinstance(error.hint, CommandHint) else error.hint


def worded_for_page(text: Inline) -> Inline:
    return tuple(hints.worded([span], PAGE_WORDING) if isinstance(span, hints.Hint) else span for span in spans(text))


def gives_hint(block: Block, hint: hints.Hint) -> bool:
    """Whether a block gives a hint, for pages that put a link in its place."""
    return isinstance(block, Paragraph) and hint in spans(block.text)


def with_code(block: Block) -> Block:
    """A block of our own help, with what is between backticks as code."""

    def inline(text: Inline) -> Inline:
        return tuple(part for span in spans(text) for part in (code_spans(span) if isinstance(span, str) else [span]))

    if isinstance(block, Bullets):
        return Bullets(
            [replace(item, text=inline(item.text), details=[*map(inline, item.details)]) for item in items(block)]
        )
    return Paragraph(inline(block.text)) if isinstance(block, Paragraph) else block
