"""Letters and treaties, which players have in every rule set."""
