from decimal import Decimal

import pytest

from tests.domain.rulefile.games import compiled, mistakes, play, step
from turnledger.domain.errors import Refusal
from turnledger.projections.arithmetic import workings


def test_a_number_stops_at_its_bounds_and_a_fraction_is_rounded_down():
    game = play(step("add 20 to fame", "add 5 / 2 to gold", "subtract 3 / 2 from gold"))
    game.resolve()
    assert (game["Aurel"].fame, game["Aurel"].gold) == (9, 11)


def test_a_decimal_field_keeps_six_places():
    game = play('rate = 0.5\nthird = { formula = "rate / 3", type = "decimal" }\n' + step("add 1 / 3 to rate"))
    game.resolve()
    assert (game["Aurel"].rate, game["Aurel"].third) == (Decimal("0.833333"), Decimal("0.277777"))


def test_a_sentence_tells_of_the_changes_before_it_and_keeps_their_arithmetic():
    game = play(
        step("let tax = fame * 3 + 1", "add tax to gold", "say: {me} gathers {tax|coin|coins}.", "add 1 to fame")
    )
    game.resolve()
    assert game.sentences("aurel")[:2] == ["Aurel gathers 4 coins.", "Test (Aurel: fame +1)."]
    first = game.outcomes(viewer="aurel")[0]
    assert [change.after for change in first.changes] == [14]
    assert list(workings(first.figures["gold"])) == ["4 tax [1 fame × 3 + 1] = 4"]


def test_conditions_loops_and_stop():
    lines = [
        "let bought = 0",
        "repeat 100 times while gold >= 2 + bought:",
        "    subtract 2 + bought from gold; add 1 to bought",
        "if bought > 3: set fame to 9",
        "else if bought = 3:",
        "    set fame to 5",
        "    stop",
        "else: set fame to 0",
        "set fame to 2",
    ]
    game = play(step(*lines))
    game.resolve()
    assert (game["Aurel"].gold, game["Aurel"].fame) == (1, 5)


def test_a_change_for_some_turns_is_taken_back():
    game = play('[actions.parade]\ndo = "add 20 to fame for 2 turns; add 1 to gold for 1 turn"')
    game.submit("parade", "Aurel")
    game.resolve()
    assert (game["Aurel"].fame, game["Aurel"].gold) == (9, 10)
    game.resolve()
    assert game["Aurel"].fame == 1


def test_results_go_by_the_margin():
    game = play("""
        [actions.boast]
        check = "1d6 + fame vs 4"
        results."2 or more" = "add 3 to gold"
        results."0 to 1" = "add 1 to gold"
        failure = "subtract 1 from gold"
    """)
    game.submit("boast\nboast\nboast", "Aurel")
    game.resolve("aurel/boast = 6\naurel/boast#2 = 3\naurel/boast#3 = 1")
    assert game["Aurel"].gold == 13


def test_an_action_with_no_effects_is_paid_for_and_left_to_the_gm():
    game = play('[actions.scheme]\nwrite = "scheme: {text}"\ncost = { gold = 4 }')
    game.submit("scheme: Poison the well", "Aurel")
    game.resolve()
    assert (game["Aurel"].gold, game.questions()) == (6, ["1/aurel/acted"])


def test_an_action_that_takes_turns_is_paid_for_at_once_and_ends_later():
    game = play("""
        [actions.build]
        write = "build {amount} towers"
        cost = { gold = "2 * amount" }
        turns = 3
        do = "add amount to fame"
    """)
    game.submit("build 2 towers", "Aurel")
    for _ in range(2):
        game.resolve()
    assert (game["Aurel"].gold, game["Aurel"].fame) == (6, 1)
    assert [sheet.rows for sheet in game.rules.sheets(game.view("aurel"))][-1] == [("Aurel", "build 2 towers", 3)]
    assert [sheet.rows for sheet in game.rules.sheets(game.view("brand"))][-1] == []
    game.resolve()
    assert game["Aurel"].fame == 3


def test_a_need_that_could_come_true_only_warns_and_one_that_cannot_refuses():
    game = play("""
        [actions.raid]
        write = "raid {realm}"
        per = "realm"
        needs = ["realm != me else: Not yourself.", "fame >= 2 else: {me} has only {fame} fame."]
        do = "stop"
    """)
    with pytest.raises(Refusal, match="Not yourself"):
        game.submit("raid Aurel", "Aurel")
    with pytest.raises(Refusal, match="1 such order a turn for each realm"):
        game.submit("raid Brand\nraid Brand", "Aurel")
    assert game.submit("raid Brand", "Aurel") == ["Aurel has only 1 fame."]


