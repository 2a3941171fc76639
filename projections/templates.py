"""The sentences that a GM may word differently, and the checks on those that a GM has."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from turnledger.domain import hints, limits
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.facts import COMMON, Fact, Facts, Weight
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.projections.sentences import HIDDEN, Narrator, figures_in, fill

REMARKS = remark = Facts()
"""What the chronicle says in its own voice."""
LEAD_TAKEN = remark("lead_taken", "chronicle", "{actor} takes the lead[ from {former}] ({field}: {value}).")
LONG_SHOT = remark(
    "long_shot", "chronicle", "Fortune favours {actor}: the odds on that {purpose} roll were 1 in {odds}."
)
UPSET = remark("upset", "chronicle", "Fortune deserts {actor}: that {purpose} roll fails only 1 time in {odds}.")
CHAPTER_ENDS = remark(
    "chapter_ends",
    "chronicle",
    "At the close of {chapter}, the lead is with {leaders} ({field}: {value}).[ {riser} has risen most, by {gain}.]",
)
QUIET = remark("quiet_turn", "chronicle", "Nothing of note happens.")
OWNER_CHANGED = remark("owner_changed", "chronicle", "{actor} wins {entity} from {former}.", Weight.TURNING_POINT)
OWNER_GAINED = remark("owner_gained", "chronicle", "{actor} takes possession of {entity}.", Weight.NEWS)
OWNER_LOST = remark("owner_lost", "chronicle", "{actor} loses {entity}.", Weight.NEWS)
RENAMED = remark("entity_renamed", "chronicle", "From now on, {former} is known as {entity}.", Weight.NEWS)
WAR_BEGAN = remark("war_began", "chronicle", "A {war} breaks out between {sides}.")
WAR_GOES_ON = remark("war_goes_on", "chronicle", "The {war} between {sides} goes on[, as it has since {since}].")
WORK_DONE = remark("work_done", "chronicle", "It has taken {turns|turn|turns}[, from {since}].")
REIGN_ENDS = remark(
    "reign_ends",
    "chronicle",
    "Measured by {field}, {actor} began at {first} and now stands at {last}, in place {rank} of {count}.",
)

_WORDINGS = {
    "treaty_made": (
        "{parties} conclude “{treaty}”: {terms}.",
        "“{treaty}” now binds {parties}: {terms}.",
        "Envoys of {parties} put their seals to “{treaty}”: {terms}.",
    ),
    "treaty_ended": ("“{treaty}” has run its course.", "The term of “{treaty}” runs out for {parties}."),
    LEAD_TAKEN.kind: (
        LEAD_TAKEN.says,
        "The lead passes[ from {former}] to {actor} ({field}: {value}).",
        "No rival now matches {actor} ({field}: {value}).",
    ),
    LONG_SHOT.kind: ("Fortune favours {actor}, against odds of 1 in {odds}.", "It was a chance of 1 in {odds}."),
    UPSET.kind: ("Fortune deserts {actor}: that happens 1 time in {odds}.", "Such bad luck comes 1 time in {odds}."),
    QUIET.kind: (QUIET.says, "The days pass quietly.", "The chronicler finds nothing to record."),
    OWNER_CHANGED.kind: (
        "Possession of {entity} passes from {former} to {actor}.",
        "{actor} gains {entity} from {former}.",
    ),
    OWNER_GAINED.kind: (OWNER_GAINED.says, "{actor} comes into {entity}."),
    OWNER_LOST.kind: (OWNER_LOST.says, "{actor} holds {entity} no longer."),
    WAR_BEGAN.kind: (WAR_BEGAN.says, "{sides} come to blows.", "The peace between {sides} is at an end."),
    WAR_GOES_ON.kind: (
        "The {war} between {sides} goes on.",
        "{sides} have been at odds since {since}.",
        "There is still no peace between {sides}.",
        "{sides} clash again.",
    ),
    WORK_DONE.kind: (
        "The work was begun in {since}.",
        "It has taken {turns|turn|turns}.",
        "So ends a labour begun in {since}.",
    ),
    "created": ("A new {kind}, {entity}, enters the story.", "{entity} makes a first appearance."),
    "removed": ("{entity} is no more.", "The {kind} {entity} passes out of the story."),
    "transferred": ("{payer} pays {sum} {unit} to {receiver}.", "{receiver} receives {sum} {unit} from {payer}."),
    "gave": (COMMON["gave"].says, "{receiver} receives {sum} {unit} from {actor}[: “{text}”]."),
}
"""The story's ways of telling the outcomes that every rule set has."""


