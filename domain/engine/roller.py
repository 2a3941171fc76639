"""Makes a turn's rolls: takes their faces from table dice or the turn's secret, and adds the GM's modifiers."""

from collections.abc import Mapping

from turnledger.domain import dice, limits
from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import OWN, sees
from turnledger.domain.dice_pools import Pool
from turnledger.domain.engine.recorder import Recorder
from turnledger.domain.errors import Illegal, Problem
from turnledger.domain.state import State
from turnledger.domain.table_dice import TableRolls, can_show, matches


class Roller:
    """The dice of a `Turn`. The game sets `beacon` and `table_rolls` while it resolves a phase."""

    def __init__(self, state: State, recorder: Recorder) -> None:
        self._state, self._recorder = state, recorder
        self.beacon = ""
        self.key_audience = ""
        """While set, every roll is made with this audience's key, whoever sees it."""
        self.table_rolls: TableRolls | None = None
        self._secret = ""
        self._keys: dict[str, bytes] = {}

    def roll(
        self,
        roll_id: str,
        purpose: dice.Purpose,
        actor: str,
        count: int,
        sides: int,
        target: int | Amount | None,
        modifiers: Mapping[str, int] | None,
    ) -> ev.Roll:
        """Makes a roll and records it."""
        audience = actor if purpose.seen == OWN else purpose.seen
        working = actor if purpose.working == OWN else purpose.working
        faces, source = self.throw(roll_id, audience, sides, count)
        named = {name: value for name, value in modifiers.items() if value} if modifiers else {}
        causes = self._recorder.causes
        if self._state.campaign["modifiers"] and not purpose.plain:
            causes = self.add_ruled_modifiers(roll_id, working, named)
        total = purpose.sign * dice.face_total(faces, 0, purpose.naturals) + sum(named.values())
        needed = target.whole if isinstance(target, Amount) else target
        success = None
        if needed is not None:
            success = total <= needed if purpose.under else total >= needed
        roll = ev.Roll(
            id=roll_id,
            phase=self._recorder.phase,
            actor=actor,
            purpose=purpose.name,
            audience=audience,
            sides=sides,
            faces=faces,
            total=total,
            modifiers=named,
            working=working,
            target=needed,
            success=success,
            luck=purpose.luck,
            source=source,
            beacon=self.beacon,
            target_terms=target if isinstance(target, Amount) else None,
            under=purpose.under,
            sign=purpose.sign,
            naturals=purpose.naturals,
            causes=causes,
        )
        self._recorder.emit(roll)
        return roll

    def throw(
        self, roll_id: str, audience: str, sides: int, count: int, pool: Pool | None = None
    ) -> tuple[list[int], str]:
        """The faces of a roll, and their source: `table` or `keyed`. Nothing is recorded.

        A `pool` that explodes or rerolls takes as many further faces as it needs.
        """
        secret = self._state.dice.secret
        if not secret:
            raise Illegal("That takes a roll, and a setup makes none.")
        if (self.table_rolls or self._state.dice.table) and (faces := self._table_faces(roll_id, sides, count, pool)):
            return faces, "table"
        if self._secret != secret:
            self._secret, self._keys = secret, {}
        audience = self.key_audience or audience
        if audience not in self._keys:
            self._keys[audience] = dice.key_for(secret, audience)
        faces = dice.throw(self._keys[audience], roll_id, self.beacon, sides, count)
        while pool and pool.faces_used(faces) is None:
            if len(faces) >= limits.DICE:
                raise Illegal(f"{pool.notation} went on for over {limits.DICE:,} dice.")
            faces = dice.throw(self._keys[audience], roll_id, self.beacon, sides, min(2 * len(faces), limits.DICE))
        return faces[: pool.faces_used(faces)] if pool else faces, "keyed"

    def _table_faces(self, roll_id: str, sides: int, count: int, pool: Pool | None) -> list[int] | None:
        """The faces that the GM has entered for a roll, now or before an undo."""
        turn_dice, entered = self._state.dice, self.table_rolls
        faces = turn_dice.table.get(roll_id)
        if faces and not can_show(faces, sides, count, pool):
            faces = None
        if entered and (line := entered.take(roll_id, sides, count, pool)):
            if self._recorder.phase in turn_dice.beacons and line.faces != faces and not entered.overrule:
                problem = f"{roll_id} was rolled before an undo, and its dice stand. A what-if can change them."
                entered.problems.append(Problem(problem, line.where))
            faces = entered.bound[roll_id] = line.faces
        return faces

    def add_ruled_modifiers(self, roll_id: str, working: str, named: dict[str, int]) -> dict[str, str] | None:
        """Adds the GM's modifiers to `named`, and returns the roll's causes with their rulings among them.

        A modifier is named by its ruling's reason only if all who see the working may read that reason.
        """
        causes = self._recorder.causes
        for _, modifier in sorted(self._state.campaign["modifiers"].items()):
            if matches(modifier["rolls"], roll_id):
                name = modifier["name"] if sees(working, modifier["named_to"]) else "ruling"
                named[name] = named.get(name, 0) + modifier["sum"]
                causes = (causes or {}) | modifier["causes"]
        return causes
