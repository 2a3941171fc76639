"""The GM's own moves, and what follows at once from any ruling."""

from turnledger.domain import kit
from turnledger.domain.kit import ActorId, Illegal, replace

from . import facts
from .model import PARTY, Character, Effect, Party, Power, Turn, Undertaking
from .phases.secrets import involve


class Adventure(kit.Ruling, frozen=True, tag="adventure"):
    """Ends the building phase. Action points, powers and the count of encounters start afresh; policies keep."""

    syntax = "adventure[: {text}]"
    text: str = ""

    def run(self, turn: Turn) -> None:
        with turn.outcome(facts.ADVENTURE, text=self.text):
            turn.put(replace(turn.get(Party, PARTY), encounters=0, milestones=0, banked=0))
            for character in turn.all(Character):
                turn.put(replace(character, action_points=turn.tables.starting_action_points, spent=()))
            for effect in turn.all(Effect):
                turn.remove(effect)


class Grant(kit.Ruling, frozen=True, tag="grant"):
    """Gives a character a power. With fields, as in `grant Ilse Rally bonus=2 target=all`, it creates the power too."""

    syntax = "grant {character} {power}"
    usage = "grant CHARACTER POWER [FIELD=VALUE...]"
    character: ActorId
    power: str

    def run(self, turn: Turn) -> None:
        if "=" in self.power:
            power = kit.create_as_ruled(turn, Power, self.power)
        else:
            power = turn.get(Power, turn.identify(self.power, "power"))
        character = turn.get(Character, self.character)
        if power.id in character.powers:
            raise Illegal(f"{character.name} has {power.name} already.")
        with turn.outcome(facts.GRANTED, character, power=power):
            turn.put(replace(character, powers=(*character.powers, power.id)))


def tidy(turn: Turn) -> None:
    """Forms the party if there is none, and keeps each undertaking as secret as its policy."""
    if not turn.find(Party, PARTY):
        if turn.ruling:
            raise Illegal("The party cannot be removed. `adventure` starts its counts afresh.")
        with turn.outcome(facts.PARTY_FORMED):
            turn.create(Party(id=PARTY, name="the party"))
    for work in turn.all(Undertaking):
        policy = involve(turn, work.policy, work.owner, *work.confidants)
        if work.secret != policy.secret:
            work, state = replace(work, secret=policy.secret), "secret" if policy.secret else "known to all"
            with turn.outcome(facts.SECRECY_SET, work.owner, to=work.witnesses(), policy=policy, state=state):
                turn.put(work)
