"""A chronicle as a document: a preface, chapters of scenes, and the routine kept out of the story's way."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from turnledger.domain.audience import GM, PUBLIC
from turnledger.projections import document as doc
from turnledger.projections.chronicle.reading import Chronicle
from turnledger.projections.chronicle.scenes import Deed, Scene
from turnledger.projections.document import Block, Bullets, Fold, Heading, Link, Mono, Paragraph, Span, Strong
from turnledger.projections.report.layout import roll_item, standings_table
from turnledger.projections.report.telling import heading, tallied
from turnledger.projections.sentences import dated
from turnledger.projections.templates import LEAD_TAKEN

_HIGHLIGHTS, _OF_A_KIND = 10, 4
_ACTORS_TO_A_POINT = 3
"""A kind of turning point is commonplace if so many actors see more than one a turn."""
_SENTENCES = 6
"""In a paragraph, unless one thread alone has more."""
_DIE = "⚄"


def chronicle_document(book: Chronicle, pictures: bool = False, routine: bool = True) -> doc.Document:
    """With `pictures`, each turn's routine is folded under it. Most formats cannot fold, and get an appendix."""
    start, told = book.setup, book.scenes
    often = Counter(deed.kind for scene in told for deed in scene.turning_points)
    usual = (len(told) + 1) * max(len(book.standings.rows) // _ACTORS_TO_A_POINT, 2)
    blocks: list[Block] = [Paragraph(_preface(book, told)), *map(Paragraph, book.notices)]
    if pictures and told and told[0].chapter != told[-1].chapter:
        blocks.append(doc.Contents())
    if highlights := _highlights(told):
        blocks += [Heading("Turning points"), Bullets(highlights)]
    if pictures:
        blocks += _pictures(book)
    if start and (prologue := list(_story(start, often, usual))):
        blocks += [Heading("Before the first turn"), *prologue]
    appendix: list[Block] = [Fold("The setup", _routine(start))] if start and routine else []
    for chapter, scenes in groupby(told, lambda scene: scene.chapter):
        blocks.append(Heading(chapter))
        for run in _runs(scenes):
            first, last = run[0], run[-1]
            title = first.date + f" to {last.date}" * (last is not first) + ", so far" * last.open
            blocks.append(Heading(title, 3, f"turn/{first.turn}"))
            blocks += list(_story(first, often, usual)) or [Paragraph(book.quiet)]
            blocks += [Paragraph(last.closing)] if last.closing else []
            for scene in run:
                rest = _routine(scene) if routine else []
                if pictures:
                    blocks.append(Fold(f"Turn {scene.turn} in detail", [*rest, *_rolls(scene)]))
                elif rest:
                    appendix.append(Fold(f"In {dated(scene.turn, scene.date)}", rest))
    if book.standings.rows:
        blocks += [Heading("How things stand"), standings_table(book.standings)]
    blocks += [Heading("Appendix: routine business"), *appendix] if appendix else []
    blocks.append(Paragraph(("Written from the ledger whose head is ", Mono(book.head), ".")))
    return doc.Document(f"{book.campaign}: a chronicle", blocks)


def _runs(scenes: Iterable[Scene]) -> Iterator[list[Scene]]:
    """Each scene alone, but quiet ones in a row together."""
    for _, run in groupby(scenes, lambda scene: scene.turn if scene.eventful or scene.open else None):
        yield list(run)


def _preface(book: Chronicle, told: list[Scene]) -> str:
    span = f", from {told[0].date} to {told[-1].date}" if len(told) > 1 else ""
    eyes = {PUBLIC: "as all the world knows it", GM: "with every secret, for the GM only"}
    private = f"as it is known to {book.viewer_name}, and private to them"
    return f"The story of {book.cast}{span}, {eyes.get(book.viewer, private)}."


def _highlights(scenes: list[Scene]) -> list[doc.Inline]:
    """A few turning points, the rarest kinds first: the only conquest matters more than the ninth temple."""
    points = [(scene, deed) for scene in scenes for deed in scene.turning_points] if len(scenes) > 2 else []
    places: dict[str, list[int]] = {}
    for place, (_, deed) in enumerate(points):
        places.setdefault(deed.kind, []).append(place)
    ranks = []
    for own in places.values():
        spread = {own[step * (len(own) - 1) // (_OF_A_KIND - 1)] for step in range(_OF_A_KIND)}
        ranks += [(len(own) * nth, place) for nth, place in enumerate(sorted(spread, reverse=True), start=1)]
    chosen = [points[place] for place in sorted(place for _, place in sorted(ranks)[:_HIGHLIGHTS])]
    return [(Link(scene.date, f"turn/{scene.turn}"), f": {deed.text}") for scene, deed in chosen]


def _pictures(book: Chronicle) -> Iterator[Block]:
    from turnledger.projections.pictures import chart_figure

    if book.frames:
        yield from (Heading("The map"), doc.Slides(book.frames, "The map through the turns"))
    charts: list[Block] = [
        chart_figure(heading(name), lines)
        for name, lines in book.fortunes.items()
        if any(len(points) > 1 for points in lines.values())
    ]
    if charts:
        yield from (Heading("Fortunes"), charts[0], Fold("More charts", charts[1:]))


def _spans(deeds: Sequence[Deed], strong: bool = False) -> list[Span]:
    """The sentence that some deeds share, with links to the rolls of all of them."""
    (text,) = tallied(deed.text for deed in deeds)
    rolls = dict.fromkeys(roll for deed in deeds for roll in deed.rolls)
    links = [span for roll in rolls for span in ("\u00a0", Link(_DIE, f"roll/{roll}"))]
    remarks = "".join(f" {deed.remark}" for deed in deeds if deed.remark)
    return [Strong(text) if strong else text, *links, f"{remarks} "]


def _alike(deeds: Iterable[Deed]) -> list[list[Deed]]:
    groups: dict[tuple[str, doc.Quote | None], list[Deed]] = {}
    for deed in deeds:
        groups.setdefault((deed.text, deed.words), []).append(deed)
    return list(groups.values())


def _story(scene: Scene, often: Counter[str], usual: int) -> Iterator[Block]:
    """`often` counts each kind of turning point. One that comes more than `usual` times follows, and is not bold."""
    points = sorted(scene.turning_points, key=lambda deed: (deed.kind == LEAD_TAKEN.kind, often[deed.kind]))
    great = [deed for deed in points if deed.remark or often[deed.kind] <= usual]
    lesser = [deed for deed in points if not deed.remark and often[deed.kind] > usual]
    told: set[int] = set()
    for deeds in (great, lesser):
        yield from _prose([_led_up_to(deed, told) for deed in deeds], set(map(id, great)))
    yield from scene.notes
    yield from _prose(scene.news, set())
    yield from map(Paragraph, tallied(scene.remarks))


def _led_up_to(point: Deed, told: set[int]) -> list[Deed]:
    """A turning point after its preludes and theirs, without those that have been `told`."""
    thread, waiting = [], [(point, False)]
    while waiting:
        deed, ready = waiting.pop()
        if ready:
            thread.append(deed)
        elif id(deed) not in told:
            told.add(id(deed))
            waiting += [(deed, True), *((each, False) for each in reversed(deed.preludes))]
    return thread


def _prose(threads: list[list[Deed]], bold: set[int]) -> Iterator[Block]:
    """Paragraphs that break between threads, and for somebody's words."""
    spans: list[Span] = []
    length = 0
    for thread in threads:
        if spans and length + len(thread) > _SENTENCES:
            yield Paragraph(tuple(spans))
            spans, length = [], 0
        for deeds in _alike(thread):
            spans += _spans(deeds, id(deeds[0]) in bold)
            length += 1
            if deeds[0].words:
                yield from (Paragraph(tuple(spans)), deeds[0].words)
                spans, length = [], 0
    if spans:
        yield Paragraph(tuple(spans))


def _routine(scene: Scene) -> list[Block]:
    deeds = [tuple(_spans(alike)) for alike in _alike(scene.routine)]
    return [Bullets(deeds), Paragraph(" ".join(tallied(scene.figures)))] if deeds or scene.figures else []


def _rolls(scene: Scene) -> list[Block]:
    rolls = [replace(roll_item(roll), anchor=f"roll/{roll.id}") for roll in scene.rolls]
    return [Heading("The dice", 4), Bullets(rolls)] if rolls else []
