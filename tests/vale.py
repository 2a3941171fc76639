"""A small `dominions` campaign for tests of the kernel and the commands."""

SETUP = """
name = "The Sundered Vale"
rules = "dominions"

realm = [
  { name = "Aurel", alignment = "LG", capital = "0101", treasury = 500_000, military = 1 },
  { name = "Brand", alignment = "LN", capital = "0301", treasury = 300_000, military = 1, email = "brand@example.org" },
]
hex = [
  { id = "0101", terrain = "plains", owner = "Aurel", bases = 1 },
  { id = "0102", terrain = "forest", owner = "Aurel" },
  { id = "0103", terrain = "forest", owner = "Aurel" },
  { id = "0201", terrain = "hill" },
  { id = "0301", terrain = "plains", owner = "Brand", bases = 1 },
  { id = "0302", terrain = "forest", owner = "Brand" },
]

[fields.realm]
player = { type = "text", audience = "gm" }
motto = { type = "text", audience = "public" }
"""
"""Aurel has 12 + 4 + 7 + 7 = 30 people and 11 resources; Brand has 23 people. Each army costs 25,000."""

QUIET = "*/event = 50\n*/hardship = 20\n*/discontent = 20\naurel/initiative = 15\nbrand/initiative = 5"
"""Dice under which nothing happens."""
