import json
import os

import pytest

from arena_tournament.building.caps import Caps, Meter
from arena_tournament.building.failures import LimitError
from arena_tournament.building.running import Terms
from arena_tournament.building.sandbox import run_confined
from arena_tournament.building.steps import command_step
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.league import League
from support.submissions import write
from support.toolchains import require_sandbox

SMALL = Caps(memory=100 * 2**20, disk=8 * 2**20, files=200, processes=20, threads=60)
FILL = "head -c 12000000 /dev/zero"
WAIT = "; sleep 100"

pytestmark = pytest.mark.slow


def build(folder, script, **terms):
    require_sandbox()
    write(folder / "bot.yaml", json.dumps({"command": "./bot", "build": ["sh", "-c", script]}))
    entry = read_bot(folder)
    step = command_step(entry, entry.program)
    run_confined(League("x", (), ()), entry, step, Terms(60, **terms), SMALL)


@pytest.mark.parametrize(
    ("script", "cap"),
    [
        ("for i in $(seq 30); do setsid sleep 100 & done" + WAIT, "20 processes"),
        (
            "python -c 'import threading as t, time\n"
            "for _ in range(80): t.Thread(target=time.sleep, args=[100]).start()'",
            "60 threads",
        ),
        (
            "for i in 1 2 3; do python -c 'import time; x = b\"x\" * 2**26; time.sleep(99)' & done"
            + WAIT,
            "100 MB of memory",
        ),
        (f"{FILL} > big", "8 MB on disk"),
        (f"{FILL} > ~/big{WAIT}", "8 MB on disk"),
        (f"{FILL} > /tmp/big{WAIT}", "8 MB on disk"),
        (f"{FILL} > /dev/shm/big{WAIT}", "8 MB on disk"),
        (f"exec 3> big; rm big; {FILL} >&3{WAIT}", "8 MB on disk"),
        (f"mkdir a; chmod 300 a; {FILL} > a/big{WAIT}", "8 MB on disk"),
        ("touch $(seq 300)", "200 files"),
    ],
)
def test_a_build_is_ended_at_each_cap(tmp_path, script, cap):
    with pytest.raises(LimitError, match=f"went over the cap of {cap}"):
        build(tmp_path, script)


def test_what_a_link_leads_to_is_not_measured(tmp_path):
    (tmp_path / "bot").mkdir()
    meter = Meter(SMALL, [tmp_path / "bot"])
    write(tmp_path / "outside/big", b"x" * 2 * SMALL.disk)
    (tmp_path / "bot/link").symlink_to(tmp_path / "outside")
    assert meter.broken_disk_cap() is None
    (tmp_path / "outside").rename(tmp_path / "bot/inside")
    assert meter.broken_disk_cap() == "8 MB on disk"


def test_what_the_folder_held_before_does_not_count(tmp_path):
    write(tmp_path / "weights", b"x" * 2 * SMALL.disk)
    build(tmp_path, "sleep 0.3; touch bot")
    assert (tmp_path / "bot").exists()


def test_a_build_stays_on_its_workers_cores(tmp_path):
    ours, lines = os.sched_getaffinity(0), []
    script = f"import os; os.sched_setaffinity(0, {ours}); print(os.sched_getaffinity(0))"
    build(tmp_path, f"python -c '{script}'", cores=frozenset([max(ours)]), log=lines.append)
    assert (lines[-1], os.sched_getaffinity(0)) == (str({max(ours)}), ours)
