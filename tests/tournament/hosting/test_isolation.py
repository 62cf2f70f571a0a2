"""What a bot can and cannot reach: files, the network, processes, the processor and deals."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch import linux
from arena_tournament.launch.sandbox import missing_cap, sandbox_problem
from arena_tournament.model.errors import ArenaError
from arena_tournament.store.packing import unpack
from support.hosting import RANDOM, block_on, entry, faults_of, play, sdk_bot
from support.toolchains import lacking, require_sandbox

linux_only = pytest.mark.skipif(not linux.is_linux(), reason="needs Linux")

SNOOP = """
import json, socket
def can(deed):
    try:
        deed()
    except OSError:
        return False
    return True
def read_referee():
    if {cmdline!r} != open("/proc/{pid}/cmdline", "rb").read():
        raise OSError
    open("/proc/{pid}/environ", "rb").read()
print(json.dumps({{
    "results": can(lambda: open("{league}/results/results.sqlite")),
    "key": can(lambda: open("{league}/results/secret.key")),
    "league file": can(lambda: open("{league}/league.yaml")),
    "other bot": can(lambda: open("{league}/rival/bot.py")),
    "other snapshot": can(lambda: open("../" + open("rival").read() + "/bot.py")),
    "referee": can(read_referee),
    "network": can(lambda: socket.create_connection(("127.0.0.1", {port}))),
    "file for later": os.path.exists("{league}/left") or can(lambda: open("{league}/left", "w")),
}}))
"""


@linux_only
@pytest.mark.parametrize("sandbox", ["required", "none"])
def test_a_snoop_gets_nothing_in_the_sandbox_and_everything_without(tmp_path, sandbox):
    if sandbox == "required":
        require_sandbox()
    (tmp_path / "results").mkdir()
    for name in ("results/results.sqlite", "results/secret.key", "league.yaml"):
        (tmp_path / name).write_text("private")
    rival = entry(tmp_path, "rival", sdk_bot())

    async def main(port):
        cmdline = Path("/proc/self/cmdline").read_bytes()
        setup = SNOOP.format(league=tmp_path, pid=os.getpid(), port=port, cmdline=cmdline)
        snoop = entry(tmp_path, "snoop", sdk_bot(setup=setup))
        async with Host(HostSettings(sandbox)) as host:
            rival_version = block_on(host, tmp_path, [rival, RANDOM]).bots[1].snapshot
            (tmp_path / "snoop" / "rival").write_text(rival_version)
            return await host.play(block_on(host, tmp_path, [snoop, rival], deals=1, paired=False))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = asyncio.run(main(listener.getsockname()[1]))
    reached = json.loads(result.logs["snoop"].splitlines()[0])
    assert reached == dict.fromkeys(reached, sandbox == "none")
    assert len(reached) == 8
    assert (tmp_path / "left").exists() == bool(result.unconfined) == (sandbox == "none")


def test_scratch_space_is_private_and_capped_and_all_else_is_read_only(tmp_path):
    require_sandbox()
    if cap := missing_cap():
        lacking(cap)
    setup = """
        ours = sys.prefix + "/lib", os.environ["PYTHONPATH"]
        for folder in ("/", ".", "/dev", "/run", "/etc", *ours):
            assert not os.access(folder, os.W_OK), folder
        for note in ("/tmp/note", "/dev/shm/note"):
            open(note, "x").close()
    """
    fill = "os.posix_fallocate(os.open('/tmp/big', os.O_CREAT | os.O_WRONLY), 0, 300 * 2**20)"
    matches, _ = play(tmp_path, [entry(tmp_path, "bot", sdk_bot(fill, setup)), RANDOM], deals=1)
    messages = [fault.message for fault in faults_of(matches)]
    assert len(messages) == 2
    assert all("scratch space is capped at 256 MB" in message for message in messages), messages


@pytest.mark.parametrize("sandbox", ["auto", "none"])
def test_a_bot_gets_only_the_variables_that_it_is_granted(tmp_path, monkeypatch, sandbox):
    monkeypatch.setenv("GRANTED", "granted-value")
    monkeypatch.setenv("WITHHELD", "withheld-value")
    setup = "print(os.environ, os.getppid() == 1 and open('/proc/1/environ').read())"
    bot = entry(tmp_path, "bot", sdk_bot(setup=setup), env=("GRANTED",), threads=3)
    _, logs = play(tmp_path, [bot, RANDOM], sandbox, deals=1, paired=False)
    assert "granted-value" in logs["bot"]
    assert "'OMP_NUM_THREADS': '3'" in logs["bot"]
    assert "withheld-value" not in logs["bot"]


def test_a_bot_with_its_own_python_mounts_and_network_plays_in_the_sandbox(tmp_path):
    require_sandbox()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    for module, place in (
        ("grpc", "grpc"),
        ("google.protobuf", "google"),
        ("typing_extensions", ""),
    ):
        origin = Path(find_spec(module).origin)
        if place:
            shutil.copytree(origin.parents[module.count(".")], packages / place)
        else:
            shutil.copy(origin, packages)
    data = tmp_path / "data"
    (data / "results").mkdir(parents=True)
    (data / "results" / "secret.key").write_text("private")
    with (data / "weights").open("wb") as weights:
        weights.truncate(300 * 2**20)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        setup = f"""
            import importlib.util, socket
            assert sys.prefix == "{tmp_path}/env" and not importlib.util.find_spec("numpy")
            assert len(open("{data}/weights", "rb").read()) == 300 * 2**20
            assert not os.access("{data}/weights", os.W_OK) and not os.listdir("{data}/results")
            socket.create_connection({listener.getsockname()})
        """
        grants = {"python": f"{tmp_path}/env/bin/python", "mounts": (str(data),), "network": True}
        bot = entry(tmp_path, "bot", sdk_bot("turn.observation.hand", setup), **grants)
        matches, _ = play(tmp_path, [bot, RANDOM], "required", (data / "results",), deals=1)
    assert not faults_of(matches)


def test_a_command_cannot_have_a_private_file_shown_to_it(tmp_path):
    require_sandbox()
    private = tmp_path / "bin" / "private"
    private.parent.mkdir()
    private.write_text("#!/bin/sh\necho leaked\n")
    private.chmod(0o755)
    bot = entry(tmp_path, "bot", "")
    bot = replace(bot, program=replace(bot.program, command=(str(private),)))
    matches, logs = play(tmp_path, [bot, RANDOM], "required", deals=1, paired=False)
    assert len(faults_of(matches)) == 2
    assert "leaked" not in logs["bot"]


@linux_only
@pytest.mark.parametrize("sandbox", ["auto", "none"])
def test_a_bots_threads_and_children_stand_still_while_its_opponent_thinks(tmp_path, sandbox):
    """The child notes the time every 10 ms; next to none of them fall in the opponent's turns."""
    ticker = "import time\\nwhile True: print('tick', time.monotonic()); time.sleep(0.01)"
    setup = f"""
        subprocess.Popen([sys.executable, "-c", "{ticker}"], start_new_session=True)
        threading.Thread(target=exec, args=["{ticker}"], daemon=True).start()
        time.sleep(1)
    """
    think = "began = time.monotonic(); time.sleep(0.1); print(began + 0.05, time.monotonic())"
    bots = [entry(tmp_path, "a", sdk_bot(setup=setup)), entry(tmp_path, "b", sdk_bot(think))]
    _, logs = play(tmp_path, bots, sandbox, deals=1, paired=False, batch=1)
    ticks = [float(tick) for tick in re.findall(r"tick (\d+\.\d+)", logs["a"])]
    turns = [tuple(map(float, line.split())) for line in logs["b"].splitlines()]
    assert len(ticks) > 10 and len(turns) > 10
    assert [tick for tick in ticks if any(start < tick < end for start, end in turns[1:])] == []


