"""Checks requests against Discord's own OpenAPI description, where that file is present."""

import gzip
import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

_BESIDE_THE_CHECKOUT = Path(__file__).parents[4] / "shared" / "discord" / "openapi.json.gz"
FILE = Path(os.environ.get("TURNLEDGER_DISCORD_OPENAPI", _BESIDE_THE_CHECKOUT))


@cache
def _description():
    return json.loads(gzip.decompress(FILE.read_bytes()))


def fault_in(method, path, query, content_type, body):
    """How a request breaks the API description. It is None if the request is valid, or the file is missing."""
    if not FILE.exists():
        return None
    paths = _description()["paths"]
    matching = [each for each in paths if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", each), path)]
    operation = matching and paths[min(matching, key=lambda each: each.count("{"))].get(method.lower())
    if not operation:
        return f"{method} {path} is not in the API"
    if unknown := set(query) - {each["name"] for each in operation.get("parameters", ())}:
        return f"{method} {path} takes no {unknown}"
    if body is None:
        return f"{method} {path} needs a body" if "requestBody" in operation else None
    if "attachments" in body:
        # The description wants each file's index as text. Discord's reference shows a number, and hikari sends one.
        body = body | {"attachments": [each | {"id": str(each["id"])} for each in body["attachments"]]}
    schema = operation["requestBody"]["content"][content_type]["schema"]
    error = best_match(Draft202012Validator(schema | {"components": _description()["components"]}).iter_errors(body))
    return error and f"{method} {path}: {error.json_path}: {error.message[:300]}"
