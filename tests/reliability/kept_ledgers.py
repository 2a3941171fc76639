"""Saves and reads the ledgers that are kept in the folders `format-N`, each with the state that it must show."""

import gzip
from pathlib import Path
from typing import get_args

import msgspec

from turnledger.domain.events import Event
from turnledger.ledger_store.transfer import Exporter

PLAIN_BYTES = 100_000


def save_ledger(campaign, stem):
    """Writes a campaign's export to STEM.jsonl, and the state that it must show to STEM.state.json."""
    campaign.verify(rules=True)
    _save(f"{stem}.jsonl", b"".join(Exporter(campaign.ledger)))
    _save(f"{stem}.state.json", msgspec.json.Encoder(decimal_format="number").encode(_state_of(campaign)) + b"\n")


def read_saved(name):
    """The bytes of a file under this folder, whether or not it is compressed."""
    path = Path(__file__).parent / name
    return path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())


def event_layout():
    """The stored name of each kind of event, with its fields in their order."""
    return {event.__struct_config__.tag: list(event.__struct_fields__) for event in get_args(Event)}


def _state_of(campaign):
    return {
        "canon": campaign.ledger.canon(),
        "phases_done": campaign.status().phases_done,
        "orders": {actor.id: actor.orders for actor in campaign.status().actors},
        "heads": {name: campaign.on(name).head for name in campaign.ledger.branches()},
        "entities": {name: campaign.on(name).show().entities for name in campaign.ledger.branches()},
    }


def _save(name, data):
    if len(data) > PLAIN_BYTES:
        name, data = f"{name}.gz", gzip.compress(data, mtime=0)
    Path(name).write_bytes(data)
