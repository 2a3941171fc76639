"""Actions that a player describes in their own words."""

import re
from typing import ClassVar, Self

from turnledger.domain import kit
from turnledger.domain.kit import Count, Illegal, Roll, read_line, replace

from .. import facts
from ..model import Character, CharacterId, Domain, DomainId, Household, Proficiency, Province, ProvinceId, Turn, World
from ..tables.characters import Magic
from . import effects
from .base import BY, TAIL, RolledAction

USING = "[using {variation}]"
_TAIL_START = re.compile(r"\b(?:with|and influence|influence)\b", re.IGNORECASE)
_MOST_TAIL_STARTS = 3


class _HelpersAndInfluence(kit.Form, frozen=True, kw_only=True, tag="tail"):
    """The helpers and influence that end an action."""

    syntax = (TAIL, "[with|and] influence {influence} [and] with {helpers}")
    helpers: tuple[CharacterId, ...] = ()
    influence: Count = 0


class FreeTextAction(RolledAction, frozen=True, kw_only=True):
    """An action in the player's own words. Unless it has a default effect, a success is a question for the GM."""

    fact: ClassVar[kit.Fact]
    aim: ClassVar[str]
    needs_text: ClassVar[bool] = True
    text: str = ""
    variation: Proficiency | None = None

    def refine(self, world: World) -> Self:
        """Takes assistants and influence off the end of the text, unless it ends as a question or a quotation."""
        if self.text.endswith(("?", "!", '"', "”")):
            return self
        for start in [*_TAIL_START.finditer(self.text)][-_MOST_TAIL_STARTS:]:
            text = self.text[: start.start()].rstrip(" \t,;(-–—")
            try:
                tail = read_line(world, [_HelpersAndInfluence], self.text[start.start() :])
            except Illegal:
                continue
            twice = (tail.helpers and self.helpers) or (tail.influence and self.influence)
            regent = any(world.get(Character, helper).role == "regent" for helper in tail.helpers)
            if (tail.helpers or tail.influence) and (text or not self.needs_text) and not twice and not regent:
                helpers, influence = self.helpers or tail.helpers, self.influence or tail.influence
                return replace(self, text=text, helpers=helpers, influence=influence)
        return self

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
                self.succeed(turn, domain, province, roll)

    def succeed(self, turn: Turn, domain: Domain, province: Province | None, roll: Roll) -> None:
        subjects = [province.id] if province else []
        turn.ask(self.fact, domain, *subjects, because=roll, text=self.text, province=province)


class Agitate(FreeTextAction, frozen=True, kw_only=True, tag="agitate"):
    """Rallies the people of your province for regency, or costs another's owner gold. A realm action."""

    syntax = f"{BY} agitate|agitation in {{provinces}} {USING} {TAIL}[: {{text}}]"
    action, purpose, realm, fact, aim = "agitation", facts.AGITATE, True, facts.AGITATED, "agitate"
    needs_text = False
    provinces: tuple[ProvinceId, ...]

    def targets(self) -> tuple[str, ...]:
        return self.provinces

    def succeed(self, turn: Turn, domain: Domain, province: Province | None, roll: Roll) -> None:
        assert province is not None
        owner = turn.find(Domain, province.owner)
        if owner is None or not turn.options.agitation_effect:
            super().succeed(turn, domain, province, roll)
        elif owner.id == domain.id:
            effects.rally_people(turn, domain, province, roll, self.text)
        else:
            effects.stir_unrest(turn, domain, province, owner, roll, self.text)


class Espionage(FreeTextAction, frozen=True, kw_only=True, tag="espionage"):
    """Finds a province's regiments and its owner's means. Its target is never told, and nobody can oppose it."""

    syntax = f"{BY} espionage|spy in {{province}} {USING} {TAIL}[: {{text}}]"
    action, purpose, secret, fact, aim = "espionage", facts.ESPIONAGE, True, facts.SPIED, "spy"
    needs_text = False
    province: ProvinceId

    def targets(self) -> tuple[str, ...]:
        return (self.province,)

    def succeed(self, turn: Turn, domain: Domain, province: Province | None, roll: Roll) -> None:
        if province and turn.options.espionage_effect:
            effects.report_on_province(turn, domain, province, roll, self.text)
        else:
            super().succeed(turn, domain, province, roll)


