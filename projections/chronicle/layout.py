"""A chronicle as a document: a preface, chapters of scenes, and the routine kept out of the story's way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from turnledger.domain.audience import GM, PUBLIC
from turnledger.projections import document as doc
from turnledger.projections.chronicle.reading import Chronicle
from turnledger.projections.chronicle.scenes import Deed, Scene
from turnledger.projections.document import Block, Bullets, Fold, Heading, Item, Link, Mono, Paragraph, Span, Strong
from turnledger.projections.report.layout import standings_table
from turnledger.projections.report.telling import counted, heading

_HIGHLIGHTS = 10
_SENTENCES = 6
"""In a paragraph, unless one actor alone has more."""
_DIE = "⚄"


def chronicle_document(book: Chronicle, pictures: bool = False, routine: bool = True) -> doc.Document:
    """With `pictures`, each turn's routine is folded under it. Most formats cannot fold, and get an appendix."""
    start, told = book.setup, book.scenes
    blocks: list[Block] = [Paragraph(_preface(book, told)), *map(Paragraph, book.notices)]
    if told and told[0].chapter != told[-1].chapter:
        blocks.append(doc.Contents())
    if highlights := _highlights(told):
        blocks += [Heading("Turning points"), Bullets(highlights)]
    if pictures:
        blocks += _pictures(book)
    if start:
        story = list(_story(start))
        blocks += [Heading("Before the first turn"), *story] if story else []
        blocks += _routine(start, "The setup") if pictures and routine else []
    for chapter, scenes in groupby(told, lambda scene: scene.chapter):
        blocks.append(Heading(chapter))
        for scene in scenes:
            blocks.append(Heading(scene.date + ", so far" * scene.open, 3, f"turn/{scene.turn}"))
            blocks += list(_story(scene)) or [Paragraph(book.quiet)]
            blocks += _routine(scene, f"Turn {scene.turn}: routine business") if pictures and routine else []
            blocks += _rolls(scene)
            blocks.append(Paragraph(scene.closing))
    if book.standings.rows:
        blocks += [Heading("How things stand"), standings_table(book.standings)]
    if routine and not pictures:
        folds = [*(_routine(start, "The setup") if start else ())]
        folds += [fold for scene in told for fold in _routine(scene, f"{scene.date} (turn {scene.turn})")]
        blocks += [Heading("Appendix: routine business"), *folds] if folds else []
    blocks.append(Paragraph(("Written from the ledger whose head is ", Mono(book.head), ".")))
    return doc.Document(f"The chronicle of {book.campaign}", blocks)


def _preface(book: Chronicle, told: list[Scene]) -> str:
    span = f", from {told[0].date} to {told[-1].date}" if len(told) > 1 else ""
    eyes = {PUBLIC: "as all the world knows it", GM: "with every secret, for the GM only"}
    private = f"as it is known to {book.viewer_name}, and private to them"
    return f"The story of {book.cast}{span}, {eyes.get(book.viewer, private)}."


def _highlights(scenes: list[Scene]) -> list[doc.Inline]:
    """A few turning points, the rarest kinds first: the only conquest matters more than the ninth temple."""
    points = [(scene, deed) for scene in scenes for deed in scene.turning_points]
    if len(scenes) < 3:
        return []
    often, met, ranks = Counter(deed.kind for _, deed in points), Counter[str](), []
    for place in reversed(range(len(points))):
        kind = points[place][1].kind
        met[kind] += 1
        ranks.append((often[kind] * met[kind], -place))
    chosen = [points[place] for place in sorted(-rank[1] for rank in sorted(ranks)[:_HIGHLIGHTS])]
    return [(Link(scene.date, f"turn/{scene.turn}"), f": {deed.text}") for scene, deed in chosen]


def _pictures(book: Chronicle) -> Iterator[Block]:
    from turnledger.projections.pictures import draw_chart

    if book.frames:
        yield from (Heading("The map"), doc.Slides(book.frames, "The map through the turns"))
    charts: list[Block] = [
        doc.Figure(draw_chart(heading(name), lines), f"A chart of {heading(name).lower()} by turn")
        for name, lines in book.fortunes.items()
        if any(len(points) > 1 for points in lines.values())
    ]
    if charts:
        yield from (Heading("Fortunes"), charts[0], Fold("More charts", charts[1:]))


def _spans(deed: Deed, strong: bool = False, times: int = 1) -> list[Span]:
    text = deed.text if times == 1 else f"{deed.text} (×{times:,})"
    links = [span for roll in deed.rolls for span in ("\u00a0", Link(_DIE, f"roll/{roll}"))]
    return [Strong(text) if strong else text, *links, f" {deed.remark} " if deed.remark else " "]


def _once(deeds: Sequence[Deed]) -> list[tuple[Deed, int]]:
    """Each deed, and how often its very sentence came, with the rolls of all of them."""
    groups: dict[tuple[str, doc.Quote | None], list[Deed]] = {}
    for deed in deeds:
        groups.setdefault((deed.text, deed.words), []).append(deed)
    return [
        (Deed(one.text, one.kind, one.actor, [r for d in same for r in d.rolls], one.words, one.remark), len(same))
        for same in groups.values()
        for one in same[:1]
    ]


def _story(scene: Scene) -> Iterator[Block]:
    for deed, times in _once(scene.turning_points):
        yield Paragraph(tuple(_spans(deed, True, times)))
        yield from [deed.words] if deed.words else []
    yield from scene.notes
    by_actor: dict[str, list[tuple[Deed, int]]] = {}
    for deed, times in _once(scene.news):
        by_actor.setdefault(deed.actor, []).append((deed, times))
    spans: list[Span] = []
    length = 0
    for deeds in by_actor.values():
        if spans and length + len(deeds) > _SENTENCES:
            yield Paragraph(tuple(spans))
            spans, length = [], 0
        for deed, times in deeds:
            spans, length = spans + _spans(deed, times=times), length + 1
            if deed.words:
                yield from (Paragraph(tuple(spans)), deed.words)
                spans, length = [], 0
    yield from [Paragraph(tuple(spans))] if spans else []
    yield from map(Paragraph, counted(scene.remarks))


def _routine(scene: Scene, title: str) -> list[Block]:
    deeds = [tuple(_spans(deed, times=times)) for deed, times in _once(scene.routine)]
    figures = Paragraph(" ".join(counted(scene.figures)))
    return [Fold(title, [Bullets(deeds), figures])] if deeds or scene.figures else []


def _rolls(scene: Scene) -> list[Block]:
    rolls = [
        Item((f"{roll.text}  ", Mono(roll.id)), [f"Needed: {roll.target}"] if roll.target else [], f"roll/{roll.id}")
        for roll in scene.rolls
    ]
    return [Fold(f"Turn {scene.turn}: the dice", [Bullets(rolls)])] if rolls else []
