import pytest

from turnledger.domain.dice import face_total
from turnledger.domain.errors import Refusal


def test_kept_dice_are_the_highest_or_the_lowest():
    assert (face_total([1, 6, 3, 4], 3), face_total([1, 6, 3, 4], -1)) == (13, 1)


def test_the_last_matching_line_of_a_dice_file_wins(vale):
    vale.resolve("aurel/hardship = 3\n*/hardship = 19  # all of them\nBrand/Hardship = 17")
    rolls = vale.rolls()
    assert (rolls["aurel/hardship"].faces, rolls["brand/hardship"].faces) == ([19], [17])
    assert rolls["aurel/hardship"].source == "table"


def test_a_line_covers_a_rolls_repeats_unless_a_later_one_names_them(vale):
    vale.submit("conduct diplomacy with Brand\nconduct diplomacy with Brand", "Aurel")
    vale.resolve("aurel/diplomacy/brand = 2")
    assert vale.rolls()["aurel/diplomacy/brand#2"].faces == [2]
    vale.submit("conduct diplomacy with Brand\nconduct diplomacy with Brand", "Aurel")
    vale.resolve("aurel/diplomacy/* = 2\naurel/diplomacy/brand#2 = 3")
    assert [vale.rolls()[f"aurel/diplomacy/brand{n}"].faces for n in ("", "#2")] == [[2], [3]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("aurel/hardship = 21", "1d20, which cannot show 21"),
        ("aurel/hardship = 3 4", "cannot show 3 4"),
        ("aurel/hardshp = 3", 'matches no roll that was made. Did you mean "aurel/hardship"'),
        ("aurel/hardship 3", "is not a roll's id"),
    ],
)
def test_a_bad_line_of_dice_is_refused_by_its_number(vale, line, message):
    with pytest.raises(Refusal, match=f"dice:6: .*{message}"):
        vale.resolve(line)
