"""Guesses orders from posts in free wording. It records nothing, and `submit` checks whatever it writes."""
