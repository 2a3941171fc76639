"""Deadlines: reading times, working out the next one, and acting when one has passed."""
