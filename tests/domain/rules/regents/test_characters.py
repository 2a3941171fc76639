from decimal import Decimal

import pytest

from tests.domain.rules.regents.marches import holding, marches, person, play, refused
from turnledger.domain.rules.regents.model import Character
from turnledger.domain.rules.regents.tables import Tables

TABLES = Tables()
LEAST_EXP = [level * (level + 1) // 2 for level in range(10)]
FIRST_RANK_AT = {"heroic": 1, "expert": 3, "adept": 5, "common": 7}
CLASSES = {
    # Prerequisite; bonus actions at ranks 2, 3 and 5; half regency at ranks 1 to 5; relevance in quarters.
    "bard": ("aristocrat", "diplomacy, spell research, manor contest", "manor manor source law source", 0, 2),
    "noble": ("aristocrat", "war, diplomacy, law contest", "manor law source/temple manor source/temple", 1, 1),
    "templar": ("aristocrat", "diplomacy, agitation, manor contest", "manor manor temple law temple", 2, 0),
    "priest": ("cleric", "agitation, diplomacy, temple contest", "temple temple manor law manor", 4, 0),
    "paladin": ("cleric", "war, agitation, law contest", "temple law manor/guild temple manor/guild", 3, 0),
    "mystic": ("cleric", "agitation, espionage, temple contest", "temple temple guild law guild", 4, 0),
    "guilder": ("plebeian", "espionage, agitation, guild contest", "guild guild temple law temple", 2, 0),
    "fighter": ("plebeian", "war, espionage, law contest", "guild law temple/source guild temple/source", 1, 1),
    "rogue": ("plebeian", "espionage, spell research, guild contest", "guild guild source law source", 0, 2),
    "wizard": ("magician", "spell research, espionage, source contest", "source source guild law guild", 0, 4),
    "ranger": ("magician", "war, spell research, law contest", "source law guild/manor source guild/manor", 0, 3),
    "druid": ("magician", "spell research, diplomacy, source contest", "source source manor law manor", 0, 4),
}


def sheet(**fields):
    return Character(id="x", **person("X") | fields)


@pytest.mark.parametrize("level", range(1, 10))
def test_each_level_begins_at_a_triangular_number_of_exp(level):
    assert [sheet(exp=LEAST_EXP[level] - less).level(TABLES) for less in (1, 0)] == [level - 1, level]
    assert sheet(exp=LEAST_EXP[level]).mastery(TABLES).whole == 2 * level
    assert sheet(exp=LEAST_EXP[level]).basic_points(TABLES).whole == level


def test_there_is_no_level_past_paramount():
    assert sheet(exp=900).row(TABLES).name == "paramount"


@pytest.mark.parametrize(("prowess", "first"), FIRST_RANK_AT.items())
def test_class_ranks_come_one_a_level_from_a_level_set_by_prowess(prowess, first):
    ranks = [sheet(prowess=prowess, exp=exp).unspent_ranks(TABLES) for exp in LEAST_EXP]
    assert ranks == [max(level - first + 1, 0) for level in range(10)]


@pytest.mark.parametrize(("prowess", "quarters"), [("common", 4), ("adept", 6), ("expert", 8), ("heroic", 10)])
def test_pay_is_one_scale_by_level_times_one_by_prowess(prowess, quarters):
    halves = (0, 0, 0, 1, 2, 3, 4, 6, 8, 10)
    assert [TABLES.levels[str(n)].pay[prowess] for n in range(10)] == [Decimal(h * quarters) / 8 for h in halves]


@pytest.mark.parametrize(("prowess", "first"), [("heroic", 1), ("expert", 3), ("adept", 6), ("common", 10)])
def test_general_points_come_one_an_exp_from_an_exp_set_by_prowess(prowess, first):
    points = [sheet(prowess=prowess, exp=exp).general_points(TABLES).whole for exp in (0, first - 1, first, first + 4)]
    assert points == [0, 0, 1, 5]


@pytest.mark.parametrize("name", CLASSES)
def test_each_class_gives_its_bonus_actions_regency_and_spellcraft(name):
    generic, bonuses, shares, divine, primordial = CLASSES[name]
    assert TABLES.classes[name].prerequisite == generic
    for action, rank in zip(bonuses.split(", "), (2, 3, 5), strict=True):
        assert [sheet(classes={name: n}).has_class_action(TABLES, action) for n in (rank - 1, rank)] == [False, True]
    choices = shares.split()[2].split("/")
    for chosen, other in zip(choices, reversed(choices), strict=True):
        ladder = shares.split()
        ladder[2], ladder[4] = chosen, other
        for rank in range(1, 8):
            each = sheet(classes={name: rank}, third_rank={name: chosen})
            assert sorted(each.halves(TABLES)) == sorted(["law", *ladder[:rank]])
            assert each.mastery(TABLES, "divine").whole == rank * divine // 2
            assert each.mastery(TABLES, "primordial").whole == rank * primordial // 2


def test_relevant_levels_add_up_across_classes_before_rounding():
    assert sheet(classes={"noble": 1, "fighter": 1, "paladin": 2}).mastery(TABLES, "divine").whole == 4


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"classes": {"rogue": 4}}, "may have 3, not 4"),
        ({"classes": {"rogue": 1}, "prowess": "adept"}, "may have 0, not 1"),
        ({"classes": {"priest": 1}}, "prerequisite.*guilder or rogue"),
        ({"classes": {"fighter": 3}}, "must choose temple or source"),
        ({"classes": {"fighter": 3}, "third_rank": {"fighter": "manor"}}, "must choose temple or source"),
        ({"classes": {"rogue": 3}, "third_rank": {"rogue": "temple"}}, "no choice"),
        ({"exp": 9, "proficiencies": {"diplomacy": 7}}, "may have 6 in diplomacy, not 7"),
        ({"classes": {"guilder": 3}, "proficiencies": {"divine spellcraft": 4}}, "may have 3 in divine"),
        ({"proficiencies": {"diplomacy": 6, "muster": 1}}, "1 more than .* 6 general, and 3 basic"),
        ({"proficiencies": {"enquiry": 6, "administration": 4}}, "1 more than"),
        ({"positions": ["general", "commander"]}, "general supersedes that of commander"),
        ({"positions": ["admiral", "commodore"]}, "admiral supersedes that of commodore"),
        ({"positions": ["lieutenant"], "role": "hireling"}, "A lieutenant is a henchman"),
        ({"role": "regent"}, "one regent"),
        ({"ee": 5}, "5 EE do not make 6 EXP"),
    ],
)
def test_a_setup_refuses_an_illegal_character_with_the_rule(fields, rule):
    with refused(rule):
        marches(person("Pell") | fields)


