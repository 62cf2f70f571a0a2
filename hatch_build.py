"""Compiles the games' kernels into a wheel, or in place for an editable install.

A failure costs only speed, so it never stops the install.
"""

import compileall
import re
import runpy
import shutil
import sysconfig
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Only where it has a wheel: a requirement that cannot be met would stop the install.
_ZIGLANG = (
    "ziglang>=0.13; (sys_platform == 'linux' or sys_platform == 'darwin') and "
    "(platform_machine == 'x86_64' or platform_machine == 'aarch64' or platform_machine == 'arm64')"
)
_STARTERS = re.compile("/arena_bots/starters/")


class KernelsHook(BuildHookInterface):  # type: ignore[type-arg]
    _scratch: Path | None = None

    @cached_property
    def _build(self) -> dict[str, Any]:
        return runpy.run_path(str(Path(self.root, "server/arena_games/kernel/build.py")))

    def dependencies(self) -> list[str]:
        """Asks for a compiler, which is a large download, only where none works."""
        if self._build["switched_off"]() or self._build["find_compiler"]():
            return []
        return [_ZIGLANG]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self._compile_python()
        if self._build["switched_off"]():
            return
        compiler = self._build["find_compiler"]()
        if compiler is None:
            self.app.display_warning("No C compiler works here, so the rules will run in Python.")
            return
        packages = Path(self.root, "server")
        if version != "editable":
            self._scratch = Path(tempfile.mkdtemp())
        for folder in sorted(packages.glob("arena_games/*/kernel")):
            place = folder.relative_to(packages)
            into = (self._scratch or packages) / place
            into.mkdir(parents=True, exist_ok=True)
            try:
                library = self._build["compile_kernel"](folder, compiler, into)
            except self._build["BuildError"] as error:
                self.app.display_warning(f"{folder.parent.name} will run in Python: {error}")
                continue
            if self._scratch:
                build_data["force_include"][str(library)] = str(place / library.name)
                # A kernel uses nothing of Python's, so one wheel serves every version.
                platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
                build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def _compile_python(self) -> None:
        """Does as pip does for a wheel. A bot cannot write bytecode, and would start slowly."""
        for package in self.build_config.packages:
            compileall.compile_dir(Path(self.root, package), quiet=2, rx=_STARTERS)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch)
