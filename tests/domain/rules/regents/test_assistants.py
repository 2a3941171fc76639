import pytest

from tests.domain.rules.regents.marches import holding, marches, person, play, refused, regiment, spent

ADMIN, WARCRAFT = {"administration": 2}, "terrestrial warcraft"
MINISTERS = ("castellan", "chancellor", "purser", "quartermaster", "seneschal")
ODA = person("Oda", positions=["lieutenant"], generic="cleric", classes={"priest": 2})


def test_an_assistant_has_one_character_action():
    table = marches(person("Pell", proficiencies={"enquiry": 1}))
    for orders in ("Pell: train\nPell: adventure low", "Pell: train\nenquiry with Pell: x"):
        with refused("Pell has 1 character action a turn, and this makes 2"):
            table.submit(orders, "Corvane")


def test_posts_allow_more_actions_but_never_more_than_three():
    table = marches(person("Pell", positions=["lieutenant", "purser"], proficiencies=ADMIN))
    three = "Pell: train\nPell: enquiry: x\nPell: administration: x"
    assert table.submit(three, "Corvane") == []
    with refused("Pell has 3 actions a turn, and this makes 4"):
        table.submit(f"{three}\nadministration with Pell: y", "Corvane")


def test_a_domain_has_one_lieutenant_action_however_many_lieutenants():
    table = marches(person("A", positions=["lieutenant"]), person("B", positions=["lieutenant"]), person("C"))
    with refused("1 bonus lieutenant action a turn"):
        table.submit("A: enquiry: x\nB: enquiry: y", "Corvane")
    with refused("C is not one"):
        table.submit("C: enquiry: x", "Corvane")


def test_a_lieutenant_rules_or_contests_in_one_province():
    holdings = [holding("law", 1), holding("law", 1, "Fen", "Dray")]
    table = marches(person("Oda", positions=["lieutenant"]), holdings=holdings)
    play(table, "Oda: rule law in Eastmarch\n" + "train\n" * 3, "corvane/rule/law/eastmarch = 17")
    assert (table["corvane-law-in-eastmarch"].level, spent(table)) == (2, [2])
    assert play(table, "Oda: contest Dray law in Fen", "corvane/contest/* = 11")["dray-law-in-fen"].level == 0


def test_a_lieutenants_realm_action_must_be_a_class_action_with_a_single_court_action():
    table = marches(ODA, holdings=[holding("law", 1)], court=1)
    with refused("must be a bonus class action"):
        table.submit("Oda: rule law in Eastmarch, Fen", "Corvane")
    with refused("a lieutenant's action may have 1"):
        table.submit("Oda: agitate in Fen, Eastmarch, Westmarch", "Corvane")
    with refused("has 1 court action a turn, and this makes 2"):
        table.submit("Oda: agitate in Fen, Westmarch\nagitate in Fen, Eastmarch", "Corvane")
    assert spent(play(table, "Oda: agitate in Fen, Eastmarch")) == [0, 1]
    assert spent(play(table, "Oda: diplomacy with Dray: x")) == [1]


def test_by_option_one_target_makes_a_realm_action_too():
    table = marches(ODA, holdings=[holding("law", 1)], court=1, more={"options": {"strict_realm_actions": True}})
    with refused("must be a bonus class action"):
        table.submit("Oda: rule law in Eastmarch", "Corvane")
    with refused("a lieutenant's action may have 1"):
        table.submit("Oda: agitate in Fen, Eastmarch", "Corvane")
    assert spent(play(table, "Oda: agitate in Fen")) == [0]


@pytest.mark.parametrize("post", MINISTERS)
def test_an_aide_serves_only_beside_its_own_minister_or_the_regent(post):
    other = MINISTERS[MINISTERS.index(post) - 1]
    posts = {"Chief": post, "Aide": f"{post} aide", "Other": other}
    people = [person(name, positions=[each], proficiencies=ADMIN) for name, each in posts.items()]
    table = marches(*people, regent={"proficiencies": ADMIN})
    with refused("Aide has neither"):
        table.submit("Other: administration with Aide: x", "Corvane")
    with refused("needs the regent, or a minister"):
        table.submit("Aide: administration: x", "Corvane")
    play(table, "Chief: administration with Aide: x\nadministration with Aide: y", "corvane/administration = 6")
    assert [roll.total for name, roll in table.rolls().items() if "administration" in name] == [10, 10]
    assert (table["Aide"].ee, table["Ysolde"].ee) == (720 + 4 + 2, 1200 + 4 + 2)


