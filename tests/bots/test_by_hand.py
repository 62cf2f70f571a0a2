"""The Python SDK, started by its author."""

import signal

import grpc
import pytest

from arena_proto.v1 import arena_pb2
from support.dialling import by_hand
from support.scripted_referee import loopback_identity, random_turns, scripted_referee

Status = grpc.StatusCode
ENDS = [
    arena_pb2.MatchEnd(match_id="a", game="g", seat=1, ranks=[2, 1], scores=[7, 12]),
    arena_pb2.MatchEnd(match_id="b", game="g", seat=0, ranks=[1, 1], scores=[9, 9]),
    arena_pb2.MatchEnd(match_id="c", game="g", seat=2, ranks=[1, 3, 2], scores=[9, 1, 5]),
    arena_pb2.MatchEnd(
        match_id="d", game="g", ranks=[2, 1], faults=[{"kind": "error", "message": "no\x1b[2J"}]
    ),
]


def test_it_prints_each_result_and_leaves_cleanly_on_ctrl_c(tmp_path):
    default_ctrl_c = "signal.signal(signal.SIGINT, signal.default_int_handler)"
    with (
        scripted_referee() as referee,
        by_hand(tmp_path, on_turn=default_ctrl_c, ARENA_ADDRESS=referee.address) as bot,
    ):
        referee.ask(random_turns("hanamikoji", 1), ENDS)
        bot.process.send_signal(signal.SIGINT)
        assert bot.ends_with(130).err == "Won 1 of 4, with 1 fault.\n"
    assert bot.out.splitlines() == [
        "a  g  won in seat 1, 12 to 7",
        "b  g  drew in seat 0, 9 to 9",
        "c  g  took place 2 of 3 in seat 2, 5 to 9, 1",
        "d  g  lost in seat 0  [error: no [2J]",
    ]


def test_a_launched_bot_neither_prints_nor_dials_again(tmp_path):
    with (
        scripted_referee() as referee,
        by_hand(tmp_path, ARENA_ADDRESS=referee.address, ARENA_OWNER="test") as bot,
    ):
        referee.send(ended=ENDS)
        referee.refuse(Status.UNAVAILABLE, "Gone.")
        assert not bot.ends_with(1).out


def test_it_dials_again_until_its_own_dead_line_is_dropped(tmp_path):
    turns = random_turns("hanamikoji", 1)
    with scripted_referee() as referee, by_hand(tmp_path, ARENA_ADDRESS=referee.address) as bot:
        referee.ask(turns)
        referee.refuse(Status.UNAVAILABLE, "Gone.")
        referee.refuse(Status.ALREADY_EXISTS, "In use.")
        referee.ask(turns)
        referee.end_stream()
        assert bot.ends_with(0).err == f"Lost the server at {referee.address}. Trying for 300 s.\n"


@pytest.mark.parametrize("status", [Status.ALREADY_EXISTS, Status.UNAUTHENTICATED])
def test_a_refusal_ends_it_with_the_servers_sentence(tmp_path, status):
    with scripted_referee() as referee, by_hand(tmp_path, ARENA_ADDRESS=referee.address) as bot:
        referee.refuse(status, "Not so.")
        assert bot.ends_with(1).err.endswith(f"{status.name}: Not so.\n")


def test_tls_and_what_to_change_when_it_fails(tmp_path):
    identity = loopback_identity()
    (tmp_path / "ca.pem").write_bytes(identity[1])

    def complaint(address, **variables):
        with by_hand(tmp_path, ARENA_ADDRESS=address, **variables) as bot:
            # An older gRPC also logs a failed handshake itself.
            lines = bot.ends_with(1).err.splitlines()
            (sentence,) = (
                line for line in lines if not line.startswith(("E0000 ", "WARNING: All log "))
            )
            return sentence

    with scripted_referee(identity=identity) as secure, scripted_referee() as plain:
        with by_hand(tmp_path, ARENA_ADDRESS=secure.address, ARENA_CA="ca.pem") as bot:
            secure.ask(random_turns("hanamikoji", 1))
            secure.end_stream()
            bot.ends_with(0)
        renamed = secure.address.replace("127.0.0.1", "localhost")
        assert "is for another name" in complaint(renamed, ARENA_CA="ca.pem")
        assert "is not trusted" in complaint(secure.address, ARENA_TLS="1")
        assert "If it uses TLS" in complaint(secure.address, ARENA_RECONNECT="0")
        assert "does not use TLS" in complaint(plain.address, ARENA_CA="ca.pem")
        assert "holds no certificate" in complaint(secure.address, ARENA_CA="ada.py")
