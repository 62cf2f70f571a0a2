"""What an author should change, from how the bot failed and what it wrote."""

import re

from arena_games.record import FaultKind
from arena_server.causes import Cause
from arena_server.questions import Failure
from arena_tournament.launch.lending import NOT_LENT
from arena_tournament.launch.withheld import WITHOUT_NEIGHBOURS
from arena_tournament.model.bot import LaunchSpec

_GRANT = "or ask the organiser to grant"
_FOR_CAPS = {
    Cause.MEMORY_CAP: (
        f"Keep less in memory (one process plays many matches), {_GRANT} more `memory`."
    ),
    Cause.PROCESS_CAP: "Start fewer: a bot has one core, so more of them do not make it faster.",
    Cause.SCRATCH_CAP: "Write less to /tmp, and remove files that are done with.",
    Cause.FLOODED: "Send one Move for each Turn, and nothing between turns.",
    Cause.NOT_READING: "Keep reading the stream, also when a response holds no turns.",
}
#: Patterns in what the bot or its runtime wrote, which has no codes. The first that fits applies.
_SIGNS = (
    (
        r"No module named",
        "List its package in a requirements.txt beside bot.yaml, install it into the Python that "
        "runs `tournament`, or put it in the bot's folder "
        f"(a single .py file comes without its neighbours), {_GRANT} the bot its own `python`.",
    ),
    (
        r"Cannot find (module|package)",
        "Install the package in the bot's folder, and make sure that `include` covers it.",
    ),
    (
        r"(?i)read-only file system",
        "A bot's folder is read-only in a league: write to /tmp, which is private and temporary.",
    ),
    (
        r"(?i)network is unreachable|name resolution|EAI_AGAIN|ENETUNREACH",
        f"A bot has no network: put what it downloads in its folder, {_GRANT} `network`.",
    ),
    (
        r"(?m): (command )?not found$",
        "In the sandbox, a script finds only the system's programs and those on PATH that "
        f"`command` names. Name the program there, if only as an argument, {_GRANT} the bot its "
        "own `python` or `mounts`.",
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


def _by_signs(*texts: str) -> str | None:
    found = (advice for text in texts for sign, advice in _SIGNS if re.search(sign, text))
    return next(found, None)


def advice_for_withheld(note: str) -> str:
    if note == NOT_LENT:
        return "Choose its moves with code of its own. The `Simulator` is there for looking ahead."
    if note.startswith(WITHOUT_NEIGHBOURS):
        return "Put the bot and what it needs in a folder of their own, with a bot.yaml."
    return "Add what it needs to `include` in bot.yaml, or remove `include` to take every file."


def advice_for_start(cause: Cause, log: str, spec: LaunchSpec) -> str:
    if cause is Cause.WRONG_GAME:
        return f"Add {spec.game} to the `games` of its Hello, or leave that list empty."
    if cause is Cause.PROGRAM_MISSING:
        return "Install it and put it on PATH, or correct `command` in bot.yaml."
    if advice := _FOR_CAPS.get(cause) or _by_signs(log):
        return advice
    if cause is Cause.NO_HELLO and spec.protocol == "stdio":
        return (
            "Read standard input, answer each line with an index and a newline, and flush standard "
            f"output. If it needs longer to load, load less, {_GRANT} a longer `start_time`."
        )
    if cause is Cause.NO_HELLO:
        return (
            "Connect to ARENA_ADDRESS (a gRPC target, often unix:///path) and send Hello at once. "
            f"If it needs longer to load, load less, {_GRANT} a longer `start_time`."
        )
    if cause is Cause.EXITED_CLEANLY:
        return (
            "Keep it running: a Python bot ends with `run(choose)`; any other opens the Play "
            "stream at ARENA_ADDRESS. One that reads lines needs `protocol: stdio` in bot.yaml."
        )
    if cause is Cause.EXITED:
        return "Fix the error in its output." if log else "Run its `command` by hand to see why."
    return ""


def advice_for_fault(failure: Failure, spec: LaunchSpec) -> str:
    is_stdio, for_cap = spec.protocol == "stdio", _FOR_CAPS.get(failure.diagnosis.cause)
    if failure.question is None:
        return for_cap or (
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
    # Its own error goes first, because the log may hold complaints that it got over.
    reported = failure.message if failure.kind is FaultKind.ERROR else ""
    if advice := for_cap or _by_signs(reported, failure.log):
        return advice
    if failure.kind is FaultKind.ILLEGAL_MOVE:
        return (
            "Answer with an action's place in `legal_actions`, from 0, and set it even if it is 0."
        )
    if failure.kind is FaultKind.ERROR:
        return "Make its strategy handle this turn."
    if is_stdio:
        return "Mend any error in its output, and keep it reading until standard input ends."
    return (
        "Keep it running until the server ends the stream. Catch a strategy's errors and answer "
        "with `error`, which spares a restart."
    )
