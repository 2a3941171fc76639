"""Starts the `turnledger` program. It is apart from `cli`, so that it can run before click and msgspec are imported."""

import atexit
import gc

from turnledger import commands
from turnledger.projections.collector import collect_seldom


def main() -> None:
    # Scanning the objects that imports make, then and again at exit, would be a sixth of a short command.
    collect_seldom()
    atexit.register(gc.freeze)
    commands.cli.main()
