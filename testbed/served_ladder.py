"""`tournament ladder` as a process, and the teams that use its site."""

import csv
import io
import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import httpx

from testbed.processes import TOURNAMENT, processes_in, wait_for


class ServedLadder:
    """A contest in `folder`, for `with`. `temporary` becomes the TMPDIR of all its processes."""

    def __init__(
        self, folder: Path, temporary: Path, teams: Sequence[str], keys: Mapping[str, Any]
    ) -> None:
        self.folder, self.results, self._temporary = folder, folder / "results/league", temporary
        self.write_league(keys)
        invitations = csv.DictReader(
            io.StringIO(self.command("teams", "invite", "league.yaml", *teams))
        )
        self._tokens = {row["team"]: row["token"] for row in invitations}
        self.site = httpx.Client(trust_env=False, timeout=60)
        self.process: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.site.close()
        self.kill()

    def write_league(self, keys: Mapping[str, Any]) -> None:
        draft = self.folder / "league.new"
        draft.write_text(json.dumps({"contest": {}, "games": [{"game": "hanamikoji"}], **keys}))
        draft.rename(self.folder / "league.yaml")

    def command(self, *arguments: str) -> str:
        done = subprocess.run(
            [TOURNAMENT, *arguments], cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    @property
    def notices(self) -> str:
        return (self.folder / "notices.txt").read_text()

    def start(self, *flags: str) -> None:
        """Returns once the site listens, which is before the workers are up."""
        with open(self.folder / "notices.txt", "a") as notices:
            self.process = subprocess.Popen(
                [TOURNAMENT, "ladder", "league.yaml", "--listen", "127.0.0.1:0", *flags],
                cwd=self.folder,
                env={**os.environ, "TMPDIR": str(self._temporary)},
                stdout=subprocess.PIPE,
                stderr=notices,
                text=True,
            )
        assert self.process.stdout
        address = self.process.stdout.readline().strip()
        assert address, self.notices
        self.site.base_url = httpx.URL(address)

    def kill(self) -> None:
        """Sends SIGKILL to the ladder alone, and waits until all that it started has followed."""
        if self.process is not None:
            with self.process:
                self.process.kill()
            self.process = None
            wait_for(lambda: not processes_in(self._temporary), "its processes to end", 60)

    def get(self, path: str, team: str | None = None) -> httpx.Response:
        assert self.process and self.process.poll() is None, self.notices
        return self.site.get(path, headers=self._headers(team)).raise_for_status()

    def upload(self, team: str, source: str) -> httpx.Response:
        files = {"file": ("bot.py", source)}
        return self.site.post("/api/submissions", files=files, headers=self._headers(team))

    def submission(self, team: str, key: int) -> dict[str, Any]:
        return dict(self.get(f"/api/submissions/{key}", team).json())

    def board(self) -> dict[str, Any]:
        """Gives the first board as the site shows it. It is empty until the ladder has begun."""
        return dict(next(iter(self.get("/api/ladder").json()["boards"]), {}))

    def row(self, team: str) -> dict[str, Any]:
        return next((row for row in self.board().get("ratings", ()) if row["bot"] == team), {})

    def _headers(self, team: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._tokens[team]}"} if team else {}
