"""Prints pip constraints that hold each dependency at the oldest version that we declare."""

import re
import tomllib
from pathlib import Path

PROJECT_FILE = Path(__file__).parents[1] / "pyproject.toml"
#: Tools that only we run, which have no floors.
OUR_OWN_EXTRA = "dev"


def main() -> None:
    settings = tomllib.loads(PROJECT_FILE.read_text())
    requirements = [*settings["build-system"]["requires"], *settings["project"]["dependencies"]]
    for extra, more in settings["project"]["optional-dependencies"].items():
        requirements += more if extra != OUR_OWN_EXTRA else []
    for requirement in requirements:
        found = re.match(r"([\w.-]+)[^;]*?>=\s*([\w.]+)", requirement)
        if not found:
            raise SystemExit(f"{requirement!r} in {PROJECT_FILE.name} declares no floor")
        print(f"{found[1]}=={found[2]}")


if __name__ == "__main__":
    main()
