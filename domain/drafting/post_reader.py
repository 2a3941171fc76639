"""Reads one post into its actor's list of orders, giving each line a fate: an order, a doubt, role-play or talk."""

import re
from textwrap import wrap

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.drafting.checker import split_prefix
from turnledger.domain.drafting.diplomacy import letter_in, treaty_offer_in
from turnledger.domain.drafting.guesses import Guess
from turnledger.domain.drafting.headings import ActorHeading, actor_heading, named_alone
from turnledger.domain.drafting.heads import join_heads
from turnledger.domain.drafting.labels import Label, has_tag, take_label, without_tag
from turnledger.domain.drafting.lexicon import Lexicon
from turnledger.domain.drafting.lines import REFERS, Reading, is_terse, names_in, read_exactly, read_sentences
from turnledger.domain.drafting.model import DraftLine, Post
from turnledger.domain.drafting.mood import Mood
from turnledger.domain.drafting.order_list import DraftedOrders, Priority
from turnledger.domain.drafting.prose import is_role_play, is_table_talk
from turnledger.domain.drafting.tokens import tokenize
from turnledger.domain.events import standing_prefix
from turnledger.domain.orders.blocks import Line
from turnledger.domain.orders.comments import escape_comment_marks
from turnledger.domain.orders.posts import LineFate, PostLine, is_end
from turnledger.domain.orders.repeating import LastOrders, is_repeatable, repeated_line
from turnledger.domain.words import excerpt

_SAME = re.compile(r"(?:\w+ ){0,3}same(?: \w+)? (?:as|again as) (?:the )?(?:last \w+|before)(?:,? please)?\W*", re.I)
_CONTINUATION = re.compile(r"(?:He|She|They|It|His|Her|Their|This|These)\b")
_INTENTION = re.compile(r"(?:I|We)(?:['’]d like to| would like to| want to| plan to| intend to| will try to) ", re.I)
_OTHER_TIMES: dict[Label | None, Mood] = {Label.PAST: Mood.PAST, Label.FUTURE: Mood.FUTURE}
_SHOWN_LENGTH = 80
_STORY_LENGTH = limits.LINE_LENGTH - 200


class _LabelledLine(Struct):
    """A line of a post, with its label and any `every turn:` taken off its `text`."""

    source: PostLine
    text: str
    label: Label | None
    prefix: str


