"""What realms can do for each other, and what they see of each other."""

import pytest

from tests.domain.rules.provinces.coast import coast, finish, play, projects, refused
from turnledger.domain.errors import Refusal

AID, OWN_WORK = "Harrow: aid improve infrastructure in Dunmark", "Dunmark: improve infrastructure"
WALL = {"name": "Great Wall", "action": "military", "progress": 2, "upkeep": 10}


def test_another_realms_provinces_and_heroes_can_aid_a_project():
    table = coast(mira={"qualities": ["business prodigy"]})
    table.submit(OWN_WORK, "Karsk")
    play(table, AID, "Mira: help with improve infrastructure in Dunmark", dice="meridia/progress/harrow/* = 3 4")
    assert projects(table) == {"improve infrastructure": (2 + 7 + 2 + 2, 25)}
    assert any(sentence.startswith("Help from Meridia adds 7") for sentence in table.sentences("Karsk"))


def test_aid_from_abroad_can_finish_a_project_and_is_not_carried_on():
    table = coast(dunmark={"infrastructure": 3})
    table.submit(OWN_WORK, "Karsk")
    play(table, AID)
    play(table)
    assert projects(table) == {"improve infrastructure": (6, 15)}
    play(table, AID, dice="meridia/progress/* = 3 4")
    assert table["Dunmark"].infrastructure == 4


def test_a_helper_does_not_learn_whether_the_host_is_at_work():
    idle, busy = coast(), coast()
    busy.submit(OWN_WORK, "Karsk")
    assert play(idle, AID) == play(busy, AID) == []
    assert idle.seen("Meridia") == busy.seen("Meridia")
    assert projects(idle) == {}


def test_aid_takes_an_action_and_is_not_for_a_rivals_colony_or_martial_law():
    table = coast(skerry={"owner": "Karsk", "colony": "trade", "parent": "Dunmark"})
    refused(table, "none is left", AID, "Harrow: improve infrastructure")
    refused(table, 'write "aid improve infrastructure in Dunmark"', "Harrow: improve infrastructure in Dunmark")
    refused(table, "does not belong", "Harrow: aid improve infrastructure in Skerry")
    refused(table, "does not belong", "Harrow: aid martial law in Dunmark")


def test_within_a_realm_to_aid_is_to_work():
    table = coast()
    play(table, "Harrow: establish orphanages", "Fenwick: aid establish orphanages in Harrow")
    play(table)
    assert projects(table) == {"establish orphanages": (8, 20)}


def test_everyone_hears_that_a_business_grows_but_not_to_what_size():
    table = coast(business=[{"name": "Mills", "province": "Harrow", "profitability": 1}])
    finish(table, "Harrow: expand Mills in Harrow")
    assert table.sentences("public") == ["Meridia enlarges Mills."]


def test_everyone_hears_of_a_fall_in_population_but_not_of_the_losses_behind_it():
    table = coast(unit=[{"name": "Guard", "owner": "Meridia", "type": "levies", "men": 3_000, "home": "Harrow"}])
    table.rule("losses Guard 2500")
    assert table.sentences("public") == ["The population of Harrow falls by 2,000."]


@pytest.mark.parametrize(("goal", "seen"), [({}, True), ({"known_to": ["Meridia"]}, False)])
def test_a_work_of_the_gms_is_public_unless_its_goal_is_secret(goal, seen):
    built, given = coast(goal=[WALL | goal]), coast({"works": ["Great Wall"]}, goal=[WALL | goal])
    play(built, "Harrow: great wall")
    for table in (built, given):
        assert table["Harrow"].expenses == 25_010
        assert table.entities("Karsk")["harrow"]["works"] == ["great-wall"] * seen
        assert ("great-wall" in repr(table.seen("Karsk"))) == seen


def test_no_ruling_puts_a_secret_goal_among_the_public_works():
    with pytest.raises(Refusal, match="secret_works"):
        coast(goal=[WALL | {"known_to": []}]).rule("set Harrow works Great Wall")
    with pytest.raises(Refusal, match="secret_works"):
        coast({"works": ["Great Wall"]}, goal=[WALL]).rule("set Great Wall known_to Meridia")


def test_a_setup_may_list_spies_institutes_and_businesses_as_improvements():
    listed = ["Espionage Outpost", "Espionage Base", "magic institute", "Manufacturing Business", "Construct Shipyard"]
    table = coast({"improvements": listed}, institute=[{"province": "Harrow", "focus": "magic"}])
    harrow = table["Harrow"]
    assert (harrow.improvements, harrow.effective_law) == (["shipyard"], 11)
    assert (harrow.expenses, table["Harrow Works"].size) == (25_000 + 1_200 + 2_000 + 1_000, 1)
    assert not any(word in repr(table.seen("Karsk")) for word in ("espionage", "spies"))


def test_an_improvement_that_cannot_be_listed_is_refused_with_the_way_to_give_it():
    with pytest.raises(Refusal, match="needs its focus"):
        coast({"improvements": ["Higher Learning Institution"]})
    for other in ("geology institute", "Great Wall"):
        with pytest.raises(Refusal, match="another focus is an `institute`, and a goal of your own goes in `works`"):
            coast({"improvements": [other]}, goal=[WALL])
    with pytest.raises(Refusal, match="Add an `espionage`"):
        coast(skerry={"improvements": ["outpost"]})
    with pytest.raises(Refusal, match="create espionage"):
        coast().rule("set Harrow improvements espionage outpost")