def test_a_character_may_go_right_up_to_every_limit():
    limits = {"classes": {"rogue": 1, "priest": 2}, "positions": ["general", "commodore"]}
    table = marches(person("Pell", proficiencies={"diplomacy": 6, "enquiry": 3}, **limits))
    assert (table["Pell"].class_ranks, table["Pell"].divine_mastery, table["Pell"].primordial_mastery) == (3, 4, 1)


@pytest.mark.parametrize(
    ("orders", "rule"),
    [
        ("advance Pell priest", "prerequisite"),
        ("advance Pell rogue\n" * 4, "may have 3, not 4"),
        ("advance Pell fighter\n" * 3, "must choose"),
        ("advance Pell rogue choosing temple", "no choice"),
        ("advance Pell fighter choosing temple\n" * 3 + "advance Pell fighter choosing source", "has chosen temple"),
        ("learn Pell diplomacy 4\nlearn Pell muster 3", "1 more than"),
        ("learn Pell enquiry 7", "Mastery"),
        ("learn Pell divine spellcraft", "may have 0"),
        ("learn Hob diplomacy", "Hob is not in the service of Corvane"),
        ("grant Pell lieutenant", "appoint Pell lieutenant"),
        ("grant Ysolde general", "for assistants"),
        ("grant Pell general\ngrant Pell commander", "supersedes"),
        ("dismiss Ysolde", "cannot be dismissed"),
        ("dismiss Pell\nPell: train", "not in the service"),
    ],
)
def test_orders_are_refused_by_the_same_rules(orders, rule):
    with refused(rule):
        marches(person("Pell")).submit(orders, "Corvane")


