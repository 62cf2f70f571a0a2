"""A process that judges seats, one at a time. It ends when its owner does, however that ends."""

import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress

from arena_tournament.launch.thread_limits import thread_limits
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.moves import JudgedMove, judge_seat

# A network's products are small, so more threads only contend, and may round otherwise.
_ONE_THREAD = thread_limits(1)


class JudgeProcess:
    """The process as its owner sees it. It starts when it is first needed."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._killed = False
        #: The processor time that it has taken, up to its latest answer.
        self.seconds = 0.0

    def judge(self, match: StoredMatch, seat: int) -> list[JudgedMove]:
        process = self._started()
        assert process.stdin and process.stdout
        try:
            pickle.dump((match._replace(diagnoses={}, notes={}), seat), process.stdin)
            process.stdin.flush()
            answer, self.seconds = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise ArenaError(f"the judge's process ended in match {match.id}") from None
        if isinstance(answer, str):
            raise ArenaError(answer)
        moves: list[JudgedMove] = answer
        return moves

    def kill(self) -> None:
        """Ends it for good. Any thread may call this."""
        with self._lock:
            self._killed = True
            if self._process:
                self._process.kill()

    def close(self) -> None:
        self.kill()
        if self._process:
            with suppress(BrokenPipeError), self._process:
                pass

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._killed:
                raise ArenaError("the analysis was stopped")
            # In its own session, so that Ctrl-C reaches only the owner.
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(self._niceness)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD,
                start_new_session=True,
            )
            return self._process


def _answer(match: StoredMatch, seat: int) -> list[JudgedMove] | str:
    try:
        return judge_seat(match, seat)
    except ArenaError as error:
        return str(error)
    except Exception as error:
        return f"the judge of {match.conditions.game} failed in match {match.id}: {error!r}"


def _serve(niceness: int) -> None:
    os.nice(niceness)
    with suppress(EOFError, BrokenPipeError), open(os.dup(1), "wb") as answers:
        # What a game's judge prints must not get among the answers.
        os.dup2(2, 1)
        while True:
            pickle.dump((_answer(*pickle.load(sys.stdin.buffer)), time.process_time()), answers)
            answers.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
