"""The GM's own ruling, and the rules that take hold after any."""

from typing import Annotated

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, Ref, replace

from . import facts
from .diplomacy import hand_over_holding
from .model import Character, Domain, DomainId, Holding, Province, Turn
from .orders.experience import fit_hirelings_to_court, set_experience


class Cede(kit.Ruling, frozen=True, tag="cede"):
    """Hands a province or a holding to a domain, after a war or a treaty. A holding joins one that it has there."""

    syntax = "cede {asset} to {domain}"
    usage = "cede PROVINCE|HOLDING to DOMAIN"
    asset: Annotated[str, Ref("province", "holding")]
    domain: DomainId

    def run(self, turn: Turn) -> None:
        asset = turn.find(Province, self.asset) or turn.get(Holding, self.asset)
        domain = turn.get(Domain, self.domain)
        loser = turn.find(Domain, asset.owner if isinstance(asset, Province) else asset.domain)
        if loser == domain:
            raise Illegal(f"{asset.name} belongs to {domain.name} already.")
        with turn.outcome(facts.CEDED, domain, asset=asset, loser=loser):
            if isinstance(asset, Province):
                turn.put(replace(asset, owner=domain.id))
            else:
                hand_over_holding(turn, asset, domain)


def apply_standing_rules(turn: Turn) -> None:
    """Keeps EXP and EE together, whichever a ruling changed, and fits the hirelings to the court."""
    per_exp = turn.tables.ee_per_exp
    for person in turn.all(Character):
        if person.exp != person.ee // per_exp:
            exp_was_ruled = turn.as_it_was(person).exp != person.exp
            set_experience(turn, person, person.exp * per_exp + person.ee % per_exp if exp_was_ruled else person.ee)
    for domain in turn.all(Domain):
        fit_hirelings_to_court(turn, domain)
