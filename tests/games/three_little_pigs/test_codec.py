import copy
import pickle
import subprocess
import sys

import pytest
from google.protobuf import text_format

from arena_games.game import MalformedActionError
from arena_games.three_little_pigs import Action, ThreeLittlePigs
from arena_proto.three_little_pigs.v1 import three_little_pigs_pb2 as pb
from support.pigs import SETUPS, Position, random_states

CODEC = ThreeLittlePigs.codec


def assert_round_trip(view):
    data = CODEC.encode_observation(view)
    assert CODEC.decode_observation(data) == view
    message = pb.Observation.FromString(data)
    message.DiscardUnknownFields()
    assert message.SerializeToString() == data


@pytest.mark.parametrize("setup", SETUPS)
def test_every_position_survives_the_wire(setup):
    game = ThreeLittlePigs(*setup)
    for number, (state, _) in enumerate(random_states(game, 2)):
        view, legal = game.view(state, number % game.players), game.legal_actions(state)
        assert_round_trip(view)
        assert CODEC.legal_actions_of(CODEC.encode_decision(view, legal)) == legal


def test_no_number_is_mistaken_for_a_tag():
    view = Position([], []).play("roll DDWWR").view
    for number in [*range(300), 4999]:
        options = view.options._replace(max_turns=number + 1)
        assert_round_trip(view._replace(turns_played=number, options=options))


def test_the_largest_estates_survive_the_wire():
    position = Position([], ["sD*"] * 24, ["bD* " + "bW* " * 12 + "bR*"]).play("roll XXDDD")
    for blow in position.legal:
        assert_round_trip(position.game.view(position.game.apply(position.match.state, blow), 2))


def test_a_decision_as_other_languages_read_it():
    position = Position(["wD* wW"], ["sD sR"], piles={"sR": "10"}, advanced=True)
    position.play("roll RRRRD", "stop", "build wood roof 0", "roll XDDRW", "reroll 4")
    position.play("roll XDDRD", "stop")
    view = position.match.view(1)
    decision = pb.Decision.FromString(CODEC.encode_decision(view, position.match.legal_actions))
    assert decision.observation.piles[2] == pb.Pile(
        material="MATERIAL_STRAW", part="PART_ROOF", tiles_left=2, pots_left=1, top_has_pot=True
    )
    decision.observation.ClearField("piles")
    del decision.observation.history[5:]
    expected = """
        observation {
          options {
            advanced: true pots: [1, 1, 1, 1, 1, 1, 1, 1, 1] piles_to_end: 2 max_turns: 500
          }
          players {
            houses {
              tiles { material: MATERIAL_WOOD part: PART_DOOR has_pot: true }
              tiles { material: MATERIAL_WOOD part: PART_WINDOW }
              tiles { material: MATERIAL_WOOD part: PART_ROOF }
              finished: true
            }
            rewards: MATERIAL_WOOD score: 17
          }
          players {
            houses {
              tiles { material: MATERIAL_STRAW part: PART_DOOR }
              tiles { material: MATERIAL_STRAW part: PART_ROOF }
              finished: true
            }
            score: 4
          }
          seat: 1 active_seat: 1 turns_played: 1 phase: PHASE_BUILD
          dice: [FACE_WOLF, FACE_DOOR, FACE_DOOR, FACE_ROOF, FACE_DOOR]
          unspent: [FACE_DOOR, FACE_DOOR, FACE_DOOR, FACE_ROOF]
          history { roll { dice: [FACE_ROOF, FACE_ROOF, FACE_ROOF, FACE_ROOF, FACE_DOOR] } }
          history { action { stop {} } }
          history { action { build { material: MATERIAL_WOOD part: PART_ROOF house: 0 } } }
          history {
            seat: 1 roll { dice: [FACE_WOLF, FACE_DOOR, FACE_DOOR, FACE_ROOF, FACE_WINDOW] }
          }
          history { seat: 1 action { reroll { dice: 4 } } }
        }
        legal_actions { build { material: MATERIAL_STRAW part: PART_DOOR new_house: true } }
        legal_actions { build { material: MATERIAL_WOOD part: PART_DOOR new_house: true } }
        legal_actions { done {} }
    """
    assert decision == text_format.Parse(expected, pb.Decision())


def test_an_action_is_its_text_with_its_parts():
    action = Action("build wood door new")
    assert action == str(action) == "build wood door new"
    assert repr(action) == "Action('build wood door new')"
    assert (action.kind, action.material, action.part, action.house) == (
        ("build", "wood", "door", None)
    )
    assert (Action("blow 2 10").seat, Action("blow 2 10").house) == (2, 10)
    assert Action("reroll 024").dice == (0, 2, 4)
    assert type(ThreeLittlePigs().action_text(action)) is str
    with pytest.raises(AttributeError):
        action.house = 1


def test_positions_can_be_copied_and_pickled():
    state = Position(["sD"], []).play("roll DDWWR").match.state
    for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert twin == state
        assert twin.legal_actions[1].dice == (0,)


MALFORMED = (
    "|Stop|stop |stop\n|reroll|reroll |reroll 5|reroll 10|reroll 00|build straw roof new"
    "|build stone door 0|build wood door 01|build wood door -1|build wood door ١|blow 5 0|blow 1"
    "|roll DDDDX|roll DDDD|spin|piles 0001"
)


@pytest.mark.parametrize("text", MALFORMED.split("|"))
def test_malformed_text_is_refused(text):
    with pytest.raises(MalformedActionError):
        ThreeLittlePigs().parse_action(text)


def test_a_bot_process_imports_nothing_heavy():
    script = "import sys, arena_games.three_little_pigs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "arena_games.three_little_pigs.rules" in loaded
    assert not [name for name in loaded if name == "numpy" or "drawing" in name]
