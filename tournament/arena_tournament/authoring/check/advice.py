"""What an author should change, from how the bot failed and what it wrote."""

import re

from arena_games.record import FaultKind
from arena_tournament.authoring.asking import Failure
from arena_tournament.model.bot import LaunchSpec

_GRANT = "or ask the organiser to grant"
#: The first whose sign is in the message or the log applies.
_SIGNS = (
    (
        r"No module named",
        "Install the module into the Python that runs `tournament`, or put it in the bot's folder "
        f"(a single .py file comes without its neighbours), {_GRANT} the bot its own `python`.",
    ),
    (
        r"Cannot find (module|package)",
        "Install the package in the bot's folder, and make sure that `include` covers it.",
    ),
    (
        r"memory cap|memory is capped",
        f"Keep less in memory (one process plays many matches), {_GRANT} more `memory`.",
    ),
    (
        r"cap of \d+ (processes|threads)|processes are capped",
        "Start fewer: a bot has one core, so more of them do not make it faster.",
    ),
    (r"scratch space is capped", "Write less to /tmp, and remove files that are done with."),
    (r"flooded the stream", "Send one Move for each Turn, and nothing between turns."),
    (r"stopped reading", "Keep reading the stream, also when a response holds no turns."),
    (
        r"(?i)read-only file system",
        "A bot's folder is read-only in a league: write to /tmp, which is private and temporary.",
    ),
    (
        r"(?i)network is unreachable|name resolution|EAI_AGAIN|ENETUNREACH",
        f"A bot has no network: put what it downloads in its folder, {_GRANT} `network`.",
    ),
    (
        r"(?i)no such file or directory|FileNotFound",
        "A bot sees only the snapshot of its own folder, which is its working directory. Use "
        f"relative paths and make sure that `include` covers the file, {_GRANT} `mounts`.",
    ),
    (
        r"not in turn\.legal_actions",
        "Return one of `turn.legal_actions` itself, on every path: not its index or its text.",
    ),
    (r"StrayOutputError", "Print only answers on standard output, and debug on standard error."),
    (r"UNAUTHENTICATED", "Send the value of ARENA_TOKEN as the `token` of Hello."),
    (r"must be a PlayRequest", "Make Hello the first message on the stream."),
)


def _by_signs(message: str, log: str) -> str | None:
    # The message goes first, because the log may hold complaints that the bot got over.
    return next(
        (advice for text in (message, log) for sign, advice in _SIGNS if re.search(sign, text)),
        None,
    )


def advice_for_start(message: str, log: str, spec: LaunchSpec) -> str:
    if "Hello offers" in message:
        return f"Add {spec.game} to the `games` of its Hello, or leave that list empty."
    if "is not installed" in message:
        return "Install it and put it on PATH, or correct `command` in bot.yaml."
    if advice := _by_signs(message, log):
        return advice
    if "within the start time" in message:
        return (
            "Connect to ARENA_ADDRESS (a gRPC target, often unix:///path) and send Hello at once. "
            f"If it needs longer to load, load less, {_GRANT} a longer `start_time`."
        )
    if "status 0" in message:
        return (
            "Keep it running: a Python bot ends with `run(choose)`; any other opens the Play "
            "stream at ARENA_ADDRESS. One that reads lines needs `protocol: stdio` in bot.yaml."
        )
    if "before saying Hello" in message:
        return "Fix the error in its output." if log else "Run its `command` by hand to see why."
    return ""


def advice_for_fault(failure: Failure, spec: LaunchSpec) -> str:
    is_stdio = spec.protocol == "stdio"
    if failure.question is None and failure.kind in (FaultKind.TIMEOUT, FaultKind.CRASH):
        return _by_signs(failure.message, "") or (
            "A response may hold several turns, of different matches: answer every one, each under "
            "its own `turn_id`. Or set `max_batch` to 1 in Hello."
        )
    if failure.kind is FaultKind.TIMEOUT:
        if is_stdio:
            return "Think less, end each answer with a newline, and flush standard output."
        return (
            "Stop thinking before the turn's move time is up. If it did answer, give the Move the "
            "Turn's `turn_id`: any other is dropped."
        )
    if advice := _by_signs(failure.message, failure.log):
        return advice
    if failure.kind is FaultKind.ILLEGAL_MOVE:
        return (
            "Answer with an action's place in `legal_actions`, from 0, and set it even if it is 0."
        )
    if failure.kind is FaultKind.ERROR:
        return "Make its strategy handle this turn."
    return (
        "Keep it running until the server ends the stream. Catch a strategy's errors and answer "
        "with `error`, which spares a restart."
    )
