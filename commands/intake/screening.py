"""Decides which blocks in some messages are certain, whose they are, and which are in doubt or to be passed over."""

from collections.abc import Iterable
from datetime import UTC
from functools import cached_property
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.intake.model import Message
from turnledger.commands.intake.strays import find_strays
from turnledger.domain import limits
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, Problem
from turnledger.domain.ids import slug
from turnledger.domain.message_memory import drafted_key
from turnledger.domain.orders.authors import Authors
from turnledger.domain.orders.blocks import FoundBlocks, OrderBlock
from turnledger.domain.orders.continuation import join_lines
from turnledger.domain.orders.posts import LineFate, PostLine
from turnledger.domain.orders.recognition import OrderRecognizer
from turnledger.domain.orders.repeating import LastOrders, with_repeats
from turnledger.domain.orders.rewording import orders_code
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.shapes import Ref
from turnledger.domain.schema.values import unknown

_REPORT_LINES = 5
"""An order form with this much text above it is still in its report."""


class Candidate(Struct):
    """A block that is to be filed unless it has problems. `actor` is an id, or empty if its name is unknown.

    `key` and `sent` are what the ledger will remember of its message.
    """

    block: OrderBlock
    actor: str
    message: Message
    key: str = ""
    sent: str = ""


class Screening(Struct):
    """The blocks that can be filed from some messages, and all that cannot.

    `problems` belong to no block, and refuse the lot. `unread` messages do not hold up the others.
    """

    candidates: list[Candidate] = []
    problems: list[Problem] = []
    unread: list[Problem] = []
    passed_over: list[Problem] = []
    notes: list[Problem] = []
    ignored: int = 0


def screen(
    world: World, messages: Iterable[tuple[Message, FoundBlocks]], only: str | None, last_orders: LastOrders
) -> Screening:
    """Screens messages in order. `only` is the id of the one actor that may be ordered for."""
    screener = _Screener(world, only, last_orders)
    for message, found in messages:
        screener.add(message, found)
    return screener.result


def _code(block: OrderBlock) -> str:
    return orders_code((line.text, line.standing) for line in block.lines)


