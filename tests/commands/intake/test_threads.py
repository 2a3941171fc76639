"""Threads and chat logs, pasted or saved, become one message for each post."""

import json

import pytest

from turnledger.commands.intake import messages_from, split_messages

POSTS = [("ann", "Orders for Aurel\ntax high"), ("Bo the Bold", "Hello\n\nall of you"), ("ann", "tax low")]

PASTES = {
    "discord": "{name} — Today at 9:1{n} PM\n{text} (edited)\n",
    "discord in a browser": "{name}\n — \n04.01.2027 21:1{n}\n{text}\n",
    "discord export": "[1/4/2027 9:1{n} PM] {name}\n{text}\n\n\n",
    "xenforo": "{name}\nActive member\nJoined: Mar 4, 2016\nMessages: 8,112\nJan 5, 2027\n#4{n}\n"
    "{text}\nLike Reply\nReport\n\n",
    "xenforo 2": "A\n{name}\nMember\nJoined\nMar 4, 2016\nMessages\n81\nToday at 9:14 PM\n#{n}\n{text}\nReport\nLike\n",
    "vbulletin": "01-04-2027, 07:10 PM #{n}\n{name}\nModerator\n"
    "Join Date: Oct 2009\nPosts: 6\n{text}\nReply With Quote\n\n",
    "phpbb": "{name}\nPosts: 12\nJoined: Mon Jan 05, 2026 6:00 pm\nRe: Turn 1\nQuote\n"
    "Post by {name} » Mon Jan 04, 2027 6:0{n} pm\n{text}\nTop\n",
    "smf": "{name}\nFull Member\n***\nPosts: 120\nRe: Turn 1\n"
    "« Reply #{n} on: January 04, 2027, 10:00:00 AM »\n{text}\nLogged\n",
    "archive": "[b]{name}[/b] wrote on Mon Jan 04, 2027 6:0{n} pm:\n{text}\n\n",
    "print view": "Posted by {name} on 04 Jan 2027, 18:0{n}\n{text}\n\n",
}
PAGES = {
    "xenforo": '<article data-author="{name}" id="js-post-{n}"><article class="message-body">{text}'
    '<blockquote class="bbCodeBlock--quote">quoted</blockquote></article><aside>Signed</aside></article>',
    "xenforo 1": '<li id="post-{n}" data-author="{name}"><blockquote class="messageText">{text}'
    '<div class="bbCodeQuote" data-author="eve">quoted</div></blockquote>'
    '<div class="messageText signature">Signed</div></li>',
    "vbulletin 3": '<a class="bigusername">{name}</a><div id="post_message_{n}">{text}'
    '<table><tr><td class="alt2" style="border:1px inset">quoted</td></tr></table></div>Signed',
    "vbulletin 4": '<div class="username_container"><a><strong>{name}</strong></a></div><div id="post_message_{n}">'
    '<blockquote class="postcontent">{text}<div class="bbcode_quote">quoted</div></blockquote></div>',
    "phpbb": '<div id="p{n}"><div class="postbody"><p class="author"><a><span>Post</span></a>by <strong>{name}</strong>'
    ' » Monday</p><div class="content">{text}<blockquote>quoted</blockquote></div></div></div>',
    "smf": '<div class="poster"><h4><a>{name}</a></h4></div><div class="inner" id="msg_{n}">{text}'
    '<blockquote class="bbc_standard_quote">quoted</blockquote></div>',
    "discord export": '<div id="chatlog__message-container-{n}"><div class="chatlog__reply-content">quoted</div>'
    '<span class="chatlog__author" title="{name}">Nick</span><div class="chatlog__content">{text}'
    '<span class="chatlog__edited-timestamp">(edited)</span></div></div>',
}


def posts(messages):
    own = [(m.author, [line.text for line in m.lines() if line.fate == "text"]) for m in messages]
    return [post for post in own if post[0]]


EXPECTED = [(name, [line for line in text.split("\n") if line]) for name, text in POSTS]


@pytest.mark.parametrize("layout", PASTES)
def test_a_paste_gives_each_posts_author_and_text_with_true_line_numbers(layout):
    paste = "".join(PASTES[layout].format(name=name, text=text, n=n) for n, (name, text) in enumerate(POSTS, 1))
    messages = split_messages(paste)
    assert posts(messages) == EXPECTED
    assert paste.split("\n")[messages[-1].lines()[0].number - 1].startswith("tax low")
    assert len({message.id for message in messages}) == (1 if layout == "discord" else 3), "today is no id"


@pytest.mark.parametrize("layout", PAGES)
def test_a_saved_page_gives_each_posts_author_and_text_without_quotes_and_signatures(layout):
    page = (
        PAGES[layout].format(name=name, text=text.replace("\n", "<br>"), n=n) for n, (name, text) in enumerate(POSTS)
    )
    messages = messages_from("thread.html", "".join(page).encode())
    assert posts(messages) == EXPECTED
    assert len({message.id for message in messages}) == 3


def test_a_discord_export_is_read_as_json_and_as_csv():
    rows = [(str(n), name, f"2027-01-04T21:1{n}:00+01:00", text) for n, (name, text) in enumerate(POSTS)]
    each = [{"id": n, "timestamp": when, "content": text, "author": {"name": name}} for n, name, when, text in rows]
    table = "AuthorID,Author,Date,Content,Attachments,Reactions\n" + "".join(
        '"{}","{}","{}","{}",,\n'.format(*row) for row in rows
    )
    for data in (json.dumps({"guild": {}, "messages": each[::-1]}), table):
        messages = messages_from("channel", data.encode())
        assert posts(messages) == EXPECTED
        assert messages[0].sent_at.isoformat() == "2027-01-04T20:10:00+00:00"


@pytest.mark.parametrize("stamp", ["[12:01] {}: ", "[1/4/27, 9:01 PM] <{}> ", "12:01 {}: "])
def test_in_a_chat_log_one_speakers_lines_are_one_message_until_another_speaks(stamp):
    log = "\n".join(stamp.format(name) + line for name, lines in EXPECTED for line in lines)
    assert posts(split_messages(log)) == EXPECTED


def test_an_attribution_in_the_middle_of_a_text_starts_no_post():
    assert len(split_messages("Orders for Aurel\ntax high\nann wrote on 04.01.2027 10:00:\nOrders for Aurel")) == 1


@pytest.mark.parametrize("joint", ["\n", "", "\nend", "\n-----Original Message-----\nold\n"])
def test_two_joined_files_that_each_start_with_a_byte_order_mark_are_both_read(joint):
    messages = split_messages(f"\ufefforders for Aurel\ntax high{joint}\ufeffOrders for Brand\ntax low")
    blocks = [block for message in messages for block in message.blocks().blocks]
    assert [(block.actor, block.lines[0].text) for block in blocks] == [("Aurel", "tax high"), ("Brand", "tax low")]


def test_discords_reactions_dividers_and_reply_previews_are_no_part_of_a_message():
    paste = "ann — 9:14 PM\nOrders for Aurel\ntax high\n👍\n2\nJanuary 5, 2027\n@ann\ntax low\nbo — 9:15 AM\nNo!"
    assert posts(split_messages(paste)) == [("ann", ["Orders for Aurel", "tax high"]), ("bo", ["No!"])]


def test_a_block_ends_with_the_html_list_that_holds_it():
    [message] = messages_from("a.html", b"<ol><li>Orders for Aurel<li>tax high</ol><p>Good luck")
    assert [line.text for line in message.blocks().blocks[0].lines] == ["tax high"]
