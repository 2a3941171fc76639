"""A chronicle as a document: a preface, chapters of scenes, and the routine kept out of the story's way."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, groupby
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema.facts import Weight
from turnledger.projections import document as doc
from turnledger.projections.chronicle.model import Chronicle, RoutineLine, Scene, Thread
from turnledger.projections.document import Block, Bullets, Fold, Heading, Link, Mono, Paragraph, Span, Strong, section
from turnledger.projections.report.blocks import headline, roll_item, standings_table
from turnledger.projections.report.wording import heading, tallied
from turnledger.projections.sentences import dated

if TYPE_CHECKING:
    from turnledger.projections import pictures as drawing
else:
    drawing = LazyModule("turnledger.projections.pictures")

_HIGHLIGHTS, _OF_A_KIND = 10, 4
_ACTORS_TO_A_POINT = 3
"""A kind of turning point is commonplace if so many actors see more than one a turn."""
_DIE = "⚄"


def chronicle_document(book: Chronicle, pictures: bool = False, routine: bool = True) -> doc.Document:
    """A chronicle as a document.

    With `pictures`, each turn's routine is folded under it. Most formats cannot fold, and get an appendix.
    """
    start, scenes = book.setup, book.scenes
    often = Counter(point.kind for scene in scenes for point in scene.turning_points)
    usual = (len(scenes) + 1) * max(len(book.standings.rows) // _ACTORS_TO_A_POINT, 2)
    commonplace, quiet = {kind for kind, count in often.items() if count > usual}, cycle(book.quiet)
    blocks: list[Block] = [Paragraph(_preface(book)), *map(Paragraph, book.notices)]
    if pictures and scenes and scenes[0].chapter != scenes[-1].chapter:
        blocks.append(doc.Contents())
    blocks += section("Turning points", [Bullets(_highlights(scenes))])
    if pictures:
        blocks += _pictures(book)
    if start and (prologue := list(_story(start, commonplace))):
        blocks += [Heading("Before the first turn"), *prologue]
    appendix: list[Block] = [Fold("The setup", _routine(start))] if start and routine and start.routine else []
    for chapter, own in groupby(scenes, lambda scene: scene.chapter):
        blocks.append(Heading(chapter))
        for run in _runs(own):
            first, last = run[0], run[-1]
            title = first.date + f" to {last.date}" * (last is not first) + ", so far" * last.open
            blocks.append(Heading(title, 3, f"turn/{first.turn}"))
            blocks += list(_story(first, commonplace)) or [Paragraph(next(quiet))]
            blocks += [Paragraph(last.closing)] if last.closing else []
            for scene in run:
                rest = _routine(scene) if routine else []
                if pictures:
                    blocks.append(Fold(f"Turn {scene.turn} in detail", [*rest, *_rolls(scene)]))
                elif rest:
                    appendix.append(Fold(f"In {dated(scene.turn, scene.date)}", rest))
    blocks += section("Looking back", [Bullets([_thread(thread) for thread in book.threads])])
    if book.standings.rows:
        verdict = [Paragraph(book.verdict)] if book.verdict else []
        blocks += [Heading("How things stand"), *verdict, standings_table(book.standings)]
    blocks += [Heading("Appendix: routine business"), *appendix] if appendix else []
    blocks.append(Paragraph(("Written from the ledger whose head is ", Mono(book.head), ".")))
    return doc.Document(f"{book.campaign}: {f'the reign of {book.reign}' if book.reign else 'a chronicle'}", blocks)


def _runs(scenes: Iterable[Scene]) -> Iterator[list[Scene]]:
    """The scenes in groups: each eventful one by itself, and quiet ones in a row together."""
    for _, run in groupby(scenes, lambda scene: scene.turn if scene.eventful or scene.open else None):
        yield list(run)


def _preface(book: Chronicle) -> str:
    span = f", from {book.scenes[0].date} to {book.scenes[-1].date}" if len(book.scenes) > 1 else ""
    eyes = {PUBLIC: "as all the world knows it", GM: "with every secret, for the GM only"}
    private = f"as it is known to {book.viewer_name}, and private to them"
    return f"The story of {book.reign or book.cast}{span}, {eyes.get(book.viewer, private)}."


def _highlights(scenes: list[Scene]) -> list[doc.Inline]:
    """The GM's headlines, and a few turning points of the rarest kinds: one conquest outweighs the ninth temple."""
    points: list[tuple[Scene, str, str]] = []
    for scene in scenes if len(scenes) > 2 else ():
        points += [(scene, "", quote.text) for quote in scene.headlines]
        points += [(scene, point.kind, point.text) for point in scene.turning_points if point.text]
    places: dict[str, list[int]] = {}
    for place, (_, kind, _) in enumerate(points):
        places.setdefault(kind, []).append(place)
    ranks = [(0, -place) for place in places.pop("", [])]
    for own in places.values():
        spread = {own[step * (len(own) - 1) // (_OF_A_KIND - 1)] for step in range(_OF_A_KIND)}
        ranks += [(len(own) * nth, -place) for nth, place in enumerate(sorted(spread, reverse=True), start=1)]
    chosen = [points[place] for place in sorted(-place for _, place in sorted(ranks)[:_HIGHLIGHTS])]
    varied = (each for kind, run in groupby(chosen, lambda point: point[1]) for each in list(run)[-2 if kind else 0 :])
    return [(Link(scene.date, f"turn/{scene.turn}"), f": {text}") for scene, _, text in varied]


def _pictures(book: Chronicle) -> Iterator[Block]:
    if book.frames:
        yield from (Heading("The map"), doc.Slides(book.frames, "The map through the turns"))
    charts: list[Block] = [
        drawing.chart_figure(heading(name), lines)
        for name, lines in book.fortunes.items()
        if any(len(points) > 1 for points in lines.values())
    ]
    if charts:
        yield from (Heading("Fortunes"), charts[0], Fold("More charts", charts[1:]))


def _roll_links(rolls: Iterable[str]) -> list[Span]:
    return [span for roll in dict.fromkeys(rolls) for span in ("\u00a0", Link(_DIE, f"roll/{roll}"))]


def _story(scene: Scene, commonplace: set[str]) -> Iterator[Block]:
    """A scene's story as blocks.

    Turning points are bold, unless their kind is `commonplace`. A quotation ends its paragraph.
    """
    yield from map(headline, scene.headlines)
    yield from scene.notes
    for paragraph in scene.news:
        spans: list[Span] = []
        for sentence in paragraph:
            if sentence.text:
                is_bold = sentence.weight == Weight.TURNING_POINT and sentence.kind not in commonplace
                spans += [Strong(sentence.text) if is_bold else sentence.text, *_roll_links(sentence.rolls), " "]
            if sentence.quotes:
                yield from [Paragraph(tuple(spans))] if spans else []
                yield from sentence.quotes
                spans = []
        if spans:
            yield Paragraph(tuple(spans))
    yield from map(Paragraph, tallied(scene.remarks))


def _thread(thread: Thread) -> doc.Item:
    moments = [(Link(moment.date, f"turn/{moment.turn}"), f": {moment.text}") for moment in thread.moments]
    return doc.Item((Strong(thread.title),), moments)


def _routine(scene: Scene) -> list[Block]:
    alike: dict[str, list[RoutineLine]] = {}
    for line in scene.routine:
        alike.setdefault(line.text, []).append(line)
    items = [_routine_item(lines) for lines in alike.values()]
    return [Bullets(items), Paragraph(" ".join(tallied(scene.figures)))] if items or scene.figures else []


def _routine_item(lines: Sequence[RoutineLine]) -> doc.Inline:
    """The sentence that some lines share, with links to the rolls of all of them."""
    text = lines[0].text if len(lines) == 1 else tallied(line.text for line in lines)[0]
    links = _roll_links(roll for line in lines for roll in line.rolls)
    return (text, *links) if links else text


def _rolls(scene: Scene) -> list[Block]:
    rolls = [replace(roll_item(roll), anchor=f"roll/{roll.id}") for roll in scene.rolls]
    return section("The dice", [Bullets(rolls)], level=4)
