import pytest

from turnledger.domain.ids import slug


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Enticing Vintage", "enticing-vintage"),
        ("Thieves’ Guild", "thieves-guild"),
        ("  D'Arcy -- the  Bold! ", "darcy-the-bold"),
        ("Straße", "strasse"),
        ("Ｋｙｏｔｏ ２", "kyoto-2"),
        ("Cafe\u0301", "café"),
        ("Au\u200brel", "aurel"),
        ("मगध राज्य", "मगध-राज्य"),
        ("Великий Новгород", "великий-новгород"),
    ],
)
def test_an_id_is_the_letters_and_digits_of_a_name_folded(name, expected):
    assert slug(name) == expected
    assert slug(expected) == expected
