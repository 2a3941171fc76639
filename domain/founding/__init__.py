"""From a setup to a campaign's first events."""
