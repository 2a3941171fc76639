"""Hints: what a user can do next, as values that each front words for its own controls."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Hint:
    """A next step. `template` is its wording on the command line, which the Python API also gives.

    Hints are equal whatever their `details`, so a front can look its own wording up by hint.
    """

    template: str
    details: Mapping[str, object] = field(default_factory=dict, compare=False)

    def format(self, **details: object) -> "Hint":
        return Hint(self.template, details)

    @property
    def text(self) -> str:
        return self.template.format_map(self.details)


HintWording = Mapping[Hint, str]
"""A front's own templates. A hint that is not among them is left out, as that front cannot act on it."""


def worded(hints: Iterable[str | Hint], wording: HintWording | None = None) -> str:
    """Sentences and hints as one text: in a front's `wording`, or else the command line's."""

    def words(hint: str | Hint) -> str:
        if isinstance(hint, str):
            return hint
        return hint.text if wording is None else wording.get(hint, "").format_map(hint.details)

    return " ".join(filter(None, map(words, hints)))


# Where things are listed
LIST_BRANCHES = Hint("`turnledger branches` lists them.")
LIST_CONDITIONS = Hint("`turnledger desk` lists them.")
LIST_ENTITIES = Hint("`turnledger show` lists what there is.")
LIST_FIELDS = Hint("`turnledger show ENTITY` lists the fields.")
LIST_INPUTS = Hint("`turnledger log --turn {turn}` gives the ids of its orders, rulings, notes and table dice.")
LIST_JOIN_FIELDS = Hint("`turnledger join` lists the fields, and the values that they allow.")
LIST_ORDERS = Hint("`turnledger rules {rules}` lists the orders.")
LIST_QUESTIONS = Hint("`turnledger status` lists them.")
LIST_ROLLS = Hint("`turnledger report` and `turnledger log` list the rolls.")
LIST_RULE_SETS = Hint("`turnledger rules` lists the rule sets.")
LIST_RULINGS = Hint("`turnledger rules {rules}` lists the rulings.")
LIST_SENTENCES = Hint("`turnledger chronicle --print-templates` prints every sentence, ready to edit.")
LIST_SQL_VIEWS = Hint("`turnledger sql --schema` lists the views and their columns.")
STARTER_SETUP = Hint("`turnledger rules {rules} --setup` prints a starter.")

# Running a turn
ASK_WHY = Hint("`turnledger why {entity} {field}` shows which.")
CLOSE_TURN = Hint("`turnledger resolve` closes it.")
GIVE_BEACON = Hint("Give it with --beacon.")
GIVE_SIGNATURE = Hint("Or give the signature at {url} with --beacon.")
JUDGE_CONDITIONS = Hint("`turnledger desk -o desk.txt` writes them out for your verdicts.")
LOCK_FIRST = Hint("`turnledger lock` locks them.")
NAME_SOURCE = Hint("Name a source with `turnledger lock --beacon-from`, before its value is known.")
NAME_QUESTION = Hint("Name it with --answers. For words alone, use `turnledger note`.")
NEXT_AFTER_HOLD = Hint(
    "`turnledger desk -o desk.txt{on}` writes the questions out; `turnledger resolve{on}` closes it."
)
NEXT_AFTER_PHASE = Hint("`turnledger report --turn {turn}{on}` tells it so far; `turnledger resolve{on}` goes on.")
NEXT_AFTER_TURN = Hint("`turnledger report --all -o reports{on}` writes the reports.")
OMIT_BEACON = Hint("Leave out --beacon.")
PREVIEW_ROLLS = Hint("`turnledger resolve --preview` shows the rolls.")
SKIP_BAD = Hint("`submit --skip-bad` records the blocks that are clean.")
TRY_DRAFT = Hint("For posts in the players' own words, run `turnledger draft FILE -o orders.txt` first.")
UNLOCK = Hint("The GM can reopen them, in public, with `turnledger unlock --reason TEXT`.")

# The next steps that `status` lists
ANSWER_QUESTION = Hint(
    'Or settle one, in words or by any ruling: `turnledger rule "answer: TEXT" --answers {question} --reason TEXT{on}`'
)
CLOSE_HELD_TURN = Hint("Close the turn: `turnledger resolve --turn {turn}{on}`")
DRAFT_ORDERS = Hint("For posts in the players' own words, first: `turnledger draft FILE -o orders.txt{on}`")
HOLD_TURN = Hint("To judge its questions before the turn closes, add `--hold`")
JUDGE_QUESTIONS = Hint("Judge the questions in one file: `turnledger desk -o desk.txt{on}`")
RUN_REST_OF_TURN = Hint("Run the rest of the turn: `turnledger resolve --turn {turn}{beacon}{on}`")
RUN_TURN = Hint("Run the turn: `turnledger resolve --turn {turn}{beacon}{on}`")
RUN_WITHOUT_ORDERS = Hint("Or go on without them: `turnledger resolve --turn {turn}{beacon}{on}`")
TAKE_ORDERS = Hint("Take orders: `turnledger submit FILE{on}`")

# The schedule and delivery
CONNECT = Hint("`turnledger connect` makes one.")
RESUME_SCHEDULE = Hint("`turnledger deadline --resume` starts it again.")
SET_DEADLINE = Hint('Set one as in `turnledger deadline "Friday 20:00"`.')

# Reading
CHART_INSTEAD = Hint("`turnledger chart` draws the standings.")
CHOOSE_VIEWER = Hint("Add `--as gm` for everyone's, or `--as ACTOR` for one actor's own.")
EARLIER_FIRST = Hint("Give the earlier turn to --from.")
LIST_MORE_ODDS = Hint("--json lists them.")
LOWER_ODDS = Hint("Lower --turns or --runs.")
SEARCH_ALL_TURNS = Hint("`--all` searches every turn.")
SHOW_EARLIER_CAUSES = Hint("`--turn {turn}` shows what moved it in that turn and the ones before.")
SHOW_ALL_CHANGES = Hint("Earlier turns are left out; --all shows them.")
VIEW_AS_PUBLIC = Hint("`--as public` shows what it sees.")

# Correcting
ALLOW_REROLL = Hint("To make it canon even so, add --reroll.")
CORRECT_BY_WHATIF = Hint(
    "Make a ruling instead, or correct it with `turnledger whatif NAME --turn {turn}` and `promote`."
)
CORRECT_SETUP = Hint("Correct it with --rule, --option or --setup.")
DIFF_ALL = Hint("`turnledger diff {a} {b} --all` lists them.")
GIVE_VERDICTS = Hint('To say yes, make the what-if again with --verdict "WORDS=yes".')
FORK_INSTEAD = Hint("`turnledger fork` goes back any way.")
PROMOTE_FORMER = Hint("`turnledger promote` brings back a former canon.")
READ_BRANCH = Hint("{branch} stays readable with --branch {branch}.")
REPLAY_BY_WHATIF = Hint("`turnledger whatif NAME --turn N` plays it again under today's rules.")

# Checking
EXPORT_INTACT = Hint("Restore a backup, or save what is intact with `turnledger export`.")
OPEN_BACKUP = Hint("A backup is a ledger itself, and -L opens it.")
REPLACE_SNAPSHOT = Hint("`turnledger replay` replaces it.")
VERIFY_HEAD = Hint("--head HASH rules that out.")
VERIFY_RULES = Hint("--rules does that.")
VERIFY_SEALS = Hint("`turnledger verify` checks the seal of every turn.")
WHOLE_PROOF = Hint("A proof is what `turnledger proof` prints, from its first {{ to its last }}.")