class PostReader:
    """Reads posts into a list of orders. Role-play is proclaimed if the posts are `public`."""

    def __init__(self, lexicon: Lexicon, orders: DraftedOrders, public: bool, last_orders: LastOrders) -> None:
        self.lexicon, self.orders, self.checker = lexicon, orders, orders.checker
        self.public, self.last_orders = public, last_orders
        self._earlier: list[DraftLine] = []
        self._heading: ActorHeading | None = None
        self._in_block = False
        """Whether these lines stand under `Orders for`, and above any `End`."""
        self._context: list[str] = []
        """What the last heading named, such as the province whose orders follow."""
        self._section: Label | None = None
        """The label that stood alone above these lines, such as `Actions:`. A blank line after them ends it."""
        self._section_is_empty = True
        self._last_order = -1
        """The number of the line above, if it gave the last of the orders."""

    def read(self, post: Post) -> None:
        self._earlier, self._heading, self._context, self._section = self.orders.orders, None, [], None
        self._in_block = False
        for line in join_heads(self.lexicon, self.checker, post.lines):
            heading = None if line.bulleted else actor_heading(self.lexicon, line.text)
            if heading and heading.actor == self.checker.actor.id:
                self._heading, self._in_block = self._heading or heading, self._in_block or heading.formal
            elif is_end(line.text):
                self._section, self._in_block = None, False
            elif len(line.typed) > limits.LINE_LENGTH:
                doubt = f"{line.problem} Break it into paragraphs, and draft again."
                self.orders.append(DraftLine(excerpt(line.text, _SHOWN_LENGTH), doubt=doubt), Priority.STORY)
            else:
                before = self.orders.lines[-1:]
                self._read_line(line)
                is_added = self.orders.lines[-1:] != before or (before and before[0].original.endswith(line.text))
                self._last_order = line.number if is_added else -1
        self.orders.settle(self._earlier, post.text, self._heading)

    def _read_line(self, source: PostLine) -> None:
        if source.after_blank and not self._section_is_empty:
            self._section = None
        self._section_is_empty = False
        prefix, typed = split_prefix(source.text)
        label, text = take_label(typed)
        # In `Action (Tarn): build`, the brackets say who acts.
        if (inside := re.search(r"\((.+)\)", typed.removesuffix(text))) and any(named_alone(self.lexicon, inside[1])):
            typed = text = f"{inside[1]}: {text}"
        line, kind = _LabelledLine(source, text, label, prefix), label or self._section
        if self._continues_action(line):
            self.orders.extend(self.orders.lines[-1], source.text)
        elif not text:
            self._section, self._section_is_empty = label, True
        elif source.fate is LineFate.UNSURE and not is_terse(text):
            return
        elif kind in _OTHER_TIMES:
            self.orders.append(
                DraftLine(source.text, remark=f"It reads as {_OTHER_TIMES[kind].value}."), Priority.STORY
            )
        elif not source.bulleted and (places := list(filter(self.lexicon.is_subject, named_alone(self.lexicon, text)))):
            self._context = places
        elif source.fate is LineFate.COMMENT:
            self._context = []
        elif label is not Label.ORDER and kind is not Label.EDIT and (exact := read_exactly(self.checker, typed)):
            self._add(line, exact, Priority.LISTED)
        elif _SAME.fullmatch(text):
            self._repeat_last_turn(line)
        elif kind is Label.CHATTER and not source.bulleted:
            self._add_question(line)
        elif kind is Label.STORY:
            self._add_story(line, text)
        elif label is Label.FREE_FORM:
            self._add_free_form(line)
        elif letter := letter_in(self.checker, without_tag(text)):
            self._add(line, letter, Priority.LISTED)
        else:
            self._read_words(line, typed.removesuffix(text))

    def _continues_action(self, line: _LabelledLine) -> bool:
        """Whether a line goes on with the free-form action just above it, as a next sentence or a sub-action does."""
        last, source = self.orders.lines[-1] if self.orders.lines else None, line.source
        if not (last and last.order.startswith("action:") and self._last_order == source.number - 1):
            return False
        is_below = source.text.lower().startswith("sub") and line.label is Label.FREE_FORM
        return is_below or (not source.bulleted and line.label is None and bool(_CONTINUATION.match(source.text)))

    def _is_listed(self, line: _LabelledLine) -> bool:
        """Whether a line is set out as one of the post's orders, so that it means something even if it is no form."""
        under_header = self._in_block and is_terse(line.text.rstrip("."))
        under_header = under_header and not (is_table_talk(line.text) or is_role_play(line.text))
        in_list = self._section in (Label.ORDER, Label.FREE_FORM) or under_header
        return line.source.bulleted or line.label is Label.ORDER or has_tag(line.text) or bool(line.prefix) or in_list

    def _read_words(self, line: _LabelledLine, label: str) -> None:
        is_edit, listed = Label.EDIT in (line.label, self._section), self._is_listed(line)
        # A label such as `Minor:` may be a word of the rules, and is then read as a tag.
        tag = " ".join(t.text for t in tokenize(label) if self.lexicon.is_keyword(t) and not t.is_filler)
        if not (is_edit or tag) and (exact := read_exactly(self.checker, without_tag(line.text))):
            self._add(line, exact, Priority.LISTED)
            return
        earlier: list[DraftLine] = []
        if is_edit:
            earlier = self.orders.orders
        elif not listed:
            earlier = [each for each in self._earlier if each.order]
        priority = Priority.LISTED if listed or is_terse(line.text) else Priority.PROSE
        readings = read_sentences(
            self.lexicon,
            self.checker,
            f"[{tag}] {line.text}" if tag else line.text,
            listed=priority is Priority.LISTED,
            context=[*self._referred_to(line), *self._context],
            earlier=list(map(self.orders.order_of, earlier)),
            is_edit=is_edit,
        )
        has_order = any(each.revision or any(guess.order for guess in each.guesses) for each in readings)
        if not has_order and (offer := treaty_offer_in(self.lexicon, self.checker, line.text)):
            self._add(line, offer, priority)
            return
        if all(reading.is_prose for reading in readings):
            self._add_unread(line, readings, is_edit and bool(earlier))
            return
        prose = " ".join(reading.text for reading in readings if reading.is_prose)
        if priority is Priority.PROSE and not is_edit and is_role_play(prose) and is_role_play(line.text):
            self._add_story(line, prose)
        for reading in readings:
            shown = line.source.text if listed or len(readings) == 1 else reading.text
            if reading.revision:
                self.orders.revise(earlier[reading.revision.target], reading.revision.guess, shown)
            for guess in reading.guesses:
                if guess.order or guess.doubt:
                    self._add(line, guess, priority, shown)

    def _referred_to(self, line: _LabelledLine) -> list[str]:
        """What the order above names, if this line says `same policy` or `there`."""
        above = self.orders.orders[-1:] if REFERS.search(line.text) else []
        return [name for each in above for name in names_in(self.checker, each.order)]

    def _add_unread(self, line: _LabelledLine, readings: list[Reading], is_edit: bool) -> None:
        """Takes a line in which no order was found as a doubt, a free-form action, role-play or talk."""
        moods = [guess.mood for reading in readings for guess in reading.guesses if guess.mood is not Mood.ORDER]
        listed = self._is_listed(line)
        if is_edit:
            self._add(line, Guess(doubt="It is an edit, and what it changes is not clear."), Priority.LISTED)
        elif listed and not moods and not line.text.endswith((":", "?")):
            self._add_free_form(line)
        elif self._in_block and not moods and _INTENTION.match(line.text) and not is_table_talk(line.text):
            choices = self._free_text_order("action", line.text)
            self._add(line, Guess(doubt="It reads as a plan that no order fits.", choices=choices), Priority.FREE_FORM)
        elif not listed and is_role_play(line.text):
            self._add_story(line, line.text)
        elif moods:
            self.orders.append(DraftLine(line.source.text, remark=f"It reads as {moods[0].value}."), Priority.STORY)
        elif len(line.text.split()) <= 3:
            self._context = []

    def _add(self, line: _LabelledLine, guess: Guess, priority: Priority, shown: str = "") -> None:
        if guess.order and line.source.fate is LineFate.UNSURE:
            guess = Guess(doubt="It may be a quotation.", choices=[guess.order])
        choices = [line.prefix + choice for choice in guess.choices]
        if guess.doubt and self._is_listed(line):
            choices = list(dict.fromkeys([*choices, *self._free_text_order("action", line.text)]))
        order = guess.order and line.prefix + guess.order
        self.orders.append(DraftLine(shown or line.source.text, order, guess.doubt, choices), priority)

    def _free_text_order(self, form: str, text: str) -> list[str]:
        """The line `FORM: TEXT`, such as an `action`, in a list that is empty if the line is not legal."""
        line = f"{form}: {escape_comment_marks(text)}"
        return [line] if self.checker.try_line(line).is_legal else []

    def _add_free_form(self, line: _LabelledLine) -> None:
        tag = line.text.removesuffix(without_tag(line.text)).strip("[]: ")
        text = line.text if any(named_alone(self.lexicon, tag)) else without_tag(line.text)
        order = "".join(self._free_text_order("action", text))
        self._add(line, Guess(order, "" if order else "It is not an order of these rules."), Priority.FREE_FORM)

    def _add_question(self, line: _LabelledLine) -> None:
        if "?" in line.text:
            doubt = Guess(doubt="It reads as a question for you.", choices=self._free_text_order("ask", line.text))
            self._add(line, doubt, Priority.STORY)

    def _add_story(self, line: _LabelledLine, text: str) -> None:
        # What stands in a spoiler was not meant for every eye, even on a public forum.
        form = "proclaim" if self.public and not line.source.boxes else "story"
        for part in wrap(text, _STORY_LENGTH, break_on_hyphens=False):
            self.orders.append(DraftLine("", "".join(self._free_text_order(form, part))), Priority.STORY)

    def _repeat_last_turn(self, line: _LabelledLine) -> None:
        view, last = self.checker.view, self.last_orders(self.checker.actor.id)
        last = [given for given in last if given.secret == self.checker.secret and is_repeatable(view, given)]
        if not last:
            self._add(line, Guess(doubt="There are no orders from last turn to repeat."), Priority.LISTED)
        for given in last:
            again = repeated_line(view, given, Line("", ""))
            trial = self.checker.try_line(standing_prefix(again.standing, 0) + again.text)
            self._add(line, Guess.from_trial(trial), Priority.LISTED)
