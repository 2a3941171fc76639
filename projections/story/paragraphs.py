"""Groups a turn's deeds into paragraphs: each war, each judged action, and each actor's other doings."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from turnledger.domain.schema.facts import Weight
from turnledger.projections.story.model import Deed
from turnledger.projections.story.prose import ProseWriter

_DEEDS_IN_A_PARAGRAPH = 7
_LOOK_BACK = 12


def paragraphs(deeds: Sequence[Deed], prose: ProseWriter) -> Iterator[list[Deed]]:
    """A turn's deeds as paragraphs, the weightiest first.

    No deed comes before an earlier one that changed the same thing.
    """
    common = _done_by_several(deeds, prose)
    folded = {id(deed) for deed in common}
    groups = _groups([deed for deed in deeds if id(deed) not in folded])
    # Lone deeds of one kind stand side by side, where they can share a sentence.
    kinds = {deed.kind: place for place, deed in reversed(list(enumerate(deeds)))}
    groups.sort(key=lambda group: (*_rank(group), len(group) == 1 and 1 + kinds[group[0].kind]))
    paragraph: list[Deed] = []
    for group in [*groups, common]:
        if paragraph and (_stands_alone(group) or len(paragraph) + len(group) > _DEEDS_IN_A_PARAGRAPH):
            yield paragraph
            paragraph = []
        if _stands_alone(group):
            yield group
        else:
            paragraph += group
    if paragraph:
        yield paragraph


def _rank(group: list[Deed]) -> tuple[int, bool, bool]:
    return -max(deed.weight for deed in group), not _stands_alone(group), not any(deed.war for deed in group)


def _stands_alone(group: list[Deed]) -> bool:
    return any(deed.episode for deed in group) or sum(bool(deed.war) for deed in group) > 1


def _done_by_several(deeds: Sequence[Deed], prose: ProseWriter) -> list[Deed]:
    """The deeds that read the same but for who did them, with those of each sort together."""
    plain = [deed for deed in deeds if deed.weight == Weight.NEWS and not (deed.changed or deed.episode or deed.war)]
    often = Counter(deed.kind for deed in plain)
    alike: dict[tuple[str, str], list[Deed]] = {}
    for deed in plain:
        if often[deed.kind] > 1 and (predicate := prose.shared_predicate(deed)):
            alike.setdefault((deed.kind, predicate), []).append(deed)
    return [deed for same in alike.values() if len({each.actor for each in same}) > 1 for deed in same]


def _groups(deeds: Sequence[Deed]) -> list[list[Deed]]:
    """Groups related deeds. It works backwards, so that a deed can join a later one that builds on what it changed."""
    keys: list[Hashable] = []
    claimed: dict[str, Hashable] = {}
    for deed in reversed(deeds):
        shared = claimed.keys() & deed.changed
        later = claimed[min(shared)] if shared else None
        keys.append(deed.episode or later or deed.war or deed.actor)
        claimed |= dict.fromkeys(deed.changed, keys[-1])
    groups: dict[Hashable, list[Deed]] = {}
    for deed, key in zip(deeds, reversed(keys), strict=True):
        _insert(groups.setdefault(key, []), deed)
    return list(groups.values())


def _insert(group: list[Deed], deed: Deed) -> None:
    """Adds a deed after the last of its kind, unless it would pass one that it may follow from."""
    for place in range(len(group) - 1, max(len(group) - _LOOK_BACK, 0) - 1, -1):
        other = group[place]
        if (other.kind, other.actor) == (deed.kind, deed.actor) and deed.kind:
            group.insert(place + 1, deed)
            return
        if other.things & deed.things or other.weight > Weight.NEWS or deed.episode or deed.war:
            break
    group.append(deed)
