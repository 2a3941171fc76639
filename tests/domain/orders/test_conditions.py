"""`else`, `if` and `for N turns`."""

import pytest

from tests.courts import courts, last_sentences, play, refused, treaties
from tests.domain.rules.houses.court import court
from tests.domain.rules.kingdom.march import march
from tests.domain.rules.provinces.coast import coast, projects
from tests.domain.rules.regents.marches import marches
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.domain.orders.verdicts import unjudged, verdict_event


@pytest.fixture
def table():
    return courts()


def gifts(table):
    return [outcome.figures["sum"]["="] for outcome in table.outcomes("gave")]


def record(table, event):
    game = table._game()
    game.emit(event)
    table._keep(game)


def test_the_second_order_runs_only_if_the_first_cannot(table):
    play(table, aurel="give 5 to Brand else give 6 to Brand\ngive 900,000 to Brand else give 7 to Brand")
    assert (gifts(table), table.failures()) == ([5, 7], [])
    assert last_sentences(table, "aurel", "order_") == [
        "Aurel cannot carry out “give 900,000 to Brand”. That costs 900,000 gold, and Aurel has 499,995 gold. "
        "Next comes “give 7 to Brand”."
    ]
    assert last_sentences(table, "brand", "order_") == []


def test_an_order_that_fails_as_it_runs_falls_back_and_the_two_use_one_action(table):
    table.rule("set Aurel treasury 0")
    play(table, aurel="build palace else action: Beg\nbuild temple else tell Brand: We are poor")
    assert (table.questions(), len(last_sentences(table, "brand", "letter"))) == (["1/aurel/acted"], 1)
    refused(table, "2 actions a turn", aurel="recruit\naction: One\ntax high else action: Two")


def test_the_last_alternative_fails_as_any_order_does(table):
    play(table, aurel="give 900,000 to Brand else give 800,000 to Brand")
    assert table.failures() == ["That costs 800,000 gold, and Aurel has 500,000 gold."]


def test_a_free_fallback_is_decided_in_time_to_take_effect(table):
    play(table, aurel="if treasury < 0: recruit else tax high")
    assert [each.figures["rate"] for each in table.outcomes(viewer="aurel") if "income" in each.figures] == ["high"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("recruit else build tempel", 'Did you mean "temple"'),
        ("build tempel else recruit", 'Did you mean "temple"'),
        ("recruit else give 5 to Aurel", "As for `else give 5 to Aurel`: A gift"),
        ("recruit else", "missing after `else`"),
        ("if Brand.treasury > 5: recruit", "treasury"),
        ("if 1d6 > 3: recruit", "rolls no dice"),
        ("if Brand marches north: recruit", "put the condition in quotes"),
        ("if Brand.hexes > 2 recruit", "or the colon after it"),
        ("if hexes > 2: for 3 turns: recruit", "Start the line with"),
        ("for 0 turns: recruit", "1 to 1,000 turns"),
        (" else ".join(["recruit"] * 6), "at most 5 orders"),
    ],
)
def test_every_part_of_a_line_is_checked_when_it_is_filed(table, line, why):
    refused(table, why, aurel=line)


def test_a_condition_cannot_probe_a_hidden_field(table):
    def refusal():
        with pytest.raises(Refusal) as caught:
            table.submit("if Brand.treasury > 200,000: recruit", "aurel")
        return str(caught.value)

    before = refusal()
    table.rule("set Brand treasury 1")
    assert refusal() == before


def test_a_formula_is_tested_when_its_order_is_due_and_the_report_says_why(table):
    play(table, aurel="attack 0201", brand="if Brand.hexes < 3: action: Mourn\nelse action: Feast")
    assert [each.figures["text"] for each in table.outcomes("acted")] == ["Mourn"]
    assert last_sentences(table, "brand", "order_") == [
        "Brand goes ahead with “action: Mourn”. The condition “Brand.hexes < 3” holds (hexes of Brand: 2)."
    ]


def test_a_standing_condition_follows_a_renamed_realm(table):
    play(table, aurel="every turn: if Brand.hexes > 3: give 1 to Brand else give 2 to Brand")
    assert gifts(table) == [2]
    table.rule("set Brand name Greater Brand", "set 0102 owner Brand")
    table.resolve()
    assert gifts(table) == [1]


