"""The desk as a text file: written with blanks for each question, and read back once the GM has filled it in."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.rulings.judgements import Consequences, Judgement
from turnledger.projections.desk import Desk
from turnledger.projections.formats.characters import one_line

_WIDTH = 110
_BLANKS = ("check", "success", "failure", "effect", "answer", "news")
_KEYS = (*_BLANKS, "success answer", "success news", "failure answer", "failure news", "shown to", "verdict")
_VERDICTS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_KEY_LINE = re.compile(r"([A-Za-z]+(?:[ _-][A-Za-z]+)?)\s*:(.*)")
_STAKED_WORDS = re.compile(r"\s*(answer|news)\s*:(.*)", re.IGNORECASE)
_INSTRUCTIONS = """\
# Fill in what you need under each question, and record them all with `turnledger desk --apply FILE`.
# A question that is left blank stays open. Repeat a line for more, and indent a line that goes on.
#
#   check: 2d6 + FIELD vs 8 + OTHER.FIELD   the actor sees it, unless you add `shown to: public` or `shown to: gm`
#   success: add ACTOR FIELD margin         a ruling that follows if the check succeeds; likewise `failure:`
#   success answer: The gate gives way.     likewise `success news:`, `failure answer:` and `failure news:`
#   effect: set ENTITY FIELD VALUE          a ruling that follows in any case
#   answer: Your scouts come home.          read by whoever asked
#   news: Smoke rises over the pass.        read by everyone
"""
_VERDICT_INSTRUCTIONS = """\
# Write yes or no after each `verdict:`, and record them with `turnledger desk --apply FILE`. A blank counts as no.
"""


def write_desk_file(desk: Desk) -> str:
    lines = [
        *_comment(f"The desk of {desk.campaign}, turn {desk.turn}. It holds secrets."),
        _INSTRUCTIONS if desk.questions else _VERDICT_INSTRUCTIONS,
    ]
    for condition in desk.conditions:
        so_far = "" if condition.verdict is None else f" Your verdict so far is {'yes' if condition.verdict else 'no'}."
        lines += [f"== {condition.id}", *_comment(f"{condition.name} asks, yes or no: “{condition.text}”{so_far}")]
        lines += [*(line for order in condition.orders for line in _comment(f"If so: {order}", "  ")), "verdict: ", ""]
    for actor, orders in desk.orders.items():
        lines += [*_comment(f"Orders of {actor}:"), *(line for order in orders for line in _comment(order, "  "))]
    for question in desk.questions:
        lines += [f"== {question.id}", *_comment(f"{question.text} {question.warning}")]
        lines += _comment(f"Its check: {question.check}") if question.check else []
        for entity in question.figures:
            values = "; ".join(f"{field}={value}" for field, value in entity.values.items())
            lines += _comment(f"{entity.name} ({entity.kind}): {values}", indent="  ")
        lines += [*(f"{key}: " for key in _BLANKS), ""]
    return "\n".join(lines)


def _comment(text: str, indent: str = "") -> list[str]:
    """Text as comment lines, so that nothing that a player wrote can pass for one of the GM's lines."""
    return textwrap.wrap(one_line(text), _WIDTH, initial_indent=f"# {indent}", subsequent_indent=f"# {indent * 2}")


def read_desk_file(text: str, source: str = "desk") -> list[Judgement]:
    """The judgements in a desk file, blank ones included. Refuses with every line that cannot be read."""
    judgements: list[Judgement] = []
    problems: list[Problem] = []
    lines = list(islice(_joined_lines(text), limits.DESK_LINES + 1))
    if len(lines) > limits.DESK_LINES:
        raise Refusal(Problem(f"A desk file has at most {limits.DESK_LINES:,} lines.", source), "Apply it in parts.")
    for number, line in lines:
        where = f"{source}:{number}"
        if line.startswith("=="):
            judgements.append(Judgement(question=line.strip("= \t\n"), where=where))
        elif not judgements:
            problems.append(Problem("This belongs to no question. One starts with `== ID`.", where))
        elif problem := _fill_in(judgements[-1], line):
            problems.append(Problem(problem, where))
    if problems:
        raise Refusal(problems, "Nothing was recorded.")
    return judgements


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is no comment, with its number, and joined with the indented lines that continue it."""
    start, parts = 0, list[str]()
    for number, line in enumerate(text.splitlines(), start=1):
        content = line.strip()
        if content.startswith("#") and not line[0].isspace():
            continue
        # An editor may indent a whole block, so a line that starts with a key never continues another.
        continues = line[:1].isspace() and _key_of(content) not in _KEYS and not content.startswith("==")
        if parts and (continues or not content):
            parts.append(content)
        elif content:
            if parts:
                yield start, "\n".join(parts).strip()
            start, parts = number, [content]
    if parts:
        yield start, "\n".join(parts).strip()


def _key_of(line: str) -> str:
    found = _KEY_LINE.match(line)
    return re.sub("[_-]", " ", found[1].lower()).replace("effects", "effect") if found else ""


def _fill_in(judgement: Judgement, line: str) -> str | None:
    """Puts a line's value in its place, or returns what is wrong with the line."""
    key, value = _key_of(line), line.partition(":")[2].strip()
    if key not in _KEYS:
        near = did_you_mean(key, _KEYS) if key else ""
        return f"A line starts with one of {', '.join(_BLANKS)} and a colon.{near or ' Indent it if it goes on.'}"
    if not value:
        return None
    if key == "check":
        if judgement.check:
            return "A question has one check."
        judgement.check = " ".join(value.split())
    elif key == "verdict":
        if (word := value.lower().rstrip(".!")) not in _VERDICTS:
            return "A verdict is yes or no."
        judgement.verdict = _VERDICTS[word]
    elif key == "shown to":
        judgement.shown_to = value.lower()
    elif key.startswith(("success", "failure")):
        stake, _, part = key.partition(" ")
        if not part and _STAKED_WORDS.match(value):
            part, value = _key_of(value), value.partition(":")[2].strip()
        _add(getattr(judgement, stake), part or "effect", value)
    else:
        _add(judgement, key, value)
    return None


def _add(consequences: Consequences, part: str, value: str) -> None:
    if part == "effect":
        consequences.effects += value.splitlines()
    elif len(getattr(consequences, part)) <= limits.TEXT_LENGTH:  # Any more is refused when it is recorded.
        words = re.sub(r"(?<!\n)\n(?!\n)", " ", value)  # A blank line parts paragraphs, and a mere line break does not.
        setattr(consequences, part, f"{getattr(consequences, part)} {words}".strip())
