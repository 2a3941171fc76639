"""Plays fixed strategies against each other, to check that none of them always wins."""
