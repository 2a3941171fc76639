"""Everything that is read from events."""
