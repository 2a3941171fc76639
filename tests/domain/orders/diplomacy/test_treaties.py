"""Offers, and the treaties that come of them."""

from itertools import permutations

import pytest

from tests.courts import agree, courts, last_sentences, play, refused, treaties, treaty_payments


@pytest.fixture
def table():
    return courts()


def test_a_letter_reaches_only_its_readers(table):
    play(table, aurel="tell Brand: Dear cousin; meet me at 0201, or else")
    assert last_sentences(table, "brand", "letter") == [
        "Aurel writes to Brand: “Dear cousin; meet me at 0201, or else”"
    ]
    assert (
        last_sentences(table, "gm", "letter")
        == last_sentences(table, "aurel", "letter")
        == last_sentences(table, "brand", "letter")
    )
    assert "cousin" not in repr(table.seen("corvane") + table.seen("public"))
    refused(table, "goes to someone else", aurel="tell Brand, Aurel: Hello")


def test_an_offer_is_open_for_the_three_turns_after_its_own(table):
    table.submit("offer Pact to Brand: peace", "aurel")
    refused(table, "once it has come in your report", brand="accept Pact")
    table.resolve()
    assert (treaties(table, "brand"), treaties(table, "corvane")) == ({"Pact": "offered"}, {})
    for _ in range(2):
        table.resolve()
    assert treaties(table) == {"Pact": "offered"}
    table.resolve()
    assert (treaties(table), last_sentences(table, "brand")) == ({}, ["The offer of “Pact” lapses."])


def test_a_loan_pays_each_turn_and_stops_on_time(table):
    agree(table, "we pay 90,000; they pay 40,000 a turn; for 3 turns")
    assert treaty_payments(table) == {"aurel": -50_000, "brand": 50_000}
    assert treaties(table, "public") == {"Pact": "in force"}
    for _ in range(2):
        table.resolve()
        assert treaty_payments(table) == {"aurel": 40_000, "brand": -40_000}
    assert treaties(table) == {}
    assert last_sentences(table, "public") == ["“Pact” has run its course, and binds Aurel and Brand no more."]
    table.resolve()
    assert treaty_payments(table) == {}


def test_land_is_sold_only_if_the_price_can_be_paid(table):
    play(table, aurel="offer Sale to Brand: we pay 400,000; they cede 0201")
    table.rule("set Aurel treasury 399,999")
    play(table, brand="accept Sale")
    assert (table["0201"].owner, treaty_payments(table), treaties(table)) == ("brand", {}, {"Sale": "offered"})
    assert "“Sale” is not concluded, and nothing changes hands. Aurel cannot pay." in last_sentences(table, "aurel")
    assert table.failures() == ["Aurel cannot pay."]
    table.rule("set Aurel treasury 400,000")
    play(table, brand="accept Sale")
    assert (table["0201"].owner, treaty_payments(table), treaties(table)) == (
        "aurel",
        {"aurel": -400_000, "brand": 400_000},
        {},
    )


def test_no_price_is_paid_for_land_that_has_gone(table):
    play(table, aurel="offer Sale to Brand: we pay 1000; they cede 0302, 0201")
    table.rule("set 0201 owner Corvane")
    assert play(table, brand="accept Sale") == ["Brand does not hold 0201."]
    assert (treaty_payments(table), table["0302"].owner) == ({}, "brand")


def test_a_ceded_capital_moves(table):
    agree(table, "they cede 0301")
    assert (table["0301"].owner, table["Brand"].capital) == ("aurel", "0201")


def test_a_default_is_told_to_the_parties_and_withholds_the_other_side(table):
    agree(table, "we pay 10 a turn; they pay 1,000 a turn")
    table.rule("set Brand treasury 989")
    table.resolve()
    default = ["Brand defaults on “Pact”, and does not pay the 1,000 gold due to Aurel."]
    assert (
        treaty_payments(table),
        last_sentences(table, "aurel"),
        last_sentences(table, "brand"),
        last_sentences(table, "corvane"),
    ) == (
        {},
        default,
        default,
        [],
    )
    assert treaties(table) == {"Pact": "in force"}


def test_a_gift_can_save_a_payer_from_default_and_cannot_be_used_to_dodge(table):
    agree(table, "they pay 1,000 a turn")
    table.rule("set Brand treasury 0")
    play(table, corvane="give 1000 to Brand")
    assert treaty_payments(table)["aurel"] == 1000
    table.rule("set Brand treasury 1000")
    play(table, brand="give 1000 to Corvane")
    assert (treaty_payments(table)["aurel"], len(table.failures())) == (1000, 1)


@pytest.mark.parametrize("first", ["aurel", "brand"])
@pytest.mark.parametrize(
    ("orders", "status"),
    [
        ("offer Pact to Brand: peace; they pay 9,000", "offered"),
        ("withdraw Pact", None),
        ("offer Pact to Brand: peace", "in force"),
    ],
)
def test_an_acceptance_that_crosses_a_change_binds_nobody_to_the_new_terms(table, first, orders, status):
    play(table, aurel="offer Pact to Brand: peace")
    both = {"aurel": orders, "brand": "accept Pact"}
    play(table, **{first: both[first]} | both)
    assert (treaties(table).get("Pact"), treaty_payments(table)) == (status, {})
    assert len(table.failures()) == (status != "in force")


