"""Where two features meet."""

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake import Message
from turnledger.commands.promises.fixtures import events_of
from turnledger.commands.samples import sample_setup
from turnledger.domain.registry import shipped_rule_file
from turnledger.projections.dice.beacons import beacon_sources
from turnledger.projections.formats import write
from turnledger.projections.why import why_document

HOUSE_RULES = """
name = "house"
extends = "dominions"
[actions.{verb}]
write = "{verb}"
do = "say: {{me}} is devout."
"""


@pytest.fixture
def amend(stored_vale, tmp_path):
    """Gives the vale one action more than `dominions` has, in place of any earlier one."""

    def with_action(verb):
        (tmp_path / "house.toml").write_text(HOUSE_RULES.format(verb=verb), encoding="utf-8")
        stored_vale.amend(tmp_path / "house.toml", "A house rule")

    return with_action


@pytest.mark.parametrize("line", ["pray", "tax low else pray"])
def test_an_order_that_an_amendment_did_away_with_is_marked_in_the_report_and_the_editor(stored_vale, amend, line):
    amend("pray")
    stored_vale.submit(line, "Aurel")
    amend("fast")
    assert f"# No longer possible: {line}." in write(stored_vale.report_document(viewer="aurel"))
    assert stored_vale.order_list("Aurel").rows[0].problems


def test_same_as_last_turn_names_the_order_that_an_amendment_did_away_with(stored_vale, amend):
    amend("pray")
    stored_vale.submit("pray", "Aurel")
    stored_vale.resolve()
    amend("fast")
    with pytest.raises(Refusal, match='"pray", from last turn'):
        stored_vale.submit("same as last turn", "Aurel")


def test_the_receipt_lists_what_same_as_last_turn_leaves_out(stored_vale):
    stored_vale.submit("tax low\ntell Brand: Hello", "Aurel")
    stored_vale.resolve()
    [receipt] = stored_vale.submit("same as last turn", "Aurel").receipts
    assert (receipt.understood, receipt.not_repeated, receipt.ignored) == (["tax low"], ["tell Brand: Hello"], [])


@pytest.mark.parametrize("change", ["field", "amendment"])
def test_why_explains_a_computed_value_in_a_turn_that_gave_realms_a_new_field(stored_vale, tmp_path, change):
    if change == "field":
        stored_vale.rule("field realm piety integer public", "A house rule")
    else:
        rules = 'name = "house"\nextends = "dominions"\n[kinds.realm]\npiety = 3\n'
        (tmp_path / "house.toml").write_text(rules, encoding="utf-8")
        stored_vale.amend(tmp_path / "house.toml", "A house rule")
    stored_vale.rule(["set Aurel piety 4", "set 0301 owner Aurel"], "A miracle")
    assert "A ruling sets the owner of 0301 to Aurel." in write(why_document(stored_vale.why("Aurel", "hexes")))


@pytest.mark.parametrize(
    "condition", ["sum(realm.treasury) > 5", "count(realm where treasury > 5) > 1", "0501.owner.treasury > 5", "npc"]
)
def test_a_condition_that_reaches_a_hidden_field_by_any_road_is_refused_when_filed(stored_vale, condition):
    with pytest.raises(Refusal, match="In the condition"):
        stored_vale.check(f"if {condition}: tax low", "Aurel")


def test_a_report_says_once_why_an_order_was_skipped(stored_vale):
    stored_vale.submit("if 1 = 2: tax low", "Aurel")
    stored_vale.resolve()
    for brief in (False, True):
        assert write(stored_vale.report_document(viewer="aurel", brief=brief)).count("does not hold") == 1


def test_no_formula_gives_away_the_name_of_a_field_that_the_gm_keeps_private(stored_vale):
    stored_vale.rule("field realm treachery integer gm", "A house rule")
    for condition in ("Brand.treacher > 1", "treacher > 1", "Brand.x > 1"):
        with pytest.raises(Refusal) as refusal:
            stored_vale.check(f"if {condition}: tax low", "Aurel")
        assert "treachery" not in str(refusal.value)
    roll = stored_vale.roll("d6 + Brand.treachery vs 4", "Loyalty", public=True)
    assert "treachery" not in f"{stored_vale.log(turn=1, viewer='aurel')}{stored_vale.audit(roll.id, 'aurel')}"


def test_an_amendment_replays_alike_though_a_conditional_order_stands(stored_vale, amend):
    stored_vale.submit("every turn: tax low else tax high", "Aurel")
    stored_vale.resolve()
    stored_vale.game_cache.clear()
    amend("pray")
    assert stored_vale.verify(rules=True).ok


