"""Runs pip, or a build command, in a virtual environment that lasts for just that.

The environment sees the interpreter's packages, so pip installs only what they lack, and pip never
changes what lies outside it. What was installed is then moved into the bot's folder. This runs as
a script, on the bot's own interpreter and within its build's sandbox.
"""

import json
import os
import shlex
import shutil
import site
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any

_PATH_FILE = "_arena_outside.pth"
_NOT_RUN = 127
#: These would send pip's work elsewhere, or show it packages that the bot will not have.
_MISLEADING = ("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON", "PYTHONPATH", "PYTHONHOME")
_PIP_SETTINGS = {
    "PIP_USER": "0",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PIP_NO_INPUT": "1",
    "PIP_PROGRESS_BAR": "off",
    "PIP_ROOT_USER_ACTION": "ignore",
    "PYTHONDONTWRITEBYTECODE": "1",
}
_INSTALL = ("pip", "install", "--no-compile", "--no-warn-conflicts", "--retries", "2", "-r")


def _make_environment(folder: Path, sites: list[str], pip: list[str]) -> Path:
    """Returns its site-packages."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    spare = folder / "spare"
    spare.mkdir()
    for package in pip:
        (spare / "pip").symlink_to(package)
    lines = (f"import site; site.addsitedir({place!a})\n" for place in (*sites, str(spare)))
    (packages / _PATH_FILE).write_text("".join(lines))
    for name in ("pip", "pip3"):
        script = folder / "bin" / name
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(f"{folder}/bin/python")} -P -m pip "$@"\n')
        script.chmod(0o755)
    return packages


def _keep(packages: Path, target: Path, replace: bool) -> None:
    (packages / _PATH_FILE).unlink(missing_ok=True)
    # Scripts name the temporary folder, so their digests would make a new version of each install.
    for record in packages.glob("*.dist-info/RECORD"):
        lines = record.read_bytes().splitlines(keepends=True)
        record.write_bytes(b"".join(line for line in lines if not line.startswith(b"../")))
    if replace:
        shutil.rmtree(target, ignore_errors=True)
    if any(packages.iterdir()):
        shutil.copytree(packages, target, dirs_exist_ok=True)
        (target / ".gitignore").write_text("*\n")


def _run(order: dict[str, Any], folder: Path) -> int:
    target, command = Path(order["target"]).absolute(), order.get("command")
    sites = [*([str(target)] if command else []), *order["sites"], *site.getsitepackages()]
    packages = _make_environment(folder, sites, order["pip"])
    constraints, requirements = folder / "constraints.txt", folder / "requirements.txt"
    constraints.write_text("\n".join(order["constraints"]))
    requirements.write_text("\n".join(order.get("requirements", ())), encoding="utf-8-sig")
    env = {name: value for name, value in os.environ.items() if name not in _MISLEADING}
    env |= _PIP_SETTINGS | {"PIP_CONSTRAINT": constraints.as_uri(), "VIRTUAL_ENV": str(folder)}
    env["PATH"] = os.pathsep.join([str(folder / "bin"), *os.get_exec_path()])
    try:
        status = subprocess.call(command or [*_INSTALL, str(requirements)], env=env)
    except OSError as error:
        print(f"cannot run {error.filename}: {error.strerror}")
        return _NOT_RUN
    if not status:
        _keep(packages, target, replace=not command)
    return status


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="arena-pip-") as temporary:
        sys.exit(_run(json.loads("".join(sys.argv[1:])), Path(temporary)))