def test_a_ruling_cannot_change_the_terms_under_an_acceptance(table):
    play(table, aurel="offer Pact to Brand: peace")
    table.submit("accept Pact", "brand")
    table.rule("set Pact secret yes")
    table.resolve()
    assert table.failures() == ["The terms of “Pact” have changed, so it must be accepted anew."]


def test_crossing_offers_of_the_same_terms_make_one_treaty():
    offers = {
        "aurel": "offer Pact to Brand: peace; we pay 5 a turn",
        "brand": "offer pact to Aurel: they pay 5 a turn; peace",
    }
    for actors in permutations(offers):
        play(table := courts(), **{actor: offers[actor] for actor in actors})
        assert (treaties(table), treaty_payments(table)) == ({"Pact": "in force"}, {"aurel": -5, "brand": 5})


def test_a_counter_offer_replaces_the_offer(table):
    play(table, aurel="offer Pact to Brand: peace; they pay 100")
    play(table, brand="offer Pact to Aurel: peace; we pay 50")
    refused(table, "No offer", brand="accept Pact")
    play(table, aurel="accept Pact")
    assert treaty_payments(table) == {"aurel": 50, "brand": -50}


def test_two_offers_of_one_name_must_be_told_apart(table):
    play(table, aurel="offer Pact to Brand: peace", corvane="offer Pact to Brand: we pay 7")
    refused(table, "`accept treaty Pact from Aurel` or `accept treaty Pact from Corvane`", brand="accept Pact")
    refused(table, "contradicts", brand="accept Pact from Aurel\ndecline Pact from Aurel")
    play(table, brand="accept Pact from Corvane\ndecline Pact from Aurel")
    assert (treaty_payments(table)["brand"], treaties(table)) == (7, {})


def test_a_league_needs_every_party_and_outlives_one_that_leaves(table):
    play(table, aurel="offer League to Brand and Corvane: peace; they pay 10 a turn; Brand cedes 0302 to Corvane")
    play(table, brand="accept League")
    assert treaties(table) == {"League": "offered"}
    play(table, corvane="accept League")
    assert (treaty_payments(table), table["0302"].owner) == ({"aurel": 20, "brand": -10, "corvane": -10}, "corvane")
    play(table, brand="break League")
    assert (treaty_payments(table)["brand"], last_sentences(table, "public")) == (
        -10,
        ["“League” no longer binds Brand."],
    )
    table.resolve()
    assert treaty_payments(table) == {"aurel": 10, "corvane": -10}


def test_a_treaty_ends_when_a_party_leaves_the_game(table):
    agree(table, "they pay 5 a turn", others=["corvane"])
    table.rule("remove Corvane")
    table.resolve()
    assert (treaty_payments(table), treaties(table)) == ({}, {})


def test_a_secret_treaty_shows_to_no_one_else_even_by_its_name(table):
    agree(table, 'secret; peace; we pay 77 a turn; "hunt the stag"', name="Night Accord")
    assert not any(word in repr(table.seen("corvane")).lower() for word in ("night", "stag", "treaty"))
    refused(table, 'You are party to no treaty "Night Accord".\n', corvane="break Night Accord")
    agree(table, "peace", "corvane", name="Night Accord")
    assert table.view("corvane").lookup("night-accord") == "night_accord_corvane_4"
    assert (len(treaties(table, "corvane")), table["Corvane"].name) == (1, "Corvane")


@pytest.mark.parametrize(
    ("terms", "understood"),
    [
        ("Peace, for 4 turns, secret.", "peace; for 4 turns; secret"),
        ("peace for 2 turns; I pay 1,500 gold per turn", "peace; Aurel pays Brand 1,500 gold a turn; for 2 turns"),
        ("“no spies; ever”; they cede hex 0201;", "Brand cedes 0201 to Aurel; “no spies; ever”"),
    ],
)
def test_terms_are_read_as_players_write_them(table, terms, understood):
    play(table, aurel=f"offer the Road to Peace to Brand: {terms}")
    assert last_sentences(table, "brand") == [
        f"Aurel offers “the Road to Peace” to Brand: {understood}. The offer is open through turn 4."
    ]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("offer X to Brand: peace; no spies", '"no spies" is not a term of a treaty'),
        ("offer X to Brand: we pay lots", 'The term "we pay lots" cannot be read'),
        ("offer X to Brand: we pay 2.5", "whole number"),
        ("offer X to Brand: secret; for 3 turns", "would bind nobody"),
        ("offer X to Brand: peace for 2 turns; for 3 turns", "one length"),
        ("offer X to Brand: we cede 0201", "Aurel does not hold 0201"),
        ("offer X to Brand: they cede Corvane", "Corvane cannot be ceded"),
        ("offer X to Brand: Corvane pays 5", "Corvane is not a party"),
        ("offer X to Brand, Corvane: we cede 0102", "Say who receives 0102"),
        ("offer X to Corvane: they cede 0501", "last hex"),
        ("offer X to Aurel: peace", "leave out Aurel"),
        ("withdraw X", "no open offer"),
    ],
)
def test_an_offer_that_cannot_be_kept_or_read_is_refused(table, line, why):
    refused(table, why, aurel=line)


def test_the_autoplayer_takes_what_costs_it_nothing_and_declines_the_rest(table):
    table.rule("set Brand npc yes")
    play(table, aurel="offer Pact to Brand: peace; we pay 5\noffer Grab to Brand: we pay 9; they cede 0201")
    table.resolve()
    assert (treaties(table), table["0201"].owner) == ({"Pact": "in force"}, "brand")
