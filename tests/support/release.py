"""Earlier releases, taken from the repository's history and installed without a network.

A test module takes the fixture with `from support.release import release  # noqa: F401`.
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest

from support.once import made_once
from support.reference import CHECKOUT
from support.toolchains import lacking

#: The commit of each release. A test that takes the fixture runs once for each.
RELEASES = ("0b40ffd",)
SDK_PACKAGES = ("arena_bots", "arena_games", "arena_proto")
_PACKAGES = (*SDK_PACKAGES, "arena_server", "arena_tournament")


class Release(NamedTuple):
    commit: str
    #: The release's files, as in a checkout. All tests share them, so none may change them.
    source: Path
    #: A virtual environment with the release's packages, and this environment's third-party ones.
    prefix: Path

    @property
    def python(self):
        return self.prefix / "bin" / "python"

    @property
    def command(self):
        return self.prefix / "bin" / "tournament"

    @property
    def site_packages(self):
        return next(self.prefix.glob("lib/*/site-packages"))

    def tournament(self, *arguments, status=0, **options):
        """Runs the release's command, and checks its exit status (None: any)."""
        return _run([self.command, *arguments], status, **options)


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    """A release is installed once, for all modules and all of pytest's processes."""
    commit = request.param
    _require_commit(commit)
    folder = made_once(tmp_path_factory, f"release-{commit}", lambda into: _install(commit, into))
    return _release_in(folder, commit)


def _require_commit(commit):
    find = ["git", "-C", CHECKOUT, "cat-file", "-e", f"{commit}^{{commit}}"]
    if not shutil.which("git"):
        reason = f"the release {commit} is unpacked by `git`, which is not on PATH"
    elif _run(find, status=None).returncode:
        reason = f"the checkout's history lacks the release {commit} (try `git fetch --unshallow`)"
    else:
        return
    lacking(reason)


def _release_in(folder, commit):
    return Release(commit, folder / "source", folder / "venv")


def _install(commit, folder):
    release, archive = _release_in(folder, commit), folder / "source.tar"
    release.source.mkdir()
    _run(["git", "-C", CHECKOUT, "archive", "--output", archive, commit])
    _run(["tar", "-xf", archive, "-C", release.source])
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index"]
    _run([*pip, "wheel", *offline, "--no-build-isolation", "--wheel-dir", folder, release.source])
    _run([sys.executable, "-m", "venv", "--without-pip", release.prefix])
    _run([*pip, "--python", release.python, "install", *offline, *folder.glob("*.whl")])

    # Python reads no .pth file in a folder that is added so, which keeps the checkout out.
    ours = dict.fromkeys(map(sysconfig.get_path, ("purelib", "platlib")))
    (release.site_packages / "third_party.pth").write_text("\n".join(ours))
    locate = "import sys\nfor name in sys.argv[1:]: print(*__import__(name).__path__)"
    found = _run([release.python, "-c", locate, *_PACKAGES], cwd=folder).stdout.splitlines()
    assert found == [str(release.site_packages / name) for name in _PACKAGES], found


def _run(command, status=0, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=500, **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done
