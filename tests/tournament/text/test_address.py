import pytest

from arena_tournament.text.address import address_text, split_address


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Arena.example", ("arena.example", None)),
        ("127.0.0.1:0", ("127.0.0.1", 0)),
        ("[::1]:80", ("::1", 80)),
        *((text, None) for text in ("", ":80", "a:b", "a:99999", "me@a:80", "a:80/x", "[::1")),
    ],
)
def test_an_address_is_split_or_refused(text, parts):
    assert split_address(text) == parts
    if parts and parts[1] is not None:
        assert address_text(*parts) == text
