import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.projections.formats.readers import READERS, from_markdown
from turnledger.projections import document as doc
from turnledger.projections.formats import FORMATS, write

MARKUP = [
    *["[/plain][b]x[/b]", "[/NoBbc][u]x", "[/code][img]x[/img]", "[/quote]", '[url="', '"][/spoiler]', "[*]"],
    *["</pre></nowiki>", "<script>x</script>", "</summary></details>", "</title>", "<!--", "&amp;", "&#60;"],
    *["```", "`", "**x**", "_x_", "~~x~~", "[x](y)", "![x](y)", "x!", "a|b", "\\|", "\\", "# x", "x #", "1. x"],
    *["---", "- x", "+", "> x", "===", "{{x}}", "[[x]]", "'''", "{|", "|}", "a!!b", "; x : y", "* x", "-"],
    *["http://example.com", "mailto:x", "__TOC__", "~~~~", "1)", "漢字"],
]
texts = st.lists(st.sampled_from([*MARKUP, *"[]/=\"'*_`<>|\\!&x1", " x"]), min_size=1, max_size=5).map("".join)


def everywhere(text):
    """A document with the text in each of 17 places."""
    return doc.Document(
        text,
        [
            doc.Heading(text),
            doc.Paragraph(text),
            doc.Paragraph((text, doc.Link(text, "a"), doc.Strong(text), "x", doc.Mono(text), text)),
            doc.Bullets([text, doc.Item(text, [text], anchor="a")]),
            doc.Table([text, "n"], [(text, 1)]),
            doc.Quote(text, by=text),
            doc.Fold(f"[{text}", [doc.Code(text)]),
            doc.Paragraph("END"),
        ],
    )


def assert_stays_text(text, format):
    elements, words = READERS[format](write(everywhere(text), format))
    expected_elements, expected_words = READERS[format](write(everywhere("WORD"), format))
    assert elements == expected_elements
    assert expected_words.count("WORD") == 17

    def bare(words):
        # phpBB's tables have a rule as wide as their text.
        return re.sub(r"[\s-]" if format == "phpbb" else r"\s", "", words)

    assert bare(words) == bare(expected_words.replace("WORD", text))


@pytest.mark.parametrize("format", READERS)
def test_markup_in_a_players_text_stays_text(format):
    for text in MARKUP:
        assert_stays_text(text, format)


@pytest.mark.parametrize("format", READERS)
@settings(max_examples=25, deadline=None)
@given(text=texts)
def test_any_mix_of_markup_stays_text(format, text):
    # Text that reads as a number is rightly set flush right, which is another structure.
    assume(not re.fullmatch(r"[-+\d.,%\s]+", text))
    assert_stays_text(text, format)


@pytest.mark.parametrize("format", READERS)
def test_two_harmless_halves_do_not_meet_as_markup(format):
    for halves in [("[", "b]x[/b]"), ("<", "b>x"), ("{", "{x}}"), ("1", ". x"), ("http:", "//example.com")]:
        split = (halves[0], doc.Link(halves[1], "nowhere"))
        elements, words = READERS[format](write(doc.Document("", [doc.Paragraph(split)]), format))
        assert words.strip() == "".join(halves)
        assert elements == READERS[format](write(doc.Document("", [doc.Paragraph("x")]), format))[0]


@pytest.mark.parametrize("format", READERS)
def test_no_line_of_a_quote_starts_a_block(format):
    def read(lines):
        return READERS[format](write(doc.Document("", [doc.Quote("\n".join(lines))]), format))[0]

    lines = ["x", "===", "x", "---", "     x", "# x", "* x", "1. x", "```", ": x", "{|"]
    assert read(lines) == read(["x"] * len(lines))


@pytest.mark.parametrize("format", FORMATS)
def test_control_characters_never_get_through(format):
    written = write(everywhere("a\x1b[2J\x00\x07\x9b\r\u202e\ud800b"), format)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\ud800]", written)