def facts_of(rules: RuleSet) -> dict[str, Fact]:
    facts = {**REMARKS, **COMMON, **rules.facts}
    del facts[UNEXPLAINED]
    return facts


def default_templates(rules: RuleSet) -> str:
    """Every sentence, as a TOML file to edit."""
    lines = [
        f"# The sentences of the {rules.name} rules. Keep those that you change, and pass the file to --templates.",
        "# {name} is a figure, {n:+} shows its sign, and {n|hex|hexes} adds a noun.",
        "# A part in [square brackets] is dropped when a figure in it is hidden or empty.",
    ]
    for title, facts in ((rules.name, rules.facts), ("every rule set", COMMON), ("the chronicle's own", REMARKS)):
        kept = (fact for fact in facts.values() if fact.kind != UNEXPLAINED)
        lines += ["", f"# {title}", *(f"{fact.kind} = {json.dumps(fact.says, ensure_ascii=False)}" for fact in kept)]
    return "\n".join(lines) + "\n"


def checked_templates(
    given: Mapping[str, Any], rules: RuleSet, where: Callable[[str], str] = lambda kind: ""
) -> dict[str, str]:
    """The templates, or a refusal with every fault in them. `where` gives the place of a kind's line."""
    facts, problems = facts_of(rules), list[Problem]()
    for kind, template in given.items():
        if kind not in facts:
            near = did_you_mean(kind, facts) if len(problems) < limits.SUGGESTIONS else ""
            faults = [f'The {rules.name} rules have no outcome "{kind[:60]}".{near}']
        elif not isinstance(template, str) or not template.strip():
            faults = [f'{kind} takes a sentence in quotes, as in {kind} = "{facts[kind].says}"']
        else:
            faults = list(faults_of(template, facts[kind]))
        problems += [Problem(fault, where(kind)) for fault in faults]
    if problems:
        raise Refusal(problems, hints.LIST_SENTENCES)
    return dict(given)


def faults_of(template: str, fact: Fact) -> Iterator[str]:
    """What is wrong with a template for a kind of outcome."""
    names, known = figures_in(template), sorted({"actor", *figures_in(fact.says), *fact.private})
    for name in sorted(names - set(known)):
        offer = did_you_mean(name, known) or f" It has: {', '.join(known)}."
        yield f'{fact.kind} has no figure "{name[:60]}".{offer}'
    if stray := re.search(r"[\[\]{}].{0,20}", fill(template, dict.fromkeys(names, 1))):
        yield f'In {fact.kind}, the bracket at "{stray[0]}" has no partner, or holds no figure\'s name.'
    for name in fact.private:
        if HIDDEN in fill(template, dict.fromkeys(names - {name}, 1)):
            yield f"In {fact.kind}, {{{name}}} is private. Put the words that need it in [square brackets]."


class TemplateNarrator(Narrator):
    """A narrator that uses the GM's templates, or the usual sentence where one would show a hidden figure."""

    def __init__(
        self, rules: RuleSet, name_of: Callable[[str], str], templates: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(rules, name_of, templates)
        self.facts = {**REMARKS, **self.facts}
        self.usual = TemplateNarrator(rules, name_of) if templates else None
        shared = {kind: each for kind, each in _WORDINGS.items() if kind not in rules.facts}
        self._wordings = {**shared, **rules.storytelling.wordings}

    def wordings(self, kind: str) -> tuple[str, ...]:
        """The templates that the story takes in turn for a kind of outcome. One of the GM's own replaces them all."""
        if kind in self.templates:
            return (self.templates[kind],)
        return self._wordings.get(kind) or (self.fact(kind).says,)

    def tell(self, kind: str, actor: str, figures: Mapping[str, Any]) -> str:
        if self.usual is None or kind not in self.templates:
            return super().tell(kind, actor, figures)
        try:
            sentence = super().tell(kind, actor, figures)
        except (ValueError, TypeError):
            problem = f"The template for {kind} asks for the sign of a figure that is not a number."
            raise Refusal(problem, "Take out its `:+`.") from None
        return self.usual.tell(kind, actor, figures) if HIDDEN in sentence else sentence
