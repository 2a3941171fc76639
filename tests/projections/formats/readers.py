"""Reads each format back with a real parser, as the elements and the text that a reader would get."""

import html
import re

import bbcode
import html5lib
import mwparserfromhell
from markdown_it import MarkdownIt

_FORUM_TAGS = ["b", "i", "u", "size", "font", "list", "li", "quote", "url", "img"]
_TABLE_TAGS = ["table", "tr", "td", "right"]


def tree(page):
    return html5lib.parse(page, namespaceHTMLElements=False)


def from_html(page):
    body = tree(page).find("body")
    for script in body.findall("script")[-1:]:
        body.remove(script)
    return [(each.tag, sorted(each.attrib)) for each in body.iter()], "".join(body.itertext())


def from_markdown(text):
    elements, words = from_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
    return [("b" if tag == "strong" else tag, names) for tag, names in elements], words


def forum(tags, literals):
    """Makes a reader for one dialect of BBCode. Inside the tags in `literals`, markup is plain text."""
    parser = bbcode.Parser(install_defaults=False, replace_links=False, replace_cosmetic=False, newline="\n")
    for tag in tags:
        parser.add_simple_formatter(tag, f"<x-{tag}>%(value)s</x-{tag}>", replace_cosmetic=False)
    parser.add_simple_formatter("*", "<hr>", standalone=True)
    for tag in [*literals, "code"]:
        parser.add_simple_formatter(tag, "%(value)s", render_embedded=False, replace_cosmetic=False)

    def read(text):
        # This parser reads on through an open quote even after a bracket with no tag name; forums do not.
        text = re.sub("\\[\u200b(?=[^\\]]*=)", "\ue000", text)
        elements, words = from_html(parser.format(text).replace("\ue000", "["))
        # Code that holds its own closing tag is written as fixed-width lines.
        return [each for each in elements if each[0] != "x-font"], words.replace("\u200b", "")

    return read


def from_wiki(text):
    page = mwparserfromhell.parse(text)
    nodes = mwparserfromhell.nodes
    elements = [
        str(node.tag) if isinstance(node, nodes.Tag) else type(node).__name__
        for node in page.filter()
        if not isinstance(node, nodes.Text | nodes.HTMLEntity)
    ]
    # The parser leaves the entities in <pre> alone, where MediaWiki decodes them.
    for code in page.filter_tags(matches=lambda tag: tag.tag == "pre"):
        code.contents = nodes.Text(html.unescape(str(code.contents)))
    return elements, page.strip_code()


READERS = {
    "html": from_html,
    "md": from_markdown,
    "bbcode": forum([*_FORUM_TAGS, *_TABLE_TAGS, "th", "spoiler"], ["plain"]),
    "smf": forum([*_FORUM_TAGS, *_TABLE_TAGS], ["nobbc"]),
    "phpbb": forum(_FORUM_TAGS, []),
    "wiki": from_wiki,
}
