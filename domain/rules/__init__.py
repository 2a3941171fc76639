"""The rule sets that ship with Turnledger, one package each."""
