"""Makes a reason or a log fit for a team to read."""

import re
from collections.abc import Iterable
from pathlib import Path

from arena_tournament.text.paths import without_paths
from arena_tournament.text.terminal import printable

_USER_IN_AN_ADDRESS = re.compile(r"(?<=://)[^/\s]{1,500}@")
_IN_A_SNAPSHOT = re.compile(r"(?<![\w./-])(/bot/|/[^\s\"']{0,300}/snapshots/[0-9a-f]{16}/)")
_START, _END = 8_000, 40_000


def scrubbed(text: str, folder: Path, secrets: Iterable[str]) -> str:
    """Shortens the text, and takes out credentials and the paths of this machine.

    Paths within `folder`, or within the bot's snapshot, are left relative to it.
    """
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    if len(text) > _START + _END:
        left_out = len(text) - _START - _END
        text = f"{text[:_START]}\n[arena] {left_out:,} characters are left out\n{text[-_END:]}"
    text = text.replace(f"{folder}/", "").replace(str(folder), ".")
    text = _IN_A_SNAPSHOT.sub("", _USER_IN_AN_ADDRESS.sub("", text))
    return printable(without_paths(text)).encode(errors="replace").decode()
