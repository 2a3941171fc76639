import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.projections.formats.readers import READERS
from turnledger.domain.errors import Refusal
from turnledger.projections import document as doc
from turnledger.projections.formats import FORMATS, write, write_parts

POSTED = [format for format in FORMATS if format != "html"]
WORDS = [f"w{number}" for number in range(400)]
LONG = " ".join(WORDS)
HUGE = {
    "paragraph": doc.Paragraph(("a ", doc.Strong(LONG))),
    "heading": doc.Heading(LONG),
    "quote": doc.Quote(LONG, by="Esk"),
    "code": doc.Code("\n".join(WORDS)),
    "list": doc.Bullets(WORDS),
    "item": doc.Bullets([doc.Item("a", WORDS)]),
    "table": doc.Table(["Name", "Gold"], [(word, 5) for word in WORDS]),
    "cell": doc.Table(["Name"], [(LONG,)]),
    "fold": doc.Fold("Sums", [doc.Fold("More", [doc.Bullets(WORDS)])]),
}


def parts_of(blocks, format, limit=None):
    return write_parts(doc.Document("", blocks), format, limit)


@pytest.mark.parametrize("format", POSTED)
@pytest.mark.parametrize("kind", HUGE)
def test_a_huge_block_is_split_between_words_and_loses_none(format, kind):
    parts = parts_of([HUGE[kind]], format, 600)
    assert len(parts) > 1
    assert max(map(len, parts)) <= 600
    assert re.findall(r"\bw\d+", "".join(parts)) == WORDS


@pytest.mark.parametrize("format", [format for format in POSTED if format in READERS])
def test_no_part_ends_inside_markup(format):
    for part in parts_of([*HUGE.values()], format, 1500):
        assert not re.search(r"[\[\]<>{}*`']", READERS[format](part)[1])
        for tag in re.findall(r"\[(\w+)", part):
            assert len(re.findall(rf"\[{tag}[=\]]", part)) == part.count(f"[/{tag}]")


@pytest.mark.parametrize("format", POSTED)
def test_each_part_of_a_table_has_its_header(format):
    assert all("Name" in part and "Gold" in part for part in parts_of([HUGE["table"]], format, 600))


def test_a_heading_stays_with_what_follows_it():
    blocks = [doc.Paragraph("x" * 1900), doc.Heading("Year"), doc.Heading("Spring", 3), HUGE["list"]]
    assert parts_of(blocks, "discord")[1].startswith("## Year\n### Spring\n- w0\n")


def test_discord_takes_2000_characters_and_counts_an_emoji_as_two():
    parts = parts_of([doc.Paragraph("🏰" * 2500)], "discord")
    assert [part.count("🏰") for part in parts] == [999, 999, 502]


@pytest.mark.parametrize("format", FORMATS)
def test_what_fits_is_not_split(format):
    document = doc.Document("Vale", [doc.Contents(), doc.Heading("News"), doc.Quote("Hello", by="Esk")])
    assert write_parts(document, format) == [write(document, format)]


def test_an_smf_post_fits_with_its_line_breaks_as_a_browser_sends_them():
    parts = parts_of([doc.Bullets([f"line {number}" for number in range(3000)])], "smf")
    assert 19_000 < max(len(part.replace("\n", "\r\n")) for part in parts) <= 20_000


@pytest.mark.parametrize(("format", "limit"), [("html", 5000), ("md", 10), ("md", 0)])
def test_a_limit_that_cannot_be_met_is_refused(format, limit):
    with pytest.raises(Refusal):
        parts_of([HUGE["list"]], format, limit)


texts = st.builds(lambda text, times: text * times, st.text("§§ [`*<|\n@", max_size=6), st.integers(1, 40))
leaves = st.one_of(
    st.builds(doc.Heading, texts),
    st.builds(doc.Paragraph, st.tuples(texts, st.builds(doc.Mono, texts))),
    st.builds(doc.Quote, texts, texts),
    st.builds(doc.Code, texts),
    st.builds(doc.Bullets, st.lists(st.builds(doc.Item, texts, st.lists(texts, max_size=2)), max_size=2)),
    st.builds(doc.Table, st.lists(texts, max_size=2), st.lists(st.lists(texts, max_size=2), max_size=2)),
)
blocks = st.recursive(leaves, lambda inner: st.builds(doc.Fold, texts, st.lists(inner, max_size=3)), max_leaves=4)


@settings(max_examples=100, deadline=None)
@given(st.lists(blocks, max_size=4), st.sampled_from(POSTED), st.integers(100, 500))
def test_any_document_fits_any_limit_and_loses_nothing(blocks, format, limit):
    parts = parts_of(blocks, format, limit)
    assert all(part.strip() and len(part) <= limit for part in parts)
    assert "".join(parts).count("§") >= write(doc.Document("", blocks), format).count("§")
