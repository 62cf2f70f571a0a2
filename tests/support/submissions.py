"""Files as teams hand them in, a contest to take them, and a package registry on loopback."""

import io
import json
import os
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from arena_tournament.contest.receiving import receive
from arena_tournament.contest.roster import open_contest
from arena_tournament.league.league_file import read_league
from arena_tournament.store.teams import Teams

BOT = "from arena_bots import run\nrun(lambda turn: turn.legal_actions[0])\n"
PLAIN = "command: python bot.py\n"


def zip_bytes(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(info, content, compression)
    return buffer.getvalue()


def tar_bytes(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            info = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            info.size = len(data := content.encode() if isinstance(content, str) else content)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def write(path, content):
    """Writes text, bytes, or a folder of them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        for name, inner in content.items():
            write(path / name, inner)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def make_contest(folder, roster=None, **settings):
    """Returns the league and its contest. The results are where the commands look for them."""
    terms = {"roster": write(folder / "teams.csv", roster).name} if roster else {}
    games, bots = [{"game": "hanamikoji", "deals": 1}], [{"builtin": "random"}]
    text = {"contest": terms, "games": games, "bots": bots, "sandbox": "auto"} | settings
    league = read_league(write(folder / "league.yaml", json.dumps(text)))
    return league, open_contest(league, folder / "results/league")


def hand_in(contest, team, content, name="bot.zip", **options):
    file = write(contest.folder.parent / "outbox" / name, content)
    options = {"uploaded": True, "received": datetime.now(UTC)} | options
    return receive(contest, Teams(contest).enter(team), file, name, **options)


def wheel(name, version="1.0", requires=()):
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    about += "".join(f"Requires-Dist: {line}\n" for line in requires)
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": f"VERSION = {version!r}\n",
        f"{info}/METADATA": about,
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
        f"{info}/RECORD": "",
    }
    return {f"{name}-{version}-py3-none-any.whl": zip_bytes(files)}


class _Index(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rstrip("/").rpartition("/")[2]
        server.requests.append((self.requestline, dict(self.headers)))
        links = (f'<a href="/{f}">{f}</a>' for f in server.wheels if f.startswith(f"{name}-"))
        body = server.wheels.get(name) or "".join(links).encode()
        self.send_response(server.status)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_CONNECT = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def index_server(wheels=()):
    """Serves wheels as pip expects them. It notes its `requests`, and answers with its `status`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Index) as server:
        server.wheels, server.requests, server.status = dict(wheels), [], 200
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def without_own_settings(monkeypatch, home):
    """Keeps the tester's registries, proxies and caches out of a test."""
    for name in list(os.environ):
        if name.upper().startswith("PIP_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    home.mkdir(exist_ok=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
