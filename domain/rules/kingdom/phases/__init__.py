"""A round, phase by phase."""

from turnledger.domain.kit import Phase

from .checks import aid, checks, powers
from .end import end

PHASES = (Phase("powers", powers), Phase("aid", aid), Phase("checks", checks), Phase("end", end))
