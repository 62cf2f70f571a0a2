"""The project as it is installed, outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from testbed.kernels import GAMES

from arena_games.kernel.build import library_name
from arena_games.kernel.library import kernel_folder
from arena_games.registry import game_class
from arena_tournament.cli.app import COMMANDS
from support.command import tournament
from support.hosting import RANDOM, entry, faults_of, play, sdk_bot
from support.kernels import required_kernel
from support.reference import CHECKOUT
from support.toolchains import require_program, require_sandbox
from support.wheel import installed  # noqa: F401

PACKAGE_FOLDERS = ("proto/arena_proto", "server", "bots", "tournament")


@pytest.mark.slow
def test_the_wheel_holds_exactly_the_packages_tracked_files_and_kernels(installed):  # noqa: F811
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a git checkout")
    tracked = subprocess.check_output(
        ["git", "ls-files", *PACKAGE_FOLDERS], cwd=CHECKOUT, text=True
    )
    packed = {
        name for name in zipfile.ZipFile(installed.wheel).namelist() if "dist-info" not in name
    }
    libraries = {
        f"arena_games/{name}/kernel/{library_name(kernel_folder(game_class(name)))}"
        for name in GAMES
    }
    assert packed - libraries == {path.partition("/")[2] for path in tracked.splitlines()}
    assert libraries <= packed
    assert not installed.wheel.name.endswith("-any.whl")


@pytest.mark.slow
def test_the_wheel_runs_the_example_league(installed, tmp_path):  # noqa: F811
    shutil.copy(CHECKOUT / "league.yaml", tmp_path)
    shutil.copytree(CHECKOUT / "examples/bots", tmp_path / "examples/bots")
    shown = installed.tournament("run", "league.yaml", cwd=tmp_path).stdout
    winners = [line.split()[1] for line in shown.splitlines() if line.startswith("1 ")]
    assert winners == ["greedy"] * 4, "first in the ratings and cross table of both boards"
    assert "cautious" in shown
    assert "withdrawn" not in shown.lower()
    version = installed.tournament("--version", cwd=tmp_path).stdout.splitlines()
    assert version[1:] == [f"{name} kernel: in use" for name in GAMES]


def in_the_build_backend(call, **variables):
    script = f"from hatchling.build import *; print({call})"
    options = {"cwd": CHECKOUT, "env": os.environ | variables, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-c", script], check=True, **options)


@pytest.mark.slow
def test_a_build_asks_for_a_compiler_only_where_none_works(tmp_path):
    def asks(**variables):
        calls = "get_requires_for_build_wheel(), get_requires_for_build_editable()"
        return in_the_build_backend(calls, **variables).stdout.count("ziglang")

    require_program("cc")
    assert asks() == 0
    assert asks(PATH=str(tmp_path), CC="") == 2
    assert asks(PATH=str(tmp_path), CC="", ARENA_KERNELS="0") == 0


@pytest.mark.slow
def test_a_wheel_is_python_alone_if_the_kernels_do_not_compile(tmp_path):
    done = in_the_build_backend(f"build_wheel({str(tmp_path)!r})", CFLAGS="--no-such-flag")
    assert "hanamikoji will run in Python" in done.stderr
    [wheel] = tmp_path.glob("*-py3-none-any.whl")
    assert not any(name.endswith(".so") for name in zipfile.ZipFile(wheel).namelist())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("switch", "granted", "kind"),
    [("1", False, "Kernel"), ("1", True, "Kernel"), ("0", False, "Python")],
)
def test_a_sandboxed_bot_has_the_kernel_unless_it_is_off(
    tmp_path, monkeypatch, switch, granted, kind
):
    require_sandbox()
    required_kernel("hanamikoji")
    monkeypatch.setenv("ARENA_KERNELS", switch)
    grants = {"python": python_with_only_grpc(tmp_path / "env")} if granted else {}
    source = sdk_bot(
        f"assert type(Simulator(turn).sample_position()).__name__ == '{kind}Position'",
        setup="from arena_bots.simulator import Simulator",
    )
    bots = [entry(tmp_path, "searcher", source, **grants), RANDOM]
    matches, _ = play(tmp_path, bots, sandbox="required", deals=1)
    assert len(matches) == 2 and not faults_of(matches)


def python_with_only_grpc(prefix):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    [site] = prefix.glob("lib/*/site-packages")
    ours = Path(sysconfig.get_path("platlib"))
    for package in ("grpc", "google/protobuf", "google/_upb"):
        shutil.copytree(ours / package, site / package)
    shutil.copy(ours / "typing_extensions.py", site)
    return str(prefix / "bin" / "python")


def test_a_bot_imports_nothing_beyond_grpcio_and_protobuf():
    imports = "import sys, arena_bots, arena_games.hanamikoji, arena_games.three_little_pigs"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{imports}; print(*sys.modules)"], text=True
    )
    assert not {"numpy", "ray", "pydantic", "psutil", "arena_tournament"} & set(loaded.split())


def test_no_command_imports_ray_or_grpc_before_it_runs():
    script = (
        "import sys; from arena_tournament.cli.app import make_app; make_app(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not {"ray", "grpc", "numpy", "pydantic"} & set(loaded.split())
    listed = tournament("--help").stdout
    assert all(f"  {command} " in listed for command in COMMANDS)