def test_a_sandboxed_bot_cannot_move_to_other_cores(tmp_path):
    require_sandbox()
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        pytest.skip("needs two cores")
    setup = f"os.sched_setaffinity(0, [{min(cores)}]); print(sorted(os.sched_getaffinity(0)))"
    bot = entry(tmp_path, "bot", sdk_bot(setup=setup))
    assert play(tmp_path, [bot, RANDOM], deals=1, paired=False)[1]["bot"] == f"{sorted(cores)}\n"


def test_no_process_is_shown_a_deal_twice_even_when_a_block_is_retried(tmp_path):
    bot = entry(tmp_path, "bot", sdk_bot("print(me, turn.match_id)", "me = os.urandom(8).hex()"))

    async def main():
        async with Host(HostSettings()) as host:
            first, second = (block_on(host, tmp_path, [bot, RANDOM], first=n) for n in (0, 2))
            return [await host.play(b) for b in (first, second, replace(second, retry=True))]

    shown = []
    for result in asyncio.run(main()):
        deal_of = {match.id: match.deal for match in unpack(result.packed)}
        sightings = {tuple(line.split()) for line in result.logs["bot"].splitlines()}
        shown += [(process, deal_of[match]) for process, match in sightings]
    assert len(shown) == len(set(shown)) == 12
    assert len({process for process, _ in shown}) == 4, "warm processes serve the second block"


def test_idle_bots_are_evicted_when_memory_runs_short(tmp_path, monkeypatch):
    def bots():
        return [child for child in psutil.Process().children() if child.status() != "zombie"]

    async def main():
        async with Host(HostSettings("none")) as host:
            before = bots()
            await host.play(block_on(host, tmp_path, [replace(RANDOM, name="twin"), RANDOM]))
            assert len(bots()) == len(before) + 4
            monkeypatch.setattr(linux, "free_memory", lambda: (0, 2**40))
            async with asyncio.timeout(60):
                while len(bots()) > len(before):
                    await asyncio.sleep(0.05)

    asyncio.run(main())


@pytest.mark.parametrize("sandbox", ["auto", "none"])
def test_even_a_detached_grandchild_ends_with_the_host(tmp_path, sandbox):
    mark = f"{os.getpid()}.{len(sandbox)}"
    setup = f"subprocess.run('sleep {mark} &', shell=True, start_new_session=True)"
    matches, _ = play(tmp_path, [entry(tmp_path, "bot", sdk_bot(setup=setup)), RANDOM], sandbox)
    assert not faults_of(matches)
    assert not [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", mark]]


@pytest.fixture
def not_linux(monkeypatch):
    monkeypatch.setenv(linux.PORTABLE_VARIABLE, "1")
    sandbox_problem.cache_clear()
    yield
    sandbox_problem.cache_clear()


def test_without_linux_bots_play_over_loopback_and_a_required_sandbox_refuses(tmp_path, not_linux):
    bot = entry(tmp_path, "bot", sdk_bot(setup="print(os.environ['ARENA_ADDRESS'])"))
    matches, logs = play(tmp_path, [bot, RANDOM], deals=1)
    assert not faults_of(matches)
    assert logs["bot"].startswith("127.0.0.1:")
    with pytest.raises(ArenaError, match="required`, but the sandbox needs Linux"):
        Host(HostSettings("required"))
