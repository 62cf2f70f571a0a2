"""The project as it is installed, outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from testbed.kernels import GAMES

from arena_games.kernel.build import library_name
from arena_games.kernel.library import kernel_folder
from arena_games.registry import game_class
from arena_tournament.cli.app import COMMANDS
from support.command import tournament
from support.reference import CHECKOUT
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
