"""A season: events, initiative, and then each realm's whole turn."""

from turnledger.domain.kit import Phase

from .events import draw_events
from .initiative import roll_initiative
from .realms import take_turns

PHASES = Phase("event", draw_events), Phase("initiative", roll_initiative), Phase("realms", take_turns)
