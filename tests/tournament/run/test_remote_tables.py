"""A league's port, with the run in this process so that its patience can be short."""

import asyncio
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import grpc
import pytest

from arena_proto.v1 import arena_pb2
from arena_server.service import ArenaService
from arena_server.tickets import Tickets, hash_token
from arena_tournament.hosting.host import Host
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.league import Board, Entry, League, Settings
from arena_tournament.remote import listener
from arena_tournament.remote.endpoint import read_endpoint
from arena_tournament.remote.invitations import Invitations
from arena_tournament.remote.listener import Patience
from arena_tournament.remote.reception import Reception, RemoteOptions
from arena_tournament.run.league_run import LeagueRun
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.dialling import PATIENCE, calling, until, variables_in

PATIENT = Patience(PATIENCE, PATIENCE, PATIENCE)
Status = grpc.StatusCode


@asynccontextmanager
async def league(folder, names=("ann", "ben"), patience=PATIENT, players=2, deals=2, **settings):
    """Yields the run's task, its reception and each bot's variables."""
    game = "hanamikoji" if players == 2 else "three_little_pigs"
    entries = tuple(Entry(name, remote=True) for name in names)
    settings = Settings(**{"move_time": 90, "remote_wait": PATIENCE, "sandbox": "none", **settings})
    model = League("test", (Board(game, game, names, players, deals),), entries, settings, "seed")
    options = RemoteOptions(read_endpoint("127.0.0.1:0"), (), folder / "tokens")
    with StoreWriter(folder, "test") as store:
        reception = Reception(model, folder, options, patience)
        run = LeagueRun(model, store, None, reception)
        run.plan_tables()
        assert run.needs_remote_bots and not run.needs_workers
        task = asyncio.create_task(run.play(None))
        await until(lambda: reception.tickets or task.done())
        lines = (folder / "tokens").read_text().splitlines()[1::2]
        address = variables_in(reception.listener.variables())
        try:
            yield task, reception, [variables_in(line) | address for line in lines]
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task


def stored(folder):
    with Results(folder) as results:
        return list(results.matches())


def faults(folder):
    return [(m.bots[f.seat].name, f.kind) for m in stored(folder) for f in m.record.faults]


async def play(variables):
    async with calling(variables) as caller:
        await caller.play()
        return caller


def test_wrong_clients_are_told_why_and_disturb_no_match(tmp_path):
    async def refusal(variables, **hello):
        async with calling(variables, **hello) as caller:
            if hello.get("hello") is False:
                await caller.send(moves=[arena_pb2.Move(turn_id=1, action_index=0)])
            status, sentence = await caller.refusal()
            assert sentence.endswith(".") and variables["ARENA_TOKEN"] not in sentence
            return status

    async def main():
        async with league(tmp_path, ("ann", "ben", "cy")) as (run, _, (ann, ben, cy)):
            other = asyncio.create_task(play(ben))
            async with calling(ann) as caller:
                turn = await caller.turn()
                assert await refusal(ann, token="guess") == Status.UNAUTHENTICATED
                assert await refusal(ann, token="") == Status.UNAUTHENTICATED
                assert await refusal(ann) == Status.ALREADY_EXISTS
                assert await refusal(cy, games=["three_little_pigs"]) == Status.FAILED_PRECONDITION
                assert await refusal(cy, hello=False) == Status.INVALID_ARGUMENT
                await caller.answer(turn)
                await asyncio.gather(caller.play(), play(cy), other, run)

    asyncio.run(main())
    assert len(stored(tmp_path)) == 12 and not faults(tmp_path)


