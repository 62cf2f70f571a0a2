"""The hashes of remote bots' tokens. They have a file of their own, which no reader opens."""

import json
from collections.abc import Mapping
from pathlib import Path

from arena_tournament.store.failures import DamagedStoreError
from arena_tournament.store.private import write_private

_FILE_NAME = "token-hashes.json"


def read_token_hashes(folder: Path) -> dict[str, str]:
    """Returns each remote bot's hash."""
    file = folder / _FILE_NAME
    try:
        hashes = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        hashes = None
    if not isinstance(hashes, dict) or not all(isinstance(h, str) for h in hashes.values()):
        raise DamagedStoreError(f"{file} is damaged; delete it to go on with new tokens")
    return hashes


def write_token_hashes(folder: Path, hashes: Mapping[str, str]) -> None:
    """Replaces the hashes. The caller holds the folder's lock."""
    write_private(folder / _FILE_NAME, json.dumps(hashes, indent=2).encode())
