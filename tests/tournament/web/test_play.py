"""A person's seat, through the real referee and launched bots."""

import itertools
import time

import psutil
import pytest

from arena_games.hanamikoji import Hanamikoji
from arena_games.match import Match
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.play.opponents import Opponent
from arena_tournament.web.play.setup import Setup
from arena_tournament.web.replay import in_second_person

HANAMIKOJI = {"game": "hanamikoji", "opponent": "random", "seat": "0"}


def sit_down(client, form=HANAMIKOJI):
    """The address of the table's JSON."""
    return "/api" + client.post("/play", data=form, follow_redirects=False).headers["location"]


def next_scene(client, table, move=None):
    response = client.post(table, json=move) if move else client.get(table)
    while response.json()["state"] == "waiting":
        response = client.get(table)
    return response


def launched_bots():
    return [
        process
        for process in psutil.Process().children(recursive=True)
        if "arena_bots.builtin" in process.as_dict(["cmdline"], [])["cmdline"]
    ]


def two_deals_with_one_hand():
    """Keys that deal seat 0 the same cards, and other cards to each place hidden from it."""
    seen = {}
    for number in itertools.count():
        key = str(number).encode()
        state = Match(Hanamikoji(), key).state
        hidden = state.sides[1].hand, state.pile, state.removed
        first_key, first = seen.setdefault(state.sides[0].hand, (key, hidden))
        if all(ours != theirs for ours, theirs in zip(first, hidden, strict=True)):
            break
    return first_key, key


def test_what_the_browser_gets_does_not_depend_on_hidden_cards(tmp_path, client_for):
    keys = iter([*two_deals_with_one_hand(), b"another hand"])
    sent = []
    with client_for(tmp_path, human_matches=HumanMatches(new_deal_key=keys.__next__)) as client:
        for _ in range(3):
            table = sit_down(client)
            page = client.get(table.removeprefix("/api")).text.replace(table.split("/")[-1], "")
            scene = next_scene(client, table)
            sent.append((page, scene.text, dict(scene.headers)))
    assert sent[0] == sent[1] != sent[2]


def test_a_match_has_a_fresh_deal_and_refuses_bad_moves(tmp_path, client_for):
    assert HumanMatches().new_deal_key() != HumanMatches().new_deal_key()
    with client_for(tmp_path, human_matches=HumanMatches()) as client:
        table = sit_down(client)
        scene = next_scene(client, table).json()
        turn = scene["turn"]
        # Analysis of a match that goes on would advise the person, and show the other's cards.
        assert client.get(f"{table}/analysis").status_code == 404
        for move, status in (
            ({"turn": turn + 1, "action": 0}, 409),
            ({"turn": turn, "action": len(scene["actions"])}, 400),
            ({"turn": turn, "action": -1}, 400),
            ({"turn": turn, "action": "0"}, 400),
            ([], 400),
            ("x" * 5000, 400),
        ):
            assert client.post(table, json=move).status_code == status
        assert next_scene(client, table).json() == scene
        while scene["state"] == "your_turn":
            move = {"turn": scene["turn"], "action": 0}
            scene = next_scene(client, table, move).json()
            assert client.post(table, json=move).status_code == 409
        assert scene["state"] == "over" and sorted(scene["ranks"]) == [1, 2]
        assert scene["headline"] == ("You win" if scene["ranks"][0] == 1 else "random wins")
        assert client.get(f"{table}/analysis?seat=0").json()["state"] == "waiting"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "chess"}, "chess"),
        ({"opponent": "entries/ada"}, "must be one of"),
        ({"players": "3"}, "2 players"),
        ({"seat": "2"}, "0 to 1"),
        ({"option.max_rounds": "many"}, "from 1 to"),
        ({"option.max_rounds": "[" * 1300}, "from 1 to"),
        ({"option.speed": "1"}, "no option"),
        ({"opponent": "league:ada"}, "--play-league-bots"),
    ],
)
def test_a_wrong_setup_names_the_cause(tmp_path, client_for, change, cause):
    response = client_for(tmp_path, human_matches=HumanMatches()).post(
        "/play", data=HANAMIKOJI | change
    )
    assert response.status_code == 400 and cause in response.text


def test_tables_are_bounded_and_leave_no_process_behind(tmp_path, client_for):
    human_matches = HumanMatches(most_tables=1, idle_time_when_full=3600)
    with client_for(tmp_path, human_matches=human_matches) as client:
        first = sit_down(client, HANAMIKOJI | {"seat": "1"})
        next_scene(client, first)
        assert launched_bots()
        assert client.post("/play", data=HANAMIKOJI).status_code == 503
        human_matches.idle_time_when_full = 0
        second = sit_down(client)
        assert client.get(first).status_code == 404
        client.post(second.removeprefix("/api") + "/leave")
        assert client.get(second).status_code == 404
        assert not launched_bots()


def test_an_idle_table_is_closed(tmp_path, client_for):
    with client_for(tmp_path, human_matches=HumanMatches(idle_time=0.1)) as client:
        page = sit_down(client).removeprefix("/api")
        while (response := client.get(page)).status_code == 200:
            time.sleep(0.05)
        assert "stood idle" in response.text


def test_the_replay_of_a_match_is_refused_until_it_is_over(tmp_path, client_for):
    with client_for(tmp_path, human_matches=HumanMatches()) as client:
        table = sit_down(client, HANAMIKOJI | {"option.max_rounds": "1"})
        scene = next_scene(client, table).json()
        while scene["state"] == "your_turn":
            for address in (f"{table}/positions", table.removeprefix("/api") + "/replay"):
                assert client.get(address).status_code == 404
            hidden = [e for e in scene["replay"]["entries"] if e["seat"] != 0 and e["text"]]
            assert all(e["text"].split()[0] in ("gift", "compete", "take") for e in hidden)
            scene = next_scene(client, table, {"turn": scene["turn"], "action": 0}).json()
        whole = client.get(f"{table}/positions").json()
        assert len(whole["entries"]) == 13 and whole["entries"][0]["text"].startswith("deal")
        assert whole["sentence"] == scene["replay"]["sentence"]


def test_players_whose_names_are_alike_are_told_apart():
    def names(*bots):
        return Setup(None, [Opponent(bot, None, True) for bot in bots], 1, {}).names

    assert names("ada", "bob") == ["ada", "You", "bob"]
    assert names("ada", "ada 1", "ada", "You") == ["ada 2", "You", "ada 1", "ada 3", "You 1"]


@pytest.mark.parametrize(
    ("words", "own", "mended"),
    [
        ("finishes it and wins the card", True, "finish it and win the card"),
        ("passes", True, "pass"),
        ("tries again", True, "try again"),
        ("blows at You's house", False, "blows at your house"),
        ("blows at ThankYou's house", True, "blow at ThankYou's house"),
        ("Ruri goes to You.", False, "Ruri goes to you."),
    ],
)
def test_a_person_is_spoken_to(words, own, mended):
    assert in_second_person(words, "You", own) == mended
