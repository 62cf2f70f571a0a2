"""Other platforms' decisions a second, with Python bots that do not think and two games at once."""

import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from testbed.processes import wait_for

_AT_ONCE = 2
# A legal game that ends in mate, so that the referee has every move to check.
_PLIES = (
    "a2a3 a7a6 a3a4 a6a5 b2b3 b7b6 b3b4 c7c6 c2c3 d7d6 c3c4 h7h6 "
    "b1a3 a8a7 a1b1 c8b7 b1b2 b8d7 f2f3 e7e5 g2g4 d8h4"
)
_CHESS_BOT = f"""
import sys
plies = {_PLIES!r}.split()
answers = {{"uci": "id name script\\nuciok\\n", "isready": "readyok\\n"}}
for line in sys.stdin:
    command, *words = line.split() or [""]
    if command == "position":
        move = plies[len(words) - words.index("moves") - 1 if "moves" in words else 0]
        answers["go"] = f"info depth 1 score cp 0 pv {{move}}\\nbestmove {{move}}\\n"
    elif command == "quit":
        break
    elif command in answers:
        sys.stdout.write(answers[command])
        sys.stdout.flush()
"""
_CONNECTX_BOT = """
import random
def act(observation, configuration):
    return random.choice([c for c in range(configuration.columns) if not observation.board[c]])
"""
_CONNECTX_REFEREE = """
import sys, time
from kaggle_environments import make
seconds, *agents = sys.argv[1:]
game = make("connectx")
game.run(agents)
started, decisions = time.monotonic(), 0
while time.monotonic() - started < float(seconds):
    steps = game.run(agents)
    assert [seat.status for seat in steps[-1]] == ["DONE", "DONE"], steps[-1]
    decisions += len(steps) - 1
print(decisions / (time.monotonic() - started))
"""


def fastchess_rate(binary: Path, folder: Path, games: int = 4000) -> float:
    (folder / "chess_bot.py").write_text(_CHESS_BOT)
    command = [str(binary.resolve()), "-each", "tc=60+1", "-concurrency", str(_AT_ONCE)]
    for name in ("a", "b"):
        command += ["-engine", f"cmd={sys.executable}", "args=chess_bot.py", f"name={name}"]
    command += ["-rounds", str(games // 2), "-repeat"]
    started = time.monotonic()
    output = subprocess.check_output(command, cwd=folder, text=True)
    seconds = time.monotonic() - started
    if len(re.findall(r"Finished game .*Black mates", output)) != games:
        raise SystemExit(f"fastchess did not play the scripted games:\n{output[-2000:]}")
    return games * len(_PLIES.split()) / seconds


def kaggle_rate(python: Path, folder: Path, over_http: bool, seconds: float = 8) -> float:
    bot = folder / "connectx_bot.py"
    bot.write_text(_CONNECTX_BOT)
    with ExitStack() as servers:
        agents = [
            _serve_agent(python, bot, servers) if over_http else str(bot)
            for _ in range(2 * _AT_ONCE)
        ]
        referees = [
            subprocess.Popen(
                [python, "-c", _CONNECTX_REFEREE, str(seconds), *agents[game::_AT_ONCE]],
                stdout=subprocess.PIPE,
                text=True,
            )
            for game in range(_AT_ONCE)
        ]
        return sum(float(referee.communicate()[0].splitlines()[-1]) for referee in referees)


def _serve_agent(python: Path, bot: Path, servers: ExitStack) -> str:
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        address = placeholder.getsockname()
    command = [str(python), "-m", "kaggle_environments.main", "http-server"]
    command += ["--host", address[0], "--port", str(address[1])]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    servers.callback(server.wait)
    servers.callback(server.kill)

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    wait_for(listening, "Kaggle's agent server")
    return f"http://{address[0]}:{address[1]}/?agents[]={bot}"
