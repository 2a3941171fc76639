"""The base class of all events."""

from msgspec import Struct


class Stored(Struct, array_like=True, omit_defaults=True, gc=False):
    """An event. It is stored as a JSON array, so a new field goes last and has a default."""
