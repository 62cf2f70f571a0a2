"""A failure of the machine is worked round, or stops the command and is named. No bot is blamed."""

import asyncio
import errno
import os
import shutil
import subprocess
import sys
import threading

import pytest
from testbed.processes import short_folder

from arena_tournament.building.sandbox import build_confined
from arena_tournament.building.state import latest_build_failed
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch import launcher, machine, sandbox, temporary
from arena_tournament.launch.machine import MachineError
from arena_tournament.model.league import League, Program
from support.command import TOURNAMENT, tournament
from support.hosting import RANDOM, block_on, entry, faults_of, play, sdk_bot
from support.leagues import exported, write_league
from support.toolchains import require_sandbox

CHECK = ("check", "ada", "--league", "league.yaml", "--time-limit", "0.1s")


@pytest.fixture
def league(tmp_path):
    """A league with a bot that is started as a program, which `noexec` forbids."""
    require_sandbox()
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/bot").write_text("#!/usr/bin/env python\n" + sdk_bot())
    (tmp_path / "ada/bot").chmod(0o755)
    (tmp_path / "ada/bot.yaml").write_text("command: ./bot")
    write_league(tmp_path, ["ada", "random"])
    return tmp_path


def on_mount(options, command, cwd, only_place=False):
    """Runs the command with TMPDIR on a file system of its own, in a mount namespace."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    program = "from arena_tournament.cli.app import main; main()"
    if only_place:
        program = f"import {temporary.__name__} as t; t._USUAL_PLACES = (); {program}"
    with short_folder() as folder:
        script = f'mount -t tmpfs -o {options} none {folder} && exec "$@"'
        done = subprocess.run(
            ["unshare", "-rm", "sh", "-c", script, "sh", sys.executable, "-c", program, *command],
            cwd=cwd,
            env={"PATH": os.environ["PATH"], "TMPDIR": str(folder)},
            capture_output=True,
            text=True,
        )
    assert "Traceback" not in done.stderr
    return done, folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "problem"),
    [("noexec", "is mounted noexec"), ("size=4k", "is full"), ("ro", "cannot be written")],
)
def test_an_unfit_temporary_folder_is_passed_over(league, options, problem):
    done, folder = on_mount(options, CHECK, league)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"TMPDIR ({folder}) {problem}" in done.stderr


@pytest.mark.slow
def test_a_league_is_played_with_a_noexec_temporary_folder(league):
    done, _ = on_mount("noexec", ["run", "league.yaml", "--workers", "1"], league)
    assert done.returncode == 0, done.stderr
    assert [seat["fault"] for match in exported(league) for seat in match["seats"]] == [None] * 12


@pytest.mark.parametrize(
    ("options", "problem"),
    [("noexec", "mounted noexec"), ("nr_inodes=1", "cannot be written"), ("size=2m", "is full")],
)
def test_with_no_other_place_the_folder_is_named(league, options, problem):
    (league / "ada/weights").write_bytes(bytes(3 * 2**20))
    done, folder = on_mount(options, CHECK, league, only_place=True)
    assert done.returncode == 1
    assert "FAILED" not in done.stdout
    last_line = done.stderr.splitlines()[-1]
    assert str(folder) in last_line
    assert problem in last_line


@pytest.mark.slow
def test_a_league_that_cannot_work_round_it_stops_and_withdraws_nobody(league, monkeypatch):
    (league / "tools").mkdir()
    script = 'case "$*" in */bot*) echo "bwrap: no mounts left"; exit 1;; esac\n'
    (league / "tools/bwrap").write_text(f'#!/bin/sh\n{script}exec {shutil.which("bwrap")} "$@"')
    (league / "tools/bwrap").chmod(0o755)
    broken = {**os.environ, "PATH": f"{league}/tools:{os.environ['PATH']}"}
    arguments = "run", "league.yaml", "--workers", "1"
    notices = tournament(*arguments, cwd=league, env=broken, status=1).stderr
    assert "bubblewrap could not set up a sandbox: bwrap: no mounts left" in notices.split("\n")[-2]
    assert "withdrawn" not in notices


@pytest.mark.parametrize("sandboxed", ["auto", pytest.param("none", marks=pytest.mark.slow)])
def test_any_name_will_do_for_the_temporary_folder(tmp_path, monkeypatch, sandboxed):
    odd = tmp_path / ("50%d a?b#c:é" + "x" * 120)
    odd.mkdir()
    monkeypatch.setenv("TMPDIR", str(odd))
    bot = entry(tmp_path, "ada", sdk_bot(setup="print(os.getcwd())"))
    matches, logs = play(tmp_path, [bot, RANDOM], sandboxed, deals=1, paired=False)
    assert faults_of(matches) == []
    assert sandboxed == "auto" or str(odd) in logs["ada"]
    assert os.listdir(odd) == []


@pytest.mark.parametrize("name", ["%41", "a b", "?", "#", ":", "é"])
def test_sockets_never_go_where_their_address_would_need_quoting(monkeypatch, name):
    with short_folder() as folder:
        (folder / name).mkdir()
        monkeypatch.setenv("TMPDIR", str(folder / name))
        assert temporary.files_root() == (folder / name).resolve()
        assert not temporary.socket_root().is_relative_to(folder.resolve())


def test_a_missing_temporary_folder_is_passed_over(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "gone"))
    assert temporary.files_root().is_dir()
    assert f"TMPDIR ({tmp_path}/gone) does not exist" in capsys.readouterr().err


def with_a_missing_source(bubblewrap):
    return lambda extra, **options: bubblewrap(
        extra=[*extra, "--ro-bind", "/no/such/source", "/x"], **options
    )


def test_bubblewraps_failure_is_not_the_bots(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setattr(launcher, "bubblewrap", with_a_missing_source(sandbox.bubblewrap))
    with pytest.raises(MachineError, match=r"bubblewrap could not .*/no/such/source"):
        play(tmp_path, [entry(tmp_path, "ada", sdk_bot()), RANDOM])


def test_bubblewraps_failure_is_not_the_builds(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    broken = with_a_missing_source(sandbox.bubblewrap)
    monkeypatch.setattr("arena_tournament.building.sandbox.bubblewrap", broken)
    ada = entry(tmp_path, "ada", "")
    program = Program(tmp_path / "ada", ("python", "bot.py"), ("true",))
    with pytest.raises(MachineError, match="/no/such/source"):
        build_confined(League("x", (), ()), ada, program, None)
    assert not latest_build_failed(program)


def test_a_bot_cannot_pass_its_failure_off_as_the_machines(tmp_path):
    source = "raise SystemExit('bwrap: Creating new namespace failed: No space left on device')"
    matches, _ = play(tmp_path, [entry(tmp_path, "eve", source), RANDOM], deals=1, paired=False)
    assert len(faults_of(matches)) == len(matches) > 0


@pytest.mark.parametrize(("number", "named"), [(errno.EAGAIN, "-u"), (errno.EMFILE, "-n")])
def test_a_process_that_the_machine_refuses_is_not_a_fault(tmp_path, monkeypatch, number, named):
    def refuse(*arguments, **options):
        raise OSError(number, os.strerror(number))

    async def main():
        async with Host(HostSettings()) as host:
            ada = entry(tmp_path, "ada", sdk_bot(), python=str(tmp_path / "python"))
            block = block_on(host, tmp_path, [ada, RANDOM])
            monkeypatch.setattr(subprocess, "Popen", refuse)
            await host.play(block)

    with pytest.raises(MachineError, match=f"ulimit {named}"):
        asyncio.run(main())
    if shutil.which("bwrap"):
        with pytest.raises(MachineError):
            sandbox.sandbox_problem.__wrapped__()


def test_a_bot_that_dies_while_the_machine_has_no_threads_is_not_blamed(tmp_path, monkeypatch):
    class Refused(threading.Thread):
        def start(self):
            raise RuntimeError("can't start new thread")

    async def main():
        async with Host(HostSettings()) as host:
            monkeypatch.setattr(machine, "Thread", Refused)
            ada = entry(tmp_path, "ada", "raise SystemExit(1)")
            await host.play(block_on(host, tmp_path, [ada, RANDOM]))

    monkeypatch.setattr(machine, "_PROBES", 1)
    with pytest.raises(MachineError, match="no more processes or threads"):
        asyncio.run(main())


@pytest.mark.slow
@pytest.mark.parametrize("most_files", [14, 18, 22])
def test_running_out_of_file_descriptors_is_named(league, most_files):
    command = ["sh", "-c", f'ulimit -n {most_files}; exec "$@"', "sh", TOURNAMENT, *CHECK]
    done = subprocess.run(command, cwd=league, capture_output=True, text=True)
    assert "FAILED" not in done.stdout
    assert done.returncode == 0 or "ulimit -n" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("sandboxed", ["auto", "none"])
def test_a_launch_leaves_nothing_behind_while_its_host_goes_on(tmp_path, monkeypatch, sandboxed):
    source = "import os; os.mkdir(os.environ['HOME'] + '/mine', 0)"

    async def main(folder):
        async with Host(HostSettings(sandboxed)) as host:
            block = block_on(host, tmp_path, [entry(tmp_path, "ada", source), RANDOM], deals=1)
            before = set(folder.rglob("*"))
            assert (await host.play(block)).faults == 2
            host.retire(block.bots)
            assert set(folder.rglob("*")) == before != set()

    with short_folder() as folder:
        monkeypatch.setenv("TMPDIR", str(folder))
        asyncio.run(main(folder))
