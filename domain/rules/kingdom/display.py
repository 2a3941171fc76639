"""The rule set's part of reports: its calendar, tables, tree of policies and warnings."""

from collections.abc import Iterable, Iterator

from turnledger.domain import kit
from turnledger.domain.kit import Cell, NotNow, Progress, Sheet, slug

from .formulas import check_dc, effect_of, hard_dc, is_ready, may_begin, needed, powers_of
from .model import PARTY, Character, Effect, Party, Policy, Power, Undertaking, View
from .orders import AcceptPolicy, Aid, TransferPolicy
from .tables import Options

_MONTHS = 12
_MOST_NAMES = 8
_LASTS = {"encounter": "the encounter ends", "save-ends": "a save ends it"}


def date(options: Options, turn: int) -> kit.Date:
    year, month = divmod(max(turn - 1, 0) * options.months_per_round, _MONTHS)
    return kit.Date(f"Month {month + 1}, year {year + 1}", f"Year {year + 1}")


def _skills(skills: Iterable[str]) -> str:
    return ", ".join(skill.title() for skill in skills)


def _names(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def _title(policy: Policy) -> str:
    traits = [trait for trait in ("unique", "secret", "repeats") if getattr(policy, trait)]
    return f"{policy.name} ({', '.join(traits)})" if traits else policy.name


def _open_to(view: View, policy: Policy, characters: list[Character]) -> list[str]:
    return [character.name for character in characters if may_begin(view, policy, character.id)]


def _undertakings(view: View) -> Iterator[Sheet]:
    under_way: list[tuple[Cell, ...]] = []
    done: list[tuple[Cell, ...]] = []
    barred: list[tuple[Cell, ...]] = []
    for work in view.listed(Undertaking, "owner"):
        policy, owner = view.get(Policy, work.policy), view.get(Character, work.owner).name
        if work.achieved:
            times = f" ({work.repetitions:,} times)" if work.repetitions > 1 else ""
            done.append((policy.name + times, owner, policy.benefit))
        if not work.complete:
            successes, dc = needed(view, policy).whole, str(check_dc(view, policy).whole)
            if policy.hard:
                dc += f"; {min(work.hard_successes, policy.hard)} of {policy.hard} at {hard_dc(view, policy)}"
            progress = Progress(min(work.successes, successes), successes)
            under_way.append((_title(policy), owner, progress, work.failures, dc, _skills(policy.key_skills)))
            barred += [
                (view.get(Character, who).name, policy.name, owner, _skills(s)) for who, s in work.barred.items()
            ]
    yield Sheet("Policies under way", ("Policy", "Owner", "Successes", "Failures", "DC", "Key skills"), under_way)
    yield Sheet("Barred skills", ("Character", "Policy", "Owner", "Skills"), barred)
    yield Sheet("Completed policies", ("Policy", "Owner", "Benefit"), done)


def _unlocked(view: View) -> Sheet:
    rows: list[tuple[Cell, ...]] = []
    characters = view.listed(Character)
    for policy in view.all(Policy):
        # Others' work on a secret policy is hidden, so nobody can tell whether it is still open to them.
        listed = [each for each in characters if not policy.secret or view.keeps(each)]
        if names := _open_to(view, policy, listed):
            whom = "anyone" if len(names) == len(view.ids(Character)) else _names(names)
            successes, dc = needed(view, policy).whole, check_dc(view, policy).whole
            rows.append((_title(policy), whom, successes, dc, _skills(policy.key_skills)))
    return Sheet("Unlocked policies", ("Policy", "Open to", "Successes", "DC", "Key skills"), rows)


def _powers(view: View) -> Iterator[Sheet]:
    rows: list[tuple[Cell, ...]] = []
    for character in view.listed(Character):
        if powers := powers_of(view, character):
            listed: dict[bool, list[str]] = {True: [], False: []}
            for power in powers:
                listed[is_ready(character, power)].append(f"{power.name} ({power.usage})")
            rows.append((character.name, ", ".join(listed[True]), ", ".join(listed[False])))
    yield Sheet("Powers", ("Character", "Ready", "Not ready"), rows)
    rows = []
    for effect in view.listed(Effect, "bearer"):
        power = view.get(Power, effect.power)
        last = effect.since + 1 if power.duration in ("end-of-next-turn", "sustained") else effect.since
        unless = ", unless sustained" if power.sustained_by else ""
        until = _LASTS.get(power.duration) or f"turn {last} ends{unless}"
        bearer = "everyone" if power.target == "all" else view.get(Character, effect.bearer).name
        rows.append((power.name, view.get(Character, effect.user).name, bearer, effect_of(power), until))
    yield Sheet("Powers in force", ("Power", "Used by", "On", "Effect", "Until"), rows)


def sheets(view: View) -> Iterator[Sheet]:
    yield from _undertakings(view)
    yield _unlocked(view)
    yield from _powers(view)
    party, tables = view.get(Party, PARTY), view.tables
    milestone, day = (
        Progress(party.encounters % n, n) for n in (tables.encounters_per_milestone, tables.encounters_per_day)
    )
    row = (party.encounters, party.milestones, milestone, day)
    yield Sheet("The building phase", ("Encounters", "Milestones", "Next milestone", "Next daily reset"), [row])


def picture(view: View) -> kit.Graph:
    nodes, edges = [], []
    for policy in view.all(Policy):
        begun, successes = view.all(Undertaking, policy=policy.id), needed(view, policy).whole
        if owners := [view.get(Character, work.owner).name for work in begun if work.achieved]:
            group, detail = "complete", owners[0] if len(owners) == 1 else f"{len(owners):,} owners"
        elif begun:
            ahead = max(begun, key=lambda work: work.successes)
            group, detail = "under way", f"{view.get(Character, ahead.owner).name}: {ahead.successes} of {successes}"
        else:
            group = "unlocked" if _open_to(view, policy, view.all(Character)) else "locked"
            detail = f"{successes} successes at DC {check_dc(view, policy).whole}"
        nodes.append(kit.Node(policy.id, policy.name, group, detail))
        edges += [
            kit.Edge(earlier, policy.id) for earlier in dict.fromkeys(policy.requires) if view.find(Policy, earlier)
        ]
    return kit.Graph("tree", nodes, edges, ("under way", "locked", "complete", "unlocked"))


def warnings(view: View, character: Character) -> Iterator[str]:
    """Orders that wait on an ally's, and an archetype that seems misspelt."""
    for order in view.orders(character):
        if order.when in view.state.done or not isinstance(order, Aid | TransferPolicy):
            continue
        ally, policy = view.find(Character, order.ally), view.whole.find(Policy, order.policy)
        if not ally or (policy and policy.secret):
            continue
        if isinstance(order, Aid):
            try:
                order.aided_policy(view)
            except kit.Illegal as error:
                so_far = "So far, " if isinstance(error, NotNow) else ""
                yield f"{character.name}, “{order.typed}”: {so_far}{error}"
        elif not any(accept.answers(order) for accept in view.orders(ally, AcceptPolicy)):
            yield f"{character.name}, “{order.typed}”: {ally.name} has not accepted it yet."
    if character.archetype and all(power.usage != "action-point" for power in powers_of(view, character)):
        known = [power.archetype for power in view.all(Power) if power.archetype]
        near = kit.did_you_mean(character.archetype, [a for a in known if slug(a) != slug(character.archetype)])
        yield f"{character.name}'s archetype, {character.archetype}, grants no ability.{near}"
