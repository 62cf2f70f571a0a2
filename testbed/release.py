"""Earlier releases, taken from the repository's history and installed without a network."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any, NamedTuple

CHECKOUT = Path(__file__).parents[1]
#: The commit of each release.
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
    def python(self) -> Path:
        return self.prefix / "bin" / "python"

    @property
    def command(self) -> Path:
        return self.prefix / "bin" / "tournament"

    @property
    def site_packages(self) -> Path:
        return next(self.prefix.glob("lib/*/site-packages"))

    def tournament(
        self, *arguments: object, status: int | None = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs the release's command, and checks its exit status (None: any)."""
        return _run([self.command, *arguments], status, **options)


def why_missing(commit: str) -> str | None:
    """Says why a release cannot be installed from this checkout, if that is so."""
    if not shutil.which("git"):
        return f"the release {commit} is unpacked by `git`, which is not on PATH"
    if _run(["git", "-C", CHECKOUT, "cat-file", "-e", f"{commit}^{{commit}}"], None).returncode:
        return f"the checkout's history lacks the release {commit} (try `git fetch --unshallow`)"
    return None


def release_in(folder: Path, commit: str) -> Release:
    return Release(commit, folder / "source", folder / "venv")


def install_release(commit: str, folder: Path) -> Release:
    release, archive = release_in(folder, commit), folder / "source.tar"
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
    return release


def _run(
    command: list[object], status: int | None = 0, **options: Any
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=500, **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done
