"""A round of war in each contested province, and the sieges, occupations and annexations that follow from it."""

from collections.abc import Collection

from turnledger.domain.kit import PUBLIC, Actor, Amount, amount, note_attack, replace
from turnledger.domain.warfare import facts
from turnledger.domain.warfare.battles import fight_battles, inflict_losses, strength_share
from turnledger.domain.warfare.model import Army, Arrivals, Land, Siege, Theatre, Troops, at_war


def fight_round(theatre: Theatre[Land, Troops], arrivals: Arrivals) -> None:
    """Settles each province in which a march has just ended or a siege goes on."""
    turn = theatre.turn
    sieges = {siege.province: siege for siege in turn.all(Siege)}
    for province_id in sorted({*arrivals, *sieges}):
        province, siege = theatre.province(province_id), sieges.get(province_id)
        arrived, ruler = arrivals.get(province_id, ()), theatre.ruler_of(province)
        for actor in sorted(arrived):
            if ruler:
                note_attack(turn, actor, ruler, seen=PUBLIC)
            if ruler and at_war(turn, actor, ruler) and not (siege and siege.besieger == actor):
                turn.tell(facts.INVADED, actor, province=province, other=turn.get(Actor, ruler))
        fight_battles(theatre, province, arrived)
        # Losses may have changed the province, by killing men who came from it.
        province = theatre.province(province_id)
        if siege and (army := _besieging_army(theatre, siege)):
            if siege.occupied_since is None:
                _assault(theatre, siege, army)
            continue
        if siege:
            _end(theatre, siege)
        _lay_siege(theatre, province, arrived)


def annex_occupied(theatre: Theatre[Land, Troops]) -> list[str]:
    """Hands over the provinces that have been occupied for long enough, and returns their ids."""
    turn, annexed = theatre.turn, []
    for siege in turn.all(Siege):
        if not turn.options.battles or not _besieging_army(theatre, siege):
            _end(theatre, siege)
        elif siege.occupied_since is not None and turn.number >= siege.occupied_since + theatre.table.occupation_turns:
            province, loser = theatre.province(siege.province), turn.find(Actor, siege.defender)
            with turn.outcome(facts.ANNEXED, siege.besieger, province=province, other=loser):
                turn.remove(siege)
                theatre.hand_over(province, siege.besieger)
            annexed.append(province.id)
    return annexed


def _may_besiege(theatre: Theatre[Land, Troops], province: Land, actor: str) -> bool:
    ruler = theatre.ruler_of(province)
    if ruler is None:
        return theatre.resistance_of(province).whole > 0
    return at_war(theatre.turn, actor, ruler)


def _strength_needed(theatre: Theatre[Land, Troops], province: Land) -> Amount:
    resistance = amount(resistance=theatre.resistance_of(province))
    return resistance.times(percent=theatre.table.least_besiegers).over(hundred=100).up()


def _besieging_army(theatre: Theatre[Land, Troops], siege: Siege) -> Army[Troops] | None:
    """The army that keeps up a siege or an occupation, if it still can."""
    province = theatre.province(siege.province)
    if theatre.ruler_of(province) != siege.defender or not _may_besiege(theatre, province, siege.besieger):
        return None
    for army in theatre.armies_in(province, naval=False):
        if army.owner == siege.besieger and army.strength.whole >= _strength_needed(theatre, province).whole:
            return army
    return None


def _lay_siege(theatre: Theatre[Land, Troops], province: Land, arrived: Collection[str]) -> None:
    turn = theatre.turn
    invaders = [actor for actor in arrived if _may_besiege(theatre, province, actor)]
    if not invaders:
        return
    needed = _strength_needed(theatre, province)
    for army in theatre.armies_in(province, naval=False):
        if army.owner not in invaders:
            continue
        if army.strength.whole < needed.whole:
            turn.tell(facts.TOO_WEAK, army.owner, province=province, strength=army.strength, needed=needed)
            continue
        wanted, name = Siege.derive_name({"province": province.id}, turn.state.name_of)
        siege_id, defender = turn.unused(wanted)[0], theatre.ruler_of(province)
        with turn.outcome(facts.BESIEGED, army.owner, province=province):
            turn.create(Siege(id=siege_id, name=name, province=province.id, besieger=army.owner, defender=defender))
        return


def _assault(theatre: Theatre[Land, Troops], siege: Siege, army: Army[Troops]) -> None:
    turn, table, province = theatre.turn, theatre.table, theatre.province(siege.province)
    modifiers = {
        **strength_share(theatre, army.strength, theatre.resistance_of(province)),
        **theatre.siege_modifiers(army),
        "earlier assaults": siege.failed_assaults * table.siege_bonus_per_round,
    }
    difficulty = amount(base=table.siege_difficulty, **theatre.terrain_modifiers(province))
    roll = turn.roll(facts.ASSAULT, army.owner, province.id, target=difficulty, modifiers=modifiers)
    if roll.success:
        with turn.outcome(facts.OCCUPIED, army.owner, because=roll, province=province):
            turn.put(replace(siege, occupied_since=turn.number))
        return
    with turn.outcome(facts.HELD_OUT, army.owner, because=roll, province=province):
        turn.put(replace(siege, failed_assaults=siege.failed_assaults + 1))
    inflict_losses(theatre, province, army, amount(failed_assault=table.siege_losses), [roll], siege.defender)


def _end(theatre: Theatre[Land, Troops], siege: Siege) -> None:
    with theatre.turn.outcome(facts.SIEGE_ENDED, siege.besieger, province=theatre.province(siege.province)):
        theatre.turn.remove(siege)
