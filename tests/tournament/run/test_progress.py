from types import SimpleNamespace

from arena_tournament.model.block import BlockResult
from arena_tournament.run.progress import LeagueProgress


def told_of(capsys, *blocks):
    with LeagueProgress(0, 1000) as progress:
        for table, thinking, waited in blocks:
            conditions = SimpleNamespace(board="cup")
            block = SimpleNamespace(conditions=conditions, slots=table, numbers=range(2))
            progress.advance(block, BlockResult(None, None, 1.0, thinking, 0, {}, waited))
    return capsys.readouterr().err


def test_a_bot_that_slows_the_league_is_named_once(capsys):
    said = told_of(capsys, ("ab", (0.01, 0.01), 0), ("ah", (0.01, 11), 0), ("bh", (0.01, 11), 0))
    assert said.count("is slowing the league") == 1
    assert "h is slowing the league: it takes 5.5 s a match on cup" in said


def test_bots_that_all_think_are_not_named(capsys):
    assert "slowing" not in told_of(capsys, ("ab", (9, 20), 0), ("ac", (9, 14), 0))


def test_a_busy_spell_is_told_of_once_and_a_little_waiting_never(capsys):
    assert "busy" not in told_of(capsys, *[("ab", (5, 5), 0.5)] * 20)
    assert told_of(capsys, *[("ab", (0.5, 0.5), 3)] * 5).count("too busy to be fair") == 1
