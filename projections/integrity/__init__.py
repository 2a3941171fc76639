"""Checks that a ledger is unaltered, and that it holds what the rules give."""
