"""`draft` on whole threads: whose post is whose, what is written, and that `submit` takes it."""

import json

import pytest

from tests.domain.rulefile.games import play
from turnledger.commands import Refusal
from turnledger.domain import limits
from turnledger.domain.drafting.corrections import corrections as find_corrections
from turnledger.projections.draft import draft_text


def post(author, text, day=4):
    return f"Posted by {author} on {day:02} Jan 2027, 18:00\n{text}\n\n"


def orders(draft):
    return {block.key: block.orders for block in draft.blocks}


@pytest.fixture
def vale(stored_vale):
    stored_vale.rule(["set Aurel handles north_wind", "set Brand handles red_hand"], "Players")
    return stored_vale


def test_a_post_goes_to_the_actor_whose_handle_wrote_it(vale):
    thread = post("north_wind", "- Put up a temple") + post("red_hand", "We will raise more troops.", 5)
    assert orders(vale.draft(thread)) == {"aurel": ["build temple"], "brand": ["recruit troops"]}


def test_a_heading_names_the_actor_of_an_unknown_author_and_of_their_later_posts(stored_vale):
    thread = post("stranger", "The Kingdom of Aurel - Turn 1\n- Put up a temple") + post(
        "stranger", "Also, taxes low", 5
    )
    assert orders(stored_vale.draft(thread)) == {"aurel": ["build temple", "tax low"]}


def test_an_example_in_the_gms_post_is_nobodys_order(vale):
    draft = vale.draft(
        post("the_gm", 'Write orders like "build temple".') + post("north_wind", "- lower the taxes to low", 5)
    )
    assert orders(draft) == {"aurel": ["tax low"]}
    assert [(each.post.author, each.doubt) for each in draft.unplaced] == [("the_gm", False)]


def test_orders_by_nobody_known_are_a_doubt_until_the_gm_says_whose(vale):
    thread = post("lurker", "- Put up a temple") + post("red_hand", "- lower the taxes to low", 5)
    (unplaced,) = vale.draft(thread).unplaced
    assert unplaced.doubt
    assert orders(vale.draft(thread, owners={unplaced.post.where: "Aurel"}))["aurel"] == ["build temple"]


def test_one_player_cannot_post_orders_for_another(vale):
    draft = vale.draft(
        post("red_hand", "Orders for Aurel\n- Send 9k to Brand") + post("north_wind", "- lower the taxes to low", 5)
    )
    assert orders(draft) == {"aurel": ["tax low"]}
    assert "its author plays Brand" in draft.unplaced[0].reason


def test_a_post_headed_with_another_turn_is_passed_over(vale):
    vale.resolve()
    draft = vale.draft("Aurel, turn 1\n- Put up a temple\nEnd\nAurel, turn 2\n- lower the taxes to low")
    assert (orders(draft), draft.doubts) == ({"aurel": ["tax low"]}, 0)


def test_quoted_and_struck_orders_are_left_out(vale):
    text = '[quote="red_hand"]- Recruit troops[/quote]\n[s]- Build a library[/s]\n- Put up a temple'
    assert orders(vale.draft(text, "Aurel")) == {"aurel": ["build temple"]}


def test_role_play_is_private_unless_the_posts_are_public_and_never_public_from_a_spoiler(vale):
    text = "The Queen walked the granary twice.\n[spoiler]\nHer spies met under the mill that night.\n[/spoiler]"
    spies = "story: Her spies met under the mill that night."
    assert orders(vale.draft(text, "Aurel")) == {"aurel": ["story: The Queen walked the granary twice.", spies]}
    assert orders(vale.draft(text, "Aurel", public=True))["aurel"] == [
        "proclaim: The Queen walked the granary twice.",
        spies,
    ]


def test_secret_orders_make_a_block_of_their_own(vale):
    draft = vale.draft("Orders for Aurel\n- Put up a temple\nSecret orders for Aurel\n- Slip Brand 2k")
    assert orders(draft) == {"aurel": ["build temple"], "aurel/secret": ["give 2,000 to Brand"]}


def test_an_edit_changes_an_order_that_is_on_the_record_and_keeps_the_rest(vale):
    vale.submit("build temple\ntax low", "Aurel")
    draft = vale.draft("EDIT: a library instead of the temple", "Aurel")
    assert orders(draft) == {"aurel": ["build library", "tax low"]}


def test_drafting_a_thread_again_after_submitting_it_doubles_nothing(vale):
    thread = post("north_wind", "The Queen walked the granary twice.\n- Send 5k to Brand") + post(
        "red_hand", "tax low", 5
    )
    first = vale.draft(thread)
    vale.submit(draft_text(first))
    assert orders(vale.draft(thread)) == orders(first)


