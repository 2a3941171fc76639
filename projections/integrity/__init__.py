"""Whether a ledger is what it was, and what the rules give."""
