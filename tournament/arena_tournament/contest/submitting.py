"""Hands a bot in to a contest's site, and waits for the verdict."""

import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from arena_tournament.contest.packing import pack_folder
from arena_tournament.contest.site_client import SiteClient, UnreachableError
from arena_tournament.launch.temporary import temporary_folder
from arena_tournament.league.bot_file import BOT_FILES
from arena_tournament.model.contest import Status
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.text.amounts import size_text

TOKEN_VARIABLE = "ARENA_TEAM_TOKEN"
#: In seconds.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 3.0
#: In seconds: long enough for a ladder to be restarted.
_LONGEST_ABSENCE = 120


def read_token(environment: Mapping[str, str]) -> str:
    """Takes the token, or a whole invitation link."""
    token = environment.get(TOKEN_VARIABLE, "").rpartition("#")[2].strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(
            f"set {TOKEN_VARIABLE} to your team's token: what follows the # in its invitation link"
        )
    return token


def hand_in(bot: Path, site: SiteClient) -> dict[str, Any]:
    """Uploads a file as it is, or a folder without its clutter. Returns the site's answer."""
    if not bot.is_dir() and not bot.is_file():
        raise InputError(f"{bot} {'is no file or folder' if bot.exists() else 'does not exist'}")
    # This also tries the token, before a long upload does.
    most = site.get("/api/rules").get("submission_size")
    if not isinstance(most, int):
        raise InputError(f"{site.url} is not a contest's site: check --to")
    bot = bot.parent if bot.is_file() and bot.name.lower() in BOT_FILES else bot
    with temporary_folder() as scratch:
        name, file = bot.name, bot
        if bot.is_dir():
            name, file = f"{bot.resolve().name}.tar.gz", scratch / "bot"
            pack_folder(bot, file)
        if file.stat().st_size > most:
            raise ArenaError(f"{name} is over this contest's limit of {size_text(most)}")
        return site.upload(name, file.read_bytes())


def await_verdict(site: SiteClient, submission: int, tell: Callable[[str], None]) -> dict[str, Any]:
    """Asks until the submission is accepted or rejected, and tells of each state before that."""
    pause, told, last_answered = _FIRST_PAUSE, "", time.monotonic()
    while True:
        try:
            answer = site.get(f"/api/submissions/{submission}")
        except UnreachableError as error:
            if time.monotonic() - last_answered > _LONGEST_ABSENCE:
                raise ArenaError(f"{error}. The submission is kept, and will be judged.") from error
            state = "The site does not answer. Still asking."
        else:
            if answer["status"] in (Status.ACCEPTED, Status.REJECTED):
                return answer
            last_answered = time.monotonic()
            state = f"It is {answer['status']}{answer['reason'] and ': '}{answer['reason']}."
        if state != told:
            tell(told := state)
        time.sleep(pause)
        pause = min(1.3 * pause, _LONGEST_PAUSE)
