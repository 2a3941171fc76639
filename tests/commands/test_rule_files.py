import json
import re
from pathlib import Path

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.domain.registry import rule_set
from turnledger.domain.schema.entities import kind_name

GAME = """\
name = "tolls"
allowance = 2
secret = ["curse"]

[numbers]
toll = 2
wage = 1
curse = 777

[tables]
rank = ["Low", "High"]

[kinds.realm]
gold = 10
fame = { start = 1, seen = "public" }
rank = { type = "rank", start = "Low" }
spare = 0
worth = "= gold + fame"

[actions.feast]
cost = { gold = 3 }
do = "add 1 to fame; announce: {me} holds a feast."

[actions.rest]
do = "say: {me} rests."

[steps.orders]

[steps.tolls]
do = "add toll + 1d4 to gold; subtract wage from gold; note: {me} takes its tolls."

[rulings.bless]
write = "bless {realm}"
do = "add 5 to fame"
"""
SETUP = 'name = "Fords"\nrules = "game.toml"\nrealm = [{ name = "Aurel", rank = "High" }, { name = "Brand" }]'
DICE = "*/tolls/gold = 1"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def edited(*pairs):
    text = GAME
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return write("new.toml", text)


@pytest.fixture
def fords(shell):
    """One turn played, in which Aurel feasted. The rule file has been deleted."""
    write("game.toml", GAME)
    shell("new", write("setup.toml", SETUP))
    Path("game.toml").unlink()
    with Campaign.open("campaign.ledger") as campaign:
        campaign.submit("orders for Aurel\nfeast")
        campaign.resolve(dice=DICE)
        yield campaign


def fields(campaign, name):
    return campaign.show(name).entities[name.lower()]


def test_a_campaign_plays_exports_and_verifies_with_its_file_deleted(fords, shell):
    assert fields(fords, "Aurel")["gold"] == 9
    assert shell("rules", "--source") == GAME
    shell("export", "-o", "copy.jsonl")
    shell("-L", "copy.ledger", "import", "copy.jsonl")
    shell("-L", "copy.ledger", "autoplay", "--turns", 2)
    assert "sound" in shell("-L", "copy.ledger", "verify", "--rules")
    assert "feast" in shell("rules", "tolls", "orders")
    assert fords.odds(["aurel.gold"], turns=2, runs=4, workers=2).runs == 4


def test_an_amendment_counts_from_the_open_turn_and_past_turns_keep_their_rules(fords, shell):
    fords.rule("table wage 2", "Wages rise")
    new = edited(
        *("toll = 2", "toll = 5", "spare = 0", 'piety = 3\nzeal = { start = "= fame * 10" }'),
        *("holds a feast", "throws a party", 'worth = "= gold + fame"', 'means = "= gold + piety"'),
    )
    told = shell("amend", new, "--reason", "Tolls were too low")
    assert "toll is now 5" in told and "the action feast" in told
    assert {"piety": 3, "zeal": 20, "means": 12}.items() <= fields(fords, "Aurel").items()
    fords.submit("orders for Aurel\nfeast")
    fords.resolve(dice=DICE)
    assert fields(fords, "Aurel")["gold"] == 9 - 3 + 5 + 1 - 2
    assert "holds a feast" in shell("report", "--turn", 1, "--as", "Brand")
    later = shell("report", "--turn", 2, "--as", "Brand")
    assert "throws a party" in later and "Tolls were too low" in later
    assert "worth" in shell("show", "Aurel", "--turn", 1) and "piety" not in shell("show", "Aurel", "--turn", 1)
    for command in (
        ["chronicle"],
        ["log"],
        ["why", "Aurel", "gold", "--all"],
        ["chart", "aurel.piety", "--as", "gm"],
        ["replay"],
    ):
        shell(*command)
    assert shell("sql", "select count(*) from changes where field = 'worth'", "--csv").split()[-1] != "0"
    assert fords.verify(rules=True).ok


def test_an_amendment_publishes_nothing_that_is_the_gms_alone(fords, shell):
    hidden = '[steps.doom]\nseen = "gm"\ndo = "add 1 to fate  # zebra"\n[rulings.bless]'
    new = edited(
        "curse = 777",
        "curse = 888",
        "spare = 0",
        'spare = 0\nfate = { start = 999, seen = "gm" }',
        "[rulings.bless]",
        hidden,
    )
    shell("amend", new, "--reason", "Housekeeping")
    pages = [shell(*words, "--as", "Brand") for words in (["log", "--all", "--json"], ["status"], ["show", "--json"])]
    fords.resolve()
    pages += [shell(*words, "--as", "Brand") for words in (["report"], ["chronicle"])]
    assert "Housekeeping" in pages[0]
    text = " ".join(word for page in pages for word in page.split() if len(word) < 30 or "/" in word or '":' in word)
    assert not any(secret in text for secret in ("curse", "fate", "zebra", '"999"', " 999", " 888"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('fame = { start = 1, seen = "public" }', 'fame = "= 1"', None),
        ('rank = { type = "rank", start = "Low" }', "", "The rank of Aurel would be lost"),
        ('["Low", "High"]', '["Low", "Lofty"]', "The rank of Aurel would not fit"),
        ("gold = 10", "gold = { start = 0, max = 5 }", "The gold of Aurel would not fit"),
        ("spare = 0", 'spare = 0\nliege = { type = "realm", required = true }', "Give it a start"),
        ("[kinds.realm]", "[kinds.tribe]", None),
        ('name = "tolls"', 'name = "tolls"', "already"),
    ],
)
def test_an_amendment_that_would_lose_data_is_refused(fords, old, new, message):
    head = fords.head
    with pytest.raises(Refusal, match=message):
        fords.amend(edited(old, new), "A change")
    assert fords.head == head


