import pytest

from turnledger.domain.dice_pools import read_pool
from turnledger.domain.errors import Illegal


@pytest.mark.parametrize(
    ("notation", "faces", "worth"),
    [
        ("2d6", [3, 4], 7),
        ("D%", [73], 73),
        ("4d6kh3", [1, 6, 3, 4], 13),
        ("4d6 k3", [1, 6, 3, 4], 13),
        ("4d6d1", [1, 6, 3, 4], 13),
        ("4d6dh1", [1, 6, 3, 4], 8),
        ("2d20kl", [17, 4], 4),
        ("3d6!", [6, 2, 6, 6, 1, 3], 24),
        ("1d10!9", [9, 10, 8], 27),
        ("2d6r1", [1, 5, 1, 3], 8),
        ("2d6ro1", [1, 5, 1], 6),
        ("2d6r<=2", [2, 5, 1, 3], 8),
        ("4dF", [1, 1, 2, 3], -1),
        ("5d10>=7", [7, 6, 10, 1, 8], 3),
        ("3d10>=7!", [10, 7, 1, 9], 3),
        ("1d6!", [6] * 21, 126),
    ],
)
def test_the_usual_notation_is_read(notation, faces, worth):
    pool = read_pool(notation)
    assert pool.faces_used([*faces, 2, 2]) == len(faces)
    assert pool.faces_used(faces[:-1]) is None
    assert pool.worth(faces) == worth


@pytest.mark.parametrize(
    "notation",
    ["0d6", "d0", "1001d6", "d1000001", "2d6kh3", "2d6d2", "d1!", "d6r<7", "101d6!", "5d10!>=7", "4d6kh3kl1", "4dF!"],
)
def test_senseless_or_endless_dice_are_refused(notation):
    with pytest.raises(Illegal):
        read_pool(notation)
