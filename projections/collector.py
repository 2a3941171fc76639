"""Runs Python's cycle collector less often. Imports and turns make many objects and few cycles, so it finds little."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLD = 100_000


def collect_seldom() -> None:
    """Raises the collector's threshold for the rest of this process."""
    gc.set_threshold(max(gc.get_threshold()[0], _THRESHOLD))


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Raises it only for the length of a block, since a program that calls us may have its own setting."""
    usual = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*usual)
