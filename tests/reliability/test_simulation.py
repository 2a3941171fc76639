import pytest
from hypothesis.stateful import run_state_machine_as_test

from tests.reliability.effort import EFFORT, RULE_SETS, hypothesis_settings
from tests.reliability.simulation import Simulation


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_promises_hold_whatever_is_done_in_whatever_order(rules):
    machine = type("Simulation", (Simulation,), {"rules_name": rules})
    run_state_machine_as_test(machine, settings=hypothesis_settings(3, stateful_step_count=20 if EFFORT == 1 else 40))
