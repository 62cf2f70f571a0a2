"""The secret behind the deals of a league without a seed. It has a file of its own, so that nothing
which reads the results ever holds it."""

import secrets
from pathlib import Path

from arena_tournament.store.failures import DamagedStoreError
from arena_tournament.store.private import write_private

_FILE_NAME = "secret.key"
_KEY_BYTES = 16


def secret_key(folder: Path) -> bytes:
    """Makes the key if there is none. The caller holds the folder's lock."""
    file = folder / _FILE_NAME
    if not file.exists():
        write_private(file, secrets.token_bytes(_KEY_BYTES))
    key = file.read_bytes()
    if len(key) != _KEY_BYTES:
        raise DamagedStoreError(f"{file} is damaged; delete it to go on with new deals")
    return key
