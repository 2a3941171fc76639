"""`turnledger verify`"""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from turnledger import commands
from turnledger.commands.cli.options import command_with, json_option, open_campaign
from turnledger.commands.cli.printing import output, print_json, progress_bar
from turnledger.commands.verify import Unsound, verify_proof
from turnledger.projections.dice.proof_check import checked_document
from turnledger.projections.integrity.findings import verification_document


@contextmanager
def failure_as_json(as_json: bool) -> Iterator[None]:
    """Prints a failed check's findings as JSON, so that a script gets them as well as the exit code."""
    try:
        yield
    except Unsound as failure:
        if as_json:
            print_json(failure.found)
        raise


@command_with("verify --rules", "verify --head 4f0c2a9be17d", "verify --proof proof.json --commitment HEX")
@click.option("--head", metavar="HASH", help="Also hold the ledger to a hash that was published earlier.")
@click.option("--rules", is_flag=True, help="Also run today's rules on the recorded inputs.")
@click.option("--proof", metavar="FILE", help="Check this proof instead, with no ledger. - is standard input.")
@click.option("--commitment", metavar="HEX", multiple=True, help="One that was published for the proof's turn.")
@json_option
@click.option("--branch", metavar="NAME", help="Work on this branch rather than on canon.")
def command(
    head: str | None, rules: bool, proof: str | None, commitment: tuple[str, ...], as_json: bool, branch: str | None
) -> None:
    """Check the ledger, or a proof of a turn's dice."""
    if proof is not None:
        if head is not None or rules or branch:
            raise click.UsageError("--proof needs no ledger, so it does not go with --head, --rules or --branch.")
        text, name = commands.intake.read_text(proof), commands.intake.name_of(proof)
        with failure_as_json(as_json):
            output(as_json, verify_proof(text, commitment, name), checked_document)
        return
    if commitment:
        raise click.UsageError("--commitment goes with --proof.")
    # A ledger may come with a cache folder, and checking it must rest on the ledger alone.
    with (
        failure_as_json(as_json),
        open_campaign(branch, cache_formulas=False) as campaign,
        progress_bar("Checking") as progress,
    ):
        found = campaign.verify(rules, head, progress)
    output(as_json, found, verification_document)
