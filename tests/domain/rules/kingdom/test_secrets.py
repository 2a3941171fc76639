import pytest

from tests.domain.rules.kingdom.march import march, play, policy, sheets, undertaking
from turnledger.domain.errors import Refusal

SPIES = policy("Spies", secret=True, benefit="marker")


def known(table, viewer):
    """All that a viewer can read of the last step and of how things stand."""
    picture = table.rules.picture(table.view(viewer))
    return repr((table.seen(viewer), table.entities(viewer), sheets(table, viewer), picture)).lower()


def test_a_secret_policy_and_what_follows_from_it_are_known_to_its_confidants_alone():
    later = policy("Throne", requires=["Coup"]), policy("Coup", requires=["Spies", "Roads"])
    table = march(*later, SPIES | {"confidants": ["Ilse"]})
    for viewer in ("public", "tam"):
        assert not any(word in known(table, viewer) for word in ("spies", "marker", "coup", "throne"))
    assert ("Spies (secret)", "Ilse") in [row[:2] for row in sheets(table, "ilse")["Unlocked policies"]]


def test_the_gm_adds_a_secret_policy_unannounced():
    table = march()
    table.rule("create policy Poison level=3 secret=yes confidants=Tam")
    assert ["poison" in known(table, viewer) for viewer in ("public", "ilse", "tam")] == [False, False, True]


def test_whoever_can_name_a_secret_policy_may_work_on_it_and_no_slip_suggests_it():
    table = march(SPIES | {"confidants": ["Ilse"]})
    with pytest.raises(Refusal) as refusal:
        table.submit("pursue Spiez with nature", "Tam")
    assert "Spies" not in str(refusal.value)
    play(table, tam="pursue Spies with nature")
    assert "Tam advances Spies with Nature: 1 of 4." in table.sentences("tam")
    assert (table.entities("tam")["spies"]["benefit"], table.outcomes(viewer="ilse")) == ("marker", [])
    assert "tam" not in repr(table.entities("ilse")["spies"])


def test_only_secret_work_lets_its_owner_in_on_the_secret_that_it_unlocks():
    later = policy("Coup", requires=["Spies"]), policy("Tunnel", requires=["Roads"], secret=True)
    table = march(SPIES, *later, undertaking=[undertaking("Spies", successes=4), undertaking("Roads", successes=4)])
    table.resolve()
    assert "Ilse may now take up Coup." in table.sentences("ilse")
    assert "tunnel" not in known(table, "ilse")


def test_an_open_orders_failure_does_not_name_a_secret_prerequisite():
    table = march(
        SPIES, policy("Inn", requires=["Spies"], secret=False), undertaking=[undertaking("Spies", complete=True)]
    )
    table.submit("pursue Inn with nature", "Ilse")
    table.rule("remove spies-for-ilse")
    table.resolve()
    assert table.failures() == ["To take up Inn, Ilse must first own a secret policy, complete."]
    assert table.rules.picture(table.view("public")).edges == []


def test_one_who_aids_secret_work_is_let_in_on_the_policy_and_not_on_its_progress():
    table = play(march(SPIES), ilse="pursue Spies with nature", tam="aid Ilse with nature on Spies")
    assert "Tam aids Ilse with Nature on Spies, for +2." in table.sentences("tam")
    assert "spies-for-ilse" not in table.entities("tam")


def test_secret_work_is_hidden_from_all_who_take_no_part():
    table = march(SPIES, policy("Coup", requires=["Spies"]))
    before, seen = sheets(table, "orrin"), []
    for _ in range(2):
        table.submit("pursue Spies with nature: marker\npursue Spies with history", "Ilse")
        seen += table.seen("orrin")
        table.submit("aid Ilse with nature on Spies: marker", "Tam")
        seen += table.seen("orrin")
        table.resolve()
        seen += table.seen("orrin") + table.seen("public")
    assert (table["spies-for-ilse"].complete, table["party"].encounters) == (True, 1)
    assert not any(word in repr(seen).lower() for word in ("spies", "marker", "ilse", "coup"))
    assert "spies-for-ilse" not in table.entities("orrin")
    assert {title for title, rows in sheets(table, "orrin").items() if rows != before[title]} == {"The building phase"}


def test_secret_work_in_a_setup_is_hidden_until_the_gm_reveals_it():
    table = march(SPIES, undertaking=[undertaking("Spies")])
    assert "spies-for-ilse" not in repr(table.seen("public"))
    table.rule("set Spies secret no")
    assert "spies-for-ilse" in table.entities("public")


def test_only_an_order_that_names_secret_work_finds_it_and_the_owner_is_told():
    table = march(SPIES, undertaking=[undertaking("Spies")])
    play(table, ilse="pursue Spies with nature", orrin="pursue Spies with nature; aid Ilse with nature")
    assert (table["spies-for-orrin"].successes, len(table.failures())) == (1, 1)
    play(table, tam="pursue Spies for Ilse with nature")
    assert "Tam advances Spies for Ilse with Nature: 2 of 4." in table.sentences("ilse")
    assert ["spies-for-ilse" in table.entities(name) for name in ("tam", "orrin")] == [True, False]


def test_a_failure_does_not_tell_who_has_secret_work():
    table = march(policy("Spies", secret=True, unique=True), undertaking=[undertaking("Spies", complete=True)])
    play(
        table, tam="pursue Spies with nature; pursue Spies for Ilse with history; support Spies for Orrin with insight"
    )
    own, ilse, orrin = table.failures()
    assert own == "Only one character can own Spies, and someone else does."
    assert ilse.replace("Ilse", "Orrin") == orrin


def test_a_secret_transfer_is_known_to_the_two_alone():
    table = play(march(SPIES, undertaking=[undertaking("Spies")]), ilse="transfer Spies to Tam", tam="accept Spies")
    assert [len(table.outcomes("policy_transferred", name)) for name in ("ilse", "tam", "orrin")] == [1, 1, 0]


def test_a_confidant_is_told_only_of_the_secret_work_that_it_knows_of():
    table = march(SPIES, undertaking=[undertaking("Spies", confidants=["Tam"]), undertaking("Spies", "Orrin")])
    assert table.submit("pursue Spies with nature", "Tam")[0].endswith("add: for Ilse")
    assert play(table)["spies-for-tam"].successes == 1
