"""The entry point."""

import os
import signal
import sys
from importlib import import_module

import typer

from arena_games.registry import UnknownGameError
from arena_tournament.model.errors import ArenaError
from arena_tournament.text.terminal import notify

#: Each is a function in the module of its name. A module imports what is slow inside its function,
#: so that every command starts quickly.
COMMANDS = (
    "run",
    "leaderboard",
    "export",
    "replay",
    "verify",
    "rate",
    "compare",
    "new",
    "build",
    "check",
    "serve",
    "web",
    "report",
)
INTERRUPTED = 130


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("tabletop-arena"))
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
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
        app.command(name)(getattr(import_module(f"arena_tournament.cli.{name}"), name))
    return app


def _interrupt_on_signals() -> None:
    """Makes SIGTERM look like Ctrl-C, which asyncio turns into an orderly cancellation."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # A shell starts a background job with Ctrl-C ignored, and `kill -INT` should still work.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def main() -> None:
    named = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    _interrupt_on_signals()
    try:
        make_app(named or COMMANDS)()
    except ArenaError as error:
        notify(f"error: {error}")
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, UnknownGameError) as error:
        notify(f"error: {error}")
        sys.exit(1)
