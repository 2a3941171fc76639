import os
import time

import pytest

from turnledger.projections.processes import ChildDied, ChildProcess


def test_a_child_gives_results_and_errors_and_goes_on():
    with ChildProcess() as child:
        assert child.call(divmod, 7, 2) == (3, 1)
        with pytest.raises(ZeroDivisionError):
            child.call(divmod, 7, 0)
        assert child.call(print, "not a result") is None
        assert child.call(os.getpid) != os.getpid()
    assert not child.alive


def test_a_child_that_takes_too_long_is_stopped():
    with ChildProcess(grace=2) as child:
        with pytest.raises(TimeoutError):
            child.call(time.sleep, 600, seconds=0.2)
        assert not child.alive


def test_a_child_that_dies_is_reported():
    with ChildProcess() as child, pytest.raises(ChildDied):
        child.call(os._exit, 1)