def test_a_later_class_needs_no_prerequisite_and_a_general_gives_up_the_lesser_title():
    table = marches(person("Pell", positions=["commander"]), regent={"classes": {"fighter": 2}})
    play(
        table, "advance Ysolde fighter choosing source\nadvance Ysolde druid\ngrant Pell general\nPell: learn muster 2"
    )
    assert (table["Ysolde"].classes, table["Ysolde"].third_rank) == ({"druid": 1, "fighter": 3}, {"fighter": "source"})
    assert (list(table["Pell"].positions), table["Pell"].proficiencies) == (["general"], {"muster": 2})


def test_a_choice_of_species_may_be_made_ahead_and_counts_from_the_third_rank():
    regent = {"classes": {"fighter": 2}, "third_rank": {"fighter": "temple"}}
    table = marches(regent=regent, holdings=[holding("temple", 4)])
    assert table["Corvane"].regency_income == 8
    assert play(table, "advance Ysolde fighter")["Corvane"].regency_income == 8 + 2


def test_a_month_brings_one_ee_or_two_in_training():
    table = play(marches(person("Pell")), "train\ntrain\nPell: train")
    assert (table["Ysolde"].ee, table["Pell"].ee, table["Hob"].ee) == (1205, 724, 723)


@pytest.mark.parametrize(("risk", "ee"), [("minimal", 4), ("low", 12), ("medium", 24), ("high", 40), ("maximal", 60)])
def test_a_successful_adventure_brings_its_award_in_place_of_the_months(risk, ee):
    assert play(marches(), f"adventure {risk}", "corvane/adventure/ysolde = 19")["Ysolde"].ee == 1202 + ee


def test_a_failed_adventure_brings_only_everyday_ee():
    assert play(marches(), "adventure high", "corvane/adventure/ysolde = 9")["Ysolde"].ee == 1203


def test_a_level_is_reached_at_the_end_of_the_month_that_earns_it():
    table = marches(regent={"exp": 14, "ee": 1798})
    table.resolve(through="round-1")
    assert (table["Ysolde"].exp, table["Ysolde"].level) == (14, 4)
    table.resolve(through="round-2")
    assert (table["Ysolde"].exp, table["Ysolde"].level) == (15, 5)
    assert "Ysolde is now epic, at level 5." in table.sentences("Corvane")


def test_a_ruling_on_exp_or_ee_moves_the_other():
    table = marches()
    table.rule("add Ysolde ee 130")
    assert (table["Ysolde"].exp, table["Ysolde"].ee) == (11, 1330)
    table.rule("set Ysolde exp 15")
    assert (table["Ysolde"].level, table["Ysolde"].ee) == (5, 1810)
    table.rule("table ee_per_exp 100")
    assert table["Ysolde"].exp == 18


def test_a_ruling_cannot_leave_a_character_illegal():
    with refused("may have 1, not 2"):
        marches(regent={"classes": {"rogue": 2}}).rule("set Ysolde exp 2")


def test_henchmen_are_limited_to_half_the_regents_exp_rounded_up():
    two = [person("A"), person("B")]
    assert marches(*two, regent={"exp": 3})["Ysolde"].max_henchmen == 2
    with refused("with 2, Ysolde may have 1, not 2"):
        marches(*two, regent={"exp": 2})
    with refused("may have 2, not 3"):
        marches(*two, person("C", "hireling"), regent={"exp": 4}).submit("appoint C lieutenant", "Corvane")


@pytest.mark.parametrize(("exps", "warned"), [((10, 9), False), ((10, 10), True), ((15, 0), True)])
def test_a_henchmans_level_is_only_a_warning(exps, warned):
    table = marches(person("A", exp=exps[0]), person("B", exp=exps[1]))
    view = table.view("Corvane")
    assert any("one henchman" in line for line in table.rules.warnings(view, view.actors()[0])) == warned


