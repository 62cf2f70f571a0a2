import pytest

from arena_tournament.text.encoding import unicode_encoding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", ["a: 1", "match,player,rank\n" * 9, "名前,player,rank\n", "#" + "名" * 300]
)
def test_each_form_of_unicode_is_recognised(text, encoding):
    data = text.encode(encoding)
    assert data.decode(unicode_encoding(data)) == text


def test_a_few_zero_bytes_do_not_make_utf_16():
    assert unicode_encoding(b"match,player,rank\n\0\0\0\0") == "utf-8"
