"""The end of a round: transfers, completed policies, encounters, and powers that end or reset."""

from typing import Any

from turnledger.domain.kit import PUBLIC, amount, replace

from .. import facts
from ..formulas import claim_on, is_finished, missing_prerequisites, numbers_of, undertaking_of
from ..model import PARTY, Character, Effect, Party, Policy, Power, Turn, Undertaking
from ..orders import AcceptPolicy, TransferPolicy
from ..orders.powers import THIS_ROUND
from .secrets import involve


def end(turn: Turn) -> None:
    hand_over(turn)
    finished = settle_undertakings(turn)
    before = turn.get(Party, PARTY).encounters
    after = before + count_encounters(turn, finished)
    end_effects(turn, encounter_over=after > before)
    if after > before:
        end_encounter(turn, before, after)
    for character in turn.all(Character):
        if character.aided or character.points_lacking:
            with turn.outcome(facts.CLEARED, character):
                turn.put(replace(character, aided={}, points_lacking=0))


def hand_over(turn: Turn) -> None:
    """Makes the accepted transfers. All are matched first, so that a policy changes hands once a round."""
    due = turn.due()
    transfers = [order for order in due if isinstance(order, TransferPolicy) and turn.carry_out(order, run=False)]
    accepts = [order for order in due if isinstance(order, AcceptPolicy) and turn.carry_out(order, run=False)]
    offers: dict[str, list[TransferPolicy]] = {}
    for transfer in transfers:
        offers.setdefault(transfer.ally, []).append(transfer)
    answered = set()
    for accept in accepts:
        policy, receiver = turn.get(Policy, accept.policy), turn.get(Character, accept.giver)
        offered = [transfer for transfer in offers.get(receiver.id, ()) if accept.answers(transfer)]
        answered |= {transfer.id for transfer in offered}
        if len(offered) == 1:
            _transfer(turn, offered[0], accept, involve(turn, policy.id, receiver.id), receiver)
        elif offered:
            for order in (accept, *offered):
                turn.fail(
                    order, f"{receiver.name} is offered {policy.name} by several, and does not say whose to take."
                )
        else:
            giver = f"{turn.state.name_of(accept.ally)} does not transfer" if accept.ally else "Nobody transfers"
            turn.fail(accept, f"{giver} {policy.name} to {receiver.name} this round.")
    for transfer in transfers:
        if transfer.id not in answered:
            policy, receiver = turn.get(Policy, transfer.policy), turn.get(Character, transfer.ally)
            owns = not policy.secret and undertaking_of(turn, policy.id, receiver.id)
            turn.fail(transfer, f"{receiver.name} {'owns another' if owns else 'does not accept'} {policy.name}.")


def _transfer(turn: Turn, transfer: TransferPolicy, accept: AcceptPolicy, policy: Policy, receiver: Character) -> None:
    work = undertaking_of(turn, policy.id, transfer.giver)
    assert work
    confidants = sorted({*work.confidants, work.owner} - {receiver.id}) if work.secret else ()
    work = replace(work, owner=receiver.id, name=f"{policy.name} for {receiver.name}", confidants=tuple(confidants))
    to = work.witnesses()
    with turn.outcome(
        facts.TRANSFERRED, transfer.giver, because=(transfer, accept), to=to, policy=policy, receiver=receiver
    ):
        turn.put(work)
    transfer.tell_story(turn, policy, to)
    accept.tell_story(turn, policy, to)


def settle_undertakings(turn: Turn) -> list[Policy]:
    """Completes those with enough successes, restarts those with too many failures, and returns the former."""
    limit, finished = turn.options.failure_limit, []
    unlocked: dict[tuple[str, str], Policy] = {}
    for work in turn.all(Undertaking, complete=False):
        if not (work.successes or work.failures):
            continue
        policy = turn.get(Policy, work.policy)
        if is_finished(turn, work, policy):
            _complete(turn, work, policy)
            finished.append(policy)
            if not work.achieved:
                unlocked |= {(work.owner, later.id): later for later in turn.all(Policy, requires=policy.id)}
        elif limit and work.failures >= limit:
            with turn.outcome(facts.COLLAPSED, work.owner, to=work.witnesses(), policy=policy, failures=work.failures):
                turn.put(replace(work, successes=0, hard_successes=0, failures=0))
    for (owner, _), policy in unlocked.items():
        _announce(turn, policy, owner)
    return finished


