"""The kinds of outcome: what each is called, which rule it comes from, and how it is told."""

from enum import IntEnum

from msgspec import Struct

from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.filter import UNEXPLAINED


class Weight(IntEnum):
    """How much an outcome matters to the story."""

    ROUTINE = 0
    NEWS = 1
    TURNING_POINT = 2


class Fact(Struct, frozen=True):
    """A kind of outcome.

    `says` is its sentence: `{actor}` and each figure go in braces, `{n:+}` shows a sign, `{n|hex|hexes}` adds
    a noun, and a part in [square brackets] is dropped if a figure in it is hidden, missing or empty.
    `private` figures are seen by the actor alone, as is the arithmetic of amounts unless `working` is PUBLIC.
    """

    kind: str
    rule: str
    says: str
    weight: Weight = Weight.ROUTINE
    seen: str = OWN
    private: tuple[str, ...] = ()
    working: str = OWN


class Facts(dict[str, Fact]):
    """A rule set's kinds of outcome. Call it to declare one."""

    def __call__(
        self,
        kind: str,
        rule: str,
        says: str,
        weight: Weight = Weight.ROUTINE,
        *,
        seen: str = OWN,
        private: tuple[str, ...] = (),
        working: str = OWN,
    ) -> Fact:
        if kind in self:
            raise ValueError(f"The outcome {kind} is declared twice")
        self[kind] = Fact(kind, rule, says, weight, seen, private, working)
        return self[kind]


COMMON = fact = Facts()
NEWS = Weight.NEWS

SET_UP = fact("set_up", "setup", "{entity} is set up.", seen=PUBLIC)
COMPUTED = fact("computed", "formula", "For {entity}, the rules make the {field} {value}.")
CHANGED = fact(UNEXPLAINED, "", "Something changes.")
ORDER_FAILED = fact("order_failed", "orders", "{actor} cannot carry out “{order}”. {reason}")
_INSTEAD = "[ Next comes “{instead}”.]"
FELL_BACK = fact("order_fell_back", "orders.else", "{actor} cannot carry out “{order}”. {reason}" + _INSTEAD)
CONDITION_HELD = fact("order_condition_held", "orders.if", "{actor} goes ahead with “{order}”. {why}")
CONDITION_FAILED = fact("order_condition_failed", "orders.if", "{actor} passes over “{order}”. {reason}" + _INSTEAD)
GAVE = fact("gave", "orders.give", "{actor} gives {sum} {unit} to {receiver}[: “{text}”].", NEWS)
ASKED = fact("asked", "orders.ask", "{actor} asks the GM: “{text}”")
ACTED = fact("acted", "orders.action", "{actor} spends an action on this: “{text}”", NEWS)
STORY = fact("story_told", "orders.story", "{actor} writes: “{text}”", NEWS)
PROCLAIMED = fact("proclamation_made", "orders.proclaim", "{actor} proclaims: “{text}”", NEWS, seen=PUBLIC)
ANSWERED = fact("answered", "rulings.answer", "The GM settles question {question}[: “{text}”].")
GM_NEWS = fact("gm_news", "rulings.news", "{text}", NEWS, seen=PUBLIC)
UNANSWERED = fact(
    "question_lapsed",
    "questions",
    "Question {question} lapses, unanswered after {turns|turn|turns}. The GM can still answer it.",
)
FIELD_SET = fact(
    "field_set", "rulings.set", "A ruling sets the {field} of {entity} to {value}[, for {turns|turn|turns}].", NEWS
)
FIELD_ADDED = fact(
    "field_added",
    "rulings.add",
    "By ruling, the {field} of {entity} changes by {sum:+}[, for {turns|turn|turns}].",
    NEWS,
)
FIELD_DECLARED = fact("field_declared", "rulings.field", "From now on, each {kind} has a field for {field}.")
NONE_MATCHED = fact("none_matched", "rulings.every", "The ruling finds no {kind}[ where {condition}].", seen=GM)
TIMED_ENDED = fact("timed_ended", "rulings.timed", "A change to the {field} of {entity} runs out[ ({sum:+})].")
TIMED_ADJUSTED = fact("timed_adjusted", "rulings.timed", "The rules cut a timed change short of its amount.", seen=GM)
TIMED_STAYS = fact(
    "timed_stays", "rulings.timed", "The change to the {field} of {entity} cannot be taken back. {reason}", seen=GM
)
CREATED = fact("created", "rulings.create", "By ruling, the {kind} {entity} enters the game.", NEWS)
REMOVED = fact("removed", "rulings.remove", "By ruling, the {kind} {entity} leaves the game.", NEWS)
OPTION_SET = fact("option_set", "rulings.option", "The option {key} is now {value}.", NEWS, seen=PUBLIC)
TABLE_SET = fact("table_set", "rulings.table", "By house rule, {key} is now {value}.", NEWS, seen=PUBLIC)
MODIFIED = fact("modified", "rulings.modify", "Rolls {rolls} take {sum:+} for {turns|turn|turns}.", seen=GM)
MODIFIER_ENDED = fact("modifier_ended", "rulings.modify", "The modifier on rolls {rolls} ends.", seen=GM)
TRANSFERRED = fact("transferred", "rulings.transfer", "By ruling, {sum} {unit} pass from {payer} to {receiver}.", NEWS)
RULED_LOCKED = fact("ruled_after_lock", "lock", "The GM made a ruling after orders were locked.", NEWS, seen=PUBLIC)
AMENDED = fact("rules_amended", "amendments", "The GM amends the rules: “{reason}”.[ {changes}]", NEWS, seen=PUBLIC)
FIELDS_STARTED = fact("fields_started", "amendments", "New fields get their first values.", seen=PUBLIC)
RULE_APPLIED = fact("rule_applied", "", "{rule}[ ({changes})][ ({own})].")
THRESHOLD_NOTED = fact("threshold_noted", "thresholds", "{entity} crosses the threshold {rule}.", seen=GM)
WORK_BEGUN = fact("work_under_way", "actions", "{actor} sets about “{order}”, which takes {turns|turn|turns}.")
WORK_DONE = fact("work_at_an_end", "actions", "{actor} comes to the end of “{order}”.")
WORK_LOST = fact("work_in_vain", "actions", "“{order}” comes to nothing, since something that it names has gone.")
