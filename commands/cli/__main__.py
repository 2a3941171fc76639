"""Runs the command line as `python -m turnledger.commands.cli`."""

from turnledger.commands.launcher import main

if __name__ == "__main__":
    main()