class Diplomacy(FreeTextAction, frozen=True, kw_only=True, tag="diplomacy"):
    """Sends envoys. The other domain hears of it only from the GM."""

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
            turn.ask(facts.TREATED, domain, other.id, because=roll, other=other, text=self.text)


class Enquiry(FreeTextAction, frozen=True, kw_only=True, tag="enquiry"):
    """Looks into a matter of lore."""

    syntax = f"{BY} enquiry|inquiry {USING} {TAIL}: {{text}}"
    action, purpose, fact, aim = "enquiry", facts.ENQUIRY, facts.ENQUIRED, "make an enquiry"


class Administration(FreeTextAction, frozen=True, kw_only=True, tag="administration"):
    """Collects more gold, under the regent or a minister. One that a minister leads takes a court action."""

    syntax = f"{BY} administration {USING} {TAIL}[: {{text}}]"
    action, purpose, fact, aim = "administration", facts.ADMINISTRATION, facts.ADMINISTERED, "see to its administration"
    duties = ("minister", "aide")
    needs_text = False

    def succeed(self, turn: Turn, domain: Domain, province: Province | None, roll: Roll) -> None:
        if turn.options.administration_effect:
            effects.collect_arrears(turn, domain, roll, self.text)
        else:
            super().succeed(turn, domain, province, roll)

    def slot(self, world: World, house: Household) -> str:
        leader = house.people.get(self.assistant or "")
        return "assistant" if leader and leader.has_duty(world.tables, "minister") else super().slot(world, house)

    def court_actions(self, world: World, house: Household) -> int:
        return int(self.slot(world, house) == "assistant")

    def civil_servants(self, world: World, house: Household) -> list[Character]:
        name = self.proficiency()
        return [each for each in self.party(world, house) if each.role == "regent" or each.proficiencies.get(name)]

    def check_people(self, world: World, house: Household) -> None:
        if self.slot(world, house) != "regent":
            self._check_minister(world, self.civil_servants(world, house))
        super().check_people(world, house)

    def _check_minister(self, world: World, serving: list[Character]) -> None:
        posts = world.tables.posts
        offices = {post for person in serving for post in person.positions if posts[post].duty == "minister"}
        if not offices:
            raise Illegal(f"Administration needs the regent, or a minister with a point in {self.proficiency()}.")
        for aide in serving:
            superiors = {posts[post].superior for post in aide.positions if posts[post].duty == "aide"}
            if superiors and None not in superiors and not offices & {*superiors, *aide.positions}:
                raise Illegal(f"An aide serves only beside their own minister or the regent; {aide.name} has neither.")


class MagicAction(FreeTextAction, frozen=True, kw_only=True):
    """An action that needs spellcraft. That does not stack, so only the best caster's counts."""

    magic: Magic | None = None

    def skill(self, world: World, party: list[Character]) -> dict[str, int]:
        kinds = (self.magic,) if self.magic else ("divine", "primordial")
        known = [
            (points, f"{caster.label}'s {name}")
            for caster in party
            for name, points in caster.proficiencies.items()
            if points and world.tables.proficiencies[name] in kinds
        ]
        return {name: points for points, name in sorted(known)[-1:]}

    @property
    def spellcraft(self) -> str:
        return f"{self.magic or 'divine or primordial'} spellcraft"

    def check_people(self, world: World, house: Household) -> None:
        super().check_people(world, house)
        if not self.skill(world, self.party(world, house)):
            raise Illegal(f"Magic cannot be tried untrained, and nobody there has a point in {self.spellcraft}.")

    def check_helper(self, world: World, helper: Character) -> None:
        if not self.skill(world, [helper]):
            raise Illegal(f"Nobody helps untrained, and {helper.name} has no point in {self.spellcraft}.")

    def civil_servants(self, world: World, house: Household) -> list[Character]:
        return []


class SpellResearch(MagicAction, frozen=True, kw_only=True, tag="spell-research"):
    """Works on a spell, with the named spellcraft or else the better one."""

    syntax = f"{BY} [{{magic}}] spell research {TAIL}: {{text}}"
    action, purpose, fact, aim = "spell research", facts.RESEARCH, facts.RESEARCHED, "research a spell"


class RealmSpell(MagicAction, frozen=True, kw_only=True, tag="realm-spell"):
    """Casts realm magic, with the named spellcraft or else the better one."""

    syntax = f"{BY} [{{magic}}] realm spell {TAIL}: {{text}}"
    action, purpose, fact, aim = "realm spell", facts.SPELL, facts.CAST, "cast a realm spell"
