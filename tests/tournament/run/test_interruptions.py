"""However a run ends, nothing is lost and nothing is left behind."""

import ipaddress
import os
import re
import signal
import subprocess
from collections import Counter

import psutil
import pytest
from testbed.kills import soak
from testbed.processes import command_of, processes_in, short_folder, wait_for
from testbed.two_nodes import two_nodes

from support.command import TOURNAMENT, tournament
from support.hosting import sdk_bot
from support.leagues import bots_of, exported, matches_stored, run, running, write_league
from support.toolchains import require_program, require_sandbox

ENDLESS = [{"game": "hanamikoji", "deals": 1_000_000}]


@pytest.fixture
def temporary():
    with short_folder() as folder:
        yield folder


def is_loopback(address):
    parsed = ipaddress.ip_address(address)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_cleanly(tmp_path, temporary, ending):
    write_league(tmp_path, ["random", "greedy"], ENDLESS, sandbox="none")
    with running(tmp_path, temporary) as process:
        wait_for(lambda: matches_stored(tmp_path), "the first block")
        assert "another run is using" in run(tmp_path, status=1).stderr
        assert "greedy" in tournament("leaderboard", "results/league", cwd=tmp_path).stdout
        family = processes_in(temporary)
        for unused in ("dashboard.py", "monitor.py"):
            assert not [member for member in family if unused in command_of(member)]
        pids = {member.pid for member in family}
        sockets = [s for s in psutil.net_connections() if s.pid in pids]
        assert sockets
        assert all(is_loopback(end.ip) for s in sockets for end in (s.laddr, s.raddr) if end)
        (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        _, notices = process.communicate()
    assert process.returncode == 130, notices
    assert "Traceback" not in notices
    assert (processes_in(temporary), os.listdir(temporary)) == ([], [])


def test_a_run_contacts_nothing_beyond_loopback(tmp_path, temporary):
    require_program("strace")
    write_league(
        tmp_path, ["random", "greedy"], [{"game": "hanamikoji", "deals": 1}], sandbox="none"
    )
    trace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,bind", "-o", "trace"]
    with running(tmp_path, temporary, "--workers", "1", prefix=trace) as process:
        _, notices = process.communicate()
    assert process.returncode == 0, notices
    addresses = re.findall(
        r'inet_(?:addr\(|pton\(AF_INET6, )"(.*?)"', (tmp_path / "trace").read_text()
    )
    assert addresses
    assert [address for address in addresses if not is_loopback(address)] == []
    assert (processes_in(temporary), os.listdir(temporary)) == ([], [])


@pytest.mark.slow
def test_the_time_limit_leaves_a_balanced_league(tmp_path, temporary):
    write_league(tmp_path, ["random", "greedy", {"builtin": "random", "name": "twin"}], ENDLESS)
    for limit in (15, 60, 240):
        stopped = run(tmp_path, "--time-limit", f"{limit}s", status=1)
        assert "time limit is reached" in stopped.stderr
        played = Counter(frozenset(bots_of(match)) for match in exported(tmp_path))
        if len(played) == 3:
            break
    assert len(played) == 3
    assert max(played.values()) - min(played.values()) <= 2 * 4000


@pytest.mark.slow
def test_killing_the_driver_a_worker_and_a_node_changes_no_result():
    assert "the same 216 matches" in soak(["driver", "worker", "node"], sandbox="none")


@pytest.mark.slow
def test_a_cluster_that_shares_no_files_is_sent_the_bots(tmp_path, temporary):
    require_sandbox()
    real, seen_by_driver = tmp_path / "real", tmp_path / "seen"
    (real / "bot").mkdir(parents=True)
    seen_by_driver.mkdir()
    (real / "bot/bot.yaml").write_text("command: python bot.py")
    (real / "bot/.gitignore").write_text("weights")
    (real / "bot/weights").write_bytes(os.urandom(9_000_000))
    (real / "bot/bot.py").write_text(
        sdk_bot(setup="assert os.path.getsize('weights') == 9_000_000")
    )
    write_league(real, ["bot", "random", "greedy"], sandbox="required")
    own_files = ["bwrap", "--dev-bind", "/", "/", "--bind", real, seen_by_driver]
    with (
        two_nodes(temporary) as cluster,
        running(
            tmp_path,
            temporary,
            *("--ray-address", cluster.address),
            prefix=[*own_files, "--chdir", seen_by_driver],
            environment=cluster.environment,
        ) as process,
    ):
        _, notices = process.communicate()
    assert process.returncode == 0, notices
    assert [seat["fault"] for match in exported(real) for seat in match["seats"]] == [None] * 36
    wait_for(lambda: not os.listdir(temporary), "the nodes' folders to go", 60)


@pytest.mark.slow
def test_a_league_continues_after_a_full_disk(tmp_path):
    require_sandbox()
    write_league(tmp_path, ["random", "greedy"], [{"game": "hanamikoji", "deals": 1500}], seed=1)
    (tmp_path / "small").mkdir()
    on_small_disk = f"{TOURNAMENT} run league.yaml --out small/r; s=$?; cp -r small/r kept; exit $s"
    small_disk = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--size",
        "300000",
        "--tmpfs",
        tmp_path / "small",
    ]
    full = subprocess.run(
        [*small_disk, "sh", "-c", on_small_disk], cwd=tmp_path, capture_output=True, text=True
    )
    assert full.returncode == 1
    assert "disk is full" in full.stderr
    assert "Traceback" not in full.stderr
    run(tmp_path, "--out", "kept")
    assert len({match["match"] for match in exported(tmp_path, out="kept")}) == 3000
