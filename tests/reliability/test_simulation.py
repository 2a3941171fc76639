import pytest
from hypothesis.stateful import run_state_machine_as_test

from tests.campaigns import RULE_SETS
from tests.reliability.effort import EFFORT, RULE_FILES, hypothesis_settings
from tests.reliability.full_simulation import FullSimulation


@pytest.mark.parametrize("rules", [*RULE_SETS, *RULE_FILES])
def test_the_promises_hold_whatever_is_done_in_whatever_order(rules):
    machine = type("Simulation", (FullSimulation,), {"rules_name": rules})
    examples = 3 if rules in RULE_SETS else 1
    steps = 20 if EFFORT == 1 else 40
    run_state_machine_as_test(machine, settings=hypothesis_settings(examples, stateful_step_count=steps))
