"""How much the random tests try. `TURNLEDGER_TEST_EFFORT=40` runs 40 times as many cases, and new ones in each run."""

import os

from hypothesis import HealthCheck, settings

EFFORT = int(os.environ.get("TURNLEDGER_TEST_EFFORT", "1"))
RULE_FILES = ["blank", "factions", "freeform", "frontier", "quest"]


def hypothesis_settings(examples, **more):
    checks = list(HealthCheck)
    return settings(
        max_examples=examples * EFFORT, derandomize=EFFORT == 1, database=None, deadline=None,
        suppress_health_check=checks, print_blob=True, **more,
    )  # fmt: skip