class _Screener:
    def __init__(self, world: World, only: str | None, last_orders: LastOrders) -> None:
        self.world, self.only, self.last_orders = world, only, last_orders
        self.result = Screening()
        self.recognizers: dict[str, OrderRecognizer] = {}
        self.unknown_names = 0
        self.versions: dict[tuple[str, bool], dict[str, str]] = {}
        """For each set of orders, the code and place of each full block so far, the newest last."""

    @cached_property
    def authors(self) -> Authors:
        return Authors(self.world)

    def recognizer(self, actor: str) -> OrderRecognizer:
        viewer = actor or self.only or PUBLIC
        if viewer not in self.recognizers:
            self.recognizers[viewer] = OrderRecognizer(View(self.world, viewer))
        return self.recognizers[viewer]

    def add(self, message: Message, found: FoundBlocks) -> None:
        result = self.result
        if message.passed_over:
            result.passed_over.append(Problem(message.passed_over, message.where))
            return
        if message.unreadable:
            result.unread.append(Problem(message.unreadable, message.where))
            return
        writer = self.only or self.writer_of(message)
        digest = message.digest_in(self.world.number) if found.blocks else ""
        outside, candidates = list(found.outside), []
        for number, block in enumerate(found.blocks):
            if block.actor or writer:
                candidates.append(self.candidate(message, block, digest and f"{digest}{number or ''}", writer))
            else:
                outside += [line.source for line in block.lines if line.source]
        outside.sort(key=lambda line: line.number)
        result.ignored += sum(line.fate != LineFate.COMMENT for line in outside)
        result.problems += found.problems
        candidates = self.without_copies(candidates, outside)
        self.check_versions(candidates)
        # The report above a form tells of past orders in the same words.
        forms = [block.first for block in found.blocks if _is_in_report(block, outside)]
        self.check_strays(
            message, [line for line in outside if line.number > max(forms, default=0)], candidates, writer
        )
        if message.unread_files:
            note = f"The attachment {', '.join(message.unread_files)} is not text, so any orders in it were not read."
            (result.notes if candidates else result.unread).append(Problem(note, message.where))
        result.candidates += candidates

    def writer_of(self, message: Message) -> str:
        """The one actor that the message's author plays, if the record says."""
        if not (message.sender or message.names):
            return ""
        return self.authors.sole_actor_of(message.sender, message.names)

    def candidate(self, message: Message, block: OrderBlock, key: str, writer: str) -> Candidate:
        block, actor = replace(block, problems=list(block.problems), ignored=list(block.ignored)), ""
        try:
            actor = self.identify(block.actor) if block.actor else writer
            if self.only not in (None, actor):
                allowed, name = map(self.world.state.name_of, (self.only, actor))
                actor = ""
                raise Illegal(f"These orders are for {name}, and only {allowed} may be ordered for here.")
            if message.sender is not None or message.names:
                self.authors.check(self.world.get(Actor, actor), message.sender, message.names)
        except Illegal as error:
            block.problems.insert(0, Problem(str(error), block.where))
        if actor:
            orders = self.recognizer(actor)
            block.lines, doubts = join_lines(block.lines, message.wrapping, orders)
            block.problems += doubts
            block = with_repeats(orders.view, block, actor, self.last_orders)
        sent = message.sent_at.astimezone(UTC).isoformat(timespec="microseconds") if message.sent_at else ""
        if block.drafted_from:
            key = drafted_key(block.drafted_from, self.world.number)
        return Candidate(block, actor, message, key, sent)

    def identify(self, name: str) -> str:
        view = self.recognizer("").view
        if actor := view.lookup(slug(name), Ref.ACTOR):
            return actor
        self.unknown_names += 1
        known = view.names(Ref.ACTOR) if self.unknown_names <= limits.SUGGESTIONS else ()
        raise unknown(view.index.label(Ref.ACTOR), name, known)

    def without_copies(self, candidates: list[Candidate], outside: list[PostLine]) -> list[Candidate]:
        """Passes over the blocks that only repeat something: a quoted block, or a form that nobody filled in."""
        own = {each.actor for each in candidates if not each.block.is_quoted and not _is_untouched_form(each.block)}
        kept = []
        for each in candidates:
            block, why = each.block, ""
            has_other = each.actor in own
            if _is_untouched_form(block):
                # A report that a player pastes back is an answer, as long as it changes nothing.
                is_answer = each.message.sender is None and not self.is_change(each)
                in_report = _is_in_report(block, outside) and not is_answer
                if has_other or block.is_quoted or each.message.is_attachment or in_report:
                    why = "This is the form from a report, as it was sent out."
            elif block.is_quoted:
                is_known = _code(block) in self.versions.get((each.actor, block.secret), ()) or not self.is_change(each)
                if has_other or is_known or not block.lines or block.turn not in (None, self.world.number):
                    why = f"The orders for {block.actor} here are quoted from an earlier message."
                else:
                    doubt = "These orders stand under a reply header, so they may be old. Send them above it."
                    block.problems.append(Problem(doubt, block.where))
            if why:
                self.result.passed_over.append(Problem(why, block.where))
            else:
                kept.append(each)
        return kept

    def is_change(self, each: Candidate) -> bool:
        """Whether the block differs from the orders that it would replace, on the record or earlier in this batch."""
        if versions := self.versions.get((each.actor, each.block.secret)):
            return _code(each.block) != next(reversed(versions))
        given = (order for order in self.world.state.orders.get(each.actor, ()) if order.secret == each.block.secret)
        return _code(each.block) != orders_code((order.prefix + order.text, False) for order in given)

    def check_versions(self, candidates: list[Candidate]) -> None:
        """Refuses a full block that may be an old one, quoted in a way that nothing else has recognised."""
        first: dict[tuple[str, bool], OrderBlock] = {}
        for each in candidates:
            block, orders_set = each.block, (each.actor, each.block.secret)
            if block.more or not each.actor:
                continue
            code, versions = _code(block), self.versions.setdefault(orders_set, {})
            other, doubt = first.setdefault(orders_set, block), ""
            is_change = self.is_change(each)
            if other is not block and _code(other) != code:
                name = self.world.state.name_of(each.actor)
                doubt = f"This message has two blocks for {name}, at {other.where} and here. Take out the old one."
                other.problems = other.problems or [Problem("A second block may replace this one.", other.where)]
            elif is_change and code in versions and each.message.author and block.first > each.message.first_line:
                doubt = f"These orders repeat those at {versions[code]}, which were replaced, so they may be quoted."
            elif is_change and block.is_forwarded and (versions or self.world.state.filed.get(each.actor) == "player"):
                doubt = "These orders are forwarded, and may be older than those they would replace. Send them alone."
            if doubt:
                block.problems.append(Problem(doubt, block.where))
            versions.pop(code, None)
            versions[code] = block.where

    def check_strays(self, message: Message, lines: list[PostLine], candidates: list[Candidate], writer: str) -> None:
        """A doubt about a message with one writer also holds back that writer's block, which may be incomplete."""
        actors = {each.actor for each in candidates}
        viewer = writer or (next(iter(actors)) if len(actors) == 1 else "")
        held = candidates if len(actors) == 1 else []
        if not candidates and message.author:
            # In a chat, a header may be cut off from its orders by another speaker.
            earlier = (each for each in self.result.candidates[-20:] if each.message.author == message.author)
            held = [each for each in earlier if not each.block.lines][-1:]
        for stray in islice(find_strays(lines, self.recognizer(viewer)), limits.STRAY_LINES):
            problem = Problem(stray.message, f"{message.source}:{stray.number}")
            if not stray.is_doubt:
                self.result.notes.append(problem)
            elif not held:
                self.result.problems.append(problem)
            for each in held if stray.is_doubt else ():
                each.block.problems.append(problem)


def _is_untouched_form(block: OrderBlock) -> bool:
    return block.form_code is not None and _code(block) == (block.form_code or orders_code(()))


def _is_in_report(block: OrderBlock, outside: list[PostLine]) -> bool:
    return (
        block.form_code is not None
        and len(outside) >= _REPORT_LINES
        and outside[_REPORT_LINES - 1].number < block.first
    )
