"""Hostile orders and cessions, in each rule set."""

from tests.courts import agree, courts, last_sentences, play, refused, treaties
from tests.domain.rules.houses.court import court
from tests.domain.rules.kingdom.march import march, undertaking
from tests.domain.rules.provinces.coast import coast
from tests.domain.rules.regents.marches import holding, marches, regiment
from turnledger.domain.kit import replace
from turnledger.domain.orders.filing import suggest
from turnledger.domain.rules.dominions.orders.army import MakeWar, Recruit

WARNING = "That is hostile to {}, and would breach the peace of “Pact”."


def test_war_on_a_partner_warns_its_writer_and_is_a_public_breach_that_ends_the_treaty():
    table = agree(courts(), "peace")
    assert WARNING.format("Brand") in play(table, aurel="attack 0201")
    assert last_sentences(table, "corvane") == ["Aurel attacks Brand in breach of “Pact”.", "“Pact” is at an end."]
    assert treaties(table) == {}


def test_a_peace_binds_in_the_turn_that_it_is_accepted_and_in_the_turn_that_it_is_broken():
    table = courts()
    play(table, brand="offer Pact to Aurel: peace")
    assert WARNING.format("Brand") in play(table, aurel="accept Pact\nattack 0201")
    assert len(table.outcomes("treaty_breached")) == 1
    table = agree(courts(), "peace")
    play(table, aurel="break Pact\nattack 0201")
    assert len(table.outcomes("treaty_breached")) == 1


def test_an_attack_that_does_not_run_or_breaks_no_peace_is_no_breach():
    table = agree(courts(), "peace")
    play(table, aurel="if treasury < 0: attack 0201")
    table.submit("attack 0201", "aurel")
    table.rule("set Aurel military 0")
    table.resolve()
    assert (len(table.failures()), last_sentences(table), treaties(table)) == (1, [], {"Pact": "in force"})
    table = agree(courts(), "we pay 1 a turn")
    play(table, aurel="attack 0201")
    assert table.outcomes("treaty_breached") == []


def test_the_breach_of_a_secret_peace_is_told_only_to_its_parties():
    table = agree(courts(), "peace; secret")
    play(table, aurel="attack 0201")
    assert (len(table.outcomes("treaty_breached", "brand")), last_sentences(table, "corvane")) == (1, [])


def test_only_the_gm_learns_of_a_spy_and_everyone_of_a_contest():
    table = agree(marches(holdings=[holding("law", 1, "Fen", "Dray")]), "peace", "corvane", ["dray"])
    assert play(table, corvane="spy in Fen") == [WARNING.format("Dray")]
    assert last_sentences(table) == ["Unknown to Dray, Corvane moves against it in breach of “Pact”."]
    assert (last_sentences(table, "dray"), last_sentences(table, "corvane"), treaties(table)) == (
        [],
        [],
        {"Pact": "in force"},
    )
    play(table, corvane="contest Dray law in Fen")
    assert last_sentences(table, "public")[0] == "Corvane attacks Dray in breach of “Pact”."


def test_an_army_breaches_a_peace_by_stopping_in_a_partners_land():
    table = agree(marches(regiments=[regiment("Pikes", province="Westmarch")]), "peace", "corvane", ["dray"])
    assert WARNING.format("Dray") in play(table, corvane="march Pikes to Fen")
    assert last_sentences(table, "dray")[0] == "Corvane attacks Dray in breach of “Pact”."
    assert len(table.outcomes("treaty_breached")) == 1


def test_a_ceded_holding_joins_the_receivers_own():
    table = marches(holdings=[holding("law", 1), holding("law", 2, domain="Dray")])
    agree(table, "they cede Dray law in Eastmarch; we cede Westmarch; we pay 1.5 GB", "corvane", ["dray"])
    assert (table["Corvane law in Eastmarch"].level, table["Westmarch"].owner) == (3, "dray")
    assert "Dray law in Eastmarch" not in table


def test_a_houses_attack_is_a_secret_breach_until_it_succeeds_even_as_a_repeat():
    table = agree(court(), "peace", "dove", ["birch"])
    play(table, "dove/* = 1", dove="week 1 offensive chi: attack Birch chi")
    assert (len(table.outcomes("treaty_breached_unseen")), last_sentences(table, "birch")) == (1, [])
    table.rule("set Birch chi 1")
    table.resolve("dove/* = 10")
    assert last_sentences(table, "birch")[0] == "Dove attacks Birch in breach of “Pact”."
    refused(table, "no money to pay", ash="offer X to Birch: we pay 5")
    refused(table, "nothing that a treaty can cede", ash="offer X to Birch: we cede Ash")


def test_a_province_is_ceded_and_an_outpost_is_a_secret_breach():
    table = agree(coast(), "peace; we cede Fenwick", "meridia", ["karsk"])
    assert table["Fenwick"].owner == "karsk"
    assert WARNING.format("Karsk") in play(table, meridia="Mira: establish espionage outpost in Dunmark")
    assert (len(table.outcomes("treaty_breached_unseen")), last_sentences(table, "karsk")) == (1, [])


def test_kingdoms_own_accept_wins_and_a_policy_in_hand_can_be_ceded():
    table = march(undertaking=[undertaking("Roads"), undertaking("Wells")])
    refused(table, 'such as "Roads for Ilse"', ilse="offer Wells to Orrin: we cede Roads")
    play(table, ilse="offer Wells to Orrin: we cede Roads for Ilse")
    play(table, ilse="transfer Wells to Orrin", orrin="accept Wells")
    assert treaties(table) == {"Wells": "offered"}
    play(table, orrin="accept treaty Wells")
    owners = [each["owner"] for each in table.entities().values() if each["kind"] == "undertaking"]
    assert owners == ["orrin", "orrin"]


def test_the_autoplayer_makes_no_war_on_a_partner():
    def wishes(table):
        table.rules = replace(table.rules, autoplay=lambda *_: [MakeWar(("0201",)), Recruit()])
        return [order.typed for order in suggest(table.view(), "aurel")]

    assert wishes(agree(courts(), "we pay 1")) == ["make war on 0201", "recruit troops"]
    assert wishes(agree(courts(), "peace")) == ["recruit troops"]
