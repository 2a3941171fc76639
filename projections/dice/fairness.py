"""Each actor's luck against expectation, and whether each kind of die shows its faces evenly."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.filter import seen_by
from turnledger.domain.words import counted
from turnledger.projections.dice.chance import chance_of_success
from turnledger.projections.dice.significance import evenness, holm, two_sided
from turnledger.projections.dice.wording import percent
from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph, Strong, Table, section
from turnledger.projections.history import History, ProgressCallback

LEVEL = 0.05
"""How often fair dice may be flagged, over all the tests of one source together."""
FEWEST_DICE = 20
FEWEST_A_FACE = 10
MOST_SIDES = 100


class Luck(Struct):
    """One actor's luck.

    `luck` is the average die's place between its worst face (0) and its best (1); par is 0.5.

    Of `checks` against a target, `won` went the actor's way. `p` is the chance of luck this far from par, and
    `adjusted` allows for the other tests. `verdict` is `too few`, `ordinary`, `lucky` or `unlucky`.
    """

    actor: str
    name: str
    rolls: int
    dice: int
    luck: float
    checks: int
    won: int
    expected: float
    p: float | None
    adjusted: float | None = None
    verdict: str = "too few"


class Evenness(Struct):
    """How evenly one kind of die fell.

    `counts` has how often each face came up. `verdict` is `too few`, `ordinary` or `uneven`.
    """

    sides: int
    counts: list[int]
    p: float | None
    adjusted: float | None = None
    verdict: str = "too few"


class DiceVerdict(Struct):
    """The verdict on keyed dice or on table dice. `fair` is None while there are too few rolls for any test."""

    rolls: int
    fair: bool | None
    actors: list[Luck]
    dice: list[Evenness]


class Fairness(Struct):
    viewer: str
    keyed: DiceVerdict
    table: DiceVerdict


class _ActorTotals(Struct):
    rolls: int = 0
    dice: int = 0
    excess: float = 0
    variance: float = 0
    step: float = 0
    checks: int = 0
    won: int = 0
    expected: float = 0

    def add(self, roll: ev.Roll) -> None:
        count, sides = len(roll.faces), roll.sides
        self.rolls += 1
        self.dice += count
        self.excess += roll.luck * (sum(roll.faces) - count * (sides + 1) / 2) / sides
        self.variance += count * (1 - sides**-2) / 12
        self.step = max(self.step, 1 / sides)
        if (chance := chance_of_success(roll)) is not None:
            # Meeting the target can be the bad news, as when a roll decides whether a plague comes.
            wanted = (roll.luck * roll.sign > 0) != roll.under
            self.checks += 1
            self.won += roll.success == wanted
            self.expected += float(chance) if wanted else 1 - float(chance)

    def luck(self, actor: str, name: str) -> Luck:
        p = two_sided(self.excess, self.variance, self.step) if self.dice >= FEWEST_DICE else None
        mean = round(0.5 + self.excess / self.dice, 4)
        return Luck(actor, name, self.rolls, self.dice, mean, self.checks, self.won, round(self.expected, 2), p)


class RollTotals:
    """Running totals by actor and by kind of die, so that the rolls need not be kept."""

    def __init__(self) -> None:
        self.rolls = 0
        self.actors: defaultdict[str, _ActorTotals] = defaultdict(_ActorTotals)
        self.faces: dict[int, list[int]] = {}

    def add(self, roll: ev.Roll) -> None:
        self.rolls += 1
        if roll.luck and roll.sides > 1:
            self.actors[roll.actor].add(roll)
        if 1 < roll.sides <= MOST_SIDES:
            counts = self.faces.get(roll.sides) or self.faces.setdefault(roll.sides, [0] * roll.sides)
            for face in roll.faces:
                counts[face - 1] += 1

    def judged(self, name_of: Callable[[str], str]) -> DiceVerdict:
        actors = [sums.luck(actor, name_of(actor)) for actor, sums in sorted(self.actors.items())]
        dice = [
            Evenness(sides, counts, evenness(counts) if sum(counts) >= FEWEST_A_FACE * sides else None)
            for sides, counts in sorted(self.faces.items())
        ]
        rows: list[Luck | Evenness] = [*actors, *dice]
        tests = [(row, row.p) for row in rows if row.p is not None]
        for (row, _), adjusted in zip(tests, holm([p for _, p in tests]), strict=True):
            odd = "uneven" if isinstance(row, Evenness) else "lucky" if row.luck > 0.5 else "unlucky"
            row.adjusted, row.verdict = adjusted, odd if adjusted < LEVEL else "ordinary"
        return DiceVerdict(
            self.rolls, all(row.verdict == "ordinary" for row, _ in tests) if tests else None, actors, dice
        )


def rolls_seen(history: History, viewer: str, progress: ProgressCallback | None) -> Iterator[ev.Roll]:
    for entry in history.entries():
        for event in history.events_without_details(entry):
            if isinstance(event, ev.Roll) and isinstance(seen := seen_by(viewer, event), ev.Roll):
                yield seen
        if progress:
            progress(entry.turn - history.setup_turn, history.open_turn - history.setup_turn)


def fairness(rolls: Iterable[ev.Roll], viewer: str, name_of: Callable[[str], str]) -> Fairness:
    keyed, table = RollTotals(), RollTotals()
    for roll in rolls:
        (table if roll.source == "table" else keyed).add(roll)
    return Fairness(viewer, keyed.judged(name_of), table.judged(name_of))


def fairness_document(found: Fairness) -> Document:
    blocks = _blocks(found.keyed, "keyed")
    if found.table.rolls:
        blocks += [Heading("Table dice, counted apart"), *_blocks(found.table, "table")]
    notes = [
        "Luck is where the average die fell between its worst face (0%) and its best (100%). Par is 50%.",
        "Won counts the rolls against a target that went the actor's way, beside what their chances add up to.",
        "By chance is how often fair dice put one actor at least this far from par. Among many actors somebody "
        "is bound to be, so the verdict allows for how many are compared. Fair dice are still flagged in up to "
        f"1 look in {1 / LEVEL:.0f}.",
    ] * bool(found.keyed.actors or found.table.actors)
    if found.viewer != "gm":
        notes.append("Only the rolls that you may see are counted.")
    return Document("Are the dice fair?", [*blocks, *section("How to read this", [Bullets(notes)])])


def _blocks(judged: DiceVerdict, source: str) -> list[Block]:
    rolls = counted(judged.rolls, f"{source} roll")
    flagged = [f"{a.name} has been {a.verdict}" for a in judged.actors if a.verdict.endswith("lucky")]
    flagged += [f"the d{die.sides} is uneven" for die in judged.dice if die.verdict == "uneven"]
    if judged.fair is None:
        verdict = f"Too few to judge: {rolls}. A verdict takes {FEWEST_DICE} dice for one actor."
    elif judged.fair:
        verdict = f"Nothing in {rolls} is beyond what fair dice do."
    else:
        verdict = f"In {rolls}, beyond what fair dice usually do: {'; '.join(flagged)}."
    blocks: list[Block] = [Paragraph((Strong(verdict),))]
    if flagged:
        least = min(p for p in [a.adjusted for a in judged.actors] + [d.adjusted for d in judged.dice] if p is not None)
        how_rare = f"Fair dice give a campaign something as odd {percent(max(least, 1e-9))} of the time."
        blocks.append(Paragraph(how_rare + " A turn's proof settles whether a die was changed." * (source == "keyed")))
    if judged.actors:
        rows = [
            (a.name, a.dice, f"{a.luck:.1%}", _won(a), None if a.p is None else percent(a.p, 0), a.verdict)
            for a in sorted(judged.actors, key=lambda a: -a.luck)
        ]
        blocks.append(Table(["Actor", "Dice", "Luck", "Won", "By chance", "Verdict"], rows))
    if judged.fair and (tested := [a.dice for a in judged.actors if a.p is not None]):
        # A die's place has a deviation of about 0.29, and a bias of three standard errors is usually caught.
        margin = percent(3 * 0.29 / min(tested) ** 0.5, 0).removesuffix("%")
        blocks.append(
            Paragraph(f"With {min(tested):,} dice, a bias of up to about {margin} points could go unnoticed.")
        )
    if even := [f"d{die.sides} ({sum(die.counts):,} dice)" for die in judged.dice if die.verdict == "ordinary"]:
        blocks.append(Paragraph(f"Faces come up as evenly as they should on: {', '.join(even)}."))
    return blocks


def _won(luck: Luck) -> str | None:
    return f"{luck.won:,} of {luck.checks:,} (par {luck.expected:,.1f})" if luck.checks else None
