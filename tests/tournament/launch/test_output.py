import pytest

from arena_tournament.launch.output import Output, Tail


def tail_of(text):
    tail = Tail()
    tail.add(text.encode())
    return tail


@pytest.mark.parametrize(
    ("error", "frame"),
    [
        ("RangeError: too deep", "    at dig (/bot/bot.js:1:30)"),
        ('Exception in thread "main" java.lang.IllegalStateException: too deep', "\tat Bot.dig"),
        ("panic: too deep", "main.dig(0x3)\n\t/bot/main.go:9 +0x1d"),
        ("thread 'main' panicked at src/main.rs:4:5:\ntoo deep", "   3: bot::dig"),
        ("Error: too deep", "    at " + "x" * 900),
    ],
)
def test_an_error_that_comes_before_its_frames_is_kept(error, frame):
    log = str(tail_of("chatter\n" * 30 + f"{error}\n" + f"{frame}\n" * 20 + "the end\n"))
    assert "too deep" in log
    assert log.endswith("the end")
    assert len(log.splitlines()) <= 12
    assert len(log) <= 2000


def test_plain_output_keeps_its_last_twelve_lines():
    lines = [f"line {number}" for number in range(40)]
    assert str(tail_of("\n".join(lines))).splitlines() == lines[-12:]


@pytest.mark.parametrize(
    "form",
    [
        "In match {0}:\nTraceback (most recent call last):\nKeyError: 'of {0}'\n",
        "2027/01/02 03:04:05 In match {0}: of {0}\ngoroutine 1 [running]:\n",
        "thread 'main' panicked at src/bot.rs:1:1:\nof {0}\nThat was in match {0}.\n",
    ],
)
def test_each_fault_of_a_batch_gets_its_own_exception(form):
    ids = ["a1" * 8, "b2" * 8, "c3" * 8]
    tail = tail_of("".join(map(form.format, ids)))
    for own in ids:
        assert tail.about(own) == form.format(own).strip()
    assert tail.about("d4" * 8) == ""


def test_a_remark_has_a_line_to_itself():
    output = Output()
    output.add(b"half a line")
    output.remark("it died")
    assert output.take() == "half a line\n[arena] it died\n"


def test_a_fault_whose_lines_were_pushed_out_gets_none_of_another_matchs():
    tail = tail_of("".join(f"In match m{n}:\n{'  a frame' * 40}\nError {n}\n" for n in range(512)))
    assert tail.about("m0") == ""
    assert tail.about("m511").endswith("Error 511")
