import tomllib
from types import SimpleNamespace
from unittest import mock

import pytest
from msgspec.structs import replace

from tests.campaigns import treasury_deltas
from tests.vale import QUIET, SETUP
from turnledger.commands import Campaign, Refusal
from turnledger.commands.samples import sample_setup
from turnledger.domain import registry
from turnledger.domain.schema.facts import COMMON
from turnledger.projections.diff.document import comparison_document
from turnledger.projections.formats import write
from turnledger.projections.integrity.rerun import Rerun


def treasury(campaign, realm="aurel"):
    return campaign.show(realm).entities[realm]["treasury"]


@pytest.fixture
def played(stored_vale):
    """Aurel gains 5,000 a turn, builds a temple in turn 2, and gives away all 410,000 in turn 3."""
    stored_vale.resolve(dice=QUIET)
    stored_vale.submit("orders for Aurel\nbuild temple\nask: Is it holy?")
    stored_vale.resolve(dice=QUIET)
    stored_vale.rule("add Aurel wisdom 1", "It is", answers="2/aurel/asked")
    stored_vale.submit("orders for Aurel\ngive 410,000 to Brand")
    stored_vale.resolve(dice=QUIET)
    assert treasury(stored_vale) == 5_000
    return stored_vale


def test_other_orders_replace_the_last_block_and_what_followed_from_it_lapses(played):
    found = played.whatif("no temple", 2, orders="orders for Aurel\ntax medium")
    assert (found.b, found.parting.turn, treasury(played.on("no-temple"))) == ("no-temple", 2, 105_000)
    assert [(each.entity, each.delta) for each in found.standings if each.field == "treasury"] == [("aurel", 100_000)]
    assert [(each.text, each.reason) for each in found.lapsed] == [
        ("add Aurel wisdom 1", "The question 2/aurel/asked never arose.")
    ]
    assert treasury(played) == 5_000


def test_a_ruling_applies_at_the_turns_start_and_a_later_order_can_fail_by_it(played):
    found = played.whatif("poorer", 1, rulings=["add Aurel treasury -1"])
    assert [(each.turn, each.text) for each in found.lapsed] == [(3, "give 410,000 to Brand")]
    assert treasury(played.on("poorer")) == 414_999
    assert played.diff("poorer", "main").revived == found.lapsed


def test_an_actor_who_sent_nothing_can_be_given_orders(played):
    played.whatif("late", 1, orders="orders for Brand\ntax high")
    assert treasury(played.on("late"), "brand") == treasury(played, "brand") + 3 * 23_000


def test_turn_zero_corrects_the_setup(played, tmp_path):
    played.whatif("ruled", 0, rulings="add Aurel treasury 7", options={"tables.maintenance": 24_999})
    assert played.on("ruled").show("aurel", turn=0).entities["aurel"]["treasury"] == 500_007
    assert treasury(played.on("ruled")) == 5_010
    (tmp_path / "other.toml").write_text(SETUP.replace("500_000", "600_000"), encoding="utf-8")
    played.whatif("refounded", 0, setup=tmp_path / "other.toml")
    assert treasury(played.on("refounded")) == 105_000
    played.on("ruled").verify(rules=True)


def test_setups_that_differ_in_a_value_part_in_the_setup_for_those_who_may_see_it(played, tmp_path):
    (tmp_path / "other.toml").write_text(SETUP.replace("500_000", "600_000"), encoding="utf-8")
    parted = played.whatif("richer", 0, setup=tmp_path / "other.toml").parting
    assert (parted.in_setup, parted.a, parted.b) == (True, ["Aurel, treasury: 500,000"], ["Aurel, treasury: 600,000"])
    assert "600,000" not in str(played.diff("main", "richer", viewer="brand"))
    assert played.diff("main", "richer", viewer="brand").parting is None


def test_an_order_that_lapses_is_listed_though_nothing_else_has_gone_differently_yet(stored_vale, tmp_path):
    stored_vale.submit("orders for Aurel\nbuild base in 0201")
    (tmp_path / "other.toml").write_text(SETUP.replace('"hill"', '"sea"'), encoding="utf-8")
    found = stored_vale.whatif("flooded", 0, setup=tmp_path / "other.toml")
    assert [(each.turn, each.text, each.reason) for each in found.lapsed] == [(1, "build base in 0201", "0201 is sea.")]
    assert stored_vale.diff("main", "flooded") == found
    assert stored_vale.diff("flooded", "main", viewer="aurel").revived == found.lapsed
    assert not stored_vale.diff("main", "flooded", viewer="brand").lapsed


def test_an_order_a_block_or_table_dice_can_be_dropped(played):
    played.whatif("line", 2, drop=["2/aurel/orders.1"])
    played.whatif("block", 3, drop=["3/aurel/orders"])
    assert (treasury(played.on("line")), treasury(played.on("block"))) == (105_000, 415_000)
    assert "table dice" not in "".join(played.whatif("dice", 3, drop=["3/gm/dice"]).parting.b)


