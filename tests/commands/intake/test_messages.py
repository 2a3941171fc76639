import io
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from turnledger.commands.intake import decode, messages_from, read_messages, read_text
from turnledger.domain import limits
from turnledger.domain.errors import Refusal

ORDERS = "orders for Zoë\ntax high\n"


def mail(text=ORDERS, date="Mon, 4 Jan 2027 10:00:00 +0000", sender="Bob <Bob@Example.org>", **content):
    made = EmailMessage()
    made["From"], made["Date"] = sender, date
    made.set_content(text, **content)
    return made


def orders(data, name="a.eml"):
    blocks = [block for message in messages_from(name, bytes(data)) for block in message.blocks().blocks]
    return [(block.actor, [line.text for line in block.lines]) for block in blocks if not block.is_quoted]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "í", "Àlvaro Díaz", "ask: café", "Thieves’ Guild\r\n", "id;name\n1;Ærø €\n", ""])
def test_text_from_any_editor_reads_the_same(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ORDERS.encode("cp1252")), encoding="ascii"))
    [message] = read_messages(["-"])
    assert (message.source, message.text, message.sender) == ("stdin", ORDERS, None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\0\0", "not a text file"),
        (b"PK\x03\x04", "Word, Excel or zip"),
        (b"{\\rtf1 orders", "rich text"),
        (b"\xff\xfea", "damaged"),
        (b"x" * 101, "larger than the limit"),
    ],
)
def test_a_file_that_is_not_text_is_refused_by_name(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(Refusal, match=f"a.txt: .*{cause}"):
        read_text(tmp_path / "a.txt")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no such file"):
        read_text(tmp_path / "gone")
    with pytest.raises(Refusal, match="is a folder"):
        read_text(tmp_path)


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1", "iso-8859-15"])
def test_a_mail_gives_its_text_sender_and_time(cte, charset):
    data = bytes(mail(date="Mon, 4 Jan 2027 12:00:00 +0200", cte=cte, charset=charset))
    [message] = messages_from("saved.txt", data)
    assert (message.text.strip(), message.sender) == (ORDERS.strip(), "bob@example.org")
    assert message.sent_at == datetime(2027, 1, 4, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("Subject: none", ""),
        ("From: Bob", ""),
        ("From: a@example.org\nFrom: b@example.org", ""),
        ('From: "a@example.org" <b@example.org>', "b@example.org"),
        ("From: Zoë <zoe@example.org>", "zoe@example.org"),
    ],
)
def test_a_sender_is_the_one_address_in_from(header, sender):
    [message] = messages_from("a.eml", f"{header}\nDate: soon\n\n{ORDERS}".encode())
    assert (message.sender, message.sent_at) == (sender, None)


@pytest.mark.parametrize(
    "kind",
    ["multipart/mixed; boundary=lost", "text/plain; charset=elvish", "text/plain" + "; a=b" * 1000],
    ids=["no parts", "unknown charset", "endless header"],
)
def test_a_damaged_mail_says_why_it_is_unreadable(kind):
    [message] = messages_from("a.eml", f"Content-Type: {kind}\n\n{ORDERS}".encode())
    assert (message.source, message.text, message.unreadable[:9]) == ("a.eml", "", "This mail")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "镕"),
        ("ks_c_5601-1987", "cp949", "똠"),
        ("shift_jis", "cp932", "①"),
        ("windows-874", "cp874", "ไทย"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("iso-8859-1", "utf-8", "Zoë"),
    ],
)
def test_a_charset_label_means_what_mail_programs_mean_by_it(label, codec, text):
    data = f"Content-Type: text/plain; charset={label}\n\n{text}".encode(codec)
    assert messages_from("a.eml", data)[0].text.strip() == text


@pytest.mark.parametrize(
    "header",
    [
        "X-Mozilla-Status: 0009",
        "X-Gmail-Labels: Opened,Trash",
        "Auto-Submitted: auto-replied",
        "Content-Type: multipart/report; boundary=b",
        "X-Turnledger: 1",
        "Delivered-To: bob@example.org",
    ],
)
def test_deleted_and_automatic_mail_and_the_gms_own_is_passed_over(header):
    [message] = messages_from("a.eml", f"From: bob@example.org\n{header}\n\n{ORDERS}".encode())
    assert (bool(message.passed_over), message.text) == (True, "")


def test_a_mail_is_dated_no_later_than_it_arrived():
    data = b"Received: by example.org;\n 4 Jan 2027 10:00 +0000\nDate: 4 Jan 2037 10:00 +0000\n\nhello"
    assert messages_from("a.eml", data)[0].sent_at == datetime(2027, 1, 4, 10, tzinfo=UTC)


FORWARDED = "From: Zoë &lt;zoe@example.org&gt;<br>Date: Mon, Jan 4, 2027<br>To: Bob<br><br>orders for Zoë<br>tax high"


