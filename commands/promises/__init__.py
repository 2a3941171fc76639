"""The promises that hold under every rule set, as a pytest suite that any rule set can run.

class TestMine(Promises):
    rules = "mine"
"""

import pytest

_MODULES = ("branches", "corrections", "dice", "diplomacy", "stability", "outputs", "record", "secrecy", "completeness")
pytest.register_assert_rewrite(*(f"{__name__}.{module}" for module in _MODULES))

from turnledger.commands.promises.branches import BranchPromises  # noqa: E402
from turnledger.commands.promises.completeness import CompletenessPromises  # noqa: E402
from turnledger.commands.promises.corrections import CorrectionPromises  # noqa: E402
from turnledger.commands.promises.dice import DicePromises  # noqa: E402
from turnledger.commands.promises.diplomacy import DiplomacyPromises  # noqa: E402
from turnledger.commands.promises.record import RecordPromises  # noqa: E402
from turnledger.commands.promises.secrecy import SecrecyPromises  # noqa: E402
from turnledger.commands.promises.stability import StabilityPromises  # noqa: E402


class Promises(
    RecordPromises,
    BranchPromises,
    CorrectionPromises,
    DicePromises,
    DiplomacyPromises,
    SecrecyPromises,
    StabilityPromises,
    CompletenessPromises,
):
    """Subclass it under a name that starts with `Test`, and set `rules`."""
