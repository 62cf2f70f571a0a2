"""Compiles the kernel of every installed game, in place: `python -m arena_games.kernel`."""

import sys

from arena_games.kernel.build import BuildError, compile_kernel, find_compiler
from arena_games.kernel.library import kernel_folder
from arena_games.registry import game_class, game_names


def main() -> int:
    compiler = find_compiler()
    if compiler is None:
        print("No C compiler works here. Install one, or: pip install ziglang", file=sys.stderr)
        return 1
    status = 0
    for name in game_names():
        if folder := kernel_folder(game_class(name)):
            try:
                print(f"{name}: {compile_kernel(folder, compiler)}")
            except BuildError as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
