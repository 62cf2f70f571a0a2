import math

import pytest

from arena_tournament.league.quantities import parse_duration, parse_size, parse_time_limit
from arena_tournament.model.errors import InputError


@pytest.mark.parametrize(
    "text", ["500ms", "0.5", ".5s", "0,5 s", "500 MS", "5e-1", "0.5\xa0seconds", "５００ms"]
)
def test_half_a_second(text):
    assert parse_duration(text) == 0.5


@pytest.mark.parametrize("text", ["1h30m", "90 min", "1.5 hours", "1 h 30 m"])
def test_an_hour_and_a_half(text):
    assert parse_duration(text) == 5400


@pytest.mark.parametrize(
    "text", ["", "s", "-1s", "1 000 ms", "1,000ms", "1m30", "1s 1h", "nan", "inf", "1:30", "1.2.3s"]
)
def test_an_unclear_duration_is_not_guessed(text):
    with pytest.raises(ValueError, match=r"not a duration|could mean"):
        parse_duration(text)


@pytest.mark.parametrize("text", ["2GB", "2 GiB", "2g", "2048MB", "2Gi", "2147483648"])
def test_two_gigabytes(text):
    assert parse_size(text) == 2**31


def test_a_time_limit_of_zero_is_no_limit():
    limits = [parse_time_limit(text) for text in (None, "0", "0s", "2m")]
    assert limits == [None, math.inf, math.inf, 120]
    with pytest.raises(InputError, match="--time-limit: '-1' is not a duration"):
        parse_time_limit("-1")
