"""The formula language of free rolls, rulings, conditions and rule files. `expression` is the way in.

Importing the parser takes a while, so import this package's modules only where a formula has to be read.
"""
