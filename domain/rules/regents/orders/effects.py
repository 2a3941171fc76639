"""Our default effects for successful agitation, espionage and administration."""

from turnledger.domain.kit import Roll, amount, replace

from .. import facts
from ..formulas import gold_income, regency_gain
from ..model import Domain, Province, Regiment, Turn, regent_of


def rally_people(turn: Turn, domain: Domain, province: Province, roll: Roll, text: str) -> None:
    """Gains regency by agitation in a province of one's own."""
    domain = turn.get(Domain, domain.id)
    regency = amount(level=province.level(turn.tables)).times(regency_a_level=turn.tables.agitation_regency)
    regency = regency_gain(turn.tables, domain, regent_of(turn, domain), regency)
    with turn.outcome(facts.RALLIED, domain, because=roll, province=province, regency=regency, text=text):
        turn.put(replace(domain, regency=domain.regency + regency.whole))


def stir_unrest(turn: Turn, domain: Domain, province: Province, owner: Domain, roll: Roll, text: str) -> None:
    """Costs a province's owner gold by agitation. The owner sees the harm, but not who caused it."""
    loss = amount(level=province.level(turn.tables)).times(GB_a_level=turn.tables.agitation_gold)
    turn.tell(facts.AGITATED, domain, because=roll, province=province, text=text)
    with turn.outcome(facts.UNREST, owner, because=roll, province=province, loss=loss):
        turn.charge(owner, loss)


def report_on_province(turn: Turn, domain: Domain, province: Province, roll: Roll, text: str) -> None:
    """Tells what spies find. It is plain text, since the filter would hide another's entities from them."""
    regiments = [
        f"{each.name} ({each.arm} of {turn.state.name_of(each.domain)}, "
        f"strength {each.battle_strength(turn.tables).whole})"
        for each in turn.all(Regiment, province=province.id)
        if each.domain != domain.id
    ]
    owner = turn.find(Domain, province.owner)
    books = ""
    if owner and owner.id != domain.id:
        books = f"{owner.name} has {turn.money(owner.treasury)} and {owner.regency:,} regency"
    found = regiments or "no foreign regiment"
    turn.tell(facts.SPIES_REPORTED, domain, because=roll, province=province, found=found, books=books, text=text)


def collect_arrears(turn: Turn, domain: Domain, roll: Roll, text: str) -> None:
    tables = turn.tables
    gain = amount(income=gold_income(turn, domain).value).times(percent=tables.administration_percent)
    gain = gain.over(hundred=100).down(tables.income_step or 1)
    with turn.outcome(facts.ARREARS_COLLECTED, domain, because=roll, gain=gain, text=text):
        turn.earn(domain, gain)
