import asyncio
from contextlib import asynccontextmanager

import grpc

from arena_games.hanamikoji import Hanamikoji
from arena_server import lobby as lobby_module
from arena_server.clock import Clocks
from arena_server.lobby import Lobby, Opponents, Room
from arena_server.service import ArenaService
from arena_server.sharing import SharedBot
from arena_tournament.hosting.host import Host, HostSettings
from support.dialling import calling, until
from support.hosting import block_on, entry, sdk_bot


class Notes:
    def __init__(self):
        self.here, self.gone, self.faults = [], [], []

    def arrived(self, stay):
        self.here.append(stay)

    def played(self, match_id, game, names, record):
        self.faults += [(names[fault.seat], fault.kind) for fault in record.faults]

    def left(self, stay):
        self.gone.append(stay)


@asynccontextmanager
async def lobby(matches, move_time=90, opponents=()):
    notes = Notes()
    opened = Lobby([Room(Hanamikoji(), Clocks(move_time), opponents)], matches, 600, notes)
    server = ArenaService(opened.admit).make_server()
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    running = asyncio.create_task(opened.run())
    try:
        yield notes, {"ARENA_ADDRESS": f"127.0.0.1:{port}"}
        assert not running.done()
    finally:
        running.cancel()
        await server.stop(None)


def test_bots_that_vanish_cost_the_others_nothing():
    async def main():
        async with lobby(matches=3) as (notes, address):
            async with calling(address, name="gone before its table"):
                await until(lambda: notes.here)
            await until(lambda: notes.gone)
            async with calling(address, name="steady") as steady:
                playing = asyncio.create_task(steady.play())
                async with calling(address, name="flaky") as flaky:
                    await flaky.turn()
                await until(lambda: len(notes.gone) == 2)
                async with calling(address, name="flaky") as flaky:
                    again = asyncio.create_task(flaky.play())
                    ends = await playing
                    again.cancel()
        assert len(ends) == 3 and ends[0].ranks[ends[0].seat] == 1
        assert notes.faults == [("flaky", "crash")]
        assert notes.here[-1].name == "flaky"

    asyncio.run(main())


def test_one_long_thought_costs_one_match_and_frees_the_other_bot():
    async def main():
        async with (
            lobby(matches=2, move_time=0.01) as (notes, address),
            calling(address, name="one") as one,
            calling(address, name="two") as two,
        ):
            await until(lambda: notes.faults and notes.here[0].room.waiting)
            room = notes.here[0].room
            room.clocks = Clocks(90)
            ((late, kind),) = notes.faults
            assert kind == "timeout" and [stay.name != late for stay in room.waiting] == [True]
            results = await asyncio.gather(one.play(), two.play())
        assert [[len(end.faults) for end in ends] for ends in results] == [[1, 0], [1, 0]]

    asyncio.run(main())


def test_a_full_lobby_says_so(monkeypatch):
    monkeypatch.setattr(lobby_module, "MOST_VISITORS", 1)

    async def main():
        async with lobby(matches=1) as (notes, address), calling(address):
            await until(lambda: notes.here)
            async with calling(address) as extra:
                status, sentence = await extra.refusal()
        assert status == grpc.StatusCode.RESOURCE_EXHAUSTED and "full" in sentence

    asyncio.run(main())


def test_a_shared_opponent_that_dies_loses_one_match_only(tmp_path):
    mark = str(tmp_path / "died")
    source = sdk_bot(f"if not os.path.exists({mark!r}): open({mark!r}, 'w'); os._exit(3)")

    async def visit(address):
        async with calling(address) as caller:
            return len(await caller.play())

    async def main():
        async with Host(HostSettings("none")) as host:
            bots = [entry(tmp_path, name, source) for name in ("house", "unused")]
            with host.players(block_on(host, tmp_path, bots).bots[:1]) as [player]:
                opponents = [Opponents("house", [SharedBot(player)])]
                async with lobby(matches=1, opponents=opponents) as (notes, address):
                    assert await asyncio.gather(*(visit(address) for _ in range(5))) == [1] * 5
        assert notes.faults == [("house", "crash")]

    asyncio.run(main())
