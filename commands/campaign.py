"""`Campaign`, the Python API: every use case as a method. The command line and the web app call only this."""

from collections.abc import Callable, Iterable, Mapping
from types import MethodType
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from turnledger import commands
from turnledger.commands.session import Location, Session
from turnledger.projections.collector import collecting_seldom

if TYPE_CHECKING:
    from turnledger.domain.founding.rawsetup import RawSetup

P = ParamSpec("P")
R = TypeVar("R")


class UseCase(Generic[P, R]):
    """A method that is a plain function in a module of `commands`, which is imported when the method is first used."""

    def __init__(self, load: Callable[[], Callable[Concatenate[Session, P], R]]) -> None:
        self.load = load

    @overload
    def __get__(self, campaign: None, owner: type) -> Callable[Concatenate[Session, P], R]: ...
    @overload
    def __get__(self, campaign: Session, owner: type) -> Callable[P, R]: ...
    def __get__(self, campaign: Session | None, owner: type) -> Callable[..., R]:
        function = self.load()
        return function if campaign is None else MethodType(collecting_seldom()(function), campaign)


class Campaign(Session):
    """One campaign's ledger. Get one from `Campaign.create` or `Campaign.open`, and close it or use `with`.

    A command that is refused raises `Refusal`, and one that the store cannot serve `StoreError`. Either way
    nothing was written.
    """

    @classmethod
    def create(
        cls, location: Location, setup: "Location | RawSetup | Mapping[str, Any]", seed: str | None = None
    ) -> Self:
        """Founds a campaign on a setup file, or on a mapping shaped like one, and opens its first turn."""
        return commands.new.create(cls, location, setup, seed)

    @classmethod
    def import_(cls, location: Location, source: Location | Iterable[bytes]) -> Self:
        """Creates a ledger from an export, given as a file or as its lines, with every hash unchanged."""
        return commands.import_.import_(cls, location, source)

    @staticmethod
    def restore(
        location: Location, backup: Location, reason: str = "", caller: str = ""
    ) -> "commands.restore.Restored":
        """Puts a backup in a ledger's place, even if that is missing or damaged, and keeps what it replaces.

        If canon had gone past the backup, its dice are kept, and players get a notice that gives `reason`.
        """
        return commands.restore.restore(location, backup, reason, caller)

    # Playing
    draft = UseCase(lambda: commands.draft.draft)
    corrections = UseCase(lambda: commands.draft.corrections)
    check = UseCase(lambda: commands.check.check)
    submit = UseCase(lambda: commands.submit.submit)
    order_form = UseCase(lambda: commands.edit_orders.order_form)
    order_list = UseCase(lambda: commands.edit_orders.order_list)
    replace_orders = UseCase(lambda: commands.edit_orders.replace_orders)
    suggest = UseCase(lambda: commands.suggest.suggest)
    lock = UseCase(lambda: commands.lock.lock)
    unlock = UseCase(lambda: commands.unlock.unlock)
    resolve = UseCase(lambda: commands.resolve.resolve)
    autoplay = UseCase(lambda: commands.autoplay.autoplay)
    rule = UseCase(lambda: commands.rule.rule)
    ruling_form = UseCase(lambda: commands.rule.ruling_form)
    join = UseCase(lambda: commands.join.join)
    join_form = UseCase(lambda: commands.join.join_form)
    desk = UseCase(lambda: commands.desk.desk)
    desk_file = UseCase(lambda: commands.desk.desk_file)
    apply_desk = UseCase(lambda: commands.desk.apply_desk)
    note = UseCase(lambda: commands.note.note)
    amend = UseCase(lambda: commands.amend.amend)
    roll = UseCase(lambda: commands.roll.roll)
    roll_check = UseCase(lambda: commands.roll.roll_check)

    # Deadlines and delivery
    deadline = UseCase(lambda: commands.deadline.deadline)
    set_deadline = UseCase(lambda: commands.deadline.set_deadline)
    extend_deadline = UseCase(lambda: commands.deadline.extend_deadline)
    resume_deadline = UseCase(lambda: commands.deadline.resume_deadline)
    clear_deadline = UseCase(lambda: commands.deadline.clear_deadline)
    connect_mail = UseCase(lambda: commands.connect.connect_mail)
    replace_mail_key = UseCase(lambda: commands.connect.replace_mail_key)
    connect_discord = UseCase(lambda: commands.connect_discord.connect_discord)
    discord_codes = UseCase(lambda: commands.connect_discord.discord_codes)
    replace_discord_code = UseCase(lambda: commands.connect_discord.replace_discord_code)
    disconnect = UseCase(lambda: commands.connect.disconnect)
    deliveries = UseCase(lambda: commands.deliveries.deliveries)
    fetch = UseCase(lambda: commands.fetch.fetch)
    send = UseCase(lambda: commands.send.send)
    tick = UseCase(lambda: commands.tick.tick)

    # Looking
    actor = UseCase(lambda: commands.arguments.actor_id)
    status = UseCase(lambda: commands.status.status)
    overview = UseCase(lambda: commands.status.overview)
    late = UseCase(lambda: commands.status.late)
    home = UseCase(lambda: commands.home.home)
    report_subjects = UseCase(lambda: commands.browse.report_subjects)
    explain_sentence = UseCase(lambda: commands.browse.explain_sentence)
    chronicle_page = UseCase(lambda: commands.chronicle.chronicle_page)
    commitments = UseCase(lambda: commands.proof.commitments)
    profile = UseCase(lambda: commands.browse.profile)
    entity_table = UseCase(lambda: commands.browse.entity_table)
    explore_map = UseCase(lambda: commands.browse.explore_map)
    figures = UseCase(lambda: commands.chart.figures)
    show = UseCase(lambda: commands.show.show)
    show_document = UseCase(lambda: commands.show.show_document)
    letters = UseCase(lambda: commands.letters.letters)
    treaties = UseCase(lambda: commands.treaties.treaties)
    diplomacy = UseCase(lambda: commands.treaties.diplomacy)
    treaties_svg = UseCase(lambda: commands.treaties.treaties_svg)
    rulebook = UseCase(lambda: commands.rules.rulebook)
    log = UseCase(lambda: commands.log.log)
    why = UseCase(lambda: commands.why.why)
    sql = UseCase(lambda: commands.sql.sql)
    sql_schema = UseCase(lambda: commands.sql.sql_schema)

    # Publishing
    report = UseCase(lambda: commands.report.report)
    report_document = UseCase(lambda: commands.report.report_document)
    reports = UseCase(lambda: commands.report.reports)
    chronicle = UseCase(lambda: commands.chronicle.chronicle)
    chronicle_document = UseCase(lambda: commands.chronicle.chronicle_document)
    default_templates = UseCase(lambda: commands.templates.default_templates)
    read_templates = UseCase(lambda: commands.templates.read_templates)
    map_svg = UseCase(lambda: commands.map.map_svg)
    chart = UseCase(lambda: commands.chart.chart)
    chart_svg = UseCase(lambda: commands.chart.chart_svg)

    # Checking
    audit = UseCase(lambda: commands.audit.audit)
    fairness = UseCase(lambda: commands.fairness.fairness)
    proof = UseCase(lambda: commands.proof.proof)
    proof_page = UseCase(lambda: commands.proof.proof_page)
    verify = UseCase(lambda: commands.verify.verify)
    replay = UseCase(lambda: commands.replay.replay)

    # Correcting
    undoable = UseCase(lambda: commands.undo.undoable)
    undoable_orders = UseCase(lambda: commands.undo.undoable_orders)
    undo = UseCase(lambda: commands.undo.undo)
    correct_order = UseCase(lambda: commands.correct_order.correct_order)
    whatif = UseCase(lambda: commands.whatif.whatif)
    fork = UseCase(lambda: commands.fork.fork)
    branches = UseCase(lambda: commands.branches.branches)
    diff = UseCase(lambda: commands.diff.diff)
    promote = UseCase(lambda: commands.promote.promote)
    odds = UseCase(lambda: commands.odds.odds)

    # Keeping
    backup = UseCase(lambda: commands.backup.backup)
    export = UseCase(lambda: commands.export.export)
    invite = UseCase(lambda: commands.invite.invite)
    revoke = UseCase(lambda: commands.invite.revoke)
    drop_caches = UseCase(lambda: commands.sql.drop_caches)