def test_other_dice_change_only_the_rolls_that_they_name(played):
    found = played.whatif("unrest", 3, dice="brand/discontent = 1")
    assert {(each.entity, each.field, each.b) for each in found.standings + found.differences} == {
        ("brand", "discontent", 10),
        ("brand", "failures", 1),
    }


def test_a_roll_that_is_new_in_a_whatif_is_keyed(played):
    found = played.whatif("talks", 1, orders="orders for Brand\nconduct diplomacy with Aurel")
    assert [line for line in found.parting.b if line.startswith("1/brand/diplomacy") and "table" not in line]


def test_whatifs_on_forks_of_forks_work(played):
    played.fork("one", 2)
    played.on("one").resolve(dice=QUIET)
    played.on("one").fork("two", 3)
    played.on("two").resolve(dice=QUIET)
    played.on("two").whatif("three", 2, drop=["2/aurel/orders"])
    assert [treasury(played.on(name)) for name in ("one", "two", "three")] == [415_000, 420_000, 520_000]
    assert [(each.name, each.parent) for each in played.branches()][1:] == [
        ("one", "main"),
        ("two", "one"),
        ("three", "two"),
    ]


def test_a_player_sees_only_their_own_side_of_a_difference(played):
    found = played.whatif(
        "secret", 2, orders="orders for Aurel\nbuild temple\nask: MARKER\ngive 1 to Brand", viewer="public"
    )
    assert "MARKER" not in str(found)
    assert not [each for each in found.standings if each.field == "treasury"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"turn": 9}, "not been resolved"),
        ({"turn": 2, "orders": "orders for Aurel\nbuild tempel"}, "orders:2"),
        ({"turn": 2, "dice": "aurel/war = 3"}, "matches no roll"),
        ({"turn": 2, "drop": ["2/gm/resolve"]}, "can be dropped"),
        ({"turn": 2, "rulings": ["set Aurel tax none"]}, "not a known tax"),
        ({"turn": 0, "dice": "x/y = 1"}, "no orders or dice"),
    ],
)
def test_a_bad_whatif_leaves_no_branch(played, change, message):
    with pytest.raises(Refusal, match=message):
        played.whatif("bad", **change)
    assert [each.name for each in played.branches()] == ["main"]


def test_an_answer_lapses_where_another_question_has_come_to_have_its_id(played):
    found = played.whatif("other", 2, orders="orders for Aurel\nbuild temple\nask: Is it tall?")
    assert [each.text for each in found.lapsed] == ["add Aurel wisdom 1"]


def test_a_ruling_reads_the_same_whether_the_state_came_from_a_snapshot_or_from_play(tmp_path):
    with Campaign.create(tmp_path / "houses.ledger", sample_setup("houses", 3), "seed") as campaign:
        campaign.autoplay(2)
    with Campaign.open(tmp_path / "houses.ledger") as campaign:
        house = campaign.history().world.actors()[0].id
        campaign.rule(f"add {house} last_turns week=12, type=offensive, stat=chi, intent=Feast", "It was left out")
        assert campaign.whatif("same", 1).identical


def test_a_block_of_more_orders_adds_to_the_turns_own(played):
    played.whatif("more", 2, orders="more orders for Aurel\ntax high")
    realm = played.on("more").show("aurel").entities["aurel"]
    assert realm["tax"] == "high"
    assert "build temple" in [order.text for order in played.on("more").report(2, "aurel").told.orders]


def test_a_whole_new_setup_replaces_earlier_corrections_of_the_old_one(played):
    played.whatif("first", 0, rulings="add Aurel treasury 100,000")
    played.promote("first", "Aurel began with 600,000")
    found = played.whatif("second", 0, setup=tomllib.loads(SETUP.replace("500_000", "600_000")))
    assert (treasury(played.on("second")), found.superseded) == (105_000, ["add Aurel treasury 100,000"])
    assert "add Aurel treasury 100,000" in write(comparison_document(found))


def test_a_late_answer_holds_only_where_its_question_still_arose(stored_vale):
    stored_vale.rule("option question_turns 1", "a brisk game")
    stored_vale.submit("orders for Aurel\nask: Is it holy?")
    stored_vale.resolve()
    stored_vale.resolve()
    stored_vale.rule("add Aurel wisdom 1", "It is", answers="1/aurel/asked")
    assert all(stored_vale.whatif(f"same-{turn}", turn).identical for turn in (1, 2, 3))
    found = stored_vale.whatif("silent", 1, drop=["1/aurel/orders"])
    assert [each.text for each in found.lapsed] == ["add Aurel wisdom 1"]