def test_hirelings_are_limited_to_half_the_court_rounded_down():
    two = [person("A", "hireling"), person("B", "hireling")]
    with refused("at 3 GB a season Corvane may have 1, not 2"):
        marches(*two, court=3)
    table = marches(*two, court=5)
    with refused("may have 2, not 3"):
        table.submit("engage Wat", "Corvane")
    with refused("may have 2, not 3"):
        table.rule("create character Wat domain=Corvane role=hireling prowess=common generic=cleric")
    with refused("may have 3, not 4"):
        table.submit("engage Wat\nengage Tam\ncourt 6", "Corvane")


def test_an_engagement_leaves_the_hireling_to_the_gm():
    table = play(marches(), "engage Wat Tanner", "corvane/engage/wat-tanner = 10")
    assert ("Wat Tanner" in table, table.questions()) == (False, ["1/corvane/recruit-found/wat-tanner"])
    sheet = "domain=Corvane role=hireling prowess=adept generic=cleric exp=6"
    table.rule(f"create character Wat Tanner {sheet}", answers=table.questions()[0])
    assert (table["Wat Tanner"].pay, table.questions()) == (0.75, [])


def test_by_option_an_engagement_brings_a_stock_hireling():
    table = play(marches(more={"options": {"stock_recruits": True}}), "engage Wat", "corvane/engage/wat = 10")
    assert (table["Wat of Corvane"].role, table["Wat of Corvane"].exp) == ("hireling", 4)
    with refused("has someone called Wat already"):
        table.submit("engage Wat", "Corvane")


@pytest.mark.parametrize("stock", [False, True])
def test_an_engagement_does_not_show_whether_a_rival_has_someone_of_that_name(stock):
    tables = [marches(person(name, domain="Dray"), more={"options": {"stock_recruits": stock}}) for name in "AB"]
    clash, clear = (play(table, "engage A", "corvane/engage/a = 10").sentences("Corvane") for table in tables)
    assert clash == clear


@pytest.mark.parametrize("name", ["Ysolde", "Wat\nengage Wat", "Wat with Nobody"])
def test_a_recruit_cannot_take_a_name_that_would_confuse(name):
    with refused("already|cannot hold"):
        marches().submit(f"engage {name}", "Corvane")


def test_when_the_court_shrinks_the_last_hired_is_idle_and_unpaid_until_the_gm_decides():
    table = marches(person("Zed", "hireling"), person("Abe", "hireling", extra_pay=1))
    assert (table["Zed"].pay, table["Abe"].pay) == (1.25, 2.25)
    play(table, "court 3")
    assert (table["Abe"].idle, table["Abe"].pay, table["Zed"].idle) == (True, 0, False)
    assert table["Corvane"].treasury == 50 + 8 - 3 - Decimal("1.25")
    with refused("Abe is idle"):
        table.submit("Abe: train", "Corvane")
    table.rule("remove Zed", answers="1/corvane/who-leaves")
    assert (table["Abe"].idle, table.questions()) == (False, [])


def test_a_ruling_that_shrinks_the_court_raises_the_question_too():
    table = marches(person("Zed", "hireling"))
    table.rule("set Corvane court 1")
    assert table.questions() == ["1/corvane/who-leaves"]


def test_a_hireling_made_lieutenant_becomes_an_unpaid_henchman_and_may_act_at_once():
    table = marches(person("Pell", "hireling"), holdings=[holding("law", 0)])
    play(table, "appoint Pell lieutenant\nPell: create guild in Fen", "corvane/appoint/* = 10\ncorvane/create/* = 10")
    assert (table["Pell"].role, table["Pell"].pay, "corvane-guild-in-fen" in table) == ("henchman", 0, True)


def test_a_failed_appointment_is_named_as_the_cause():
    table = play(marches(person("Pell")), "appoint Pell lieutenant\nPell: enquiry: x", "corvane/appoint/* = 9")
    assert table.failures() == ["Only a lieutenant can take that action for Corvane, and Pell is not one."]
