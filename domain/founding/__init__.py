"""Checks a setup, and turns it into a campaign's first events."""