def test_an_aide_of_no_named_office_serves_beside_any_minister():
    posts = {"Chief": "minister", "Purser": "purser", "Aide": "aide"}
    table = marches(*(person(name, positions=[post], proficiencies=ADMIN) for name, post in posts.items()))
    with refused("needs the regent, or a minister"):
        table.submit("Aide: administration: x", "Corvane")
    assert spent(play(table, "Chief: administration with Aide: x\nPurser: administration with Aide: y")) == [1, 1]


def test_nobody_serves_untrained_but_a_point_learned_this_season_will_do():
    table = marches(person("Pell", positions=["purser"]))
    for order in ("enquiry with Pell: x", "Pell: administration: x", "realm spell with Pell: x"):
        with refused("point in"):
            table.submit(order, "Corvane")
    play(table, "enquiry with Pell: x\nlearn Pell enquiry", "corvane/enquiry = 8")
    assert (table.rolls()["corvane/enquiry"].total, table["Pell"].ee) == (9, 723)


@pytest.mark.parametrize(("own", "points", "bonus"), [(0, 2, 6), (0, 3, 7), (1, 3, 8), (2, 3, 8)])
def test_civil_proficiencies_stack_up_to_the_mastery_of_the_highest_character_present(own, points, bonus):
    helpers = person("A", proficiencies={"enquiry": 4}), person("B", exp=3, proficiencies={"enquiry": points})
    table = play(
        marches(*helpers, regent={"proficiencies": {"enquiry": own}}), "enquiry with A, B: x", "*/enquiry = 10"
    )
    assert table.rolls()["corvane/enquiry"].total == 10 + bonus


def test_a_regent_needs_no_proficiency_to_take_an_action():
    table = play(marches(), "enquiry: x", "corvane/enquiry = 10")
    assert table.questions() == ["1/corvane/enquired"]


def test_naming_the_leader_as_a_helper_counts_their_points_once():
    table = play(marches(ODA, regent={"proficiencies": {"enquiry": 2}}), "enquiry with Ysolde: x", "*/enquiry = 10")
    assert (table.rolls()["corvane/enquiry"].total, table["Ysolde"].ee) == (12, 1203)
    with refused("does not assist"):
        table.submit("Oda: enquiry with Ysolde: x", "Corvane")


def test_spellcraft_does_not_stack_and_is_no_civil_service():
    crafts = {"divine spellcraft": 2, "primordial spellcraft": 3}
    regent = {"generic": "cleric", "classes": {"priest": 2, "wizard": 2}, "proficiencies": crafts}
    table = marches(ODA | {"proficiencies": {"divine spellcraft": 4}}, regent=regent)
    play(table, "realm spell: x\ndivine realm spell: y\nrealm spell: z with Oda", "*/realm-spell = 10")
    assert [roll.total for name, roll in table.rolls().items() if "spell" in name] == [13, 12, 14]
    assert table["Oda"].ee == 723


@pytest.mark.parametrize(("order", "ee"), [("adventure low with Pell", 12), ("train with Pell", 2)])
def test_companions_in_a_character_action_spend_their_own_and_gain_alike(order, ee):
    table = marches(person("Pell"))
    with refused("Pell has 1 character action"):
        table.submit(f"{order}\nPell: train", "Corvane")
    table.dice += "\ncorvane/adventure/ysolde = 12"
    play(table, order)
    assert (table["Ysolde"].ee, table["Pell"].ee) == (1202 + ee, 722 + ee)


