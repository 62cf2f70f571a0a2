"""A real nginx on loopback, with the settings that the docs give."""

import os
import re
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from testbed.processes import wait_for

from arena_tournament.remote.certificates import site_files
from arena_tournament.remote.endpoint import read_endpoint
from support.toolchains import require_program

DOCS = Path(__file__).parents[2] / "docs" / "contest-site.md"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def nginx(folder, port, site_port):
    """Serves https://localhost:PORT meanwhile. Yields its certificate, and its log of requests."""
    require_program("nginx")
    certificate, key = site_files(read_endpoint("127.0.0.1:0", tls=True), folder)
    server = re.search(r"```nginx\n(.*?)```", DOCS.read_text(), re.DOTALL)[1]
    for documented, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "arena.example.org": "localhost",
        "/etc/ssl/arena/chain.pem": certificate,
        "/etc/ssl/arena/key.pem": key,
        "127.0.0.1:8000": f"127.0.0.1:{site_port}",
    }.items():
        assert server.count(documented) == 1
        server = server.replace(documented, str(ours))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in kinds)
    # Run by root, it looks for the group `nobody`, which Debian lacks.
    user = "user root;\n" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(
        f"{user}daemon off;\nmaster_process off;\npid {folder}/pid;\nevents {{}}\n"
        f"http {{\naccess_log {folder}/access.log;\n{paths}{server}}}\n"
    )

    def answers():
        assert process.poll() is None, "nginx has ended"
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True
        return False

    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for(answers, "nginx")
            yield certificate, folder / "access.log"
        finally:
            process.terminate()
