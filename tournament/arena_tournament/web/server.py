"""Serves a results folder."""

import socket
from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.store.contest_database import has_contest
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.text.address import address_text, split_address
from arena_tournament.text.terminal import notify
from arena_tournament.web.app import make_site
from arena_tournament.web.listener import listen_on, run_on
from arena_tournament.web.play.human_matches import HumanMatches


def serve(
    folder: Path,
    listen: str,
    allowed_hosts: Sequence[str],
    logs: bool | None,
    play: bool | None,
    play_league_bots: bool | None = None,
) -> None:
    """Serves the folder until it is interrupted.

    Left as None, the three switches are on only for this machine's own use. A contest's folder
    is never in that use, since a proxy cannot always be told from a browser on this machine.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder; `tournament run` makes a folder of results")
    host, port = _host_and_port(listen, "--listen")
    if port is None:
        raise InputError(f"--listen needs HOST:PORT, such as 127.0.0.1:8000, not {listen!r}")
    names = [_host_and_port(name, "--allow-host")[0] for name in allowed_hosts]
    with listen_on(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = ip_address(bound)
        # Another name for a server on loopback means that a proxy lets other machines in.
        private = address.is_loopback and not names and not has_contest(folder)
        if play is None and play_league_bots:
            play = True
        choices = play, play_league_bots
        play, league_bots = (private if choice is None else choice for choice in choices)
        # Still None in this machine's own use, where a contest may yet begin in the folder.
        logs = logs if private else bool(logs)
        hosts = [host, *names, *([] if address.is_loopback else [socket.gethostname()])]
        human_matches = HumanMatches(league_bots=league_bots) if play else None
        app = make_site(folder, logs=logs, human_matches=human_matches, hosts=hosts)
        try:
            Results(folder, untouched=True).close()
        except NoResultsError:
            notify(f"{folder} holds no results yet. The pages will show them once a run begins.")
        except ArenaError as error:
            notify(f"warning: {error}")
        if not private:
            switches = f"Logs are {'on' if logs else 'off'} and play is {'on' if play else 'off'}"
            notify(f"Whoever can reach this server can read the results. {switches}.")
        shown = socket.gethostname() if address.is_unspecified else host
        notify(f"Serving {folder}. Press Ctrl+C to stop.")
        print(f"http://{address_text(shown, port)}/", flush=True)
        run_on(listener, app)


def _host_and_port(text: str, option: str) -> tuple[str, int | None]:
    if address := split_address(text):
        return address
    example = "HOST:PORT, such as 127.0.0.1:8000" if option == "--listen" else "a host's name"
    raise InputError(f"{option} needs {example}, not {text!r}")