def test_a_threshold_runs_when_it_is_crossed_and_again_only_after_coming_back():
    game = play('[thresholds.renown]\nwhen = "fame >= 5"\ndo = "add 100 to gold"')
    game.rule("set Aurel fame 5")
    game.resolve()
    game.rule("set Aurel fame 6")
    assert game["Aurel"].gold == 110
    game.rule("set Aurel fame 1")
    game.rule("set Aurel fame 7")
    assert game["Aurel"].gold == 210


def test_a_named_ruling_rolls_and_acts_for_its_first_player():
    game = play("""
        [rulings.raid]
        write = "raid {raider} {victim}"
        takes = { raider = "realm", victim = "realm" }
        needs = "raider != victim else: A realm cannot raid itself."
        check = "1d6 + fame vs 2"
        success = "subtract 3 from victim.gold; add 3 to gold; announce: {me} raids {victim}."
    """)
    game.rule("raid Aurel Brand")
    assert (game["Aurel"].gold, game["Brand"].gold, list(game.rolls())) == (13, 7, ["aurel/raid/brand"])
    with pytest.raises(Refusal, match="cannot raid itself"):
        game.rule("raid Aurel Aurel")


def test_a_house_rule_changes_a_number_or_a_cell():
    tables = '[numbers]\nrate = 2\n[tables]\nunit = """\nname | pay\nGuard | 3\n"""\n'
    game = play(tables + step("add rate * Guard.pay to gold"))
    game.rule("table rate 5", "table unit.guard.pay 10")
    game.resolve()
    assert game["Aurel"].gold == 60


def test_the_gms_formulas_use_the_files_own_names():
    game = play('[formulas]\n"tithe(part)" = "gold / part"\n[tables]\nrank = """\nrange | pay\n0-4 | 1\n5+ | 7\n"""')
    game.rule("add every realm gold tithe(5) + rank[fame].pay")
    assert game["Brand"].gold == 13


def test_a_named_formula_in_a_where_is_worked_out_for_the_item():
    game = play('[formulas]\nworth = "gold + fame"\n' + step("set fame to count(realm where worth > 20)"))
    game.rule("set Brand gold 50")
    game.resolve()
    assert game["Aurel"].fame == 1


def test_exploding_dice_can_be_thrown_at_a_table():
    game = play(step("roll luck = 1d6!", "add luck to gold"))
    game.resolve("*/luck = 6 6 2")
    assert game["Aurel"].gold == 24
    with pytest.raises(Refusal, match="1d6!, which cannot show 6"):
        game.resolve("*/luck = 6")


def test_a_calendar_counts_seasons_or_years():
    seasons = play('[calendar]\nseasons = ["Wet", "Dry"]\nfirst = 300').rules
    assert [seasons.date(None, turn).label for turn in (1, 2, 3)] == ["Wet, year 300", "Dry, year 300", "Wet, year 301"]
    assert play("[calendar]\nfirst = 1000\nstep = 10").rules.date(None, 3).label == "Year 1020"


def test_a_sentence_has_other_wordings_that_change_neither_its_record_nor_the_rulebook():
    sentence = "if gold > 0: say: {me} has {gold - 1} or {gold + 1} (or so."
    plain, varied = (compiled(step(sentence, *more)) for more in ((), ("  or: {gold + 1} #1 for {me}.", "OR: Rich.")))
    assert (varied.facts, varied.articles) == (plain.facts, plain.articles)
    assert list(varied.storytelling.wordings.values()) == [
        ("{actor} has {gold_1} or {gold_1_} (or so.", "{gold_1_} #1 for {actor}.", "Rich.")
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["announce: {me} is rich.", "or: {me} has {gold}."], "The first wording does not show {gold}"),
        (["add 1 to gold", "or: {me} is rich."], "another wording of the sentence on the line above"),
        (["say: {me} is rich.", "or:"], "another wording of the sentence on the line above"),
    ],
)
def test_another_wording_follows_a_sentence_and_shows_only_its_values(lines, message):
    [problem] = mistakes(step(*lines))
    assert message in problem.message