@pytest.mark.parametrize(
    ("subject", "html"),
    [
        ("Re: x", f'<div class="gmail_quote">---------- Forwarded message ---------<br>{FORWARDED}</div>'),
        ("Fwd: x", f'<blockquote type="cite">Begin forwarded message:<br>{FORWARDED}</blockquote>'),
        ("WG: x", f'<hr><div id="divRplyFwdMsg">{FORWARDED}</div>'),
    ],
)
def test_a_forward_is_read_and_its_sender_is_believed_only_from_the_gm(subject, html):
    forward = mail(html, subtype="html")
    forward["Subject"] = subject
    assert orders(forward) == [("Zoë", ["tax high"])]
    assert messages_from("a.eml", bytes(forward))[0].sender == "bob@example.org"
    forward["Delivered-To"] = "bob@example.org"
    assert messages_from("a.eml", bytes(forward))[0].sender == "zoe@example.org"


def test_thunderbirds_bare_separator_parts_a_mailbox():
    box = b"".join(b"From \r\n" + bytes(mail(text)) + b"\r\n" for text in "123")
    assert [message.text.strip() for message in messages_from("Inbox", box)] == list("123")


@pytest.mark.parametrize(
    "gone",
    [
        "<p><s>tax low</s></p>",
        "<del>tax low<br>recruit [/s] more</del>",
        '<ul><li style="text-decoration: line-through">tax <b>low</b><li></ul>',
        '<style>.c1{color:red}.c2{text-decoration:line-through}</style><p class="c2">tax low</p>',
        '<blockquote type="cite"><p>orders for Brand<p>tax low</blockquote>',
        '<div class="gmail_quote">orders for Brand<br>tax low</div>',
        "<!-- tax low --><script>tax low</script>",
    ],
)
def test_what_html_quotes_or_strikes_is_no_order_though_the_plain_version_has_it(gone):
    both = mail("orders for Zoë\ntax low\ntax high")
    both.add_alternative(f"<div>orders for Zo&euml;</div>{gone}<div>tax\n<b>high</b></div>", subtype="html")
    assert orders(both) == [("Zoë", ["tax high"])]


@pytest.mark.parametrize(
    "html",
    [
        '<p>orders for A<p>tax high<hr><div id="divRplyFwdMsg">Al</div><p>orders for A<p>tax low',
        '<div class="gmail_quote"><div>On Monday, Al wrote:</div><blockquote>orders for B</blockquote>'
        "<div>orders for A<br>tax high</div></div>",
        'orders for A<blockquote style="margin:0 0 0 40px;border:none">tax high</blockquote>',
        "<pre>orders for A\ntax high</pre>",
        "<table><tr><td>orders for A<tr><td>tax<td>high</table>",
    ],
)
def test_a_page_gives_what_its_writer_typed(html):
    assert orders(html.encode(), "a.html") == orders(mail(html, subtype="html")) == [("A", ["tax high"])]


def test_html_that_is_cut_short_is_refused():
    with pytest.raises(Refusal, match=r"a\.html: This HTML is damaged"):
        messages_from("a.html", b'<p>orders for A<a href="x><p>tax high')


def test_orders_may_come_as_an_attachment():
    covering = mail("See attached.\n-- \nBob")
    covering.add_attachment(ORDERS.encode("utf-16"), "application", "octet-stream", filename="turn.ord")
    covering.add_attachment(b"\x89PNG\0", "image", "png", filename="map.png")
    body, attached = messages_from("a.eml", bytes(covering))
    assert (attached.source, attached.text.strip()) == ("a.eml (turn.ord)", ORDERS.strip())
    assert body.unread_files == ("map.png",)


@pytest.mark.parametrize(("body", "order"), [("orders for Zoë\ntax low", "tax low"), ("Forwarded.", "tax high")])
def test_an_enclosed_mail_counts_only_without_orders_of_the_senders_own(body, order):
    outer = mail(body, sender="eve@example.org")
    outer.add_attachment(mail())
    assert orders(outer) == [("Zoë", [order])]
    assert messages_from("a.eml", bytes(outer))[-1].sender == "eve@example.org"


def test_in_a_mailbox_the_mail_sent_last_comes_last():
    late = mail("late\nFrom here on\nask: why", date="Mon, 4 Jan 2027 09:00:00 -0500")
    early = mail("early", date="Mon, 4 Jan 2027 12:00:00 +0000")
    box = b"".join(b"From - Mon Jan  4 10:00:00 2027\n" + bytes(one) + b"\n" for one in (late, early))
    assert [(message.source, message.text.strip()) for message in messages_from("Inbox", box)] == [
        ("Inbox#2", "early"),
        ("Inbox#1", "late\nFrom here on\nask: why"),
    ]


def test_a_folder_is_read_by_name_and_date_without_its_system_files(tmp_path):
    files = {
        "a.eml": bytes(mail("2", date="5 Jan 2027 10:00 +0000")),
        "b.eml": bytes(mail("1")),
        **{"c.txt": b"3", "c (2).txt": b"4", "c (10).txt": b"5"},
        **dict.fromkeys([".DS_Store", "Thumbs.db", "~$c.docx"], b"\0"),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert [message.text.strip() for message in read_messages([str(tmp_path)])] == list("12345")


def test_every_unreadable_file_and_inner_folder_is_named(tmp_path):
    (tmp_path / "one" / "old").mkdir(parents=True)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
    paths = [str(tmp_path / name) for name in ("one", "a.pdf", "gone.txt")]
    with pytest.raises(Refusal) as refusal:
        read_messages(paths)
    assert [problem.where for problem in refusal.value.problems] == [str(tmp_path / "one" / "old"), *paths[1:]]
