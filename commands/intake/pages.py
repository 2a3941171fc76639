"""The text of an HTML mail or page, with quotation as `>` lines and strike-outs as `[s]` tags."""

import re
from collections import Counter
from html.parser import HTMLParser

from turnledger.commands.intake.files import refuse

_BLOCKS = re.compile(
    r"p|div|br|hr|li|[uod]l|d[td]|tr|table|h[1-6]|pre|blockquote|section|article|aside|header|footer|details|summary"
)
_VOID = ("br", "hr", "img", "meta", "link", "input", "col", "wbr", "base", "area", "source")
_SELF_ENDING = ("p", "li", "td", "th", "tr")
_QUOTE_CLASSES = {"gmail_quote", "yahoo_quoted", "protonmail_quote", "bbcodeblock--quote", "quote"}
_OUTLOOK_REPLY = ("divrplyfwdmsg", "appendonsend", "olk_src_body_section")
_NO_TAGS = str.maketrans("[]<>~", "()()-")


def page_text(name: str, html: str) -> str:
    page = _Page()
    try:
        # A last tag flushes the text. Closing the parser would too, but takes quadratic time on broken tags.
        page.feed(html + "<br>")
    except (AssertionError, ValueError):
        page.rawdata = html
    if page.rawdata:
        refuse("This HTML is damaged or cut short. Paste its text into a file instead.", name)
    return "\n".join(page.lines)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.words: list[str] = []
        self.quoted = False
        self.open: list[tuple[str, set[str]]] = []
        # How many open elements have each tag or effect. Effects start with a dot.
        self.inside: Counter[str] = Counter()
        self.struck_classes: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: (value or "").lower() for key, value in attrs}
        if tag in _SELF_ENDING and self.open and self.open[-1][0] == tag:
            self.handle_endtag(tag)
        effects = self.effects(tag, given)
        if _BLOCKS.fullmatch(tag) or ".quote" in effects:
            self.end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self.words.append(" ")
        if given.get("id", "").removeprefix("x_") in _OUTLOOK_REPLY:
            self.end_line()
            self.lines.append("-----Original Message-----")
        if "gmail_signature" in given.get("class", "").split():
            self.lines.append("--")
        if tag not in _VOID:
            self.open.append((tag, effects))
            self.inside.update([tag, *effects])

    def effects(self, tag: str, given: dict[str, str]) -> set[str]:
        style, classes = given.get("style", "").replace(" ", ""), set(given.get("class", "").split())
        # Gmail's indent button makes a blockquote with no border.
        indent = "border:none" in style and "40px" in style and given.get("type") != "cite"
        struck = "line-through" in style or "display:none" in style or classes & self.struck_classes
        holds = {
            ".quote": (tag == "blockquote" and not indent) or classes & _QUOTE_CLASSES,
            ".reply": tag == "div" and "gmail_quote" in classes,
            ".struck": tag in ("s", "strike", "del") or struck,
            ".pre": tag in ("pre", "textarea") or "white-space:pre" in style,
            ".unseen": tag in ("script", "style", "title", "template", "xml"),
        }
        return {effect for effect, held in holds.items() if held}

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag) and tag not in _VOID:
            self.end_line()
        while self.inside[tag]:
            closed, effects = self.open.pop()
            self.inside.subtract([closed, *effects])
            if ".quote" in effects:
                self.end_line()
            if closed == tag:
                break
        if tag == "blockquote" and self.open and ".reply" in self.open[-1][1]:
            # Gmail puts answers that are typed between quoted passages inside its wrapper.
            self.inside.subtract(self.open[-1][1])
            self.open[-1][1].clear()

    def handle_data(self, data: str) -> None:
        if self.inside["style"]:
            for selectors, _, rule in (rule.lower().rpartition("{") for rule in data.split("}")):
                if "line-through" in rule:
                    self.struck_classes.update(re.findall(r"\.([\w-]++)\s*+(?:,|$)", selectors))
        if self.inside[".unseen"]:
            return
        for at, line in enumerate(re.split(r"\r\n?|\n", data) if self.inside[".pre"] else [data]):
            if at:
                self.end_line(even_if_empty=True)
            words = re.sub(r"\s+", " ", line)
            if words.strip():
                self.quoted = self.inside[".quote"] > 0
                if self.inside[".struck"]:
                    words = f"[s]{words.translate(_NO_TAGS)}[/s]"
            self.words.append(words)

    def end_line(self, even_if_empty: bool = False) -> None:
        line = " ".join("".join(self.words).replace("[/s][s]", "").split())
        if line or even_if_empty:
            self.lines.append(f"> {line}" if self.quoted else line)
        self.words, self.quoted = [], False
