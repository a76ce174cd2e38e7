"""Read a folder of format version 1 as one of version 2. Nothing on disk is changed."""

from pathlib import Path
from typing import Any


def migrate(
    record: dict[str, Any], paths: dict[str, Path]
) -> tuple[dict[str, Any], dict[str, Path]]:
    """Version 1 was English, and called the correction `shift`.

    It also lacks spellings, offsets and a mapper, whose readers do without them.
    """
    renamed = {name.replace("shift", "correction"): path for name, path in paths.items()}
    return record | {"language": "en", "layer3": record.get("correction")}, renamed
