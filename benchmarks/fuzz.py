"""Fuzzes each kernel's decoder for ten minutes, or for the seconds given. It needs clang."""

import shutil
import sys
import tempfile
from pathlib import Path

from testbed.fuzzing import fuzz_decoder
from testbed.kernels import GAMES

seconds = int(sys.argv[1]) if sys.argv[1:] else 600
for game in sys.argv[2:] or GAMES:
    # It stays if there is a finding.
    folder = Path(tempfile.mkdtemp(prefix="fuzz-"))
    tried = fuzz_decoder(game, folder, f"-max_total_time={seconds}")
    shutil.rmtree(folder)
    print(f"{game}: {tried:,} inputs in {seconds} s, and no finding.", flush=True)
