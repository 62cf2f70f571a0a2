"""Finds the bot among the files that were handed in."""

import json
import re
import shutil
from pathlib import Path

from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.league.bot_file import BOT_FILES

_USUAL_SCRIPTS = ("main.py", "bot.py")
_MOST_NAMED = 6
_MOST_SCRIPT_BYTES = 2**20
_ADD_ONE = "add a bot.yaml that says how to start it, such as `command: python bot.py`"


def find_bot(top: Path, assumed: list[str]) -> Path:
    """Returns the bot's folder, in which there then is a bot.yaml."""
    files = files_in(top)
    if not files:
        raise RejectionError("it holds no files")
    own = [file for file in files if "node_modules" not in file.relative_to(top).parts]
    scripts = [file for file in own if file.suffix.lower() == ".py"]
    marks = [file for file in own if _is_bot_file(file) or file.name.lower() in _USUAL_SCRIPTS]
    if not marks and len(scripts) != 1:
        raise RejectionError(
            f"it has no bot.yaml, main.py or bot.py, only {listed(files, top)}; {_ADD_ONE}"
        )
    marks = marks or scripts
    depth = min(len(file.parts) for file in marks)
    marks = [file for file in marks if len(file.parts) == depth]
    marks = list(filter(_is_bot_file, marks)) or marks
    folder = marks[0].parent
    if any(file.parent != folder for file in marks):
        raise RejectionError(f"it holds several bots ({listed(marks, top)}); hand in one")
    if folder != top:
        _descend(top, folder, files, assumed)
    if not _is_bot_file(marks[0]):
        script = _first_script(marks)
        argument = f"./{script}" if script.startswith("-") else script
        command = json.dumps(["python", argument], ensure_ascii=False)
        (folder / BOT_FILES[0]).write_text(f"command: {command}\n", encoding="utf-8")
        assumed.append(f"It has no bot.yaml, so it is started by `python {script}`.")
    elif not any(file.name.lower() in BOT_FILES for file in marks):
        marks[0].rename(folder / BOT_FILES[0])
        assumed.append(f"{marks[0].name} is taken as its bot.yaml.")
    return folder


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def listed(paths: list[Path], top: Path) -> str:
    names = ", ".join(str(path.relative_to(top)) for path in paths[:_MOST_NAMED])
    return names + (f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else "")


def _is_bot_file(file: Path) -> bool:
    # Notepad and TextEdit add .txt, and then hide it.
    return file.name.lower().removesuffix(".txt") in BOT_FILES


def _descend(top: Path, folder: Path, files: list[Path], assumed: list[str]) -> None:
    assumed.append(f"The bot is the folder {folder.relative_to(top)}.")
    outside = [file for file in files if not file.is_relative_to(folder)]
    for file in sorted(outside, key=lambda file: -len(file.parts)):
        above = file.name == "requirements.txt" and folder.is_relative_to(file.parent)
        if above and not (folder / file.name).exists():
            shutil.move(file, folder)
            outside.remove(file)
            assumed.append("The requirements.txt above that folder is its own.")
    if outside:
        assumed.append(f"What lies outside that folder is left out: {listed(outside, top)}.")


def _first_script(scripts: list[Path]) -> str:
    """Names the only script, or the one of two that the other does not import."""
    first = scripts
    if len(scripts) == len(_USUAL_SCRIPTS):
        first = [s for s in scripts if not any(_imports(o, s.stem) for o in scripts if o != s)]
    if len(first) != 1:
        names = " and ".join(script.name for script in scripts)
        raise RejectionError(f"it has both {names}, and no bot.yaml; {_ADD_ONE}")
    return first[0].name


def _imports(script: Path, module: str) -> bool:
    with script.open(errors="replace") as file:
        text = file.read(_MOST_SCRIPT_BYTES)
    return bool(re.search(rf"(?m)^[ \t]*(from|import) {re.escape(module)}\b", text))
