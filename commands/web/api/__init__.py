"""The same campaign for chat bots and scripts. Send the last part of a sign-in link as a Bearer token.

A token sees what its link does. The GM's may add `as` to see as another, and `branch` to work off canon.
"""

from turnledger.commands.web.api import branches, orders, schedule, story, turn, world
from turnledger.commands.web.api.routing import for_anyone, for_gm, for_members

__all__ = ["branches", "for_anyone", "for_gm", "for_members", "orders", "schedule", "story", "turn", "world"]
