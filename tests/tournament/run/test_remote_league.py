"""`tournament run` with remote bots, as an organiser and an author meet it."""

import signal
import stat
import subprocess
import sys

from support.command import TOURNAMENT
from support.dialling import by_hand, started, variables_in
from support.leagues import bots_of, exported, run, write_league

BEN, CY = ({"name": name, "remote": True} for name in ("ben", "cy"))
FLAGS = "--listen", "127.0.0.1:0", "--tls", "--tokens-out", "tokens"


def test_a_league_goes_on_without_its_remote_bot_which_later_dies_once_and_finishes(tmp_path):
    write_league(tmp_path, ["random", "greedy", BEN], remote_wait="0s")
    first = run(tmp_path, *FLAGS, "--workers", 1, status=1)
    assert "ben is away, with 12 of its matches unplayed." in first.stderr
    assert [bots_of(match) for match in exported(tmp_path)] == [{"greedy", "random"}] * 6
    invitation = (tmp_path / "tokens").read_text()
    assert stat.S_IMODE((tmp_path / "tokens").stat().st_mode) == 0o600

    write_league(tmp_path, ["random", "greedy", BEN], remote_wait="180s")
    with started(tmp_path, TOURNAMENT, "run", "league.yaml", *FLAGS) as league:
        league.expect("Waiting up to 3 min for ben.")
        address = league.err.split("can connect: ")[1].splitlines()[0]
        variables = variables_in(invitation.splitlines()[1]) | variables_in(address)
        dies = "len({t.match_id for t in turns}) == 3 and os.kill(os.getpid(), signal.SIGKILL)"
        with by_hand(tmp_path, "ben", dies, **variables) as bot:
            bot.ends_with(-signal.SIGKILL)
        league.expect("ben has disconnected.")
        with by_hand(tmp_path, "ben", **variables) as bot:
            assert "of 9, with 0 faults." in bot.ends_with(0).err
        league.ends_with(0)

    matches = exported(tmp_path)
    faults = [(s["bot"], s["fault"]["kind"]) for m in matches for s in m["seats"] if s["fault"]]
    assert len(matches) == 18 and faults == [("ben", "crash")]
    assert len({match["deal"] for match in matches}) == 3 + 12
    assert (tmp_path / "tokens").read_text() == invitation
    token = variables["ARENA_TOKEN"]
    assert token not in first.stdout + first.stderr + league.out + league.err
    kept = [file for file in (tmp_path / "results").rglob("*") if file.is_file()]
    assert not [file for file in kept if token.encode() in file.read_bytes()]


def test_tokens_can_be_issued_ahead_and_replaced(tmp_path):
    write_league(tmp_path, [BEN, CY])
    flags = "--tokens-only", "--tokens-out", "-", "--public-address", "arena.example"
    issued = run(tmp_path, *flags).stdout.splitlines()
    assert issued[::2] == ["# ben", "# cy"]
    assert variables_in(issued[1])["ARENA_ADDRESS"] == "arena.example:7051"
    renewed = run(tmp_path, *flags, "--new-token", "cy").stdout.splitlines()
    assert renewed[::2] == ["# cy"] and renewed[1] != issued[3]


def test_an_ordinary_league_imports_nothing_for_remote_bots():
    imports = (
        "import sys, arena_tournament.cli.run, arena_tournament.run.league_run; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", imports], text=True).split()
    assert "arena_tournament.run.league_run" in modules
    assert not {"cryptography", "arena_tournament.remote"} & set(modules)
