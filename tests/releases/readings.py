"""Every command that reads a results folder, and what it gives, in a form that can be compared."""

import csv
import json
import re
import subprocess
from html import unescape
from pathlib import Path
from typing import NamedTuple

import httpx

from arena_tournament.text.paths import without_paths
from releases.folders import AUTHOR, contents

#: Pictures, charts, a replay's counter, medals, a rating's margin, and the form of a date.
_FREE_TO_CHANGE = re.compile(
    r'(?s)<(script|svg|output)\b.*?</\1>|<span class="medal.*?</span>|±\d+|\d{4}-\d\d-\d\d'
)


class Reader(NamedTuple):
    """Runs one version's commands on `results` in its working folder."""

    #: The start of a command line, which ends with the `tournament` program.
    command: list
    folder: Path
    league: Path
    #: One of the author's matches, as exported.
    match: dict

    def lines(self, *arguments):
        done = subprocess.run(
            [*self.command, *arguments], cwd=self.folder, capture_output=True, timeout=500
        )
        assert done.returncode == 0, (arguments, done.stderr.decode())
        return done.stdout.decode().split("\n")

    def json(self, *arguments):
        return json.loads("".join(self.lines(*arguments)))

    @property
    def seat(self):
        return str([seat["bot"] for seat in self.match["seats"]].index(AUTHOR))


def without_additions(now, then):
    """Drops from `now` what a later version may add: fields, columns, lines and words."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    if isinstance(now, _InOrder) and isinstance(then, _InOrder):
        # Each search starts where the last one ended, so the order counts.
        remaining = iter(now)
        return _InOrder(text for text in then if text in remaining)
    if isinstance(now, _Facts) and isinstance(then, _Facts):
        return _Facts(now & then)
    return now


class _InOrder(tuple):
    """Pieces of text, between which a later version may put others."""


class _Facts(frozenset):
    """The figures, ids and links of a text for people, whose words and layout may change."""


def _facts_of_page(html):
    html = _FREE_TO_CHANGE.sub("", html)
    links = (unescape(link).partition("?")[0] for link in re.findall(r'<a [^>]*href="(.*?)"', html))
    text = without_paths(unescape(re.sub(r"<[^>]*>", " ", html)))
    return _Facts([*links, *re.findall(r"\b[0-9a-f]{8,}\b|\d+(?:[,.]\d+)*%?", text)])


def rows_of_grids(lines):
    """Each row's place, name and figures, but for its margin, which may be given by its ends."""
    rows = [re.split("  +", re.sub("[|≥≤≈]", " ", line).strip()) for line in lines]
    rated = [row for row in rows if row[0].isdigit() and len(row) > 4]
    return [row[:3] + row[4:] for row in rated]


def _leaderboard(reader):
    def shown(form, *flags):
        return reader.lines("leaderboard", "results", "--format", form, *flags)

    header, *rows = csv.reader(f"{line}\n" for line in shown("csv")[:-1])
    return {
        "table": rows_of_grids(shown("table", "--no-cross-table")),
        "markdown": rows_of_grids(shown("markdown", "--no-cross-table")),
        # By position too, since a script may take the columns so.
        "csv": _json_without_paths([dict(enumerate(row)) for row in (header, *rows)]),
        "json": _json_without_paths(reader.json("leaderboard", "results", "--format", "json")),
    }


def _export(reader):
    flags = ("--format jsonl", "--format csv", "--outdated", f"--outdated --bot {AUTHOR}")
    return {words: reader.lines("export", "results", *words.split()) for words in flags}


def _export_for_an_author(reader):
    """The new folder is in the format of its writer, so that one reads it back."""
    reader.lines("export", "results", "--bot", AUTHOR, "--out", "share")
    share = reader.folder / "share"
    files = contents(share)
    for log in share.glob("logs/*"):
        files[str(log.relative_to(share))] = without_paths(log.read_text())
    return {
        "matches": reader.lines("export", "share", "--outdated"),
        "leaderboard": reader.json("leaderboard", "share", "--format", "json"),
        "other files": sorted(file for file in files.items() if file[0] != "results.sqlite"),
    }


def _replay(reader):
    replay = "replay", "results", reader.match["match"]
    return {
        "whole": _InOrder(reader.lines(*replay)),
        "as a seat": _InOrder(reader.lines(*replay, "--seat", reader.seat, "--positions")),
    }


def _replay_into(reader):
    """The bot draws on its turns' seeds, which no export shows."""
    into = "--into", "builtin:random", "--seat", reader.seat, "--positions"
    return reader.lines("replay", "results", reader.match["match"], *into)


def _verify(reader):
    return reader.lines("verify", "results")


def _dry_run(reader):
    flags = "--out", "results", "--dry-run", "--workers", "1"
    return _InOrder(reader.lines("run", reader.league, *flags))


def _report(reader):
    reader.lines("report", "results", "--out", "report", "--replays", "2", "--logs")
    report = reader.folder / "report"
    files = {str(path.relative_to(report)): path for path in report.rglob("*")}
    # It lists the styles and scripts too, which are free to change.
    del files["tabletop-arena-report.json"]
    return {
        name: _page_or_json(path.read_text(), path.suffix == ".json")
        for name, path in files.items()
        if path.suffix in (".html", ".json")
    }


def _web(reader):
    match, board = f"/matches/{reader.match['match']}", reader.match["board"]
    pages = [f"/bot?name={AUTHOR}&board={board}", f"/matches?board={board}", "/matches?fault=any"]
    pages += [match, f"{match}?move=last&seat={reader.seat}"]
    routes = [f"/?board={board}", *pages, *(f"/api{page}" for page in pages)]
    routes += ["/api/leaderboard", "/api/status", f"/api{match}/positions"]
    command = [*reader.command, "web", "results", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=reader.folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address, "the server did not start"
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                texts = {route: client.get(route).raise_for_status().text for route in routes}
        finally:
            server.terminate()
    served = {route: _page_or_json(text, route.startswith("/api")) for route, text in texts.items()}
    # A revision promises only to change when the pages do.
    assert served["/api/status"].pop("revision")
    # Pictures are free to change.
    replay = served[f"/api{match}/positions"]
    replay.update(lines=bool(replay["lines"]), positions=len(replay["positions"]))
    return served


def _page_or_json(text, is_json):
    return _json_without_paths(json.loads(text)) if is_json else _facts_of_page(text)


def _json_without_paths(value):
    """The release's logs and messages hold paths, which a later version keeps back."""
    if isinstance(value, dict):
        return {key: _json_without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_json_without_paths, value))
    return without_paths(value) if isinstance(value, str) else value


READINGS = {
    "leaderboard": _leaderboard,
    "export": _export,
    "export --out": _export_for_an_author,
    "replay": _replay,
    "replay --into": _replay_into,
    "verify": _verify,
    "run --dry-run": _dry_run,
    "report": _report,
    "web": _web,
}
