"""Orders that move people and found colonies."""

from typing import ClassVar

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Positive, amount

from .. import facts, words
from ..formulas import goals
from ..formulas.slots import BUILDING, Job, require_slot
from ..model import Hero, Province, ProvinceId, Realm, Turn, World, owned
from ..phases import settling
from .work import JobOrder, ProvinceOrHeroId, worker_of


def _habitable(world: World, realm: Realm, province_id: str, source: Province) -> Province:
    province = owned(world, realm, province_id)
    if province.sea or province.id == source.id:
        raise Illegal(f"People cannot move from {source.name} to {province.name}.")
    return province


class Immigrate(JobOrder, frozen=True, kw_only=True, tag="immigrate"):
    """Draws people from any other province, to the one that acts or to a colony. A bard's lyre lowers the cost."""

    syntax = (
        "{who}: encourage immigration from {source} [in|to|into {place}]",
        "{who}: send colonists to {place} [from {source}]",
        "{who}: send colonists from {source} to {place}",
        "{who}: encourage immigration in|to|into {place} from {source}",
    )
    slot_labels: ClassVar = {"who": "worker", "source": "people from", "place": "people to"}
    who: ProvinceOrHeroId
    source: ProvinceId = ""
    place: ProvinceId = ""

    def job(self, world: World, realm: Realm) -> Job:
        worker = worker_of(world, realm, self.who)
        if isinstance(worker, Hero):
            if not goals.plays_lyre(worker):
                raise Illegal("Only a province can draw people. Of heroes, a bard with a lyre can lower the cost.")
            if not self.place:
                raise Illegal('Say where, with "in PROVINCE".')
            return Job(worker, (BUILDING,), owned(world, realm, self.place).id, None, self)
        province = _habitable(world, realm, self.place or self.who, world.get(Province, self.source or self.who))
        if province.id != worker.id and not province.colony:
            raise Illegal(f"{province.name} is no colony, and must encourage immigration itself.")
        types = ("economy", "colonization") if province.colony else ("economy",)
        return Job(worker, types, province.id, None, self)

    def check_job(self, world: World, realm: Realm, job: Job) -> None:
        if isinstance(job.worker, Province):
            source = world.get(Province, self.source or self.who)
            if not source.population:
                raise NotNow(f"Nobody lives in {source.name}.")


class Colonize(JobOrder, frozen=True, kw_only=True, tag="colonize"):
    """Founds a colony on empty land. The action stays locked for as long as it is a colony."""

    syntax = "{who}: establish|found [a] {type} colony in|at|on {place}"
    slot_labels: ClassVar = {"who": "worker", "type": "kind of colony", "place": "empty land"}
    who: ProvinceOrHeroId
    type: words.ColonyType
    place: ProvinceId

    def job(self, world: World, realm: Realm) -> Job:
        worker, land = worker_of(world, realm, self.who), world.get(Province, self.place)
        if land.sea or land.owner or land.population or land.colony:
            raise Illegal(f"{land.name} is not empty land.")
        return require_slot(world, Job(worker, ("colonization",), land.id, None, self))


class Declare(kit.Order, frozen=True, tag="declare"):
    """Makes a colony an ordinary province, after the turn's actions. It needs 1 in every statistic."""

    syntax = "declare {colony} self-sufficient"
    phase = "colonies"
    actions = 0
    own_slots = ("colony",)
    colony: ProvinceId

    def check(self, world: World, realm: Realm) -> None:
        colony = owned(world, realm, self.colony)
        if not colony.colony:
            raise Illegal(f"{colony.name} is not a colony.")
        if lacking := settling.missing_statistics(colony):
            raise NotNow(f"{colony.name} needs at least 1 in every statistic, and has no {' or '.join(lacking)}.")

    def run(self, turn: Turn, realm: Realm) -> None:
        settling.make_self_sufficient(turn, turn.get(Province, self.colony))


class MoveSlaves(kit.Order, frozen=True, tag="move_population"):
    """Moves population, in thousands, from a province that practises slavery to another of the realm's."""

    syntax = "move {number} population from {source} to {place}"
    phase = "colonies"
    actions = 0
    own_slots = ("source", "place")
    number: Positive
    source: ProvinceId
    place: ProvinceId

    def check(self, world: World, realm: Realm) -> None:
        source = owned(world, realm, self.source)
        _habitable(world, realm, self.place, source)
        if "slavery" not in source.qualities:
            raise Illegal(f"{source.name} does not practise slavery.")
        if self.number > source.population:
            raise NotNow(f"{source.name} has a population of {source.population:,}.")

    def run(self, turn: Turn, realm: Realm) -> None:
        source, province = turn.get(Province, self.source), turn.get(Province, self.place)
        with turn.outcome(facts.DEPORTED, realm, people=amount(slaves=self.number), source=source, province=province):
            settling.resettle(turn, source.id, province.id, self.number)
