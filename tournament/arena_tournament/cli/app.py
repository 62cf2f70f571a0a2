"""The entry point."""

import os
import signal
import sys
from importlib import import_module
from keyword import iskeyword

import typer

from arena_games.registry import UnknownGameError
from arena_tournament.model.errors import ArenaError
from arena_tournament.text.terminal import discard_output, notify

#: Each is a function or a group in the module of its name, with "_" after a word of Python's. A
#: module imports what is slow inside its function, so that every command starts quickly.
COMMANDS = (
    "run",
    "ladder",
    "leaderboard",
    "export",
    "replay",
    "analyse",
    "verify",
    "rate",
    "compare",
    "tune",
    "new",
    "build",
    "check",
    "serve",
    "web",
    "report",
    "import",
    "submit",
    "teams",
    "grades",
    "packages",
)
INTERRUPTED = 130
#: As if SIGPIPE had ended it.
CUT_SHORT = 141
#: A reader such as `head` may leave these early. The others would leave their work undone.
_ONLY_PRINTING = {"leaderboard", "export", "replay", "analyse", "rate", "grades"}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from arena_games.kernel.library import kernel_statuses

        print(version("tabletop-arena"))
        for game, status in kernel_statuses().items():
            print(f"{game} kernel: {status}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False,
        "--version",
        callback=_print_version,
        is_eager=True,
        help="Show the version, and which games' kernels are in use.",
    ),
) -> None:
    """Tournaments for board-game bots."""


def make_app(commands: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="tournament",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for name in commands:
        own = f"{name}_" if iskeyword(name) else name
        command = getattr(import_module(f"arena_tournament.cli.{own}"), own)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def _interrupt_on_signals() -> None:
    """Makes SIGTERM look like Ctrl-C, which asyncio turns into an orderly cancellation."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # A shell starts a background job with Ctrl-C ignored, and `kill -INT` should still work.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def main() -> None:
    named = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        getattr(sys, name).reconfigure(errors="backslashreplace")
    _interrupt_on_signals()
    output, status = sys.stdout, _status_of(named)
    try:
        output.flush()
    except OSError as error:
        # Python would complain as it flushes again at exit.
        discard_output(output)
        if not status and not isinstance(error, BrokenPipeError):
            notify(f"error: cannot write the output: {error.strerror}")
            status = 1
    sys.exit(status)


def _status_of(named: tuple[str, ...]) -> int | str | None:
    """Runs the command, and returns its exit status."""
    cut_short = 0 if _ONLY_PRINTING.issuperset(named) or "--help" in sys.argv else CUT_SHORT
    try:
        make_app(named or COMMANDS)()
    except SystemExit as ending:
        # Typer turns a broken pipe into status 1.
        return cut_short if isinstance(ending.__context__, BrokenPipeError) else ending.code
    except ArenaError as error:
        notify(f"error: {error}")
        return error.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Typer could not show a mistake in the arguments.
        discard_output(sys.stderr)
        return CUT_SHORT
    except (OSError, UnknownGameError) as error:
        notify(f"error: {error}")
        return 1
    return 0
