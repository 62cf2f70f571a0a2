from dataclasses import replace

import pytest

from arena_tournament.hosting.deals import table_key
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.table import NO_ROUND, Round
from arena_tournament.model.version import BotVersion

PIGS = Conditions(
    "pigs", "three_little_pigs", 1, 2, {"advanced": True}, 1.0, 5.0, 2**31, True, False, "0123"
)
ADA, ZOE = BotVersion("ada", "v1", {"threads": 2}), BotVersion("zoé", "v2")


@pytest.mark.parametrize(
    ("key_id", "released"), [("secret", "ded5fb74138c4319"), ("0123", "886bffa9b83995cf")]
)
def test_a_tables_key_is_what_format_1_dealt_by_whatever_a_bot_is_called(key_id, released):
    conditions = replace(PIGS, key_id=key_id)
    for ada in (ADA, replace(ADA, name="Team Ada")):
        assert table_key(bytes(16), conditions, [ada, ZOE]).hex().startswith(released)


def test_each_round_has_its_own_key():
    rounds = [NO_ROUND, Round("stage 1", 1), Round("stage 1", 2), Round("stage 2", 1)]
    assert len({table_key(bytes(16), PIGS, [ADA, ZOE], round=round) for round in rounds}) == 4
