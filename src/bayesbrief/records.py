"""Results as strict JSON, the form in which they pass between stages and reach users."""

import json
import math
from pathlib import Path
from typing import Any

type Record = dict[str, Any]

FORMAT_VERSION = 1


def plain(value: Any) -> Any:
    """Python's own types throughout, with None for NaN and infinity."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(record: Record) -> bytes:
    return json.dumps(plain(record), indent=1, ensure_ascii=False, allow_nan=False).encode()


def read_json(path: Path) -> Record:
    return json.loads(path.read_bytes())
