import pytest

from tests.table import GameTable
from tests.vale import QUIET, SETUP
from turnledger.domain.errors import Refusal


def args(table, line):
    table.submit(line, "Aurel")
    return table.state.orders["aurel"][-1].args


@pytest.mark.parametrize(
    "sum_", ["35,000", "35 000", "35.000", "35000 gp", "35000gp", "35'000 gold", "- 35,000", "35k", "35 K gp", "0.035m"]
)
def test_a_number_is_read_however_it_is_typed(vale, sum_):
    assert args(vale, f"relief {sum_}") == {"gold": 35_000}


@pytest.mark.parametrize("sum_", ["-35,000", "35km", "50%", "3.5", "1,000,00", "9" * 30, "5 + 5"])
def test_what_is_not_one_plain_number_is_refused(vale, sum_):
    with pytest.raises(Refusal, match="orders:1"):
        vale.submit(f"relief {sum_}", "Aurel")


def test_case_quotes_and_a_comment_make_no_difference(vale):
    assert args(vale, "Conduct DIPLOMACY with “Brand”.  # at last") == args(vale, "conduct diplomacy with brand")


@pytest.mark.parametrize(
    "comment", ["  # we invade", " #we invade", "# we invade", " // we invade", " <!-- we invade -->"]
)
def test_a_comment_after_free_text_reaches_no_one_else(vale, comment):
    vale.submit(f"give 5,000 to Brand: For the road{comment}", "Aurel")
    vale.resolve()
    assert vale.outcomes("gave", "brand")[0].figures["text"] == "For the road"
    assert "invade" not in str(vale.seen("brand"))


def test_a_comment_in_a_ruling_enters_no_name_or_answer(vale):
    vale.submit("ask: Who rules?", "Aurel")
    vale.resolve()
    vale.rule("set Brand name The League  # a puppet", "Nobody knows. # the lich does", answers="1/aurel/asked")
    assert vale["brand"].name == "The League"
    assert vale.outcomes("answered", "aurel")[0].figures["text"] == "Nobody knows."


def test_free_text_keeps_numbers_colours_links_and_escaped_marks(vale):
    text = "Is #3 mine? Yes: #b22222, https://example.org/a#b or"
    assert args(vale, f"ask: {text} \\# this")["text"] == f"{text} # this"


def test_a_list_takes_commas_spaces_and_the_word_and(vale):
    assert args(vale, "build roads 0101,0102 and 0103") == args(vale, "build roads 101 102 103")


def test_every_problem_is_listed_with_its_line_and_a_suggestion(vale):
    with pytest.raises(Refusal) as refused:
        vale.submit("orders for Aurel\nbuild tempel\nguard 0101\nguard 0102\nguard 0103\nsing")
    typo, third, unknown = map(str, refused.value.problems)
    assert typo.startswith("orders:2: ")
    assert 'Did you mean "temple"?' in typo
    assert third == "orders:5: Aurel has 2 actions a turn, and this is the third."
    assert unknown.startswith('orders:6: "sing" is not an order')
    assert "`action: TEXT`" in refused.value.hint
    assert "aurel" not in vale.state.orders


def test_a_line_with_two_readings_is_refused_until_its_names_are_parted():
    policies = [
        {"name": name, "level": 1, "complexity": 1, "key_skills": ["bluff"]} for name in ("Toll", "Toll for Tam")
    ]
    table = GameTable({"name": "T", "rules": "kingdom", "character": [{"name": "Tam", "level": 1}], "policy": policies})
    with pytest.raises(Refusal, match="two ways"):
        table.submit("pursue Toll for Tam with bluff", "Tam")
    table.submit('pursue "Toll" for Tam with bluff', "Tam")
    assert table.state.orders["tam"][0].args["policy"] == "toll"


def test_a_name_that_holds_a_keyword_is_still_a_name():
    table = GameTable(SETUP.replace("Brand", "March to the Sea"), QUIET)
    assert args(table, "give 5 to March to the Sea: thanks") == {
        "amount": 5,
        "actor": "march-to-the-sea",
        "text": "thanks",
    }


@pytest.mark.parametrize("dash", ["-", "–", " — ", "..", "…"])
def test_a_range_of_hexes_is_refused_and_not_read_as_its_ends(vale, dash):
    with pytest.raises(Refusal, match="may be a range"):
        vale.submit(f"build roads 0101{dash}0103", "Aurel")
    assert args(vale, f"build roads 0101{dash}0102") == {"hexes": ["0101", "0102"]}


def test_a_name_that_holds_a_colon_needs_quotes_where_it_could_be_another(vale):
    vale.rule("create realm Cinder alignment=CN", "set Cinder name Brand: the Golden")
    with pytest.raises(Refusal, match="two ways"):
        args(vale, "give 5 to Brand: the Golden")
    assert args(vale, 'give 5 to "Brand: the Golden"') == {"amount": 5, "actor": "cinder"}
    assert args(vale, 'give 5 to "Brand": the Golden') == {"amount": 5, "actor": "brand", "text": "the Golden"}
    vale.submit('Orders for "Brand: the Golden"\ntax low')
    assert "cinder" in vale.state.orders
