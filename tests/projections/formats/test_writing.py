import csv
import io
import re
import subprocess
import sys
from base64 import b64encode
from decimal import Decimal
from hashlib import sha256

import pytest

from tests.projections.formats.readers import tree
from turnledger.domain.display import Progress
from turnledger.domain.errors import Refusal
from turnledger.projections import document as doc
from turnledger.projections.formats import FORMATS, write
from turnledger.projections.formats.characters import width
from turnledger.projections.formats.html import HtmlFragmentWriter
from turnledger.projections.formats.spreadsheet import write_csv

SVG = '<svg xmlns="http://www.w3.org/2000/svg"></svg>'
TABLE = doc.Table(["Realm", "Gold", "Work"], [("漢字国", -1234567, Progress(99, 100)), ("Esk", Decimal("0.50"), None)])
CHRONICLE = doc.Document(
    "Vale",
    [
        doc.Contents(),
        doc.Heading("Year 1"),
        doc.Heading("Spring", 3),
        doc.Paragraph((doc.Link("roll", '1/a "b"#2'), doc.Link("lost", "nowhere"), doc.Strong("won"))),
        doc.Fold("Rolls", [doc.Bullets([doc.Item("19", anchor='1/a "b"#2')] * 2)]),
        TABLE,
        doc.Figure(SVG, '"><img>'),
        doc.Slides([('"><img>', SVG), ("Turn 2", SVG)], "Map"),
    ],
)


def text_of(*blocks, format="text"):
    return write(doc.Document("", blocks), format)


def test_an_emoji_takes_two_columns_however_many_characters_make_it():
    assert [width(text) for text in ("⚔️", "👨‍👩‍👧", "e\u0301", "2 × 3 → 6", "██░░")] == [2, 2, 1, 9, 4]


def test_a_text_table_lines_up_by_display_width_with_numbers_to_the_right():
    assert text_of(TABLE).splitlines() == [
        "Realm         Gold  Work",
        "------  ----------  -----------------",
        "漢字国  -1,234,567  █████████░ 99/100",
        "Esk           0.50",
    ]


def test_one_long_cell_does_not_pad_every_row():
    assert len(text_of(doc.Table(["", ""], [("x" * 5000, 1), *[("y", 2)] * 100]))) < 12_000


def test_a_line_break_in_a_name_cannot_forge_a_line():
    assert text_of(doc.Bullets(["Esk\n- Aurel won"])) == "- Esk - Aurel won\n"


def test_colour_changes_nothing_but_the_styles():
    coloured = write(CHRONICLE, "text", colour=True)
    assert "\x1b[1mwon\x1b[0m" in coloured
    assert re.sub("\x1b\\[[0-9]+m", "", coloured) == write(CHRONICLE, "text")


@pytest.mark.parametrize("format", FORMATS)
def test_empty_blocks_are_left_out(format):
    empty = [doc.Bullets([]), doc.Paragraph(""), doc.Fold("x", []), doc.Contents(), doc.Slides([], "x")]
    assert text_of(*empty, doc.Paragraph("x"), format=format) == text_of(doc.Paragraph("x"), format=format)


@pytest.mark.parametrize("format", FORMATS)
def test_only_html_has_pictures(format):
    assert write(CHRONICLE, format).count("<svg") == (3 if format == "html" else 0)


def test_each_forum_gets_only_tags_that_it_has():
    def tags(format):
        return set(re.findall(r"\[(\w+)", write(CHRONICLE, format)))

    assert tags("bbcode") >= {"table", "th", "spoiler"}
    assert tags("smf") & {"table", "th", "spoiler", "plain"} == {"table"}
    assert tags("phpbb") == {"b", "size", "list", "code"}


def test_every_link_has_exactly_one_target():
    page = tree(write(CHRONICLE, "html"))
    ids = [f"#{each.get('id')}" for each in page.iter() if each.get("id")]
    assert [link.text for link in page.iter("a")] == ["Year 1", "Spring", "roll"]
    assert sorted(link.get("href") for link in page.iter("a")) == sorted(ids)


def test_a_page_allows_its_own_style_and_script_and_nothing_else():
    page = tree(write(CHRONICLE, "html"))
    policy = page.find(".//meta[@http-equiv]").get("content")
    assert policy.startswith("default-src 'none'")
    for tag in ("style", "script"):
        (element,) = page.iter(tag)
        assert f"{tag}-src 'sha256-{b64encode(sha256(element.text.encode()).digest()).decode()}'" in policy


def test_a_fragment_needs_no_inline_style_or_script():
    elements = list(tree(HtmlFragmentWriter(CHRONICLE).whole()).iter())
    assert not {each.tag for each in elements} & {"script", "style", "img"}
    assert not [name for each in elements for name in each.attrib if name == "style" or name[:2] == "on"]


def test_slides_start_at_the_last_frame():
    frames = tree(HtmlFragmentWriter(CHRONICLE).whole()).findall(".//div[@data-label]")
    assert [(each.get("data-label"), "hidden" in each.attrib) for each in frames] == [
        ('"><img>', True),
        ("Turn 2", False),
    ]


def test_an_unknown_format_is_refused_with_a_suggestion():
    with pytest.raises(Refusal, match='Did you mean "discord"'):
        write(CHRONICLE, "discrod")


def test_writing_text_loads_no_other_writer():
    script = (
        "import sys; from turnledger.projections.formats import Document, write; "
        "write(Document('x', []), 'text'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"formats\.(\w+)", loaded)) == {"text", "writer", "cells", "characters"}


def csv_of(columns, rows):
    file = io.StringIO(newline="")
    write_csv(columns, rows, file)
    return file.getvalue()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\tx", "\rx", "＝1"])
def test_a_formula_in_a_csv_stays_text(text):
    assert list(csv.reader(io.StringIO(csv_of([text], [[text]]), newline=""))) == [[f"'{text}"]] * 2


def test_a_formula_stays_text_where_spreadsheets_split_on_semicolons():
    written = csv_of(["a", "b"], [[1, 'x;=1+1;"=2\n=3']])
    cells = [cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=";") for cell in row]
    assert [cell for cell in cells if "=" in cell]
    assert not [cell for cell in cells if cell.startswith("=")]


def test_numbers_in_a_csv_stay_numbers():
    row = [-1234, Decimal("-1E+3"), -0.5, None, "a-b", Progress(3, 12)]
    assert csv_of([], [row]).split("\r\n")[1] == "-1234,-1000,-0.5,,a-b,3 of 12"
