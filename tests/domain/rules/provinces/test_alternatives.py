"""An `else` gives no worker a second action, and does not stop others from going on with their projects."""

from tests.domain.rules.provinces.coast import coast, play, projects


def too_poor_for_roads():
    project = {"owner": "Meridia", "goal": "expand law enforcement", "province": "Fenwick"}
    return coast(treasury=200_000, project=[project])


def test_a_project_goes_on_once_in_a_turn_in_which_an_else_runs():
    table = too_poor_for_roads()
    play(table, "Harrow: improve infrastructure else Harrow: increase manpower")
    assert projects(table) == {"expand law enforcement": (2, 25), "increase manpower": (2, 10)}


def test_an_else_cannot_use_a_worker_that_has_worked_already():
    table = too_poor_for_roads()
    play(table, "Harrow: improve infrastructure else Fenwick: increase manpower")
    assert projects(table) == {"expand law enforcement": (2, 25)}
