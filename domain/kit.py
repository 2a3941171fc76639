"""Everything that a rule set needs from the kernel, in one import."""

from turnledger.domain import limits
from turnledger.domain.amounts import Amount, amount, tidy
from turnledger.domain.audience import GM, OWN, PUBLIC, among
from turnledger.domain.dice import Purpose
from turnledger.domain.display import Cell, Edge, Graph, HexMap, Node, Picture, Progress, Sheet, Tile, border_map
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, NotNow, did_you_mean
from turnledger.domain.events import Roll
from turnledger.domain.ids import slug
from turnledger.domain.names import invented_names
from turnledger.domain.orders.common import Action, Ask, Give, Money, WholeMoney
from turnledger.domain.orders.diplomacy.breaches import at_peace, note_attack
from turnledger.domain.orders.grammar import read_line
from turnledger.domain.rulings.entities import create_as_ruled
from turnledger.domain.schema.entities import Actor, Entity, Formulas, replace
from turnledger.domain.schema.facts import Fact, Facts, Weight
from turnledger.domain.schema.forms import Estimate, Form, Order, Ruling
from turnledger.domain.schema.ruleset import BaseOptions, Date, Objection, Phase, RuleSet, Treasury
from turnledger.domain.schema.shapes import ActorId, Choice, Count, Mark, Positive, Range, Ref
from turnledger.domain.schema.statements import Statements
from turnledger.domain.schema.treaties import Cession
from turnledger.domain.seasons import Season, SeasonOptions, season_date, season_of
from turnledger.domain.storytelling import LongWork, PublicRecord, Storytelling
from turnledger.domain.words import counted, either, tallied

__all__ = [
    "GM",
    "OWN",
    "PUBLIC",
    "Action",
    "Actor",
    "ActorId",
    "Amount",
    "Ask",
    "BaseOptions",
    "Cell",
    "Cession",
    "Choice",
    "Count",
    "Date",
    "Edge",
    "Entity",
    "Estimate",
    "Fact",
    "Facts",
    "Form",
    "Formulas",
    "Give",
    "Graph",
    "HexMap",
    "Illegal",
    "LongWork",
    "Mark",
    "Money",
    "Node",
    "NotNow",
    "Objection",
    "Order",
    "Phase",
    "Picture",
    "Positive",
    "Progress",
    "PublicRecord",
    "Purpose",
    "Range",
    "Ref",
    "Roll",
    "RuleSet",
    "Ruling",
    "Season",
    "SeasonOptions",
    "Sheet",
    "Statements",
    "Storytelling",
    "Tile",
    "Treasury",
    "Turn",
    "View",
    "Weight",
    "WholeMoney",
    "World",
    "among",
    "amount",
    "at_peace",
    "border_map",
    "counted",
    "create_as_ruled",
    "did_you_mean",
    "either",
    "invented_names",
    "limits",
    "note_attack",
    "read_line",
    "replace",
    "season_date",
    "season_of",
    "slug",
    "tallied",
    "tidy",
]  # fmt: skip
