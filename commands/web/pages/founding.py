"""Creating the campaign, at the one place that is being served."""

from fastapi import APIRouter
from starlette.responses import Response

from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.intake import setup_from
from turnledger.commands.samples import starter_setup
from turnledger.commands.web.pages.turn import turn_page
from turnledger.commands.web.rendering import answered, download, page
from turnledger.commands.web.visit import Anyone, Posted, Queued, Visit
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.founding.setup import columns_of
from turnledger.domain.registry import rule_set, rule_set_names
from turnledger.projections.document import Block, Bullets, Document, Paragraph

router = APIRouter(include_in_schema=False)


def founding_page(visit: Visit) -> Response:
    if found := visit.canon is None and visit.host.access() and visit.host.sign_in(visit.token):
        visit.canon = found[1]
    if visit.canon:
        return turn_page(visit)
    starter = starter_setup(visit.text("edit")) if visit.text("edit") else ""
    return page(visit, "founding", "/", rule_sets=[*map(rule_set, rule_set_names())], starter=starter)


def uploaded_setup(visit: Visit) -> RawSetup | None:
    """The setup among the files in `files`, or else the one typed in `setup`, with the other files as its sheets."""
    sheets = dict(visit.files.get("files", []))
    named = [name for name in sheets if name.lower().endswith((".toml", ".txt"))]
    if len(named) > 1:
        raise Refusal(f"Send one setup. These are {len(named)}: {', '.join(named)}.")
    if named:
        return setup_from(named[0], sheets.pop(named[0]), columns_of, sheets)
    if visit.text("setup").strip():
        return setup_from("line", visit.text("setup").encode(), columns_of, sheets)
    if sheets:
        raise Refusal("None of these files is a setup.", "Choose the .toml file together with its sheets.")
    return None


@router.post("/new")
def create(visit: Posted, _: Queued) -> Response:
    def act() -> Document:
        if visit.canon:
            raise Refusal("There is a campaign here already, and it is never overwritten.")
        example = visit.text("example")
        setup = setup_from("example", starter_setup(example).encode(), columns_of, {}) if example else None
        if (setup := setup or uploaded_setup(visit)) is None:
            raise Refusal("Choose a setup file, or type a setup.")
        try:
            with Campaign.create(visit.host.settings.location, setup) as campaign:
                differences = [*map(str, campaign.differences)]
        except StoreError as error:
            raise Refusal(error.message, error.hint) from None
        blocks: list[Block] = [Paragraph("The campaign is created. Next, send the players their links from Invites.")]
        if differences:
            blocks += [Paragraph("Some computed values differ from ours, which stand:"), Bullets(differences)]
        return Document("", blocks)

    return answered(visit, founding_page, act)


@router.get("/starter")
def starter(visit: Anyone) -> Response:
    return download(starter_setup(visit.text("rules")), "setup.toml", "application/toml")
