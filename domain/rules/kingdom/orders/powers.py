"""Orders that take effect before any check: action points, powers and rituals."""

import re
from typing import Annotated, Literal, Self

from turnledger.domain.kit import ActorId, Illegal, Mark, replace

from .. import facts
from ..formulas import effect_of, has_power, is_ready
from ..model import Character, Effect, Power, PowerId, Turn, World, new_name
from ..tables import FREE
from .base import CharacterOrder

THIS_ROUND = ("end-of-turn", "start-of-next-turn")


def _need_point(character: Character) -> None:
    if not character.action_points:
        raise Illegal(f"{character.name} has no action point. The next comes with a milestone.")


class SpendPoint(CharacterOrder, frozen=True, tag="spend"):
    """Spends an action point on one more standard action this round."""

    syntax = "spend|use [an|a|my|one|1] action point|points[: {text}]", "spend|use [an|my|1] ap[: {text}]"
    usage = "spend action point[: TEXT]"
    phase = "powers"
    actions = 0

    def points(self, world: World) -> int:
        return 1

    def check(self, world: World, character: Character) -> None:
        _need_point(character)

    def run(self, turn: Turn, character: Character) -> None:
        with turn.outcome(facts.POINT_SPENT, character):
            turn.put(replace(character, action_points=character.action_points - 1))
        self.tell_story(turn)


class Use(CharacterOrder, frozen=True, tag="use"):
    """Uses a power, with whatever action it takes. An archetype's ability takes an action point."""

    syntax = "use {power} [on {ally}][: {text}]"
    wordings = ("{power} [on|for {ally}][: {text}]",)
    phase = "powers"
    power: PowerId
    ally: ActorId | None = None

    def action(self, world: World) -> str:
        power = world.find(Power, self.power)
        return power.action if power else FREE

    def points(self, world: World) -> int:
        power = world.find(Power, self.power)
        return 1 if power and power.usage == "action-point" else 0

    def check(self, world: World, character: Character) -> None:
        power, bearer = world.get(Power, self.power), world.get(Character, self.ally or character.id)
        if not has_power(character, power):
            raise Illegal(f"{character.name} does not have the power {power.name}.")
        if power.usage == "action-point":
            _need_point(character)
        elif not is_ready(character, power):
            raise Illegal(f"{character.name} has used {power.name}, and {power.usage} powers have not reset since.")
        if power.target == "ally" and bearer.id == character.id:
            raise Illegal(f"{power.name} is for an ally. Write: use {power.name} on CHARACTER")
        if power.target != "ally" and bearer.id != character.id and power.has_effect:
            whom = "everyone" if power.target == "all" else "its user"
            raise Illegal(f"{power.name} is for {whom}, so leave out “on {bearer.name}”.")

    def run(self, turn: Turn, character: Character) -> None:
        power, bearer = turn.get(Power, self.power), turn.get(Character, self.ally or character.id)
        ally: Character | str | None = None
        if power.target == "all":
            ally = "everyone"
        elif bearer.id != character.id:
            ally = bearer
        fact = facts.ABILITY_USED if power.usage == "action-point" else facts.POWER_USED
        with turn.outcome(fact, character, power=power, ally=ally, effect=effect_of(power)):
            if power.usage == "action-point":
                turn.put(replace(character, action_points=character.action_points - 1))
            elif power.usage != "at-will":
                turn.put(replace(character, spent=tuple(sorted((*character.spent, power.id)))))
            earlier = [each for each in _effects(turn, power, character) if each.bearer == bearer.id]
            if earlier:
                turn.put(replace(earlier[0], since=turn.number))
            elif power.has_effect or power.duration not in THIS_ROUND:
                named = new_name(turn, Effect, power=power.id, user=character.id, bearer=bearer.id)
                turn.create(Effect(**named, since=turn.number))
        if power.has_effect:
            self.tell_story(turn, power)
        else:
            turn.ask(facts.POWER_ASKED, character, power.id, power=power, text=self.text)


def _effects(world: World, power: Power, user: Character) -> list[Effect]:
    return [effect for effect in world.all(Effect, user=user.id) if effect.power == power.id]


class Sustain(CharacterOrder, frozen=True, tag="sustain"):
    """Keeps a power in force through the next round, with the action that it names."""

    syntax = "sustain {power}[: {text}]"
    phase = "powers"
    power: PowerId

    def action(self, world: World) -> str:
        power = world.find(Power, self.power)
        return (power and power.sustained_by) or FREE

    def check(self, world: World, character: Character) -> None:
        power = world.get(Power, self.power)
        if not power.sustained_by:
            raise Illegal(f"{power.name} cannot be sustained.")
        if not _effects(world, power, character):
            raise Illegal(f"{character.name} has no {power.name} in force to sustain.")

    def run(self, turn: Turn, character: Character) -> None:
        power = turn.get(Power, self.power)
        with turn.outcome(facts.SUSTAINED, character, power=power):
            for effect in _effects(turn, power, character):
                turn.put(replace(effect, since=turn.number))
        self.tell_story(turn, power)


class Ritual(CharacterOrder, frozen=True, tag="ritual"):
    """Says which ritual, how and why, and leaves the result to the GM. It is free unless it names an action."""

    syntax = "ritual {ritual} [as a {action_taken} action]: {text}"
    phase = "powers"
    actions = 0
    ritual: Annotated[str, Mark.NAME]
    action_taken: Literal["standard", "minor", "free"] | None = None

    def refine(self, world: World) -> Self:
        if re.search(r"[:：]|\bas a \w+ action$", self.ritual, re.IGNORECASE):
            raise Illegal("Write: ritual NAME [as a standard|minor|free action]: TEXT")
        return self

    def action(self, world: World) -> str:
        return self.action_taken or FREE

    def run(self, turn: Turn, character: Character) -> None:
        turn.ask(facts.RITUAL, character, self.ritual, ritual=self.ritual, action=self.action_taken, text=self.text)
