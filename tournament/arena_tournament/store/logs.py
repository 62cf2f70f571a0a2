"""Each bot's output, in the folder `logs` of the results."""

import re
from hashlib import sha256
from pathlib import Path

MOST_BYTES = 4 * 2**20


def file_stem(name: str) -> str:
    """A file name for a bot's: safe on any system, and distinct even where letter case is not."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        return name
    readable = re.sub(r"[^\w-]+", "_", name).strip("_-")[:40]
    return f"{readable or 'bot'}.{sha256(name.encode()).hexdigest()[:8]}"


def log_path(folder: Path, bot: str) -> Path:
    return folder / "logs" / f"{file_stem(bot)}.log"


def append_log(folder: Path, bot: str, text: str) -> None:
    """Adds to a bot's log. A log at its cap loses its older half."""
    path = log_path(folder, bot)
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        file.write(text.encode(errors="replace"))
        size = file.tell()
    if size > MOST_BYTES:
        notice = f"[arena] older output was dropped: a log is capped at {MOST_BYTES >> 20} MB\n"
        path.write_bytes(notice.encode() + path.read_bytes()[-MOST_BYTES // 2 :])


def move_log(folder: Path, old_name: str, name: str) -> None:
    if log_path(folder, old_name).exists():
        append_log(folder, old_name, read_log(folder, name))
        log_path(folder, old_name).replace(log_path(folder, name))


def read_log(folder: Path, bot: str) -> str:
    try:
        return log_path(folder, bot).read_text(errors="replace", encoding="utf-8")
    except FileNotFoundError:
        return ""
