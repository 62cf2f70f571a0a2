"""Fuzzes a kernel's decoder with clang's libFuzzer, under AddressSanitizer and UBSan."""

import re
import subprocess
from pathlib import Path
from random import Random

from arena_games.kernel.build import SHARED_FOLDER, source_files
from arena_games.kernel.library import kernel_folder
from arena_games.match import Match
from arena_games.registry import game_class
from testbed.kernels import random_game

SANITIZERS = ("-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_TARGET = Path(__file__).with_name("fuzz_decoder.c")
_SEED_MATCHES = 12
_LONGEST_INPUT = 2048


def fuzz_decoder(name: str, folder: Path, limit: str) -> int:
    """Returns the number of inputs tried. `limit` is libFuzzer's `-runs=` or `-max_total_time=`.

    Raises `RuntimeError` at a finding, and leaves its input in the folder.
    """
    kernel = kernel_folder(game_class(name))
    assert kernel is not None
    sources = [file for file in source_files(kernel) if file.suffix == ".c"]
    program, corpus = folder / name, folder / f"{name}-corpus"
    flags = ["-std=c11", *SANITIZERS, "-fsanitize=fuzzer", f"-I{SHARED_FOLDER}"]
    subprocess.run(["clang", *flags, _TARGET, *sources, "-o", program], check=True)
    _write_corpus(name, corpus)
    options = [limit, "-seed=1", f"-max_len={_LONGEST_INPUT}", "-timeout=60"]
    done = subprocess.run([program, *options, corpus], cwd=folder, capture_output=True, text=True)
    tried = re.search(r"Done (\d+) runs", done.stderr)
    if done.returncode or not tried:
        raise RuntimeError(f"the fuzzer of {name} stopped, in {folder}:\n{done.stderr[-4000:]}")
    return int(tried[1])


def _write_corpus(name: str, corpus: Path) -> None:
    corpus.mkdir()
    rng = Random(1)
    for number in range(_SEED_MATCHES):
        game = random_game(name, rng)
        match, codec = Match(game, bytes([number])), game.codec
        (corpus / f"{number}").write_bytes(codec.encode_observation(game.view(game.start(), 0)))
        while not match.over:
            data = codec.encode_decision(match.view(match.seat), match.legal_actions)
            decision = codec.schema.Decision.FromString(data)
            # A kernel steps over the history, which would take up most of the fuzzer's changes.
            del decision.observation.history[1:]
            if rng.random() < 0.2:
                (corpus / f"{number}-{len(match.moves)}").write_bytes(decision.SerializeToString())
            match.play(rng.randrange(len(match.legal_actions)))