@pytest.mark.parametrize("line", ["offer Pact to Brnd: peace", "offer Road to Riches to Brnd: we cede 0102 to Brand"])
def test_an_offer_to_a_misspelt_partner_names_the_slip(stored_vale, line):
    with pytest.raises(Refusal, match='Did you mean "Brand"'):
        stored_vale.check(line, "Aurel")


def test_a_ruling_on_every_kind_with_a_dot_is_refused(stored_vale):
    with pytest.raises(Refusal, match="not a known kind"):
        stored_vale.rule("add every realm.treasury 1000", "A slip")


def test_the_reason_for_undoing_a_verdict_stays_with_the_gm(stored_vale):
    stored_vale.submit('if "Brand marches": tax low', "Aurel")
    stored_vale.lock()
    stored_vale.apply_desk(f"== {stored_vale.desk().conditions[0].id}\nverdict: yes")
    assert stored_vale.undo("Brand does not march").readers == "gm"


def test_a_branch_that_finishes_a_turn_keeps_the_source_of_its_beacon(stored_vale):
    stored_vale.lock("the lottery")
    stored_vale.resolve(through="event", beacon="7")
    stored_vale.whatif("on", 1)
    stored_vale.on("on").resolve()
    assert beacon_sources(events_of(stored_vale.on("on"), 1, 1)) == {"7": "the lottery"}


def test_every_turn_can_be_read_after_amendments_that_bring_and_remove_a_kind_and_the_standings(tmp_path):
    pious = shipped_rule_file("blank").replace("[kinds.realm]\n", "[kinds.realm]\nzeal = 2\n")
    (tmp_path / "pious.toml").write_text(f'standings = ["zeal"]\n{pious}[kinds.shrine]\nlevel = 1', encoding="utf-8")
    with Campaign.create(tmp_path / "campaign.ledger", sample_setup("blank", 2)) as campaign:
        campaign.resolve()
        campaign.amend(tmp_path / "pious.toml", "Faith comes")
        campaign.rule("create shrine Grove", "A miracle")
        campaign.resolve()
        assert "Grove" not in write(campaign.report_document(1, "gm"))
        assert campaign.chronicle(viewer="gm").fortunes["zeal"]["Aurel"] == [(2, 2)]
        assert campaign.chart(["Grove.level"], "gm").lines == {"Grove": [(2, 1)]}
        campaign.rule("remove Grove", "A fire")
        campaign.amend("blank", "Faith goes")
        campaign.resolve()
        assert "Grove" in write(campaign.report_document(2, "gm"))
        assert "Faith goes" in write(campaign.chronicle_document(3))
        assert list(campaign.sql("select count(*) as n from realm where id = 'aurel'")) == [{"n": 4}]


def test_conditions_in_words_that_differ_only_by_a_sign_each_get_a_verdict(stored_vale):
    stored_vale.submit('if "his army > mine": tax high\nif "his army < mine": recruit troops', "Aurel")
    stored_vale.lock()
    assert [each.orders for each in stored_vale.desk().conditions] == [["tax high"], ["recruit troops"]]


def test_a_form_in_which_only_a_sign_was_changed_counts_as_filled_in(stored_vale):
    stored_vale.submit("every turn: if Brand.hexes > 3: tax high", "Aurel")
    stored_vale.resolve()
    reply = write(stored_vale.report_document(viewer="aurel"))
    reply = reply.replace("every turn: if Brand.hexes > 3", "every turn: if Brand.hexes < 3")
    [receipt] = stored_vale.submit([Message("mail", reply, is_attachment=True)]).receipts
    assert receipt.understood == ["every turn: if Brand.hexes < 3: tax high"]


def test_an_offer_whose_parties_have_all_left_the_game_is_not_listed(stored_vale):
    stored_vale.submit("offer Pact to Brand: peace", "Aurel")
    stored_vale.resolve()
    stored_vale.rule(["create realm Corvane alignment=N", "remove Aurel", "remove Brand"], "A plague")
    assert "Open offers" not in write(stored_vale.report_document(viewer="gm"))
    stored_vale.resolve()


def test_a_campaigns_own_number_called_handles_names_no_player(tmp_path):
    setup = sample_setup("houses", 2) | {"fields": {"house": {"handles": {"type": "integer", "audience": "public"}}}}
    setup["house"][0] |= {"name": "Aurel", "handles": 3}
    with Campaign.create(tmp_path / "campaign.ledger", setup) as campaign:
        post = [Message("thread", "Orders for Aurel\nask: Is all well?", author="north_wind")]
        assert campaign.draft(post).blocks and campaign.submit(post).receipts