def _complete(turn: Turn, work: Undertaking, policy: Policy) -> None:
    if policy.repeats:
        done = replace(work, repetitions=work.repetitions + 1, successes=0, hard_successes=0, failures=0, barred={})
    else:
        done = replace(work, complete=True)
    fact = facts.REPEATED if policy.repeats and work.repetitions else facts.COMPLETED
    figures: dict[str, Any] = {"times": done.repetitions} if fact is facts.REPEATED else {"benefit": policy.benefit}
    figures |= {"policy": policy, "successes": work.successes, "needed": numbers_of(turn, policy).needed}
    with turn.outcome(fact, work.owner, to=work.witnesses(), **figures):
        turn.put(done)


def _announce(turn: Turn, policy: Policy, owner: str) -> None:
    """Announces that a policy has been unlocked, without revealing anyone's secret work."""
    claim = claim_on(turn, policy)
    if (
        undertaking_of(turn, policy.id, owner)
        or missing_prerequisites(turn, policy, owner)
        or (claim and claim.known_to(owner))
    ):
        return
    follows_secret = any(turn.get(Policy, earlier).secret for earlier in policy.requires)
    # Open work alone does not let anyone in on a secret.
    if follows_secret or policy.known_to(owner):
        to = owner if follows_secret or policy.secret else PUBLIC
        turn.tell(facts.UNLOCKED, owner, to=to, policy=involve(turn, policy.id, owner))


def count_encounters(turn: Turn, finished: list[Policy]) -> int:
    """How many encounters end this round. By complexity or XP, what is left over counts towards the next."""
    options, party = turn.options, turn.get(Party, PARTY)
    if options.encounter == "policy" or not finished:
        return 1 if finished else 0
    if options.encounter == "xp":
        earned, enough = sum(policy.xp for policy in finished), options.encounter_xp
    else:
        earned, enough = sum(policy.complexity for policy in finished), turn.tables.complexity_per_encounter
    banked = amount(left_over=party.banked, completed=earned)
    with turn.outcome(facts.BANKED, banked=banked, needed=enough):
        turn.put(replace(party, banked=banked.whole % enough))
    return banked.whole // enough


def end_effects(turn: Turn, encounter_over: bool) -> None:
    for effect in turn.all(Effect):
        power, roll = turn.get(Power, effect.power), None
        if power.duration == "save-ends":
            roll = turn.roll(facts.SAVE, effect.bearer, power.id, target=turn.tables.save_dc)
            over = bool(roll.success)
        elif power.duration == "encounter":
            over = encounter_over
        else:
            over = power.duration in THIS_ROUND or effect.since < turn.number
        if over:
            ally = None if effect.bearer == effect.user else turn.get(Character, effect.bearer)
            with turn.outcome(facts.FADED, effect.user, because=roll, power=power, ally=ally):
                turn.remove(effect)


def end_encounter(turn: Turn, before: int, after: int) -> None:
    tables = turn.tables
    with turn.outcome(facts.ENCOUNTER_ENDED, encounters=after):
        party = turn.put(replace(turn.get(Party, PARTY), encounters=after))
    _reset(turn, "encounter")
    if after // tables.encounters_per_day > before // tables.encounters_per_day:
        _reset(turn, "daily")
    reached = after // tables.encounters_per_milestone - before // tables.encounters_per_milestone
    if reached:
        points = amount(milestones=reached).times(each=tables.action_points_per_milestone)
        with turn.outcome(facts.MILESTONE, milestones=party.milestones + reached, points=points):
            turn.put(replace(party, milestones=party.milestones + reached))
            for character in turn.all(Character):
                turn.put(replace(character, action_points=character.action_points + points.whole))


def _reset(turn: Turn, usage: str) -> None:
    ready = {power.id for power in turn.all(Power, usage=usage)}
    rested = [character for character in turn.all(Character) if not ready.isdisjoint(character.spent)]
    if rested:
        with turn.outcome(facts.POWERS_RESET, usage=usage):
            for character in rested:
                turn.put(replace(character, spent=tuple(power for power in character.spent if power not in ready)))
