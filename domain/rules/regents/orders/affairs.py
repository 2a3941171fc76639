"""Actions whose check the rules make, and whose result the GM decides."""

from typing import ClassVar

from turnledger.domain import kit
from turnledger.domain.kit import Illegal

from .. import facts
from ..model import Character, Domain, DomainId, Household, Proficiency, Province, ProvinceId, Turn, World
from ..tables.characters import Magic
from .deeds import BY, TAIL, Attempt

USING = "[using {variation}]"


class Affair(Attempt, frozen=True, kw_only=True):
    """An action in the player's own words. On success they go to the GM as a question."""

    fact: ClassVar[kit.Fact]
    aim: ClassVar[str]
    text: str = ""
    variation: Proficiency | None = None

    def proficiency(self) -> str:
        return self.variation or self.action

    def check(self, world: World, domain: Domain) -> None:
        if self.variation and world.tables.proficiencies[self.variation] != self.action:
            raise Illegal(f"The proficiency {self.variation} is no variation of {self.action}.")
        super().check(world, domain)

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        places: list[Province | None] = [turn.get(Province, target) for target in self.targets()]
        for province in places or [None]:
            aim = f"{self.aim} in {province.name}" if province else self.aim
            roll = self.attempt(turn, domain, house, aim, province=province)
            if roll.success:
                about = {"province": province} if province else {"person": self.leader(turn, house)}
                turn.ask(self.fact, domain, *[province.id] if province else [], because=roll, text=self.text, **about)


class Agitate(Affair, frozen=True, kw_only=True, tag="agitate"):
    """Stirs up a province's people, to whatever end you name. A realm action."""

    syntax = f"{BY} agitate|agitation in {{provinces}} {USING} {TAIL}[: {{text}}]"
    action, purpose, realm, fact, aim = "agitation", facts.AGITATE, True, facts.AGITATED, "agitate"
    provinces: tuple[ProvinceId, ...]

    def targets(self) -> tuple[str, ...]:
        return self.provinces


class Espionage(Affair, frozen=True, kw_only=True, tag="espionage"):
    """Sets spies to work in a province. Its target is never told, and nobody can support or oppose it."""

    syntax = f"{BY} espionage|spy in {{province}} {USING} {TAIL}: {{text}}"
    action, purpose, secret, fact, aim = "espionage", facts.ESPIONAGE, True, facts.SPIED, "spy"
    province: ProvinceId

    def targets(self) -> tuple[str, ...]:
        return (self.province,)


class Diplomacy(Affair, frozen=True, kw_only=True, tag="diplomacy"):
    """Sends envoys. On success the other domain reads the text too."""

    syntax = f"{BY} diplomacy with {{domain}} {TAIL}: {{text}}"
    action, purpose = "diplomacy", facts.DIPLOMACY
    domain: DomainId

    def check(self, world: World, domain: Domain) -> None:
        if world.get(Domain, self.domain).id == domain.id:
            raise Illegal("Diplomacy is with another domain.")

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        other = turn.get(Domain, self.domain)
        roll = self.attempt(turn, domain, house, f"treat with {other.name}", other.id)
        if roll.success:
            both = kit.among(domain.id, other.id)
            turn.ask(facts.TREATED, domain, other.id, because=roll, to=both, other=other, text=self.text)


class Enquiry(Affair, frozen=True, kw_only=True, tag="enquiry"):
    """Looks into a matter of lore."""

    syntax = f"{BY} enquiry|inquiry {USING} {TAIL}: {{text}}"
    action, purpose, fact, aim = "enquiry", facts.ENQUIRY, facts.ENQUIRED, "make an enquiry"


class Administration(Affair, frozen=True, kw_only=True, tag="administration"):
    """The business of government, under the regent or a minister. One that a minister leads takes a court action."""

    syntax = f"{BY} administration {USING} {TAIL}: {{text}}"
    action, purpose, fact, aim = "administration", facts.ADMINISTRATION, facts.ADMINISTERED, "see to its administration"
    duties = ("minister", "aide")

    def slot(self, world: World, house: Household) -> str:
        leader = house.people.get(self.assistant or "")
        return "assistant" if leader and leader.has_duty(world.tables, "minister") else super().slot(world, house)

    def court_actions(self, world: World, house: Household) -> int:
        return int(self.slot(world, house) == "assistant")

    def servants(self, world: World, party: list[Character]) -> list[Character]:
        return [person for person in party if person.proficiencies.get(self.proficiency())]

    def fit(self, world: World, house: Household) -> None:
        tables, serving = world.tables, self.servants(world, self.party(world, house))
        heads = [person for person in serving if person.role == "regent" or person.has_duty(tables, "minister")]
        if not heads:
            raise Illegal(
                f"Administration needs the regent or a minister to serve, with a point in {self.proficiency()}."
            )
        if all(head.role != "regent" for head in heads):
            for aide in serving:
                superiors = {
                    tables.posts[post].superior for post in aide.positions if tables.posts[post].duty == "aide"
                }
                if superiors and aide not in heads and not any(superiors & set(head.positions) for head in heads):
                    raise Illegal(
                        f"An aide serves only beside their own minister or the regent; {aide.name} has neither."
                    )
        super().fit(world, house)


class Spellwork(Affair, frozen=True, kw_only=True):
    """Spellcraft is the leader's alone: it does not stack, and nobody serves with it."""

    magic: Magic | None = None

    def skill(self, world: World, party: list[Character]) -> dict[str, int]:
        kinds, caster = (self.magic,) if self.magic else ("divine", "primordial"), party[0]
        known = [
            (n, name) for name, n in caster.proficiencies.items() if n and world.tables.proficiencies[name] in kinds
        ]
        return {f"{caster.name}'s {name}": points for points, name in sorted(known)[-1:]}


class SpellResearch(Spellwork, frozen=True, kw_only=True, tag="spell-research"):
    """Works on a spell, with the named spellcraft or else the better one."""

    syntax = f"{BY} [{{magic}}] spell research [influence {{influence}}]: {{text}}"
    action, purpose, fact, aim = "spell research", facts.RESEARCH, facts.RESEARCHED, "research a spell"


class RealmSpell(Spellwork, frozen=True, kw_only=True, tag="realm-spell"):
    """Casts realm magic, with the named spellcraft or else the better one. The caster needs a point in it."""

    syntax = f"{BY} [{{magic}}] realm spell [influence {{influence}}]: {{text}}"
    action, purpose, fact, aim = "realm spell", facts.SPELL, facts.CAST, "cast a realm spell"

    def fit(self, world: World, house: Household) -> None:
        super().fit(world, house)
        caster = self.leader(world, house)
        if not self.skill(world, [caster]):
            kind = self.magic or "divine or primordial"
            raise Illegal(f"Nobody casts untrained, and {caster.name} has no point in {kind} spellcraft.")
