"""Reads the file of `--values`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import ExportError


def read_values_file(file: Path, as_json: str | None) -> Iterator[tuple[str, Any, str]]:
    """Each path with its value and its place. Python has no reader for YAML, so a caller gives that `as_json`."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        values = json.loads(text if as_json is None else as_json)
    except OSError as error:
        raise ExportError(f"{file} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise ExportError(f"{file}:{getattr(error, 'lineno', 1)}: it is not JSON: {error}.") from error
    if not isinstance(values, dict):
        raise ExportError(f'{file}:1: expected values by their paths, as in {{"pump.limit": "3 kPa"}}.')

    def entries(mapping: dict[str, Any], above: str, start: int) -> Iterator[tuple[str, Any, str]]:
        for key, value in mapping.items():
            found = re.compile(rf"(?<![\w.]){re.escape(key)}[\"']?\s*:").search(text, start)
            start = found.start() if found else start
            if isinstance(value, dict):
                yield from entries(value, f"{above}{key}.", start)
            else:
                line = text.count("\n", 0, start) + 1
                yield above + key, value, f"{file}:{line}"

    return entries(values, "", 0)
