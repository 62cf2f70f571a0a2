import asyncio
import signal
import stat

import grpc
import pytest
from google.protobuf import descriptor_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from testbed.crowd import play_crowd

from arena_server.clock import Clocks
from arena_tournament.authoring.practice.setup import set_up_practice
from arena_tournament.authoring.practice.shared_token import token_for_terminal, token_in_file
from arena_tournament.model.errors import InputError
from support.command import tournament
from support.dialling import by_hand, calling, serving, until


@pytest.fixture(scope="module")
def against_random(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    with serving(folder, "--opponent", "builtin:random", "--matches", 2) as started:
        yield started


def test_results_appear_on_both_sides(against_random, tmp_path):
    server, variables = against_random
    with by_hand(tmp_path, **variables) as bot:
        lines = bot.ends_with(0).out.splitlines()
    wins = sum(" won " in line for line in lines)
    server.expect(f"ada has left, having won {wins} of 2, with 0 faults.")
    assert f"Won {wins} of 2, with 0 faults." in bot.err
    assert sorted(line.split("in seat ")[1][0] for line in lines) == ["0", "1"]
    for line in lines:
        (told,) = (told for told in server.out.splitlines() if told.startswith(line.split()[0]))
        assert ("2. random" in told) == (" won " in line)


def test_a_bot_gets_the_table_of_its_game(against_random):
    async def main():
        async with calling(against_random[1], games=["three_little_pigs"]) as pig:
            ends = await pig.play()
            assert [(end.game, len(end.ranks), len(end.faults)) for end in ends] == [
                ("three_little_pigs", 3, 0)
            ] * 2
            assert pig.turns[0].move_time_ms == 90_000
        async with calling(against_random[1], games=["chess"]) as stranger:
            status, sentence = await stranger.refusal()
            assert status == grpc.StatusCode.FAILED_PRECONDITION
            assert "offers chess, but this server plays hanamikoji or three_little_pigs" in sentence

    asyncio.run(main())


def test_a_stalled_bot_does_not_hold_the_opponent_up(against_random):
    async def main():
        variables = against_random[1]
        async with calling(variables, name="\x1b[2Jslow\nbot") as stalled:
            turn = await stalled.turn()
            totals = await play_crowd(variables["ARENA_ADDRESS"], 8)
            assert (totals.matches, totals.faults) == (16, 0)
            await stalled.answer(turn)
            assert [len(end.faults) for end in await stalled.play()] == [0, 0]

    asyncio.run(main())
    against_random[0].expect("\\x1b[2Jslow bot has left")


def test_health_and_reflection_reach_the_games_schemas(against_random):
    address = against_random[1]["ARENA_ADDRESS"]
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        for service in ("", "arena_proto.v1.ArenaService"):
            request = health_pb2.HealthCheckRequest(service=service)
            reply = health_pb2_grpc.HealthStub(channel).Check(request)
            assert reply.status == reply.SERVING
        ask = reflection_pb2.ServerReflectionRequest
        games = ["hanamikoji", "three_little_pigs"]
        symbols = [ask(file_containing_symbol=f"arena_proto.{game}.v1.Decision") for game in games]
        stub = reflection_pb2_grpc.ServerReflectionStub(channel)
        listed, *found = stub.ServerReflectionInfo(iter([ask(list_services=""), *symbols]))
    assert "arena_proto.v1.ArenaService" in [s.name for s in listed.list_services_response.service]
    files = [reply.file_descriptor_response.file_descriptor_proto[0] for reply in found]
    packages = [descriptor_pb2.FileDescriptorProto.FromString(file).package for file in files]
    assert packages == [f"arena_proto.{game}.v1" for game in games]


def test_a_port_in_use_is_named(against_random):
    address = against_random[1]["ARENA_ADDRESS"]
    done = tournament("serve", "--listen", address, status=1)
    assert f"cannot listen on {address}: Address already in use" in done.stderr


def test_two_hundred_bots_play_at_once(tmp_path):
    with serving(tmp_path, "--matches", 1) as (server, variables):
        totals = asyncio.run(play_crowd(variables["ARENA_ADDRESS"], 200))
        assert (totals.matches, totals.faults) == (200, 0)
        server.expect("of 1, with 0 faults.", 200)


def test_stopping_the_server_is_quiet_and_tells_bots_to_dial_again(tmp_path):
    async def main(server, variables):
        async with calling(variables) as one, calling(variables) as two:
            await until(lambda: server.err.count("has connected") == 2)
            server.process.send_signal(signal.SIGTERM)
            for caller in (one, two):
                with pytest.raises(grpc.RpcError) as error:
                    while await caller.turn():
                        pass
                assert error.value.code() == grpc.StatusCode.UNAVAILABLE

    with serving(tmp_path) as (server, variables):
        asyncio.run(main(server, variables))
        server.ends_with(130)


def test_tls_a_token_and_no_clocks(tmp_path):
    async def main(variables, token):
        async with calling(variables, token=token[::-1]) as wrong:
            assert (await wrong.refusal())[0] == grpc.StatusCode.UNAUTHENTICATED
        async with calling(variables, token=token) as one, calling(variables, token=token) as two:
            ends = await asyncio.gather(one.play(), two.play())
            assert ends[0][0].match_id == ends[1][0].match_id
            assert {turn.move_time_ms for turn in one.turns} == {0}

    flags = "--tls", "--token-file", "token", "--no-clocks", "--matches", 1
    with serving(tmp_path, *flags) as (server, variables):
        token = (tmp_path / "token").read_text().strip()
        asyncio.run(main(variables, token))
        server.expect("unnamed #2 has left")
    assert token not in server.out + server.err
    assert stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600


def test_an_opponent_that_cannot_start_stops_the_server(tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_module")
    flags = "--opponent", "broken.py", "--game", "hanamikoji", "--listen", "127.0.0.1:0"
    done = tournament("serve", *flags, cwd=tmp_path, status=1)
    assert "broken could not start" in done.stderr and "no_such_module" in done.stderr


def practice(opponent=None, game=None, players=None, league=None, clocks=True):
    return set_up_practice(opponent, game, players, league, clocks, None)


def test_the_terms_come_from_the_flags_and_the_league(tmp_path):
    assert [(b.game, b.players) for b in practice(players=4).boards] == [("three_little_pigs", 4)]
    league = tmp_path / "league.yaml"
    league.write_text(
        "move_time: 2s\ntime_bank: 3s\nbots: [{path: elsewhere}]\ngames:\n"
        "- {game: three_little_pigs, name: basic}\n"
        "- {game: three_little_pigs, name: hard, players: 3, options: {advanced: true}}"
    )
    assert practice(league=league).clocks == Clocks(2, 3)
    assert [board.name for board in practice(league=league).boards] == ["basic"]
    for chosen in (practice(league=league, game="hard"), practice(league=league, players=3)):
        assert [board.options for board in chosen.boards] == [{"advanced": True}]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ({"game": "hanamikojo"}, "did you mean 'hanamikoji'"),
        ({"game": "hanamikoji", "players": 3}, "--players: hanamikoji is for 2 players"),
        ({"opponent": "greedy"}, "write builtin:greedy"),
    ],
)
def test_wrong_terms_are_named(flags, complaint):
    with pytest.raises(InputError, match=complaint):
        practice(**flags)


def test_a_token_is_neither_weak_nor_printed_into_a_log(tmp_path, capsys):
    with pytest.raises(InputError, match="--token-file"):
        token_for_terminal()
    for text in ("", "short", "two tokens that are long enough"):
        (tmp_path / "token").write_text(text)
        with pytest.raises(InputError, match="must hold one token"):
            token_in_file(tmp_path / "token")
