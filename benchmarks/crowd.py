"""Measures the practice server with many bots at once: `python -m benchmarks.crowd`."""

import argparse
import asyncio
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

import psutil
from testbed.crowd import play_crowd


def measure(bots: int, flags: Sequence[str]) -> bool:
    command = [str(Path(sys.executable).with_name("tournament")), "serve", *flags]
    with subprocess.Popen(
        [*command, "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().decode().strip().removeprefix("ARENA_ADDRESS=")
            # Results that nobody reads would fill the pipe and stop the server.
            Thread(target=server.stdout.read, daemon=True).start()
            totals = asyncio.run(play_crowd(address, bots))
            memory = psutil.Process(server.pid).memory_info().rss
        finally:
            server.terminate()
    print(
        f"{bots} bots, serve {' '.join(flags)}: {totals.matches:,} results, "
        f"{totals.faults} faults, {totals.decisions:,} of their decisions "
        f"in {totals.seconds:.1f} s; server {memory >> 20} MB"
    )
    return not totals.faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--matches", default="10")
    arguments = parser.parse_args()
    flags = ["--matches", arguments.matches]
    sound = [
        measure(arguments.bots, flags),
        measure(arguments.bots, [*flags, "--opponent", "builtin:greedy"]),
    ]
    sys.exit(not all(sound))


if __name__ == "__main__":
    main()
