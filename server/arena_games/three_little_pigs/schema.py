"""Converts actions and the names of pieces to and from the generated protobuf classes."""

from typing import Any, Final

from arena_games.three_little_pigs import actions
from arena_games.three_little_pigs.actions import Action
from arena_proto.three_little_pigs.v1 import three_little_pigs_pb2 as pb


class _Words(dict[int, Any]):
    def __missing__(self, number: int) -> Any:
        return self[0]


class Names:
    """Converts between the numbers of a protobuf enum and our words: MATERIAL_WOOD is "wood".

    A number that the schema lacks is "unspecified".
    """

    def __init__(self, enum: Any) -> None:
        self.word = _Words({n: name.partition("_")[2].lower() for name, n in enum.items()})
        self.number: dict[str, Any] = {word: n for n, word in self.word.items()}


MATERIAL: Final = Names(pb.Material)
PART: Final = Names(pb.Part)
FACE: Final = Names(pb.Face)
PHASE: Final = Names(pb.Phase)


def action_message(action: Action) -> pb.Action:
    match action.kind:
        case "reroll":
            return pb.Action(reroll=pb.Reroll(dice=action.dice))
        case "stop":
            return pb.Action(stop=pb.Stop())
        case "build":
            build = pb.Build(
                material=MATERIAL.number[action.material],
                part=PART.number[action.part],
                house=action.house or 0,
                new_house=action.house is None,
            )
            return pb.Action(build=build)
        case "done":
            return pb.Action(done=pb.Done())
        case "blow":
            return pb.Action(blow=pb.Blow(seat=action.seat, house=action.house or 0))
    raise ValueError(f"{action} is not a player's action")


def action_of(message: pb.Action) -> Action:
    """The action in a message. Raises `ValueError` if these rules have no such action."""
    match message.WhichOneof("kind"):
        case "reroll":
            return actions.reroll(message.reroll.dice)
        case "stop":
            return actions.STOP
        case "build":
            build = message.build
            house = None if build.new_house else build.house
            return actions.build(MATERIAL.word[build.material], PART.word[build.part], house)
        case "done":
            return actions.DONE
        case "blow":
            return actions.blow(message.blow.seat, message.blow.house)
    raise ValueError("the message holds no action of a kind that this SDK knows")
