import pytest

from turnledger.domain.errors import Illegal
from turnledger.domain.schema.numbers import NUMBER, read_number

THIRTY_FIVE_THOUSAND = [
    *["35000", "35,000", "35.000", "35 000", "35\u00a0000", "35\u202f000", "35\u2009000", "35'000", "35’000"],
    *["35_000", "+35,000", "35000.0", "35,000.00", "35.000,00", "3.5E+04", "3,5e4", "٣٥٬٠٠٠", "３５，０００"],
]


@pytest.mark.parametrize("typed", THIRTY_FIVE_THOUSAND)
def test_a_whole_number_reads_the_same_in_every_spelling(typed):
    value = read_number(typed, whole=True)
    assert (value, type(value)) == (35_000, int)
    assert NUMBER.match(f"give {typed}, please", 5)[0] == typed


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("8,5", "8.5"), (".5", "0.5"), ("1.234,5", "1234.5"), ("1,234.5", "1234.5"), ("0,250", "0.250")],
        *[("−2.5", "-2.5"), ("1,00,000", "100000"), ("1 250", "1250"), ("1234.567", "1234.567")],
        *[("1,250,000", "1250000"), ("1.250E+03", "1250"), ("1.2E+06", "1200000"), ("-0", "0")],
    ],
)
def test_a_fraction_takes_a_point_or_a_comma(typed, value):
    assert str(read_number(typed, whole=False)) == value


@pytest.mark.parametrize(
    ("typed", "advice"), [("1,250", "1250 or 1.25."), ("1.125", "1125 or 1.1250."), ("10.000", "10000 or 10.")]
)
def test_two_readings_are_refused_with_a_spelling_for_each(typed, advice):
    with pytest.raises(Illegal, match=f"Write {advice}$"):
        read_number(typed, whole=False)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(typed, "not a whole number") for typed in ("1.5", "3,25", "0.500", "1e-3")],
        *[(typed, "not a number") for typed in ("", "many", "1,2,3", "1.234.5", "12 34", "10²", "NaN", "5%")],
        *[(typed, "largest") for typed in ("1000000000000001", "1e999999999", "9" * 100_000)],
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_whole_number_is_refused_with_its_cause(typed, cause):
    with pytest.raises(Illegal, match=cause):
        read_number(typed, whole=True)


def test_a_space_joins_only_groups_of_three():
    assert NUMBER.match("5 0304")[0] == "5"
    assert NUMBER.match("5 30")[0] == "5"
