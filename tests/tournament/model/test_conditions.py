from dataclasses import astuple, dataclass

from arena_tournament.model.conditions import Conditions

RELEASED = (
    '{"board": "pigs", "game": "three_little_pigs", "key_id": "0123", "memory": 2147483648, '
    '"move_time": 1.0, "options": {"advanced": true}, "paired": true, "players": 2, '
    '"rules_version": 1, "sandbox_required": false, "time_bank": 5.0}'
)


def test_the_identity_is_format_1s_even_with_a_new_field():
    @dataclass(frozen=True)
    class Later(Conditions):
        colour: str = "red"

    options = {"advanced": True}
    now = Conditions(
        "pigs", "three_little_pigs", 1, 2, options, 1.0, 5.0, 2**31, True, False, "0123"
    )
    assert now.identity == Later(*astuple(now)).identity == RELEASED
