"""Our default effects of agitation, espionage, administration and a failed adventure."""

import pytest

from tests.domain.rules.regents.marches import marches, person, play, refused, regiment


def change_by(table, kind):
    return [float(change.after) - float(change.before) for each in table.outcomes(kind) for change in each.changes]


def test_agitation_abroad_costs_the_owner_a_gb_a_level_and_hides_who_did_it():
    table = play(marches(), "agitate in Fen: No more tithes", "corvane/agitate/fen = 10")
    assert (change_by(table, "unrest"), table.questions()) == ([-2], [])
    assert "Unrest in Fen costs Dray 2 GB." in table.sentences("Dray")
    assert "corvane" not in repr(table.outcomes("unrest", viewer="Dray"))


def test_agitation_at_home_brings_a_regency_a_level():
    table = play(marches(), "agitate in Eastmarch", "corvane/agitate/eastmarch = 10")
    assert change_by(table, "people_rallied") == [5]


def test_espionage_reports_regiments_and_means_to_the_spy_alone():
    table = marches(regiments=[regiment("Raiders", "cavalry", "Fen", "Dray")])
    play(table, "espionage in Fen", "corvane/espionage/fen = 20")
    found = "find Raiders (cavalry of Dray, strength 160) in Fen. Dray has 50 GB and 12 regency."
    assert f"The spies of Corvane {found}" in table.sentences("Corvane")
    assert table.outcomes("spies_reported", viewer="Dray") == []


def test_administration_brings_a_tenth_of_the_income_rounded_down_to_a_quarter():
    table = play(marches(), "administration: Count the barns", "corvane/administration = 10")
    assert (change_by(table, "arrears_collected"), table.questions()) == ([0.75], [])


@pytest.mark.parametrize(("risk", "dc", "ransom"), [("minimal", 10, []), ("medium", 14, [-2]), ("maximal", 17, [-8])])
def test_a_riskier_adventure_is_harder_and_costs_more_to_fail(risk, dc, ransom):
    table = play(marches(person("Pell")), f"adventure {risk} with Pell", f"corvane/adventure/ysolde = {dc - 1}")
    assert (table.rolls()["corvane/adventure/ysolde"].target, change_by(table, "adventure_failed")) == (dc, ransom)


@pytest.mark.parametrize("order", ["divine realm spell: x", "realm spell: x", "spell research: x"])
def test_nobody_works_magic_untrained(order):
    with refused("Magic cannot be tried untrained"):
        marches().submit(order, "Corvane")


@pytest.mark.parametrize(("exp", "questions"), [(10, []), (15, ["1/corvane/henchman-outranks/max"])])
def test_the_gm_is_asked_about_a_lieutenant_one_level_above_the_regent(exp, questions):
    table = play(marches(person("Max", "hireling", exp=exp)), "appoint Max lieutenant", "corvane/appoint/max = 10")
    assert (table["Max"].role, table.questions()) == ("henchman", questions)


def test_a_hireling_far_above_the_regent_cannot_be_made_a_lieutenant():
    with refused("Max is of level 6, and the next henchman of Corvane would be of level 4 at most"):
        marches(person("Max", "hireling", exp=21)).submit("appoint Max lieutenant", "Corvane")