def test_an_amendment_is_refused_while_orders_are_locked(fords):
    fords.lock()
    with pytest.raises(Refusal, match="locked"):
        fords.amend(edited("toll = 2", "toll = 5"), "A change")


def test_an_amendment_checks_filed_and_standing_orders_again(fords, shell):
    fords.submit("orders for Aurel\nevery turn: rest\nfeast\norders for Brand\nfeast\nfeast")
    new = edited(
        '[actions.rest]\ndo = "say: {me} rests."', "", "[actions.feast]", '[actions.feast]\nstep = "tolls"\nlimit = 1'
    )
    lapsed = fords.amend(new, "No rest").lapsed
    assert len(lapsed) == 2 and "no longer have this order" in lapsed[0] and "one such order" in lapsed[1]
    shell("status")
    for _ in range(2):
        fords.resolve(dice=DICE)
    assert (fields(fords, "Aurel")["fame"], fields(fords, "Brand")["fame"]) == (3, 2)
    assert "no longer have this order" in shell("report", "--as", "Aurel")
    assert fords.verify(rules=True).ok


def test_an_amendment_is_undone_like_anything_else(fords):
    fords.amend(edited("spare = 0", "piety = 3"), "A change")
    fords.undo("On second thoughts")
    assert "spare" in fields(fords, "Aurel") and fords.rules.file.source.text == GAME


def test_a_what_if_plays_the_past_under_other_rules_in_place_of_later_amendments(fords, shell):
    fords.amend(edited("toll = 2", "toll = 100"), "Too much")
    fords.rule("bless Brand", "A gift")
    fords.resolve(through="orders")
    fords.resolve(dice=DICE)
    tried = edited(
        "toll = 2",
        "toll = 3",
        "[steps.orders]",
        "[steps.deeds]",
        "[actions.feast]",
        '[actions.feast]\nstep = "deeds"',
        "[actions.rest]",
        '[actions.rest]\nstep = "deeds"',
        "[rulings.bless]",
        "[rulings.favour]",
    )
    found = json.loads(shell("whatif", "milder", "--turn", 1, "--rules", tried, "--json"))
    milder = fords.on("milder")
    assert [fields(each, "Aurel")["gold"] for each in (fords, milder)] == [109, 10 - 3 + 2 * 3]
    assert fields(milder, "Brand")["fame"] == 1 and "no longer have this ruling" in str(found)
    assert milder.verify(rules=True).ok
    fords.promote("milder", "Agreed")
    assert "toll = 3" in shell("rules", "--source")


@pytest.mark.parametrize(
    "ruling",
    [
        "create shrine Oak",
        "field shrine keeper",
        "add every shrine level 1",
        "add every realm piety 1",
        "add Aurel piety 1",
        "table tithe 2",
    ],
)
def test_a_ruling_on_what_the_rules_of_a_what_if_lack_lapses(fords, ruling):
    turn = fords.status().turn
    more = (
        "spare = 0",
        "spare = 0\npiety = 3",
        "[actions.feast]",
        "[kinds.shrine]\nlevel = 1\n\n[actions.feast]",
        "toll = 2",
        "toll = 2\ntithe = 1",
    )
    fords.amend(edited(*more), "A new faith")
    fords.rule("create shrine Well", "Pilgrims")
    fords.rule(ruling, "Pilgrims")
    found = fords.whatif("godless", turn, rules=edited("toll = 2", "toll = 3"))
    assert len(found.lapsed) == 2
    assert fords.on("godless").verify(rules=True).ok


def test_branches_under_different_rules_are_compared_field_by_field(fords, shell):
    tried = edited("toll = 2", "toll = 5", "spare = 0", 'spare = { type = "text", start = "none" }\npiety = 3')
    shell("whatif", "dearer", "--turn", 1, "--rules", tried)
    told = shell("diff", "main", "dearer")
    assert re.search(r"Aurel +(gold +)?9 +12", told) and re.search(r"Brand +spare +0 +none", told), told


def test_why_shows_each_change_its_own_arithmetic(fords):
    effects = "add toll * 3 to gold; subtract wage + fame from gold; add toll + wage to fame; subtract 1 from gold"
    fords.amend(edited("add toll + 1d4 to gold; subtract wage from gold", effects), "More sums")
    fords.resolve()
    assert [change.arithmetic for change in fords.why("Aurel", "gold").changes[-3:]] == [
        ["gold: 2 toll × 3 = 6"],
        ["gold: -(1 wage + 2 fame) = -3"],
        [],
    ]


