import random
import sqlite3
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations

import pytest

from arena_games.record import FaultKind
from arena_server.causes import Cause, Diagnosis
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.table import Round, TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.store import logs
from arena_tournament.store.key import secret_key
from arena_tournament.store.packing import pack, unpack
from arena_tournament.store.reader import Results
from arena_tournament.store.schema import FORMAT
from arena_tournament.store.writer import StoreWriter
from support.command import tournament
from support.stores import conditions_for, make_store, random_deal

HANAMIKOJI = conditions_for("hanamikoji")


@pytest.fixture
def store(tmp_path):
    return make_store(tmp_path / "store", ["a", "b", "c"], [HANAMIKOJI], deals=20)


def test_records_survive_packing_with_their_faults():
    rng = random.Random(3)

    def fault(slot):
        return (FaultKind.ERROR, "é\0\n", "log") if rng.random() < 0.02 else None

    pigs = conditions_for("three_little_pigs", 3)
    matches = [match for _ in range(5) for match in random_deal(pigs, rng, fault)]
    assert {len(match.record.faults) for match in matches} == {0, 1, 2}
    for packed, played in zip(unpack(pack(matches)), matches, strict=True):
        assert (packed.id, packed.deal, packed.record) == (played.id, played.deal, played.record)


def test_the_columns_agree_with_the_whole_matches(store):
    with Results(store) as results:
        outcomes = results.outcomes(results.plan.boards[0])
        for row in range(0, len(outcomes), 7):
            match = results.match(f"{outcomes.match[row]:016x}")
            assert [outcomes.names[bot] for bot in outcomes.bot[row]] == [
                b.name for b in match.bots
            ]
            assert tuple(outcomes.rank[row]) == match.record.ranks
            assert tuple(outcomes.score[row]) == match.record.scores


def test_fewer_deals_count_fewer_matches_and_lose_none(store):
    with Results(store) as results:
        entrants = results.plan.boards[0].entrants
    with StoreWriter(store, "") as writer:
        plan = Plan("smaller", (BoardPlan(HANAMIKOJI, entrants[:2], deals=3, tables=1),))
        writer.set_plan(plan, {"hanamikoji": [("a", "b")]})
    with Results(store) as results:
        assert results.complete
        assert len(results.outcomes(plan.boards[0])) == len(list(results.matches())) == 6
        assert len(list(results.matches(outdated=True))) == 120


def test_a_match_keeps_its_round_time_diagnoses_and_notes(tmp_path):
    ada, ben = BotVersion("ada", "v1"), BotVersion("ben", "v1")
    plan = Plan("cup", (BoardPlan(HANAMIKOJI, (ada, ben), deals=1, tables=2),))
    keys = [TableInRound(("ada", "ben"), Round("final", number)) for number in (2, 1)]
    extras = {"diagnoses": {1: Diagnosis(Cause.LATE, True, {"seconds": 6.5})}, "notes": {1: "é"}}
    began = datetime.now(UTC).replace(microsecond=0)
    with StoreWriter(tmp_path, "cup") as writer:
        for table in writer.set_plan(plan, {"hanamikoji": keys})["hanamikoji"].values():
            first, second = random_deal(HANAMIKOJI, random.Random(table))
            writer.add_blocks([(table, 0, True, pack([first._replace(**extras), second]))])
    with Results(tmp_path) as results:
        matches = list(results.matches())
        assert results.complete
        assert results.played_in_rounds(plan.boards[0]) == {key: [range(2)] for key in keys}
        assert results.played(plan.boards[0]) == {}
    assert [match.round.number for match in matches] == [1, 1, 2, 2]
    assert [(m.diagnoses, m.notes) for m in matches[:2]] == [tuple(extras.values()), ({}, {})]
    assert all(began <= datetime.fromisoformat(m.ended) <= datetime.now(UTC) for m in matches)


def test_results_follow_a_bots_identity_and_not_its_name(store):
    with Results(store) as results:
        (board,) = results.plan.boards
    first, *others = board.entrants
    renamed = replace(board, entrants=(replace(first, name="alpha"), *others))
    with StoreWriter(store, "") as writer:
        writer.set_plan(Plan("", (renamed,)), {board.name: combinations(("alpha", "b", "c"), 2)})
    with Results(store) as results:
        assert results.complete
        assert [len(list(results.matches(bot=name))) for name in ("alpha", "a")] == [80, 0]


def newer(file):
    database = sqlite3.connect(file)
    database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    database.close()


def scribbled(file):
    data = file.read_bytes()
    file.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer, "upgrade tabletop-arena"),
        (scribbled, "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-9000]), "damaged"),
        (lambda file: file.write_text("not a database at all"), "damaged"),
        (lambda file: file.write_bytes(b""), "damaged"),
    ],
    ids=["newer", "scribbled", "cut", "text", "empty"],
)
def test_a_store_that_cannot_be_used_is_refused_and_left_untouched(store, spoil, cause):
    file = store / "results.sqlite"
    spoil(file)
    before = file.read_bytes()
    with pytest.raises(ArenaError, match=cause):
        StoreWriter(store, "league")
    assert cause in tournament("export", store, status=1).stderr
    assert file.read_bytes() == before


def test_one_writer_at_a_time_and_readers_beside_it(store):
    with StoreWriter(store, "league"), Results(store) as results:
        assert results.running
        with pytest.raises(ArenaError, match="another run"):
            StoreWriter(store, "league")
    with Results(store) as results:
        assert not results.running


def test_the_key_is_private_and_lasts(tmp_path):
    assert secret_key(tmp_path) == secret_key(tmp_path)
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600]


def test_log_files_stay_in_their_folder_and_apart(tmp_path):
    names = ["ada", "Ada", "../ada", "a/da", "-rf", ".", "名前", "名" * 100]
    paths = [logs.log_path(tmp_path, name) for name in names]
    assert {path.parent for path in paths} == {tmp_path / "logs"}
    assert len({path.name.casefold() for path in paths}) == len(names)


def test_a_log_is_capped_and_keeps_its_end(tmp_path):
    for number in range(50):
        logs.append_log(tmp_path, "ada", "x" * 100_000 + f"{number}\n")
    text = logs.read_log(tmp_path, "ada")
    assert len(text) <= logs.MOST_BYTES
    assert text.startswith("[arena] older output was dropped") and text.endswith("x49\n")
