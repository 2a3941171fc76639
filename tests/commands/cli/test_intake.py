"""Orders and setups as people send them, through the real commands."""

import json
import mailbox
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pytest

BOTH = "Orders for Aurel\ntax high\nEnd\nOrders for Brand\ntax low\nEnd\n"
HEXES = [["Our map"], [], ["ID", " Terrain", "Owner", "Bases"], [101, "Plains", "aurel", 2], [], [102, "forest"]]


def mail(text, hour, sender="Brand <Brand@example.org>", **content):
    made = EmailMessage()
    made["From"], made["Date"] = sender, f"Mon, 4 Jan 2027 {hour:02}:00:00 +0000"
    made.set_content(text, **content)
    return made


def filed(campaign):
    return {actor.id: actor.orders for actor in campaign.status().actors if actor.orders}


def test_among_saved_mails_the_one_sent_last_counts(shell, stored_vale):
    Path("a.eml").write_bytes(bytes(mail("<p>Orders for Brand<br><s>tax high</s><br>tax low", 11, subtype="html")))
    Path("b.eml").write_bytes(bytes(mail("Orders for Brand\ntax high", 10)))
    shell("submit", "a.eml", "b.eml")
    assert filed(stored_vale) == {"brand": ["tax low"]}


def test_in_an_mbox_the_mail_sent_last_counts_and_other_mail_is_passed_over(shell, stored_vale):
    box = mailbox.mbox("inbox.mbox")
    for text, hour in (("Orders for Brand\ntax low", 11), ("Orders for Brand\ntax high", 10), ("Lunch?", 12)):
        box.add(mail(text, hour))
    box.close()
    shell("submit", "inbox.mbox")
    assert filed(stored_vale) == {"brand": ["tax low"]}


def test_a_mail_from_another_address_is_refused(shell, stored_vale):
    Path("a.eml").write_bytes(bytes(mail("Orders for Brand\ntax high", 10, "aurel@example.org")))
    assert "aurel@example.org" in shell("submit", "a.eml", status=1)
    assert filed(stored_vale) == {}


def test_a_folder_holds_files_from_any_editor(shell, stored_vale):
    Path("inbox").mkdir()
    Path("inbox/aurel.txt").write_text("Orders for Aurel\r\nask: Café’s open?\r\n", encoding="cp1252", newline="")
    Path("inbox/brand.txt").write_text("[b]Orders for Brand[/b]\n[list][*]tax low[/list]", encoding="utf-16")
    Path("inbox/.DS_Store").write_bytes(b"\0\0\0\1Bud1")
    shell("submit", "inbox")
    assert filed(stored_vale)["brand"] == ["tax low"]
    assert filed(stored_vale)["aurel"][0].replace("’", "'") == "ask: Café's open?"


def test_one_typo_holds_up_everyone_unless_bad_blocks_are_skipped(shell, stored_vale):
    Path("orders.txt").write_text(BOTH.replace("tax high", "tax hihg"), encoding="utf-8")
    assert "orders.txt:2: " in shell("submit", "orders.txt", status=1)
    assert filed(stored_vale) == {}
    done = json.loads(shell("submit", "orders.txt", "--skip-bad", "--json"))
    assert [problem["where"] for problem in done["skipped"]] == ["orders.txt:2"]
    assert filed(stored_vale) == {"brand": ["tax low"]}


def test_standard_input_is_checked_without_a_trace_and_then_recorded(shell, stored_vale):
    head = stored_vale.head
    assert "- tax high" in shell("check", "-", stdin=BOTH)
    assert stored_vale.head == head
    shell("submit", "-", stdin=BOTH)
    assert filed(stored_vale) == {"aurel": ["tax high"], "brand": ["tax low"]}


def test_as_refuses_another_actors_block(shell, stored_vale):
    assert ":4: " in shell("submit", "--as", "Aurel", "-", stdin=BOTH, status=1)
    assert filed(stored_vale) == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\r\n", ""])
def test_two_joined_messages_each_with_a_byte_order_mark_are_both_read(shell, stored_vale, encoding, ending):
    messages = (f"Orders for Aurel\r\ntax high{ending}", "Orders for Brand\r\ntax low")
    Path("both.txt").write_bytes(b"".join(message.encode(encoding) for message in messages))
    shell("submit", "both.txt")
    assert filed(stored_vale) == {"aurel": ["tax high"], "brand": ["tax low"]}


@pytest.mark.parametrize("sheet", ["hexes.csv", "world.xlsx#Sheet"])
def test_a_sheet_is_read_as_a_spreadsheet_saves_it(shell, sheet):
    Path("hexes.csv").write_text("\n".join(";".join(map(str, row)) for row in HEXES), encoding="utf-8-sig")
    book = openpyxl.Workbook()
    for row in HEXES:
        book.active.append(row)
    book.save("world.xlsx")
    setup = f'name = "Vale"\nrules = "dominions"\nhex = "{sheet}"\n[[realm]]\nname = "Aurel"\nalignment = "LG"\n'
    Path("setup.toml").write_text(setup, encoding="utf-16")
    shell("new", "setup.toml")
    hexes = json.loads(shell("show", "hex", "--json"))["entities"]
    read = {key: (each["terrain"], each["owner"], each["bases"]) for key, each in hexes.items()}
    assert read == {"0101": ("plains", "aurel", 2), "0102": ("forest", None, 0)}


def test_sums_and_six_digit_ids_are_read_as_a_spreadsheet_saves_them(shell):
    Path("h.csv").write_text("id,terrain,owner,bases\n9001,plains,Aurel,1\n10001,plains,Brand,1\n100001,hill,,\n")
    Path("r.csv").write_text('name,alignment,capital,treasury\nAurel,LG,9001,"(4,500)"\nBrand,LN,10001,"$96,500"\n')
    Path("setup.toml").write_text('name = "Vale"\nrules = "dominions"\nhex = "h.csv"\nrealm = "r.csv"\n')
    shell("new", "setup.toml")
    realms = json.loads(shell("show", "realm", "--json"))["entities"].values()
    assert [(realm["capital"], realm["treasury"]) for realm in realms] == [("009001", -4500), ("010001", 96500)]
