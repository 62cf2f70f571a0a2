"""The web application on a port of its own, and a real browser to visit it."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn

from arena_tournament.web.app import make_site

PATIENCE_MS = 120_000
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving(folder, *, logs=True, human_matches=None):
    """Yields the address, without a final slash."""
    app = make_site(folder, logs=logs, human_matches=human_matches)
    server = uvicorn.Server(uvicorn.Config(app, loop="asyncio", ws="none", log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    if not shutil.which("chromium"):
        reason = "the browser tests need `chromium`, which is not on PATH"
        (pytest.fail if os.environ.get("ARENA_REQUIRE_TOOLCHAINS") == "1" else pytest.skip)(reason)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Chromium's own sandbox refuses to run as root.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=_FLAGS,
            chromium_sandbox=os.geteuid() != 0,
        )
        yield browser
        browser.close()


@contextmanager
def visiting(browser, root, **options):
    """A page that must log no error, and ask for nothing outside `root`."""
    problems = []
    page = browser.new_page(**{"viewport": {"width": 1000, "height": 700}, **options})
    page.set_default_timeout(PATIENCE_MS)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda sent: sent.url.startswith(f"{root}/") or problems.append(sent.url))
    try:
        yield page
    finally:
        page.close()
    assert problems == []


def text_problems(page, widths=(360, 768, 1280)):
    """What is cut or overlaps on the page, at the width of a phone, a tablet and a laptop."""
    script = Path(__file__).with_name("text_layout.js").read_text()
    problems = []
    for width in widths:
        page.set_viewport_size({"width": width, "height": 800})
        problems += [f"{page.url} at {width}: {problem}" for problem in page.evaluate(script)]
    return problems
