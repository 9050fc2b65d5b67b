"""Where rule files are looked for, and whether History and Super rules keep their states."""

import os
from collections.abc import Iterable
from typing import Any

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None
Lookup = dict[str, Any]


def lookup(rules: Folders, keep_states: bool) -> Lookup:
    """The settings that were given. The others are left out, so that a pickle does not have them."""
    folders = [rules] if isinstance(rules, str | os.PathLike) else list(rules or [])
    for folder in folders:
        if not os.path.isdir(folder):
            raise ValueError(f"rules names folders of rule files, and {os.fspath(folder)!r} is not a folder")
    given = {"rules": [os.path.abspath(folder) for folder in folders], "keep_states": bool(keep_states)}
    return {name: value for name, value in given.items() if value}
