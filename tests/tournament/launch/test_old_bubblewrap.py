"""A bubblewrap that lacks some options still confines, and the cap that it cannot hold is named."""

import os
import shutil

import pytest

from support.command import tournament
from support.hosting import sdk_bot
from support.leagues import write_league
from support.toolchains import require_sandbox

#: By version, the options that it lacks, and what must be said of it.
OLD = {
    "0.6.1": ("--size|--disable-userns", "scratch space (/tmp and /dev/shm) has no cap"),
    "0.7.0": ("--disable-userns", "can mount scratch space beyond the cap"),
}
REFUSING = """#!/bin/sh
for word; do case $word in {options}) echo "bwrap: Unknown option $word" >&2; exit 1;; esac; done
exec {bwrap} "$@"
"""


def with_bubblewrap(version, folder):
    """Writes a league whose bot fails unless confined, and returns options to run it with."""
    require_sandbox()
    for name in ("tools", "ada"):
        (folder / name).mkdir()
    script = REFUSING.format(options=OLD[version][0], bwrap=shutil.which("bwrap"))
    (folder / "tools/bwrap").write_text(script)
    (folder / "tools/bwrap").chmod(0o755)
    setup = f"assert not os.path.exists('{folder}/league.yaml'); open('/tmp/note', 'x')"
    (folder / "ada/bot.py").write_text(sdk_bot(setup=setup))
    build = f"[sh, -c, 'test ! -e {folder}/league.yaml']"
    (folder / "ada/bot.yaml").write_text(f"command: python bot.py\nbuild: {build}")
    write_league(folder, ["ada", "random"], sandbox="required")
    return {"cwd": folder, "env": {**os.environ, "PATH": f"{folder}/tools:{os.environ['PATH']}"}}


@pytest.mark.parametrize("version", ["0.6.1", pytest.param("0.7.0", marks=pytest.mark.slow)])
def test_a_bot_and_its_build_are_confined_and_the_missing_cap_is_named_once(tmp_path, version):
    check = "check", "ada", "--league", "league.yaml", "--time-limit", "0.1s"
    done = tournament(*check, **with_bubblewrap(version, tmp_path))
    assert "(confined)" in done.stderr
    assert "it runs confined" in done.stdout
    assert done.stderr.count(OLD[version][1]) == 1
