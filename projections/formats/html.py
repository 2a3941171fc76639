"""HTML: a page that needs no other file, or a fragment. Neither has `style` or handler attributes."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files

from turnledger.domain.display import Progress
from turnledger.projections import document as doc
from turnledger.projections.formats.cells import figures, grid
from turnledger.projections.formats.characters import one_line
from turnledger.projections.formats.writer import Writer, anchor_id

_DOT = " · "


@cache
def stylesheet() -> str:
    """The text of document.css. Its rules touch only `.document` and `.document-page`."""
    return (files(__package__) / "document.css").read_text(encoding="utf-8")


@cache
def script() -> str:
    """The script that works the sliders, opens folds, and pans and zooms pictures."""
    return "".join((files(__package__) / name).read_text(encoding="utf-8") for name in ("document.js", "pictures.js"))


def content_policy() -> str:
    """A Content-Security-Policy that allows a whole page its own style and script, and nothing else."""
    return (
        f"default-src 'none'; style-src {policy_hash(stylesheet())}; script-src {policy_hash(script())}; "
        "base-uri 'none'; form-action 'none'"
    )


def policy_hash(text: str) -> str:
    """The source expression that allows this inline script or style."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


class HtmlFragmentWriter(Writer):
    """An `<article>` to put in another page."""

    has_links = True

    def whole(self) -> str:
        self.unused = set(self.anchors)
        return f'<article class="document">\n{super().whole()}</article>\n'

    def gap(self, before: doc.Block, after: doc.Block) -> str:
        return "\n"

    def block(self, block: doc.Block) -> str:
        match block:
            case doc.Figure(svg, alt, ""):
                return f"<figure>{_frame(self._picture(svg, alt), alt)}</figure>"
            case doc.Figure(svg, alt, narrow):
                both = self._picture(svg, alt, ' class="wide-only"') + self._picture(
                    narrow, alt, ' class="narrow-only"'
                )
                return f'<figure class="chart">{both}</figure>'
            case doc.Slides(frames) if frames:
                return self._slides(block)
        return super().block(block)

    def escape(self, text: str) -> str:
        return escape(text, quote=False)

    def strong(self, text: str) -> str:
        return f"<strong>{self.escape(text)}</strong>"

    def mono(self, text: str) -> str:
        return f"<code>{self.escape(text)}</code>"

    def link(self, text: str, target: str) -> str:
        return f'<a href="#{target}">{self.escape(text)}</a>'

    def paragraph(self, written: str) -> str:
        return f"<p>{written}</p>"

    def heading(self, text: doc.Inline, level: int, anchor: str) -> str:
        return f"<h{level}{self._id(anchor)}>{self.inline(text)}</h{level}>"

    def bullets(self, items: list[doc.Item]) -> str:
        def line(item: doc.Item) -> str:
            details = "".join(f"<li>{each}</li>" for each in map(self.inline, item.details) if each)
            return f"<li{self._id(item.anchor)}>{self.inline(item.text)}{details and f'<ul>{details}</ul>'}</li>"

        return "\n".join(["<ul>", *map(line, items), "</ul>"])

    def table(self, table: doc.Table) -> str:
        header, rows, right = grid(table)
        classes = [' class="number"' if each else "" for each in right]

        def line(tag: str, cells: list[str]) -> str:
            tags = [tag if cell else "td" for cell in cells]  # An empty header would be read out as a column's name.
            tagged = (f"<{t}{kind}>{cell}</{t}>" for t, kind, cell in zip(tags, classes, cells, strict=True))
            return f"<tr>{''.join(tagged)}</tr>"

        lines = [f"<thead>{line('th', [*map(self.escape, header)])}</thead>"] if header else []
        urls = self.cell_links(table)
        for at, (texts, row) in enumerate(zip(rows, table.rows, strict=True)):
            cells = [*map(self.escape, texts)]
            for place, cell in enumerate(row):
                if isinstance(cell, Progress):
                    cells[place] = _bar(cell)
                if (at, place) in urls:
                    cells[place] = f'<a href="{escape(urls[at, place])}">{cells[place]}</a>'
            lines.append(line("td", cells))
        return "\n".join(['<div class="table"><table>', *lines, "</table></div>"])

    def cell_links(self, table: doc.Table) -> Mapping[tuple[int, int], str]:
        """Where a table's cells lead, by row and column. A file has nowhere for them to lead."""
        return {}

    def quote(self, lines: list[str], by: str) -> str:
        footer = by and f"<footer>{by}</footer>"
        return f'<blockquote><p dir="auto">{"<br>".join(lines)}</p>{footer}</blockquote>'

    def code(self, text: str) -> str:
        return f"<pre><code>{self.escape(text)}</code></pre>"

    def fold(self, summary: str, body: str) -> str:
        return f"<details><summary>{self.escape(summary)}</summary>\n{body}\n</details>"

    def contents(self) -> str:
        top, chapter = self.chapters()[0].level, ""
        chapters: list[list[str]] = []
        for heading in self.headings:
            # Under "Year 2", "Spring, year 2" is just "Spring".
            text = doc.plain(heading.text).removesuffix(f", {chapter.lower()}")
            link = self.inline((doc.Link(text, heading.anchor),))
            if heading.level == top:
                chapter = text
                chapters.append([link])
            elif heading.level == top + 1 and chapters:
                chapters[-1].append(link)
        lines = (f"<li>{first}{f' <small>{_DOT.join(rest)}</small>' if rest else ''}</li>" for first, *rest in chapters)
        return "\n".join(['<nav aria-label="Contents"><ul>', *lines, "</ul></nav>"])

    def _id(self, anchor: str) -> str:
        """An id attribute, for the first element that claims the anchor."""
        if anchor not in self.unused:
            return ""
        self.unused.remove(anchor)
        return f' id="{anchor_id(anchor)}"'

    def _picture(self, svg: str, alt: str, more: str = "") -> str:
        return f'<div role="img" aria-label="{_attribute(alt)}"{more}>{svg}</div>'

    def _slides(self, slides: doc.Slides) -> str:
        last = len(slides.frames) - 1
        frames = (
            self._picture(
                svg, f"{slides.alt}: {label}", f' data-label="{_attribute(label)}"{" hidden" * (place < last)}'
            )
            for place, (label, svg) in enumerate(slides.frames)
        )
        # Without `autocomplete`, a reload would restore the slider's place but not its frame.
        slider = (
            f'<input type="range" min="0" max="{last}" value="{last}" autocomplete="off" '
            f'aria-label="{_attribute(slides.alt)}">'
        )
        shown = f"<output>{_attribute(slides.frames[last][0])}</output>"
        caption = f"<figcaption>{slider if last else ''}{shown}</figcaption>"
        return "\n".join(['<figure class="slides">', _frame("\n".join(frames), slides.alt), caption, "</figure>"])


class HtmlPageWriter(HtmlFragmentWriter):
    """A whole file."""

    def whole(self) -> str:
        return (
            '<!doctype html>\n<html lang="en" class="document-page">\n<head>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{content_policy()}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{self.escape(self.title or 'Turnledger')}</title>\n"
            f"<style>{stylesheet()}</style>\n</head>\n"
            f"<body>\n{super().whole()}<script>{script()}</script>\n</body>\n</html>\n"
        )


def _frame(pictures: str, alt: str) -> str:
    """A box in which a picture is shown at full size, and can be panned and zoomed."""
    return f'<div class="frame" tabindex="0" role="group" aria-label="{_attribute(alt)}">{pictures}</div>'


def _attribute(text: str) -> str:
    return escape(one_line(text))


def _bar(progress: Progress) -> str:
    done, needed = (max(progress.done, 0), progress.needed) if progress.done < progress.needed else (1, 1)
    bar = f'<progress value="{done}" max="{max(needed, 1)}"></progress>'
    return f'<span class="progress">{bar} {figures(progress)}</span>'