def test_else_inside_free_text_is_text_and_draws_a_warning(table):
    [warning] = play(table, aurel="action: Parley else recruit")
    assert warning.startswith('"else recruit" is read as part of the text')
    assert table.outcomes("acted")[0].figures["text"] == "Parley else recruit"


def test_an_order_for_some_turns_ends_by_itself(table):
    table.submit("for three turns: give 1 to Brand\nfor 1 turn: give 2 to Brand", "aurel")
    seen = []
    for _ in range(4):
        table.resolve()
        seen.append(gifts(table))
    assert seen == [[1, 2], [1], [1], []]


def test_an_offer_can_be_declined_if_it_cannot_be_accepted(table):
    play(table, aurel="offer Pact to Brand: they pay 9,000,000")
    play(table, brand="accept Pact else decline Pact")
    assert (treaties(table), len(table.outcomes("treaty_offer_declined"))) == ({}, 1)


def test_a_condition_in_words_runs_only_on_a_yes_given_after_the_lock(table):
    table.submit('if "Brand marches: north": give 1 to Brand\nif "It rains": give 2 to Brand', "aurel")
    table.submit('if "It rains": give 3 to Aurel else give 4 to Aurel', "brand")
    marching, rain, unanswered = (condition.id for condition in unjudged(table.state))
    with pytest.raises(Refusal, match="once orders are locked"):
        verdict_event(table.state, {marching: True})
    record(table, ev.Locked("1/gm/lock"))
    record(table, verdict_event(table.state, {marching: True, rain: False}))
    assert (table.seen("aurel"), [condition.id for condition in unjudged(table.state)]) == ([], [unanswered])
    table.resolve()
    assert gifts(table) == [1, 4]
    assert (
        last_sentences(table, "aurel", "order_")[1]
        == "Aurel passes over “give 2 to Brand”. To “It rains”, the GM said no."
    )


def test_an_unlock_takes_the_verdicts_back(table):
    table.submit('if "It rains": give 2 to Brand', "aurel")
    record(table, ev.Locked("1/gm/lock"))
    record(table, verdict_event(table.state, {unjudged(table.state)[0].id: True}))
    record(table, ev.Unlocked("1/gm/unlock", "late orders"))
    assert len(unjudged(table.state)) == 1


def test_a_house_takes_the_turn_whose_condition_holds_even_in_an_earlier_week():
    table = court()
    table.submit("if chi > 9: week 2 offensive chi: Pray\nelse week 1 offensive military: Drill", "ash")
    table.resolve(through="week-1")
    assert [each.figures["text"] for each in table.outcomes("turn_taken")] == ["Drill"]
    table.resolve()
    assert table.outcomes("turn_taken") == []


def test_no_mix_of_alternatives_gets_round_a_rule():
    first = "week 1 offensive chi: A\nelse week 2 defensive military: B"
    second = "week 2 defensive military: C\nelse week 1 offensive chi: D"
    refused(court(), "one (offensive|defensive) turn a month", ash=f"{first}\n{second}")


def test_a_character_makes_only_the_check_that_was_chosen():
    table = march()
    play(table, ilse="if level > 4: pursue Roads with history else pursue Wells with nature")
    assert [each["policy"] for each in table.entities().values() if each["kind"] == "undertaking"] == ["wells"]


def test_a_province_turns_to_other_work_when_the_first_costs_too_much():
    table = coast({"river": True}, treasury=20_000)
    play(table, meridia="Harrow: construct training center else Harrow: establish orphanages")
    assert (list(projects(table)), table.failures()) == (["establish orphanages"], [])


def test_a_regent_falls_back_within_the_same_round():
    table = marches()
    play(table, corvane="rule law in Eastmarch else create law in Eastmarch\ncreate temple in Eastmarch")
    assert [each.phase for each in table.outcomes("attempted")] == ["round-1", "round-2"]


def test_a_fallback_that_its_phase_only_reads_is_not_reported_as_late():
    table = coast({"improvements": ["public schools"]})
    lines = "Harrow: establish orphanages\nif 1 = 2: ask: Why?\nelse Harrow: school helps establish orphanages"
    play(table, meridia=lines)
    assert table.failures() == []
