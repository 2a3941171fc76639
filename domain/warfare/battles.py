"""Battles: who fights whom, who wins, what each side loses, and where the loser goes."""

from collections.abc import Collection, Sequence
from itertools import combinations

from turnledger.domain.kit import Actor, Amount, Roll, among, amount
from turnledger.domain.warfare import facts
from turnledger.domain.warfare.model import Army, Land, Theatre, Troops, at_war


def fight_battles(theatre: Theatre[Land, Troops], province: Land, arrived: Collection[str]) -> None:
    """Fights until no two enemies are left in a province. Every battle takes its loser out of it."""
    if len({theatre.owner_of(force) for force in theatre.forces_in(province)}) < 2:
        return
    for naval in (True, False):
        while enemies := _next_enemies(theatre, province, naval, arrived):
            defender, attacker = enemies
            holds_ground = defender.owner == theatre.ruler_of(province) or defender.owner not in arrived
            terrain = theatre.terrain_modifiers(province) if holds_ground and not naval else {}
            _fight(theatre, province, defender, attacker, terrain)


def _next_enemies(
    theatre: Theatre[Land, Troops], province: Land, naval: bool, arrived: Collection[str]
) -> tuple[Army[Troops], Army[Troops]] | None:
    """The defender and the attacker of the next battle. The owner defends first, and then whoever was there before."""
    armies = theatre.armies_in(province, naval)
    armies.sort(key=lambda army: (army.owner != theatre.ruler_of(province), army.owner in arrived))
    for defender, attacker in combinations(armies, 2):
        if at_war(theatre.turn, attacker.owner, defender.owner):
            return defender, attacker
    return None


def _fight(
    theatre: Theatre[Land, Troops],
    province: Land,
    defender: Army[Troops],
    attacker: Army[Troops],
    terrain: dict[str, int],
) -> None:
    """Fights one battle. The higher roll wins, a tie goes to the defender, and the loser retreats."""
    turn, table = theatre.turn, theatre.table
    attack = _roll_for(theatre, province, attacker, defender, {})
    defence = _roll_for(theatre, province, defender, attacker, terrain)
    winner, loser = (attacker, defender) if attack.total > defence.total else (defender, attacker)
    rolls = attack, defence
    theirs, ours = sorted(roll.total for roll in rolls)
    turn.tell(
        facts.BATTLE_WON,
        winner.owner,
        because=rolls,
        other=turn.get(Actor, loser.owner),
        forces=_noun(loser),
        province=province,
        ours=ours,
        theirs=theirs,
    )
    rout = amount(margin=ours - theirs).times(each=table.losses_per_margin)
    for army, enemy, percent in (
        (winner, loser, amount(winner=table.winner_losses)),
        (loser, winner, amount(loser=table.loser_losses, margin=rout)),
    ):
        if army.strength.whole > enemy.strength.whole:
            percent = percent.times(enemy_strength=enemy.strength.whole).over(own_strength=army.strength.whole).down()
        inflict_losses(theatre, province, army, percent, rolls, enemy.owner)
    for force in theatre.forces_in(province):
        if theatre.owner_of(force) == loser.owner and theatre.is_ship(force) == loser.naval:
            _retreat(theatre, province, force, rolls)


def _roll_for(
    theatre: Theatre[Land, Troops], province: Land, army: Army[Troops], enemy: Army[Troops], terrain: dict[str, int]
) -> Roll:
    """Makes one side's battle roll. Both sides learn each other's strength, but not what it is made of."""
    sides = among(army.owner, enemy.owner)
    theatre.turn.tell(facts.ARRAYED, army.owner, to=sides, province=province, strength=army.strength)
    share = strength_share(theatre, army.strength, enemy.strength)
    modifiers = share | theatre.battle_modifiers(army) | terrain
    subjects = (province.id, "sea") if army.naval else (province.id,)
    return theatre.turn.roll(facts.BATTLE, army.owner, *subjects, modifiers=modifiers)


def strength_share(theatre: Theatre[Land, Troops], ours: Amount, theirs: Amount) -> dict[str, int]:
    """One side's share of the points for strength, rounded down, as a modifier."""
    together = max(ours.whole + theirs.whole, 1)
    return {f"strength {ours.whole:,} of {together:,}": theatre.table.strength_points * ours.whole // together}


def inflict_losses(
    theatre: Theatre[Land, Troops],
    province: Land,
    army: Army[Troops],
    percent: Amount,
    because: Sequence[Roll],
    enemy: str | None,
) -> None:
    percent = percent.minus(**theatre.loss_reductions(army)).at_least(nothing=0).at_most(everything=100)
    if not percent.whole:
        return
    theatre.turn.tell(
        facts.ARMY_WEAKENED,
        army.owner,
        because=because,
        to=among(army.owner, enemy),
        percent=percent,
        forces=_noun(army),
        province=province,
    )
    for force in army.forces:
        theatre.take_losses(force, percent, because)


def _retreat(theatre: Theatre[Land, Troops], province: Land, force: Troops, because: Sequence[Roll]) -> None:
    turn, owner = theatre.turn, theatre.owner_of(force)
    refuges = [each for each in theatre.reachable_from(province, force) if _is_safe(theatre, each, owner)]
    if not refuges:
        turn.tell(facts.SURRENDERED, owner, because=because, force=force, province=province)
        theatre.take_losses(force, amount(surrender=100), because)
        return
    own = [each for each in refuges if theatre.ruler_of(each) == owner]
    refuge = (own or refuges)[0]
    with turn.outcome(facts.RETREATED, owner, because=because, force=force, province=province, refuge=refuge):
        theatre.relocate(force, refuge)


def _is_safe(theatre: Theatre[Land, Troops], province: Land, owner: str) -> bool:
    present = [theatre.ruler_of(province), *map(theatre.owner_of, theatre.forces_in(province))]
    return not any(at_war(theatre.turn, owner, other) for other in present)


def _noun(army: Army[Troops]) -> str:
    return "fleet" if army.naval else "army"
