"""A slip is named once, with the way on, and a player's comment goes no further than the block."""

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.intake.files import strip_fence
from turnledger.commands.intake.setups import setup_from
from turnledger.commands.samples import sample_setup
from turnledger.domain.founding.setup import found
from turnledger.domain.toml import read_toml


def test_a_failed_order_is_quoted_without_its_comment_and_free_text_whole(vale):
    vale.submit("give 9,000,000 to Brand  # to lull him\nask: Is #3 mine?", "Aurel")
    vale.resolve()
    assert [failed.figures["order"] for failed in vale.outcomes("order_failed")] == ["give 9,000,000 to Brand"]
    assert any("Is #3 mine?" in sentence for sentence in vale.sentences())


def test_an_unknown_column_is_one_problem_that_says_how_to_keep_it():
    sheets = {"h.csv": b"id,terrain,remarks\n0101,hill,wet\n0102,hill,dry"}
    with pytest.raises(Refusal) as refused:
        found(setup_from("s.toml", b'rules = "dominions"\nhex = "h.csv"', sheets))
    (problem,) = (problem for problem in refused.value.problems if "remarks" in problem.message)
    assert problem.where == "h.csv, row 2, column C"
    assert 'remarks = "text" under [fields.hex]' in problem.message


def test_skipping_bad_blocks_is_offered_only_where_some_are_clean(vale):
    for clean in ("", "orders for Brand\nask: Why?\n"):
        with pytest.raises(Refusal) as refused:
            vale.submit(f"{clean}orders for Aurel\nfly")
        assert ("--skip-bad" in refused.value.hint) == bool(clean)


def test_a_dice_file_of_comments_alone_is_refused(stored_vale):
    with pytest.raises(Refusal, match="no dice"):
        stored_vale.resolve(dice="# aurel/discontent = 1\n")


def test_any_toml_may_come_in_a_code_fence():
    assert read_toml("t.toml", strip_fence('```toml\na = "b"\n```\n')) == ({"a": "b"}, {("a",): 2})


def test_a_key_of_several_words_stays_inside_its_map_when_an_entity_is_created(tmp_path):
    with Campaign.create(tmp_path / "campaign.ledger", sample_setup("provinces", 1)) as campaign:
        campaign.rule("create goal Fair action=economy effects=wealth=1; trade center=1 progress=4", "a new goal")
        fair = campaign.show("fair").entities["fair"]
    assert (len(fair["effects"]), fair["progress"]) == (2, 4)