def test_the_posts_of_an_earlier_turn_are_passed_over_when_the_thread_is_pasted_again(vale):
    first = post("red_hand", "- Raise more troops") + post("north_wind", "- Send 5k to Brand", 5)
    vale.submit(draft_text(vale.draft(first)))
    vale.resolve()
    draft = vale.draft(first + post("north_wind", "Also put up a temple.", 12))
    assert orders(draft) == {"aurel": ["build temple"]}
    assert [each.reason for each in draft.unplaced] == ["It belongs to an earlier turn."] * 2


def test_a_mended_draft_replaces_the_one_that_was_submitted(vale):
    text = draft_text(vale.draft(post("north_wind", "- Put up a temple") + post("red_hand", "Good luck", 5)))
    vale.submit(text)
    (receipt,) = vale.submit(text.replace("\nbuild temple", "\nbuild library")).receipts
    assert (receipt.understood, receipt.replaced) == (["build library"], ["build temple"])


def test_withdrawing_the_only_order_gives_an_empty_block(vale):
    vale.submit("build temple", "Aurel")
    (receipt,) = vale.submit(draft_text(vale.draft("Scratch the temple.", "Aurel"))).receipts
    assert (receipt.understood, receipt.replaced) == ([], ["build temple"])


def test_a_post_with_only_doubts_leaves_the_orders_on_the_record_alone(vale):
    vale.submit("build temple", "Aurel")
    (receipt,) = vale.submit(draft_text(vale.draft("Maybe we will recruit troops.", "Aurel"))).receipts
    assert receipt.understood == ["build temple"]


def test_same_as_last_turn_is_spelled_out(vale):
    vale.submit("relief 1000", "Aurel")
    vale.resolve()
    assert orders(vale.draft("Same as last turn, please.", "Aurel")) == {"aurel": ["relief 1000"]}


def test_a_block_of_nothing_but_doubts_files_nothing(vale):
    thread = post("north_wind", "- Hold a festival") + post("red_hand", "tax low", 5)
    assert [receipt.name for receipt in vale.submit(draft_text(vale.draft(thread))).receipts] == ["Brand"]


def test_the_command_writes_a_file_that_submit_takes_and_records_nothing_itself(vale, shell, tmp_path):
    (tmp_path / "thread.txt").write_text(
        post("north_wind", "- Put up a temple\n- Hold a festival") + post("red_hand", "ok", 5)
    )
    head = vale.head
    assert "1 line for 1 actor, with 1 doubt" in shell("draft", "thread.txt", "-o", "orders.txt")
    assert vale.head == head
    text = (tmp_path / "orders.txt").read_text()
    assert "# > Put up a temple\nbuild temple\n# ? Hold a festival\n" in text
    (tmp_path / "orders.txt").write_text(text.replace("#   hold simple", "   hold simple"))
    (receipt,) = json.loads(shell("submit", "orders.txt", "--json"))["receipts"]
    assert receipt["understood"] == ["build temple", "hold simple festival"]
    assert json.loads(shell("draft", "thread.txt", "--json"))["doubts"] == 1


def test_a_refused_thread_leads_to_draft_and_the_draft_back_to_submit(vale, shell, tmp_path):
    prose = "Orders for Aurel\nThe Queen is worried.\n- Put up a temple\n- Hold a festival"
    (tmp_path / "thread.txt").write_text(post("north_wind", prose))
    assert "`turnledger draft FILE -o orders.txt`" in shell("submit", "thread.txt", status=1)
    assert "draft" not in shell("submit", "--as", "Aurel", "-", stdin="build tempel", status=1)
    assert "`turnledger submit orders.txt`" in shell("draft", "thread.txt", "-o", "orders.txt")
    assert "Ignored" not in shell("submit", "orders.txt")


def test_a_thread_past_the_limit_is_refused(vale, monkeypatch):
    monkeypatch.setattr(limits, "DRAFT_LENGTH", 10)
    with pytest.raises(Refusal, match="more than 10 characters"):
        vale.draft("We will put up a temple.", "Aurel")


def test_corrections_are_offered_only_for_lines_that_would_be_refused(vale):
    assert vale.corrections("Aurel", ["tax low", "put up a tempel"]) == {"put up a tempel": ["build temple"]}


def test_a_paragraph_that_is_too_long_to_read_is_a_doubt_and_is_not_cut_short(vale):
    draft = vale.draft(post("north_wind", "The rain fell on the hills. " * 200 + "We will build a temple."))
    assert (draft.doubts, orders(draft)) == (1, {"aurel": []})


def test_a_slip_in_one_word_of_a_rule_files_row_is_mended():
    game = play('[tables]\ngood = ["Black Pepper"]\n[actions.buy]\nwrite = "buy {amount} {good}"')
    assert find_corrections(game.view("aurel"), ["buy 5 peper"]) == {"buy 5 peper": ["buy 5 Black Pepper"]}
