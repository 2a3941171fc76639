"""The part of a report that tells one turn: its story, its accounts, and the details for checking."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from turnledger.domain.audience import GM, RESERVED
from turnledger.domain.schema.facts import ACTED, ASKED, Weight
from turnledger.domain.words import counted
from turnledger.projections.document import (
    Block,
    Bullets,
    Fold,
    Heading,
    Inline,
    Item,
    Paragraph,
    Strong,
    Table,
    section,
)
from turnledger.projections.questions import ANSWER_REASON, CHECK_PURPOSE
from turnledger.projections.report.blocks import (
    answer_lines,
    headline,
    note_quote,
    roll_item,
    status_in_words,
    untold_reason,
)
from turnledger.projections.report.model import (
    Account,
    AnswerResult,
    OrderLine,
    OutcomeLine,
    Report,
    RollLine,
    RulingLine,
    TurnSection,
)
from turnledger.projections.report.wording import earlier_answers, heading, lapse_text, tallied
from turnledger.projections.sentences import label
from turnledger.projections.series import Quantity

_PROSE_ORDERS = ("story", "proclaim")


class TurnLayout:
    """The sections that tell one turn. A line or roll is told once, in the first section that has a use for it."""

    def __init__(self, report: Report, told: TurnSection, level: int) -> None:
        self.viewer, self.kind, self.told, self.level = report.viewer, report.actor_kind, told, level
        self.rolls = {roll.id: roll for roll in told.rolls}
        self.shown_rolls: set[str] = set()
        self.told_under: dict[int, OrderLine] = {}
        # Orders that are merely waiting are in the template, and in `status`.
        self.is_since = told is report.since
        orders = (order for order in told.orders if not self.is_since or (told.phases and order.status != "pending"))
        # Prose that has been published is quoted at the top.
        self.orders = [order for order in orders if order.form not in _PROSE_ORDERS or order.status != "done"]
        self.own = [order for order in self.orders if order.actor == self.viewer]
        self.resolved = report.stage == "resolved" and not self.is_since
        self.done = {id(line) for order in self.own for line in order.results}
        postings = (posting for account in told.accounts for posting in account.postings)
        self.booked = {id(posting.why) for posting in postings}

    def all(self) -> list[Block]:
        return [*self.story(), *self.accounts(), *self.details()]

    def story(self) -> Iterator[Block]:
        told = self.told
        if told.phases and not self.resolved:
            yield Paragraph(f"Resolved so far: {', '.join(map(label, told.phases))}.")
        prose = [note for note in told.notes if not note.letter]
        notes: list[Block] = [headline(note_quote(note)) if note.headline else note_quote(note) for note in prose]
        if told.has_earlier_answers and not self.is_since:
            notes.append(Paragraph(earlier_answers(told.turn)))
        yield from section("Notes", notes, self.level)
        yield from section("Letters", [note_quote(note) for note in told.notes if note.letter], self.level)
        if self.viewer not in RESERVED and (self.own or self.resolved):
            orders = Bullets([self._order(order) for order in self.own]) if self.own else Paragraph("You gave none.")
            yield from section("Your orders", [orders], self.level)
        own = (line for line in told.news if line.yours and (line.weight or line.answer or id(line) not in self.booked))
        yield from section(f"Your {label(self.kind)}", [self._headlines(own)], self.level)
        news = self._news()
        quiet = self.resolved and self.viewer in RESERVED and not (news.items or told.notes or told.rulings)
        yield from section("News", [Paragraph("Nothing of note happens.") if quiet else news], self.level)
        free = [roll for roll in told.rolls if roll.actor == GM and roll.purpose == "free"]
        free_items = [self._roll(roll) for roll in free if roll.id not in self.shown_rolls]
        yield from section("The GM's rolls", [Bullets(free_items)], self.level)
        yield from section("Rulings", [Bullets([i for each in told.rulings for i in self._ruling(each)])], self.level)
        failed = [order for order in self.orders if order.status == "failed" and order.actor != self.viewer]
        items = [Item(f"{order.name}: {order.text}", [order.reason]) for order in failed]
        yield from section("Orders that failed", [Bullets(items)], self.level)

    def _headlines(self, lines: Iterable[OutcomeLine]) -> Bullets:
        fresh = [line for line in lines if id(line) not in self.done]
        self.done |= set(map(id, fresh))
        return Bullets(
            [Item(text, [*self._dice(_rolls_to_show(alike)), *self._answers(alike)]) for text, alike in _alike(fresh)]
        )

    def _news(self) -> Bullets:
        """Others' news in the story's words, and then their answered actions. The details keep it all in full."""
        items = [
            Item((Strong(each.text),), self._dice(each.rolls))
            if each.weight == Weight.TURNING_POINT
            else Item(each.text)
            for each in self.told.story
        ]
        in_full = {sentence.text for sentence in self.told.story}
        self.done |= {id(line) for line in self.told.news if line.text in in_full}
        return Bullets([*items, *self._headlines(line for line in self.told.news if line.answer).items])

    def _answers(self, lines: Iterable[OutcomeLine]) -> list[Inline]:
        """The answers to some lines, unless they have been shown."""
        answers = [line.answer for line in lines if line.answer and id(line.answer) not in self.done]
        self.done |= set(map(id, answers))
        return [text for answer in answers for text in (*answer_lines(answer), *self._dice(answer.rolls))]

    def _dice(self, rolls: Iterable[str]) -> list[Inline]:
        fresh = [self._roll(self.rolls[roll]) for roll in dict.fromkeys(rolls) if roll not in self.shown_rolls]
        return [line for item in fresh for line in (item.text, *item.details)]

    def _roll(self, roll: RollLine) -> Item:
        self.shown_rolls.add(roll.id)
        return roll_item(roll)

    def _order(self, order: OrderLine) -> Item:
        standing = f"standing, {counted(order.turns - 1, 'more turn')}" if order.turns else "standing"
        marks = ["secret"] * order.secret + [standing] * order.standing + ["autoplayed"] * order.autoplayed
        verdict = status_in_words(order)
        tail = (f" ({', '.join(marks)})" if marks else "") + (f" — {verdict}" if verdict else "")
        firsts = [self.told_under.setdefault(id(line), order) for line in order.results]
        own = [line for line, first in zip(order.results, firsts, strict=True) if first is order]
        told = [line.text for line in own]
        # The sentence of an action or a question would only repeat the order.
        results = _alike(line for line in own if line.kind not in (ACTED.kind, ASKED.kind))
        shared = dict.fromkeys(
            f"See “{first.text}”{f' of {first.name}' * (first.actor != order.actor)}, above."
            for first in firsts
            if first is not order
        )
        lines: list[Inline] = [*(text for text, _ in results), *shared, *untold_reason(order, told)]
        return Item((Strong(order.text), tail), [*lines, *self._dice(order.rolls), *self._answers(own)])

    def _ruling(self, ruling: RulingLine) -> Iterator[Item]:
        results = tallied(line.text for line in ruling.results)
        # An answer stands under its action, and its stock reason adds nothing.
        if ruling.reason and (ruling.lapsed or ruling.reason not in (ANSWER_REASON, CHECK_PURPOSE)):
            lapsed = [lapse_text(ruling)] if ruling.lapsed else []
            yield Item(f"“{ruling.reason}”" + (ruling.addressed and f" ({ruling.addressed})"), [*results, *lapsed])
        else:
            yield from map(Item, results)

    def accounts(self) -> list[Block]:
        blocks: list[Block] = [_account(each) for each in self.told.accounts if each.actor == self.viewer]
        others = [each for each in self.told.accounts if each.actor != self.viewer]
        if others and self.viewer in RESERVED:
            rows = [(each.name, each.opening, *_in_and_out(each), each.closing) for each in others]
            blocks.append(Table((heading(others[0].unit), "Opening", "In", "Out", "Closing"), rows))
        blocks += [Fold(f"The accounts of {each.name}", [_account(each)]) for each in others]
        self.done |= self.booked
        return section("Accounts", blocks, self.level)

    def details(self) -> Iterator[Block]:
        """What is there to be checked rather than read. It comes after the other sections."""
        told = self.told
        groups = groupby((order for order in self.orders if order.actor != self.viewer), lambda order: order.name)
        orders = [b for name, own in groups for b in (Heading(name, 4), Bullets([*map(self._order, own)]))]
        yield Fold("Orders" if self.viewer in RESERVED else "Others' orders", orders)
        self.done |= {id(line) for order in self.orders for line in order.results}
        yield Fold(
            "Routine business, and the news in full",
            [Bullets(tallied(line.text for line in told.news if id(line) not in self.done))],
        )
        changes = [(each.entity, each.field, each.before, each.after) for each in told.changes]
        yield Fold("Changes whose cause you did not see", [Table(("", "", "Was", "Became"), changes)])
        lines: list[OutcomeLine | AnswerResult] = [
            *told.news,
            *(line for each in told.rulings for line in each.results),
        ]
        lines += [result for line in told.news if line.answer for result in line.answer.results]
        yield Fold("The arithmetic", [Bullets([Item(line.text, line.working) for line in lines if line.working])])
        rest = [roll for roll in told.rolls if roll.id not in self.shown_rolls]
        yield Fold("Other rolls" if len(rest) < len(told.rolls) else "Rolls", [Bullets([*map(self._roll, rest)])])


def _alike(lines: Iterable[OutcomeLine]) -> Iterator[tuple[Inline, list[OutcomeLine]]]:
    """Each run of lines that have the same sentence, with that sentence once. A turning point is in bold."""
    for _, run in groupby(lines, lambda line: line.text):
        group = list(run)
        (text,) = tallied(line.text for line in group)
        yield (Strong(text),) if group[0].weight == Weight.TURNING_POINT else text, group


def _rolls_to_show(lines: list[OutcomeLine]) -> list[str]:
    return [roll for line in lines if line.yours or line.weight == Weight.TURNING_POINT for roll in line.rolls]


def _in_and_out(account: Account) -> tuple[Quantity, Quantity]:
    changes = [posting.change for posting in account.postings]
    return sum(change for change in changes if change > 0), -sum(change for change in changes if change < 0)


def _account(account: Account) -> Table:
    rows = [(f"{posting.change:+,}", posting.balance, posting.why.text) for posting in account.postings]
    ends = (None, account.opening, "Opening balance"), (None, account.closing, "Closing balance")
    return Table((heading(account.unit), "Balance", "Item"), [ends[0], *rows, ends[1]])