def test_odds_names_an_outcome_by_its_rule(fords, shell):
    assert re.search(r"Aurel +feast +Aurel holds a feast", shell("odds", "--runs", 8, "--turns", 2))


def test_a_table_comes_from_a_sheet_in_the_files_folder_and_goes_into_the_ledger(shell):
    write("rules/data/pay.csv", "What they earn\n\nName;Pay\nLow;1\nHigh;7\n")
    write("rules/game.toml", GAME.replace('["Low", "High"]', '"data/pay.csv"').replace("toll + 1d4", "rank.pay"))
    shell("new", write("setup.toml", SETUP.replace("game.toml", "rules/game.toml")))
    Path("rules/data/pay.csv").unlink()
    shell("resolve")
    assert json.loads(shell("show", "Aurel", "--json"))["entities"]["aurel"]["gold"] == 16


def test_a_rule_file_reads_nothing_outside_its_folder(shell, tmp_path):
    write("private.csv", "name,pay\nLow,1\nHigh,7\n")
    write("rules/keep.txt", "")
    Path("rules/link.csv").symlink_to(tmp_path / "private.csv")
    for sheet in ("../private.csv", (tmp_path / "private.csv").as_posix(), "link.csv"):
        write("rules/game.toml", GAME.replace('["Low", "High"]', f'"{sheet}"'))
        assert "outside its own folder" in shell("rules", "rules/game.toml", status=1)


TEMPLES = """\
extends = "dominions"
without = ["conduct diplomacy"]

[numbers]
tithe = 1000

[kinds.realm]
piety = { start = 2, min = 0, seen = "public" }
holiness = "= piety + count(every shrine where owner = me)"

[kinds.shrine]
owner = { type = "realm", seen = "public" }

[actions.pray]
cost = { treasury = "tithe" }
do = "add 1 to piety; create shrine with owner = me; announce: {me} prays."

[steps.alms]
before = "PHASE"
do = "add holiness * hexes to treasury"

[rulings.schism]
write = "schism {realm}"
do = "set piety to 0"
"""


def test_a_file_adds_to_a_python_rule_set_in_mid_campaign(stored_vale, shell):
    stored_vale.autoplay(1)
    first = stored_vale.rules.phases[0].name
    shell("amend", write("temples.toml", TEMPLES.replace("PHASE", first)), "--reason", "Faith comes")
    assert stored_vale.rules.phases[0].name == "alms"
    with pytest.raises(Refusal, match="not an order"):
        stored_vale.submit("orders for Aurel\nconduct diplomacy with Brand")
    stored_vale.submit("orders for Aurel\npray")
    stored_vale.resolve()
    stored_vale.rule(["schism Brand", "create realm Cor alignment=N"], "Events")
    found = {
        name: (fields(stored_vale, name)["piety"], fields(stored_vale, name)["holiness"])
        for name in ("Aurel", "Brand", "Cor")
    }
    assert found == {"Aurel": (3, 4), "Brand": (0, 0), "Cor": (2, 2)}
    assert "holiness" in shell("why", "Aurel", "treasury") and "Aurel prays" in shell("report", "--as", "Brand")
    stored_vale.autoplay(3)
    shell("sql", "from shrine")
    assert "piety" not in shell("show", "Aurel", "--turn", 1)
    assert stored_vale.verify(rules=True).ok


@pytest.mark.parametrize("base", ["dominions", "houses", "kingdom", "provinces", "regents", "frontier"])
def test_a_demo_plays_a_file_that_extends_any_shipped_rule_set(shell, base):
    kind = kind_name(rule_set(base).actor)
    text = f'extends = "{base}"\n[kinds.{kind}]\npiety = 1\n[steps.vigil]\ndo = "add 1d4 to piety"\n'
    text += '[actions.pray]\ndo = "say: {me} prays."'
    shell("-L", "demo.ledger", "demo", write("more.toml", text), "--turns", 3, "--actors", 3, "--quiet", "--seed", "a")
    shell("-L", "demo.ledger", "verify", "--rules")
    shell("new", write("setup.toml", shell("rules", "more.toml", "--setup")))


def test_a_what_if_drops_an_amendment_and_the_orders_that_needed_it_lapse(fords):
    before = fields(fords, "Brand")["gold"]
    fords.amend(edited("toll = 2", "toll = 50", "[actions.rest]", "[actions.sleep]"), "A slip")
    fords.submit("orders for Brand\nsleep")
    fords.resolve(dice=DICE)
    fords.autoplay(1)
    found = fords.whatif("unamended", 2, drop=["2/gm/amendment"])
    unamended = fords.on("unamended")
    assert unamended.show("Brand", turn=2).entities["brand"]["gold"] == before + 2 + 1 - 1
    assert "sleep" in str(found) and unamended.verify(rules=True).ok
    fords.promote("unamended", "Agreed")
    assert "toll = 2" in fords.rules.file.source.text
