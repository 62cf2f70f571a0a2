"""The Kuhn poker example, kept out of this environment so that other tests see only our games."""

import importlib
import os
import subprocess
import sys

from support.reference import CHECKOUT

KUHN_EXAMPLE = CHECKOUT / "examples" / "kuhn_poker"


def import_kuhn():
    """The package, without its entry points."""
    sys.path.insert(0, str(KUHN_EXAMPLE / "src"))
    try:
        return importlib.import_module("kuhn_poker")
    finally:
        sys.path.remove(str(KUHN_EXAMPLE / "src"))


def install_kuhn(folder, package=KUHN_EXAMPLE):
    """Builds and installs the package in a folder, and returns an environment that finds it."""
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*install, *offline, "--target", folder, package], check=True)
    return {**os.environ, "PYTHONPATH": str(folder)}
