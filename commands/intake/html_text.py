"""The text of HTML, with quotation as `>` lines, strike-outs as `[s]` tags, and lists and code as `[list]` boxes."""

import re
from collections import Counter
from html.parser import HTMLParser

from turnledger.commands.intake.files import refuse

Attributes = dict[str, str]

_BLOCK = re.compile(
    r"p|div|br|hr|li|[uod]l|d[td]|tr|table|h[1-6]|pre|blockquote|section|article|aside|header|footer|details|summary"
)
_VOID = ("br", "hr", "img", "meta", "link", "input", "col", "wbr", "base", "area", "source")
_SELF_ENDING = ("p", "li", "td", "th", "tr")
_UNSEEN_TAGS = ("script", "style", "title", "template", "xml", "button", "svg", "noscript")
_UNSEEN_CLASSES = {"bbcodeblock-title", "codeheader", "quoteheader", "chatlog__edited-timestamp"}
_QUOTE_CLASSES = {
    "protonmail_quote",
    "bbcodeblock--quote",
    "bbcodequote",
    "bbcode_quote",
    "chatlog__markdown-quote",
    "quote",
}
_POST_BODY_CLASSES = {"messagetext", "postcontent"}
_REPLY_CLASSES = {"gmail_quote", "yahoo_quoted"}
_OUTLOOK_REPLY = ("divrplyfwdmsg", "appendonsend", "olk_src_body_section")
_PREFORMATTED_CLASSES = {"chatlog__markdown-preserve"}
_CODE_CLASSES = {"chatlog__markdown-pre--multiline"}
_NO_TAGS = str.maketrans("[]<>~", "()()-")


class HtmlText(HTMLParser):
    """Collects `lines` of text. With `is_forward`, the mail that a program encloses is not a quotation."""

    def __init__(self, is_forward: bool = False) -> None:
        super().__init__()
        self.is_forward = is_forward
        self.lines: list[str] = []
        self.words: list[str] = []
        self.quoted = False
        self.open: list[tuple[str, set[str]]] = []
        # How many open elements have each tag or effect. Effects start with a dot.
        self.inside: Counter[str] = Counter()
        self.struck_classes = {"bbc_strike"}

    def read(self, name: str, html: str) -> str:
        try:
            # A last tag flushes the text. Closing the parser would too, but takes quadratic time on broken tags.
            self.feed(html + "<br>")
        except (AssertionError, ValueError):
            self.rawdata = html
        if self.rawdata:
            refuse("This HTML is damaged or cut short. Paste its text into a file instead.", name)
        return "\n".join(self.lines)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: value or "" for key, value in attrs}
        if tag in _SELF_ENDING and self.open and self.open[-1][0] == tag:
            self.handle_endtag(tag)
        effects = self.effects(tag, given)
        if _BLOCK.fullmatch(tag) or effects & {".quote", ".box"}:
            self.end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self.words.append(" ")
        elif tag == "img" and re.search("emoji|smilie", given.get("class", "")):
            self.handle_data(given.get("alt", ""))
        elif tag == "input" and given.get("type") == "checkbox":
            self.words.append("[x] " if "checked" in given else "[ ] ")
        if given.get("id", "").lower().removeprefix("x_") in _OUTLOOK_REPLY and not self.is_forward:
            self.end_line()
            self.lines.append("-----Original Message-----")
        if {"gmail_signature", "moz-signature"} & set(given.get("class", "").split()):
            self.lines.append("--")
        if ".box" in effects:
            self.lines.append("[list]")
        if tag not in _VOID:
            self.open.append((tag, effects))
            self.inside.update([tag, *effects])

    def effects(self, tag: str, given: Attributes) -> set[str]:
        """What an element does to the text inside it."""
        style, classes = given.get("style", "").lower().replace(" ", ""), set(given.get("class", "").lower().split())
        # Gmail's indent button makes a blockquote with no border, and some forums wrap each post in one.
        is_indent = "border:none" in style and "40px" in style and given.get("type") != "cite"
        is_blockquote = tag == "blockquote" and not is_indent and not classes & _POST_BODY_CLASSES
        is_inset = tag == "td" and "alt2" in classes and "inset" in style  # vBulletin 3's quote box
        is_reply = tag == "div" and bool(classes & _REPLY_CLASSES)
        is_quote = is_blockquote or is_inset or is_reply or bool(classes & _QUOTE_CLASSES)
        if is_quote and self.is_forward and not self.inside[".forwarded"]:
            return {".forwarded"}
        is_hidden = "display:none" in style and not any("spoil" in name for name in classes)
        is_struck = tag in ("s", "strike", "del") or "line-through" in style or classes & self.struck_classes
        is_code = (tag == "pre" and not any(name.startswith("moz-") for name in classes)) or classes & _CODE_CLASSES
        holds = {
            ".quote": is_quote,
            ".reply": is_reply,
            ".struck": is_struck or is_hidden,
            ".pre": tag in ("pre", "textarea") or "white-space:pre" in style or classes & _PREFORMATTED_CLASSES,
            ".box": (is_code or tag in ("ul", "ol")) and not self.inside[".quote"],
            ".unseen": tag in _UNSEEN_TAGS or classes & _UNSEEN_CLASSES,
        }
        return {effect for effect, held in holds.items() if held}

    def handle_endtag(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag) and tag not in _VOID:
            self.end_line()
        while self.inside[tag]:
            closed, effects = self.open.pop()
            self.inside.subtract([closed, *effects])
            self.leave(effects)
            if closed == tag:
                break
        if tag == "blockquote" and self.open and ".reply" in self.open[-1][1]:
            # Gmail puts answers that are typed between quoted passages inside its wrapper.
            self.inside.subtract(self.open[-1][1])
            self.open[-1][1].clear()

    def leave(self, effects: set[str]) -> None:
        """Called when an element with these effects has closed."""
        if effects & {".quote", ".box"}:
            self.end_line()
        if ".box" in effects:
            self.lines.append("[/list]")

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
            # Only no-break spaces and preformatted text can indent a line.
            words = re.sub(r"^ +", "\xa0", line) if self.inside[".pre"] else re.sub(r"[ \t\r\n\f]+", " ", line)
            if words.strip():
                self.quoted = self.inside[".quote"] > 0
                if self.inside[".struck"]:
                    words = f"[s]{words.translate(_NO_TAGS)}[/s]"
            self.words.append(words)

    def end_line(self, even_if_empty: bool = False) -> None:
        text = "".join(self.words).replace("[/s][s]", "").lstrip(" ")
        line = " ".join(text.split())
        if line or even_if_empty:
            indent = "  " if line and text.startswith("\xa0") else ""
            self.lines.append(f"> {line}" if self.quoted else indent + line)
        self.words, self.quoted = [], False