def test_a_gm_adds_fields_of_lore_that_take_basic_points():
    more = {"tables": {"proficiencies": {"heraldry": "enquiry"}}}
    table = marches(regent={"prowess": "common", "exp": 6, "proficiencies": {"heraldry": 3}}, more=more)
    assert play(table, "enquiry using heraldry: x", "*/enquiry = 5").rolls()["corvane/enquiry"].total == 8
    with refused("no variation of espionage"):
        table.submit("espionage in Fen using heraldry: x", "Corvane")


def test_martial_service_needs_a_martial_title():
    table = marches(person("Pell", proficiencies={WARCRAFT: 1}), regiments=[regiment("Foot")])
    order = "war: move Foot to Westmarch with Pell"
    with refused("needs a martial title"):
        table.submit(order, "Corvane")
    play(table, f"{order}\ngrant Pell commander\ntrain\nPell: train")
    assert (table["Foot"].commander, table["Pell"].ee) == ("pell", 720 + 4 + 2 + 1)
    assert play(table, "dismiss Pell")["Foot"].commander is None


def test_a_regiment_is_mustered_at_home_and_disbanded_before_its_pay():
    table = play(marches(), "muster cavalry in Eastmarch\nmuster infantry in Fen", "corvane/muster/* = 10")
    assert (table["Corvane"].upkeep, table.failures()) == (6, ["Fen does not belong to Corvane."])
    assert play(table, "disband Corvane cavalry 1")["Corvane"].treasury == 53 + 4


def test_twelve_points_a_round_carry_over_toward_one_province():
    table = marches(regiments=[regiment("Horse", "cavalry")], west={"terrain": "tundra"})
    table.submit("war: move Horse to Westmarch, Fen", "Corvane")
    table.resolve(through="round-1")
    assert (table["Horse"].province, table["Horse"].points) == ("eastmarch", 12)
    table.resolve(through="round-2")
    assert (table["Horse"].province, table["Horse"].points) == ("fen", 0)


@pytest.mark.parametrize(
    ("goal", "where"), [("Eastmarch", "eastmarch"), ("Fen", "westmarch"), ("Westmarch", "westmarch")]
)
def test_points_are_lost_when_a_regiment_turns_aside(goal, where):
    horse = regiment("Horse", "cavalry", "Westmarch", march=["Eastmarch"], points=4)
    table = marches(regiments=[horse], east={"terrain": "hills"}, fen={"terrain": "hills"})
    table.submit(f"war: move Horse to {goal}", "Corvane")
    table.resolve(through="round-1")
    assert table["Horse"].province == where


def test_a_march_needs_borders_and_passable_ground():
    table = marches(regiments=[regiment("Horse", "cavalry")], west={"terrain": "medium bens"})
    assert table.submit("war: move Horse to Fen", "Corvane") == ["Eastmarch does not border Fen."]
    with refused("No cavalry can enter the medium bens of Westmarch by trail"):
        table.submit("war: move Horse to Westmarch", "Corvane")


def test_with_battles_off_meeting_an_army_stops_the_march_and_rolls_the_best_warcraft_on_each_side():
    officers = [person(name, positions=["general"], proficiencies={WARCRAFT: n}) for name, n in (("A", 2), ("B", 5))]
    armies = [regiment("Foot"), regiment("Bows"), regiment("Raiders", province="Westmarch", domain="Dray")]
    table = marches(*officers, regiments=armies, more={"options": {"battles": False}})
    play(table, "war: move Foot and Bows to Westmarch, Fen with A, B", "*/warcraft/westmarch = 10")
    assert (table["Foot"].province, table.questions()) == ("westmarch", ["1/corvane/armies-met/dray/westmarch"])
    assert table.sentences("public") == [
        "The army of Corvane meets that of Dray in Westmarch, with warcraft 15 against 10."
    ]


@pytest.mark.parametrize("order", ["War: march Foot to Westmarch then Fen", "move Foot to Westmarch, Fen"])
def test_a_march_may_be_worded_in_several_ways(order):
    assert play(marches(regiments=[regiment("Foot")]), order)["Foot"].province == "fen"
