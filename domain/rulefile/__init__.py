"""Compiles a rule file, which is TOML with formulas, to a `RuleSet`. `compiler` is the way in.

It imports the formula parser, so import it only for a campaign that has a rule file.
"""
