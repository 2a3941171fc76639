"""Projections: everything that is computed from the ledger's events for someone to read."""
