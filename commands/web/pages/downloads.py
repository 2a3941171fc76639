"""Everything that the GM takes away: all the reports, backups and exports. And checking the ledger."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from turnledger.commands import Campaign, Refusal
from turnledger.commands.verify import Unsound
from turnledger.commands.web.context import Context, FormContext
from turnledger.commands.web.pages.reports import FORMAT_NAMES
from turnledger.commands.web.pages.routing import for_gm
from turnledger.commands.web.rendering import handle_trial, render_page
from turnledger.commands.web.settings import DOWNLOAD_SECONDS
from turnledger.domain.audience import GM
from turnledger.domain.errors import Problem
from turnledger.projections.document import Document
from turnledger.projections.formats import write_parts
from turnledger.projections.integrity.findings import verification_document

_FILES = {"backup": "backup.ledger", "jsonl": "export.jsonl", "csv": "csv.zip", "parquet": "parquet.zip"}


class _TemporaryDownload(FileResponse):
    """A file that holds every secret, and so is removed even if the download breaks off."""

    def __init__(self, folder: TemporaryDirectory[str], name: str) -> None:
        super().__init__(Path(folder.name, name), filename=name, media_type="application/octet-stream")
        self._folder = folder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._folder:
            await super().__call__(scope, receive, send)


@for_gm.get("/downloads")
def downloads(ctx: Context) -> Response:
    return render_page(ctx, "downloads", "/downloads", formats=FORMAT_NAMES)


def _posts(campaign: Campaign, turn: int | None, format: str, brief: bool = False) -> list[tuple[str, list[str]]]:
    reports = campaign.reports(turn, pictures=format == "html", brief=brief)
    return [(report.viewer, write_parts(document, format)) for report, document in reports]


@for_gm.get("/reports")
def reports(ctx: Context) -> Response:
    turn, format = ctx.number("turn"), ctx.text("format") or "text"
    posts = ctx.run_in_subprocess(partial(_posts, turn=turn, format=format, brief=bool(ctx.text("brief"))))
    return render_page(ctx, "reports", "/report", turn=turn, format=format, formats=FORMAT_NAMES, posts=posts)


def _save(campaign: Campaign, what: str, path: Path) -> None:
    if what == "backup":
        if damage := campaign.backup(path):
            advice = "A backup made now would have the same damage, so keep your older ones."
            raise Refusal(map(Problem, damage), advice, "The command line's export saves what is intact.")
        return
    target = path if what == "jsonl" else path.with_suffix("")
    if damage := campaign.export(target, what).damage:
        raise Refusal(damage[0], "The command line's export saves what is intact.")
    if what != "jsonl":
        shutil.make_archive(str(target), "zip", target)


@for_gm.post("/downloads")
def fetch(ctx: FormContext) -> Response:
    what = ctx.text("what")
    if what not in _FILES:
        raise Refusal("There is no such download.")
    name = ctx.file_name(_FILES[what], GM)
    folder = TemporaryDirectory(prefix="turnledger-")
    try:
        ctx.run_in_subprocess(partial(_save, what=what, path=Path(folder.name, name)), DOWNLOAD_SECONDS)
    except BaseException:
        folder.cleanup()
        raise
    return _TemporaryDownload(folder, name)


def _verified(campaign: Campaign, rules: bool, head: str | None) -> Document:
    try:
        return verification_document(campaign.verify(rules, head))
    except Unsound as unsound:
        raise Refusal(unsound.problems, *unsound.hints) from None  # `Unsound` does not survive pickling.


@for_gm.post("/downloads/verify")
def verify(ctx: FormContext) -> Response:
    work = partial(_verified, rules=bool(ctx.text("rules")), head=ctx.text("head").strip() or None)
    return handle_trial(ctx, downloads, lambda: ctx.run_in_subprocess(work, DOWNLOAD_SECONDS))
