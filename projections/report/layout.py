"""A report as a document. What the reader must know comes first, and what is only for checking is folded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, groupby, zip_longest

from turnledger.domain.audience import GM, PUBLIC, RESERVED
from turnledger.domain.display import Sheet
from turnledger.domain.schema.facts import Weight
from turnledger.projections import document as doc
from turnledger.projections.document import Block, Bullets, Fold, Heading, Inline, Item, Mono, Paragraph, Strong, Table
from turnledger.projections.report.model import (
    Account,
    Line,
    OrderLine,
    Report,
    RollLine,
    RulingLine,
    Standings,
    Stretch,
)
from turnledger.projections.report.telling import heading, tallied
from turnledger.projections.sentences import label
from turnledger.projections.series import Number

_LONG_SHEET = 15
_LONG_CELL = 24


def report_document(report: Report, picture: str = "") -> doc.Document:
    """`picture` is the map as SVG, for the formats that can show it."""
    told, since = _Sections(report, report.told, 2), report.since and _Sections(report, report.since, 3)
    notices = [*report.notices, *report.told.notices, *(report.since.notices if report.since else ())]
    has_date = report.date.casefold() != f"turn {report.turn}"
    blocks: list[Block] = [
        Paragraph((Strong(report.date), f". {_byline(report)}") if has_date else _byline(report)),
        *_section("Notices", [Bullets(tallied(notices))]),
        *_section("Warnings", [Bullets(report.warnings)]),
        *told.story(),
        *told.accounts(),
        *(_section(f"Since then, in turn {since.told.turn}", since.all()) if since else ()),
        *_section(
            "Waiting for the GM", [Bullets([(f"{text}  ", Mono(key)) for key, text in report.questions.items()])]
        ),
        *_section("Your figures", _figures(report)),
        *_section("Standings", _standings(report)),
        *([doc.Figure(picture, "The map")] if picture else ()),
    ]
    for sheet in report.sheets:
        table = _without_blank_columns(sheet)
        long = len(sheet.rows) > _LONG_SHEET
        blocks += [Heading(sheet.title), Fold(f"All {len(sheet.rows):,} rows", [table]) if long else table]
    blocks += _section("For the record", [*_proof(report), *told.details()])
    if report.upcoming:
        blocks += [Heading("What comes next"), Paragraph(report.upcoming), doc.Code(report.template)]
    when = {"opening": "the opening", "open": f"turn {report.turn} so far"}.get(report.stage, f"turn {report.turn}")
    return doc.Document(f"{report.campaign}: {when}", blocks)


def roll_item(roll: RollLine) -> Item:
    return Item((f"{roll.text}  ", Mono(roll.id)), [f"Needed: {roll.target}"] if roll.target else [])


def _byline(report: Report) -> str:
    if report.viewer in RESERVED:
        return "The public report." if report.viewer == PUBLIC else "For the GM only."
    rest = " The rest of the world's news is in the public report." * report.abridged
    return f"Private to {report.viewer_name}.{rest}"


def _without_blank_columns(sheet: Sheet) -> Table:
    used = [any(cell not in (None, "") for cell in column) for column in zip_longest(*sheet.rows)]
    return Table([*compress(sheet.columns, used)], [[*compress(row, used)] for row in sheet.rows])


def _has_content(block: Block) -> bool:
    if isinstance(block, Fold):
        return any(map(_has_content, block.blocks))
    return bool(block.items if isinstance(block, Bullets) else block.rows if isinstance(block, Table) else True)


def _section(title: str, blocks: Iterable[Block], level: int = 2) -> list[Block]:
    filled = list(filter(_has_content, blocks))
    return [Heading(title, level), *filled] if filled else []


def _alike(lines: Iterable[Line]) -> Iterator[tuple[Inline, list[Line]]]:
    """A sentence once for each run of it, in bold if it is a turning point, with the lines that share it."""
    for _, run in groupby(lines, lambda line: line.text):
        group = list(run)
        (text,) = tallied(line.text for line in group)
        yield (Strong(text),) if group[0].weight == Weight.TURNING_POINT else text, group


def _greatest_first(lines: list[Line]) -> list[Line]:
    """Each actor's news together, from the actor of the rarest turning point on.

    A line brings along every earlier one about the same things, so nothing is told before what led to it.
    """
    often = Counter(line.kind for line in lines if line.weight == Weight.TURNING_POINT)
    ranks: dict[str, tuple[int, int, int]] = {}
    for place, line in enumerate(lines):
        rank = -line.weight, often[line.kind], place
        ranks[line.actor] = min(rank, ranks.get(line.actor, rank))
    later: dict[str, tuple[int, int, int]] = {}
    order = []
    for place, line in reversed(list(enumerate(lines))):
        rank = min([ranks[line.actor], *(later[entity] for entity in line.about if entity in later)])
        later |= dict.fromkeys(line.about, rank)
        order.append((rank, place))
    return [lines[place] for _, place in sorted(order)]


def _rolls_to_show(lines: list[Line]) -> list[str]:
    return [roll for line in lines if line.yours or line.weight == Weight.TURNING_POINT for roll in line.rolls]


def _figures(report: Report) -> Iterator[Block]:
    long = [each for each in report.figures if max(len(str(each.before)), len(str(each.after))) > _LONG_CELL]
    rows = [(heading(each.field), each.after, each.before) for each in report.figures if each not in long]
    yield (
        Table(("", "Now", "Was"), rows) if any(row[2] is not None for row in rows) else Table((), [r[:2] for r in rows])
    )
    yield Fold("Lists", [Bullets([f"{heading(each.field)}: {each.after}" for each in long])])


def standings_table(table: Standings) -> Table:
    moved = any(row.gain for row in table.rows)
    names = [heading(name) for name in table.fields]
    rows = [
        (row.rank, row.name, row.values[0], *[f"{row.gain:+,}" if row.gain else None] * moved, *row.values[1:])
        for row in table.rows
    ]
    return Table(("", "", *names[:1], *["Change"] * moved, *names[1:]), rows)


def _standings(report: Report) -> Iterator[Block]:
    yield standings_table(report.standings)
    if report.standings.unlisted:
        yield Paragraph(f"The public report ranks {report.standings.unlisted:,} more.")


def _proof(report: Report) -> Iterator[Block]:
    lines: list[Inline] = [("Head of the ledger: ", Mono(report.head))]
    others: list[Inline] = []
    for turn, commitments in report.commitments.items():
        for audience, commitment in commitments.items():
            whose = "your" if audience == report.viewer != PUBLIC else audience
            line = (f"Commitment to {whose} dice, turn {turn}: ", Mono(commitment))
            (lines if audience in (PUBLIC, report.viewer) else others).append(line)
    yield Bullets(lines)
    yield Fold("Each actor's commitments", [Bullets(others)])


class _Sections:
    """The sections of one stretch. A line or roll is told once, in the first section that has a use for it."""

    def __init__(self, report: Report, told: Stretch, level: int) -> None:
        self.viewer, self.kind, self.told, self.level = report.viewer, report.actor_kind, told, level
        self.rolls = {roll.id: roll for roll in told.rolls}
        self.shown_rolls: set[str] = set()
        self.told_under: dict[int, OrderLine] = {}
        # Orders that are merely waiting are in the template, and in `status`.
        waiting = told is not report.since
        self.orders = [order for order in told.orders if waiting or (told.phases and order.status != "pending")]
        self.own = [order for order in self.orders if order.actor == self.viewer]
        self.resolved = report.stage == "resolved" and waiting
        self.done = {id(line) for order in self.own for line in order.results}
        postings = (posting for account in told.accounts for posting in account.postings)
        self.booked = {id(posting.why) for posting in postings}

    def all(self) -> list[Block]:
        return [*self.story(), *self.accounts(), *self.details()]

    def story(self) -> Iterator[Block]:
        told = self.told
        if told.phases and not self.resolved:
            yield Paragraph(f"Resolved so far: {', '.join(map(label, told.phases))}.")
        for note in told.notes:
            yield doc.Quote(note.text, ", ".join(filter(None, ["The GM", note.addressed])))
        if self.viewer not in RESERVED and (self.own or self.resolved):
            orders = Bullets([self._order(order) for order in self.own]) if self.own else Paragraph("You gave none.")
            yield from _section("Your orders", [orders], self.level)
        own = (line for line in told.news if line.yours and (line.weight or id(line) not in self.booked))
        yield from _section(f"Your {label(self.kind)}", [self._headlines(own)], self.level)
        news = self._headlines(
            _greatest_first([line for line in told.news if line.weight and id(line) not in self.done])
        )
        quiet = self.resolved and not news.items and self.viewer in RESERVED
        yield from _section("News", [Paragraph("Nothing of note happens.") if quiet else news], self.level)
        free = [self._roll(roll) for roll in told.rolls if roll.actor == GM and roll.purpose == "free"]
        yield from _section("The GM's rolls", [Bullets(free)], self.level)
        yield from _section("Rulings", [Bullets([i for each in told.rulings for i in self._ruling(each)])], self.level)
        failed = [order for order in self.orders if order.status == "failed" and order.actor != self.viewer]
        items = [Item(f"{order.name}: {order.text}", [order.reason]) for order in failed]
        yield from _section("Orders that failed", [Bullets(items)], self.level)

    def _headlines(self, lines: Iterable[Line]) -> Bullets:
        fresh = [line for line in lines if id(line) not in self.done]
        self.done |= set(map(id, fresh))
        return Bullets([Item(text, self._dice(_rolls_to_show(alike))) for text, alike in _alike(fresh)])

    def _dice(self, rolls: Iterable[str]) -> list[Inline]:
        fresh = [self._roll(self.rolls[roll]) for roll in dict.fromkeys(rolls) if roll not in self.shown_rolls]
        return [line for item in fresh for line in (item.text, *item.details)]

    def _roll(self, roll: RollLine) -> Item:
        self.shown_rolls.add(roll.id)
        return roll_item(roll)

    def _order(self, order: OrderLine) -> Item:
        marks = ["standing"] * order.standing + ["autoplayed"] * order.autoplayed
        verdict = {"failed": "failed", "pending": "still to run", "done": "done"}.get(order.status, "")
        tail = (f" ({', '.join(marks)})" if marks else "") + (f" — {verdict}" if verdict else "")
        firsts = [self.told_under.setdefault(id(line), order) for line in order.results]
        own = (line for line, first in zip(order.results, firsts, strict=True) if first is order)
        shared = dict.fromkeys(
            f"See “{first.text}”{f' of {first.name}' * (first.actor != order.actor)}, above."
            for first in firsts
            if first is not order
        )
        lines: list[Inline] = [*(text for text, _ in _alike(own)), *shared, *filter(None, [order.reason])]
        return Item((Strong(order.text), tail), [*lines, *self._dice(order.rolls)])

    def _ruling(self, ruling: RulingLine) -> Iterator[Item]:
        results = tallied(line.text for line in ruling.results)
        if ruling.reason:
            lapsed = [f"It lapsed. {ruling.lapsed}"] if ruling.lapsed else []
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
        return _section("Accounts", blocks, self.level)

    def details(self) -> Iterator[Block]:
        """What is there to be checked rather than read. It comes after the other sections."""
        told = self.told
        groups = groupby((order for order in self.orders if order.actor != self.viewer), lambda order: order.name)
        orders = [b for name, own in groups for b in (Heading(name, 4), Bullets([*map(self._order, own)]))]
        yield Fold("Orders" if self.viewer in RESERVED else "Others' orders", orders)
        self.done |= {id(line) for order in self.orders for line in order.results}
        yield Fold("Routine business", [Bullets(tallied(line.text for line in told.news if id(line) not in self.done))])
        changes = [(each.entity, each.field, each.before, each.after) for each in told.changes]
        yield Fold("Changes whose cause you did not see", [Table(("", "", "Was", "Became"), changes)])
        lines = [*told.news, *(line for ruling in told.rulings for line in ruling.results)]
        yield Fold("The arithmetic", [Bullets([Item(line.text, line.working) for line in lines if line.working])])
        rest = [roll for roll in told.rolls if roll.id not in self.shown_rolls]
        yield Fold("Other rolls" if len(rest) < len(told.rolls) else "Rolls", [Bullets([*map(self._roll, rest)])])


def _in_and_out(account: Account) -> tuple[Number, Number]:
    changes = [posting.change for posting in account.postings]
    return sum(change for change in changes if change > 0), -sum(change for change in changes if change < 0)


def _account(account: Account) -> Table:
    rows = [(f"{posting.change:+,}", posting.balance, posting.why.text) for posting in account.postings]
    ends = (None, account.opening, "Opening balance"), (None, account.closing, "Closing balance")
    return Table((heading(account.unit), "Balance", "Item"), [ends[0], *rows, ends[1]])
