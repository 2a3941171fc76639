"""Experience awards, and the limit that the court sets on hirelings."""

from turnledger.domain.kit import Roll, amount, replace

from .. import facts
from ..model import Character, Domain, Household, Turn


def award_experience(turn: Turn, person: Character, ee: int, source: str, because: Roll | None = None) -> None:
    """Gives EE in place of the month's everyday EE. Of two awards in one month, the greater counts."""
    person = turn.get(Character, person.id)
    if person.award is None or ee > person.award:
        gain = amount(**{source: ee}).minus(had_this_month=person.award or 0)
        with turn.outcome(facts.EARNED, person.domain, because=because, person=person, ee=gain, source=source):
            turn.put(replace(person, ee=person.ee + gain.whole, award=ee))


def end_month(turn: Turn, domain: Domain, month: str) -> None:
    """Gives everyday EE to those who earned nothing else this month, and turns EE into EXP."""
    people, everyday = turn.all(Character, domain=domain.id), turn.tables.everyday_ee
    if not people:
        return
    living = [person for person in people if person.award is None]
    with turn.outcome(facts.LIVED, domain, month=month, ee=everyday, people=living):
        for person in people:
            turn.put(replace(person, ee=person.ee + everyday) if person.award is None else replace(person, award=None))
    for person in turn.all(Character, domain=domain.id):
        if person.exp != person.ee // turn.tables.ee_per_exp:
            set_experience(turn, person, person.ee)


def set_experience(turn: Turn, person: Character, ee: int) -> None:
    """Gives a character this much EE, and the EXP and level that go with it."""
    tables = turn.tables
    exp = amount(ee=ee).over(ee_an_exp=tables.ee_per_exp).down()
    with turn.outcome(facts.RECKONED, person.domain, person=person, exp=exp, ee=ee):
        updated = turn.put(replace(person, exp=exp.whole, ee=ee))
    if updated.level(tables) > person.level(tables):
        turn.tell(
            facts.LEVELLED, person.domain, person=person, title=updated.row(tables).name, level=updated.level(tables)
        )


def fit_hirelings_to_court(turn: Turn, domain: Domain) -> None:
    """Sets idle the hirelings that the court has no room for, asks the GM who leaves, and recalls the others."""
    house = Household(turn, domain)
    surplus = house.surplus()
    if recalled := [person for person in house.people.values() if person.idle and person not in surplus]:
        with turn.outcome(facts.RECALLED, domain, people=recalled):
            for person in recalled:
                turn.put(replace(person, idle=False))
    if idled := [person for person in surplus if not person.idle]:
        with turn.outcome(facts.IDLED, domain, people=idled):
            for person in idled:
                turn.put(replace(person, idle=True))
        turn.ask(facts.WHO_LEAVES, domain, surplus=len(surplus))
