"""The rules of a game in plain words, each under the id that its outcomes cite."""

from msgspec import Struct

from turnledger.domain.display import Sheet


class Statement(Struct, frozen=True):
    """One rule, worded for a GM.

    In `text`, a dotted path in braces, such as `{risks.high.award}`, stands for that table value or option in the
    campaign at hand, so the words stay true under house rules. `ours` marks a default that the game's source does
    not give. `fields` are the computed fields that the rule explains, each written `kind.field`.
    """

    id: str
    text: str
    ours: bool = False
    fields: tuple[str, ...] = ()


class Article(Struct, frozen=True):
    """One part of a rule file, as players may read it. `group` is a word such as `action`, `step` or `table`."""

    group: str
    name: str
    lines: list[str]
    about: str = ""
    table: Sheet | None = None


class Statements(dict[str, Statement]):
    """A rule set's statements, by rule id. Call it to declare one; it returns the id, for `Facts` to cite."""

    def __call__(self, rule: str, text: str, *, ours: bool = False, fields: tuple[str, ...] = ()) -> str:
        if rule in self:
            raise ValueError(f"The rule {rule} is stated twice")
        self[rule] = Statement(rule, " ".join(text.split()), ours, fields)
        return rule