def test_silence_is_limited_in_time(tmp_path):
    async def main():
        async with league(tmp_path, patience=PATIENT._replace(hello=2)) as (_, _, (ann, _)):
            host, port = ann["ARENA_ADDRESS"].split(":")
            mute, idle = [await asyncio.open_connection(host, port) for _ in range(2)]
            # HTTP/2's preface and an empty SETTINGS frame, but no stream.
            idle[1].write(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0")
            async with calling(ann, hello=False) as silent:
                status, sentence = await silent.refusal()
            assert status == Status.DEADLINE_EXCEEDED and "No Hello came within 2 s" in sentence
            for reader, writer in (mute, idle):
                with suppress(ConnectionError):
                    await asyncio.wait_for(reader.read(), 60)
                writer.close()

    asyncio.run(main())


def test_connections_are_limited_in_number(tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "_MOST_CONNECTIONS", 3)

    async def main():
        async with league(tmp_path) as (_, _, (ann, _)):
            greeted, writers = [], []
            for _ in range(5):
                reader, writer = await asyncio.open_connection(*ann["ARENA_ADDRESS"].split(":"))
                writers.append(writer)
                with suppress(ConnectionError):
                    greeted += await asyncio.wait_for(reader.read(1), 60)
            assert len(greeted) == 3
            for writer in writers:
                writer.close()

    asyncio.run(main())


def test_silent_streams_are_limited_in_number_and_keep_no_bot_out():
    async def main():
        tickets = Tickets()
        ticket = tickets.issue(hash_token("token"), [])
        server = ArenaService(tickets.admit, PATIENCE, most_silent=3).make_server()
        address = {"ARENA_ADDRESS": f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"}
        await server.start()
        async with AsyncExitStack() as stack:
            silent = [await stack.enter_async_context(calling(address, False)) for _ in range(5)]
            await until(lambda: sum(caller.call.done() for caller in silent) == 2)
            async with calling(address, token="token"):
                await until(lambda: ticket.connection)
            await until(lambda: sum(caller.call.done() for caller in silent) == 3)
            statuses = {await caller.call.code() for caller in silent if caller.call.done()}
            assert statuses == {Status.RESOURCE_EXHAUSTED}
        await server.stop(None)

    asyncio.run(main())


@asynccontextmanager
async def line_to(variables):
    """Forwards to the server until the event is set, and then drops all, as a NAT may."""
    dead, writers = asyncio.Event(), []

    async def forward(reader, writer):
        writers.append(writer)
        with suppress(ConnectionError):
            while (data := await reader.read(2**16)) and not dead.is_set():
                writer.write(data)

    async def accept(reader, writer):
        far = await asyncio.open_connection(*variables["ARENA_ADDRESS"].split(":"))
        await asyncio.gather(forward(reader, far[1]), forward(far[0], writer))

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    yield variables | {"ARENA_ADDRESS": f"127.0.0.1:{server.sockets[0].getsockname()[1]}"}, dead
    for closable in (server, *writers):
        closable.close()


def test_a_dead_line_frees_its_token_and_costs_one_match(tmp_path):
    async def main():
        async with league(tmp_path, patience=Patience(PATIENCE, 1, 4)) as (run, desk, (ann, ben)):
            other = asyncio.create_task(play(ben))
            async with line_to(ann) as (behind_nat, dead), calling(behind_nat) as caller:
                await caller.turn()
                dead.set()
                await until(lambda: desk.tickets["ann"].connection is None)
                await asyncio.gather(play(ann), other, run)

    asyncio.run(main())
    assert len(stored(tmp_path)) == 4 and faults(tmp_path) == [("ann", "crash")]


def test_a_bot_that_has_timed_out_is_not_seated_until_it_is_heard_again(tmp_path):
    async def main():
        clocks = {"move_time": 0.01, "time_bank": 0}
        async with (
            league(tmp_path, **clocks) as (_, desk, (ann, ben)),
            calling(ann) as one,
            calling(ben) as two,
        ):
            await until(lambda: stored(tmp_path))
            await asyncio.sleep(0.5)
            ((late, kind),) = faults(tmp_path)
            assert kind == "timeout" and late not in desk.ready()
            caller = one if late == "ann" else two
            await caller.answer(await caller.turn())
            await until(lambda: len(stored(tmp_path)) > 1)

    asyncio.run(main())


def test_an_interrupted_match_gets_a_new_deal_and_the_tokens_still_work(tmp_path):
    async def interrupted():
        async with (
            league(tmp_path) as (run, _, (ann, ben)),
            calling(ann) as one,
            calling(ben) as two,
        ):
            turns = [asyncio.create_task(caller.turn()) for caller in (one, two)]
            (first,), (unasked,) = await asyncio.wait(turns, return_when="FIRST_COMPLETED")
            run.cancel()
            with pytest.raises(grpc.RpcError) as error:
                await unasked
            assert error.value.code() == Status.UNAVAILABLE
            return first.result()

    async def resumed():
        async with league(tmp_path) as (run, _, bots):
            *callers, _ = await asyncio.gather(*map(play, bots), run)
            return [turn for caller in callers for turn in caller.turns]

    shown = asyncio.run(interrupted())
    assert not stored(tmp_path)
    later = asyncio.run(resumed())
    assert shown.match_id not in {turn.match_id for turn in later}
    assert shown.decision not in [turn.decision for turn in later]
    assert len(stored(tmp_path)) == 4 and not faults(tmp_path)


def test_a_match_that_our_own_failure_ends_is_played_again_on_a_new_deal(
    tmp_path, monkeypatch, capsys
):
    play_block, keys = Host.play, []

    async def failing_once(host, block, remote):
        keys.append(block.key)
        if len(keys) == 1:
            raise OSError("too many open files")
        return await play_block(host, block, remote)

    async def main():
        async with league(tmp_path) as (run, _, bots):
            await asyncio.gather(*map(play, bots), run)

    monkeypatch.setattr(Host, "play", failing_once)
    asyncio.run(main())
    assert "too many open files). Its 1 match will be played again" in capsys.readouterr().err
    assert len(set(keys)) == 5 and len(stored(tmp_path)) == 4 and not faults(tmp_path)


def test_after_a_lasting_failure_of_ours_the_bots_are_told_to_dial_again(tmp_path, monkeypatch):
    async def failing(host, block, remote):
        raise OSError("no space left")

    async def main():
        async with league(tmp_path) as (run, _, bots):
            *endings, _ = await asyncio.gather(*map(play, bots), run, return_exceptions=True)
            assert [ending.code() for ending in endings] == [Status.UNAVAILABLE] * 2

    monkeypatch.setattr(Host, "play", failing)
    asyncio.run(main())
    assert not stored(tmp_path)


def test_a_silent_bot_is_seated_again_when_the_patience_has_run_out(tmp_path, monkeypatch):
    monkeypatch.setattr(Patience, "longest_silence", 0.2)

    async def main():
        async with (
            league(tmp_path, move_time=0.01, time_bank=0) as (run, _, (ann, ben)),
            calling(ann),
            calling(ben),
        ):
            await run

    asyncio.run(main())
    assert [kind for _, kind in faults(tmp_path)] == ["timeout"] * 4


def test_matches_come_one_at_a_time_with_fresh_deals_and_even_seats(tmp_path):
    async def main():
        names = ("ann", "ben", "cy", "di")
        async with league(tmp_path, names, players=3, deals=1) as (run, _, bots):
            return (await asyncio.gather(*map(play, bots), run))[:-1]

    for caller in asyncio.run(main()):
        ids = [turn.match_id for turn in caller.turns]
        assert ids == sorted(ids, key=ids.index)
        assert sorted(end.seat for end in caller.ends) == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert len({match.deal for match in stored(tmp_path)}) == 12
    assert all(match.sandboxed for match in stored(tmp_path))


def test_tokens_are_shown_once_and_stored_as_hashes(tmp_path, capsys, monkeypatch):
    def issue(renewed=()):
        hashes = Invitations(tmp_path, ["ann", "ben"], renewed, None).issue("{}".format)
        lines = capsys.readouterr().err.splitlines()
        return hashes, {line[2:]: lines[n + 1] for n, line in enumerate(lines) if line[:1] == "#"}

    with pytest.raises(InputError, match=r"not a terminal.*--tokens-out"):
        issue()
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    hashes, tokens = issue()
    assert hashes == {bot: hash_token(tokens[bot]) for bot in ("ann", "ben")}
    (file,) = tmp_path.iterdir()
    assert tokens["ann"] not in file.read_text()
    assert issue() == (hashes, {})
    renewed, shown = issue(["ben"])
    assert renewed == {"ann": hashes["ann"], "ben": hash_token(shown["ben"])} != hashes
    with pytest.raises(InputError, match="did you mean 'ben'"):
        issue(["benn"])
    file.write_text("[")
    with pytest.raises(ArenaError, match="delete it to go on with new tokens"):
        issue()