@pytest.fixture
def new_rules(played):
    """The same campaign, after a change of its rules that gives every realm 10 a turn."""

    def subsidy(turn):
        last.run(turn)
        for realm in turn.actors():
            with turn.outcome(COMMON["field_set"], realm):
                turn.put(replace(realm, treasury=realm.treasury + 10))

    *phases, last = played.rules.phases
    rules = replace(played.rules, phases=(*phases, replace(last, run=subsidy)))
    with mock.patch.object(Campaign, "installed", rules):
        yield played.on(None)


def test_the_effect_of_changed_rules_is_kept_apart_and_told_first(new_rules):
    found = new_rules.whatif("gift", 2, rulings="add Brand treasury 1,000")
    assert (found.a, treasury_deltas(found)) == ("gift-rules", {"brand": 1_000})
    assert treasury_deltas(found.rule_changes) == {"aurel": 20, "brand": 20}
    assert write(comparison_document(found)).splitlines()[2].startswith("Today's rules do not give")
    assert new_rules.diff("main", "gift").rule_changes == found.rule_changes


@pytest.mark.parametrize("change", [{}, {"rulings": "add Brand treasury 1,000"}])
def test_promoting_turns_replayed_under_changed_rules_says_so_to_everyone(new_rules, change):
    new_rules.whatif("first", 2, **change)
    new_rules.on("first").whatif("second", 3, rulings="set Brand motto Onward")
    done = new_rules.promote("second", "a slip")
    assert (done.new_rules, treasury_deltas(done.difference)["aurel"]) == (True, 20)
    assert "rules have changed" in " ".join(write(new_rules.report_document()).split())
    assert not new_rules.whatif("third", 2, rulings="set Brand motto Forward").new_rules


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_whatif_runs_the_rules_twice_only_if_their_code_has_changed(stored_vale, monkeypatch, upgraded):
    stored_vale.autoplay(2)
    if upgraded:
        monkeypatch.setattr("turnledger.domain.game.fingerprint._fingerprint", lambda package: "another")
    with mock.patch("turnledger.projections.integrity.rerun.Rerun", wraps=Rerun) as rerun:
        assert stored_vale.whatif("same", 1).identical
        assert stored_vale.on("same").whatif("again", 1).identical
    assert rerun.call_count == upgraded


@pytest.mark.parametrize("package", ["", "turnledger.domain.rules.dominions"])
def test_a_whatif_runs_the_rules_of_a_plug_in_whose_code_has_no_fingerprint(tmp_path, monkeypatch, package):
    rules = replace(registry.rule_set("dominions"), name="ourown", package=package)
    monkeypatch.setattr(registry, "_plugins", lambda: {"ourown": SimpleNamespace(module="ourown", load=lambda: rules)})
    try:
        with Campaign.create(tmp_path / "own.ledger", tomllib.loads(SETUP) | {"rules": "ourown"}) as campaign:
            campaign.autoplay(1)
            with mock.patch("turnledger.projections.integrity.rerun.Rerun", wraps=Rerun) as rerun:
                assert campaign.whatif("same", 1).identical
        assert rerun.call_count == 1
    finally:
        registry.rule_set.cache_clear()


IF_IN_WORDS = 'orders for Aurel\nif "Brand is in need": give 1,000 to Brand'


def test_a_new_condition_in_words_counts_as_no_and_the_gm_is_told(played):
    for found in (played.whatif("asked", 1, orders=IF_IN_WORDS), played.diff("canon", "asked")):
        assert [(each.turn, each.actor, each.text) for each in found.unjudged] == [(1, "Aurel", "Brand is in need")]
        assert treasury_deltas(found) == {}
        assert "have no verdict from you" in " ".join(write(comparison_document(found)).split())
    assert played.diff("canon", "asked", viewer="brand").unjudged == []


def test_a_whatif_gives_a_verdict_on_a_new_condition_or_changes_an_old_one(stored_vale, shell, tmp_path):
    stored_vale.resolve(dice=QUIET)
    (tmp_path / "aurel.txt").write_text(IF_IN_WORDS, encoding="utf-8")
    said = shell("whatif", "kind", "--turn", 1, "--orders", "aurel.txt", "--verdict", "brand is in need = Yes")
    assert "no verdict" not in said
    assert treasury_deltas(stored_vale.diff("canon", "kind")) == {"aurel": -1_000, "brand": 1_000}
    stored_vale.promote("kind", "It was sent in time")
    assert stored_vale.verify(rules=True).ok
    found = stored_vale.whatif("mean", 1, verdicts={"Brand is in need": False})
    assert treasury_deltas(found) == {"aurel": 1_000, "brand": -1_000}
    with pytest.raises(Refusal, match='has the condition "Brand is rich"'):
        stored_vale.whatif("other", 1, verdicts={"Brand is rich": True})
    assert "is not a verdict" in shell("whatif", "other", "--turn", 1, "--verdict", "maybe", status=1)
