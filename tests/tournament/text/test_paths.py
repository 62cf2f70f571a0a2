import pytest

from arena_tournament.text.paths import without_paths


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('File "/home/kim/cup/ada/bot.py", line 3', 'File "…/bot.py", line 3'),
        ("the folder /Users/Kim Lee/My Cup/ada is empty", "the folder …/ada is empty"),
        ("/srv/v/lib/python3.11/site-packages/grpc/aio.py:7", "…/grpc/aio.py:7"),
        ("at main (file:///tmp/arena-1f/bot.js:2:9)", "at main (file://…/bot.js:2:9)"),
        ("PATH=/opt/a/bin:/opt/b/sbin", "PATH=…/bin:…/sbin"),
        ("copy /data/a to /data/b/", "copy …/a to …/b"),
        ("no such folder: '/home/kim'", "no such folder: '…'"),
        ("cc -I/home/kim/include", "cc -I…/include"),
        ("\x1b[1m/home/kim/a.c:1\x1b[0m", "\x1b[1m…/a.c:1\x1b[0m"),
        (r"'one\n/home/kim/two'", r"'one\n…/two'"),
    ],
)
def test_a_path_keeps_only_its_end(text, shown):
    assert without_paths(text) == without_paths(shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        "won 3/4 at 12 moves/s, 2026/01/02",
        "see https://example.org/a/b",
        "lib/net/model.py, ./a/b and ../c/d",
        "/usr/bin/env: no node in /dev/null",
        "(a + b)/c/d or a / b / c",
    ],
)
def test_other_text_is_left_alone(text):
    assert without_paths(text) == text