@pytest.mark.parametrize("format", ["md", "html", "bbcode", "smf", "wiki"])
def test_code_is_read_back_exactly(format):
    code = "a  [/code] </pre> &amp;\n  ``` [/plain]\tb"
    assert code in READERS[format](write(doc.Document("", [doc.Code(code)]), format))[1]


def test_wiki_text_cannot_sign_switch_or_link_by_magic():
    assert not re.search("~~~|__", write(everywhere("~~~~ __NOTOC__"), "wiki"))
    assert write(doc.Document("", [doc.Paragraph("RFC 1")]), "wiki") == "&#82;FC 1\n"


def paragraph(text, format):
    return write(doc.Document("", [doc.Paragraph(text)]), format).removesuffix("\n")


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("tel:123", "tel:"),
        ("mailto:1@example.com", "mailto:"),
        ("RFC\xa01", "RFC"),
        ("ISBN 0-306-40615-2", "ISBN"),
        ("＿＿目次＿＿", "＿＿"),
        ("-{H|a=>zh:b}-", "-{"),
    ],
)
def test_what_only_mediawiki_itself_acts_on_is_broken_up(text, live):
    written = write(everywhere(text), "wiki")
    # Links and switches are not read in <pre>, but the language converter's marks are.
    assert live not in (written if live == "-{" else re.sub("(?s)<pre>.*</pre>", "", written))
    assert_stays_text(text, "wiki")


@pytest.mark.parametrize("text", ["#REDIRECT x", "* x", ": x", "; x", "----", "= x =", "{| x"])
def test_a_wiki_paragraph_starts_no_other_block(text):
    assert paragraph(text, "wiki").startswith("&#")


def test_a_wiki_is_left_no_space_in_code_that_it_would_make_a_no_break_space():
    assert write(doc.Document("", [doc.Code("« a b ?")]), "wiki") == "<pre>\n«&#32;a b&#32;?</pre>\n"


def test_everyday_punctuation_stays_readable_in_a_wikis_source():
    words = """: the Thieves' Guild says "no" at 10:30; Esk's 8 + 3 = 11."""
    assert paragraph((doc.Strong("Spring"), words), "wiki") == f"'''Spring'''{words}"


def test_lines_that_start_with_a_dash_do_not_become_a_xenforo_list():
    written = write(doc.Document("", [doc.Quote("Terms\n- gold\n- land\n+ peace\n+ trade")]), "bbcode")
    assert not re.search(r"(?m)^[-+] ", written)


def test_an_emojis_name_stays_text_on_a_forum_even_if_it_is_a_number():
    assert paragraph("a :100: b", "bbcode") == "[plain]a :100: b[/plain]"
    assert ":100:" not in paragraph("a :100: b", "phpbb")


@pytest.mark.parametrize(("text", "written"), [("/tts x", r"\/tts x"), ("s/won/lost", r"s\/won/lost"), ("3/4", "3/4")])
def test_a_discord_message_is_never_a_command(text, written):
    assert paragraph(text, "discord") == written


def test_a_discord_heading_keeps_its_last_hash():
    assert write(doc.Document("Clan C#", []), "discord") == "# Clan C#\u200b\n"


def test_discord_pings_nobody():
    assert not re.search("@everyone|@here|<@[&1]", write(everywhere("@everyone @here <@1> <@&1>"), "discord"))


def test_discord_shows_markup_as_text():
    # There is no parser of Discord's own; its backslashes work as CommonMark's do.
    for text in MARKUP:
        elements, words = from_markdown(write(doc.Document("", [doc.Paragraph(text)]), "discord"))
        assert ([tag for tag, _ in elements], words.strip()) == (["body", "p"], text)


@pytest.mark.parametrize("text", ["```", "`````", "a ``` b || c"])
def test_discord_code_cannot_close_its_fence_or_spoiler(text):
    written = write(doc.Document("", [doc.Fold("Sums", [doc.Code(text)])]), "discord")
    assert written.count("```") == 2
    assert written.count("||") == (1 if "||" in text else 2)
