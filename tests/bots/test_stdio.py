import json
import sys
import textwrap
from contextlib import contextmanager

import pytest
from google.protobuf.json_format import ParseDict

from arena_bots import Turn
from arena_bots.stdio import StrayOutputError, turn_line
from arena_bots.stdio_lines import read_answer
from arena_bots.warm_up import warm_up_end
from arena_games.registry import game_class
from support.hanamikoji import after
from support.scripted_referee import PATIENCE, client, random_turns, scripted_referee

TURNS = [turn for turn in random_turns("hanamikoji", 40) if turn.action_count > 2][:8]
#: What the programs below answer. It differs from turn to turn, so that a slip of one shows.
ANSWERS = [turn.seed % turn.action_count for turn in TURNS]
BRIDGE = [sys.executable, "-m", "arena_bots.stdio"]


@contextmanager
def bridged(before_answering="pass", at_start="pass", at_end="pass"):
    program = textwrap.dedent(f"""
        import json, os, sys, time
        {at_start}
        for line in sys.stdin:
            turn = json.loads(line)
            answer = str(turn["seed"] % turn["action_count"])
            if turn["seed"] == {TURNS[1].seed}:
                {before_answering}
            os.write(1, answer.encode() + b"\\r\\n")
        {at_end}
    """)
    with bridge_for([sys.executable, "-Su", "-c", program]) as both:
        yield both


@contextmanager
def bridge_for(command, game="hanamikoji"):
    with (
        scripted_referee() as referee,
        client([*BRIDGE, *command], ARENA_ADDRESS=referee.address, ARENA_PLAYING=game) as bridge,
    ):
        yield referee, bridge


@pytest.mark.parametrize(("game", "players"), [("hanamikoji", 2), ("three_little_pigs", 3)])
def test_a_line_holds_the_whole_decision(game, players):
    rules = game_class(game)(players)
    schema = rules.codec.schema
    for message in random_turns(game, 40, players):
        line = turn_line(Turn(message))
        assert line.index(b"\n") == len(line) - 1
        fields = json.loads(line)
        decision = {name: fields[name] for name in ("observation", "legal_actions")}
        sent = schema.Decision.FromString(message.decision.value)
        assert ParseDict(decision, schema.Decision()) == sent
        assert tuple(map(rules.parse_action, fields["action_texts"])) == Turn(message).legal_actions
        # A zero is written out, although protobuf's JSON would leave it out.
        assert fields["seat"] == fields["observation"]["seat"] == message.seat


def test_answers_singly_and_in_batches_and_exits_with_the_stream():
    with bridged() as (referee, bridge):
        referee.hello()
        assert referee.ask(TURNS[:1]) + referee.ask(TURNS[1:]) == ANSWERS
        referee.end_stream()
        assert bridge.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("mistake", "quote"),
    [
        ("print('thinking...')", "'thinking...'"),
        ("print('thinking...'); print('still')", "'thinking...'"),
        ("print('thinking...'); time.sleep(2)", "'thinking...'"),
        ("print()", "''"),
        ("print(json.dumps({'depth': 3}))", "depth"),
        ("answer = '{\"action\": 0'", "action"),
        ("answer = '-1'", "'-1'"),
        ("answer += '\\ndone'", "done"),
        ("answer = '1\\n' + answer", "'1\\n"),
        ("os.write(1, b'\\xff' * 200_000 + b'\\n')", "\ufffd"),
    ],
)
def test_a_stray_line_is_quoted_and_costs_one_turn(mistake, quote):
    with bridged(mistake) as (referee, _):
        referee.hello()
        first, error, *later = referee.ask(TURNS)
        assert quote in error
        assert "standard error" in error
        assert [first, *later] == ANSWERS[:1] + ANSWERS[2:]


@pytest.mark.parametrize(
    ("answer", "index", "error", "note"),
    [
        ("turn['action_texts'][2]", 2, "", ""),
        ("json.dumps({'action': turn['action_texts'][1], 'note': 'sure'})", 1, "", "sure"),
        ("json.dumps({'action': 0, 'note': 0.5, 'error': None})", 0, "", "0.5"),
        ("json.dumps({'error': 'no plan'})", 0, "no plan", ""),
        ("'take 666'", 0, "'take 666', which is not", ""),
        ("json.dumps({'action': 'resign'})", 0, "'resign', which is not among", ""),
    ],
)
def test_an_answer_may_be_a_text_or_an_error_and_have_a_note(answer, index, error, note):
    with bridged(f"answer = {answer}") as (referee, _):
        assert not referee.hello().one_match_at_a_time
        first, move, *later = referee.moves(TURNS)
    assert (move.action_index, move.note, bool(move.error)) == (index, note, bool(error))
    assert error in move.error
    assert [one.action_index for one in (first, *later)] == ANSWERS[:1] + ANSWERS[2:]


def test_an_action_that_is_misspelt_gets_its_right_text():
    match = after("deal 3 001345 122456 56663465")
    turn = Turn.at(match.game, match.state)
    assert read_answer("Gift 5 3 1", turn) is None
    assert "such as 'gift 135'" in str(StrayOutputError("Gift 5 3 1", turn))
    assert "such as 'gift 135'" in str(read_answer('{"action": "gift 531"}', turn).choice)
    assert "such as" not in str(StrayOutputError("thinking", turn))


@pytest.mark.parametrize("reads_ahead", [False, True])
def test_a_program_may_ask_for_one_match_at_a_time_and_for_the_ends(reads_ahead):
    program = textwrap.dedent(f"""
        import json, sys, threading, time
        if {reads_ahead}:
            threading.Thread(target=time.sleep, args=[999], daemon=True).start()
        print('{{"one_match_at_a_time": true, "match_ends": true}}')
        for line in map(json.loads, sys.stdin):
            if line.get("ended"):
                round = line["observation"]["round"]
                print(line["match_id"], line["ranks"], round, file=sys.stderr)
            else:
                print(0)
    """)
    end = warm_up_end("hanamikoji")
    end.match_id, end.ranks[0] = "m", 2
    with bridge_for([sys.executable, "-Su", "-c", program]) as (referee, bridge):
        assert referee.hello().one_match_at_a_time
        assert referee.ask(TURNS[:1]) + referee.ask(TURNS[1:2], [end]) == [0, 0]
        referee.end_stream()
        output = bridge.communicate(timeout=PATIENCE)[0]
    assert "m [2, 1] 1" in output
    assert ("warm-up [1, 1] 1" in output) == reads_ahead


def test_an_index_out_of_range_is_left_to_the_referee():
    with bridged("answer = '999'") as (referee, _):
        referee.hello()
        assert referee.ask(TURNS[:3]) == [ANSWERS[0], 999, ANSWERS[2]]


def test_hello_waits_for_start_up_whose_output_is_only_logged(tmp_path):
    loaded = tmp_path / "loaded"
    start = f"print('Loading'); time.sleep(0.5); open({str(loaded)!r}, 'w').close()"
    with bridged(at_start=start) as (referee, bridge):
        referee.hello()
        assert loaded.exists()
        assert referee.ask(TURNS) == ANSWERS
        referee.end_stream()
        assert "'Loading'" in bridge.communicate(timeout=PATIENCE)[0]


#: Each takes its input at once, loads for a while, and only then answers.
READING_AHEAD = {
    "thread": """
        lines = queue.Queue()
        threading.Thread(target=lambda: [*map(lines.put, sys.stdin), lines.put("")]).start()
        load()
        [*map(answer, iter(lines.get, ""))]
    """,
    "child": """
        child = subprocess.Popen("cat", stdout=subprocess.PIPE)
        load()
        [*map(answer, child.stdout)]
    """,
    "one thread": """
        begun = os.read(0, 1).decode()
        load()
        answer(begun + sys.stdin.readline())
        [*map(answer, sys.stdin)]
    """,
}


def reading_ahead(way, loaded, on_turn="pass"):
    definitions = f"""
        import json, os, queue, subprocess, sys, threading, time
        def load():
            time.sleep(0.1)
            print("Loading")
            time.sleep(0.3)
            open({str(loaded)!r}, "w").close()
        def answer(line):
            turn = json.loads(line)
            {on_turn}
            print(turn["seed"] % turn["action_count"])
    """
    return [sys.executable, "-Su", "-c", textwrap.dedent(definitions + READING_AHEAD[way])]


@pytest.mark.parametrize("way", READING_AHEAD)
def test_hello_waits_for_a_program_that_reads_while_it_loads(tmp_path, way):
    with bridge_for(reading_ahead(way, tmp_path / "loaded")) as (referee, _):
        referee.hello()
        assert (tmp_path / "loaded").exists()
        assert referee.ask(TURNS) == ANSWERS


def test_a_program_that_only_waits_gets_no_warm_up_turn():
    command = ["sh", "-c", "(n=0; while read -r turn; do echo $n; n=$((n + 1)); done); true"]
    with bridge_for(command) as (referee, _):
        referee.hello()
        assert referee.ask(TURNS[:3]) == [0, 1, 2]


@pytest.mark.slow
def test_a_program_that_cannot_play_the_warm_up_turn_is_spared_it(tmp_path):
    needs_three = 'assert len(turn["observation"]["players"]) == 3'
    command = reading_ahead("child", tmp_path / "loaded", needs_three)
    # Without a warm-up turn, a line printed while it loads would be taken for an answer.
    command[-1] = command[-1].replace('print("Loading")', "")
    turns = random_turns("three_little_pigs", 3, players=3)
    with bridge_for(command, "three_little_pigs") as (referee, _):
        referee.hello()
        assert referee.ask(turns) == [turn.seed % turn.action_count for turn in turns]


def test_what_a_program_prints_at_the_end_of_its_input_is_logged():
    last_words = "print('x' * 200_000); print('Bye', file=sys.stderr); print('Summary', end='')"
    with bridged(at_end=last_words) as (referee, bridge):
        referee.hello()
        referee.ask(TURNS[:1])
        referee.end_stream()
        output = bridge.communicate(timeout=PATIENCE)[0]
    assert (bridge.returncode, output.count("x")) == (0, 200_000)
    assert "Bye" in output and "Summary" in output


@pytest.mark.parametrize(
    ("death", "status"), [("os._exit(7)", 7), ("os.kill(os.getpid(), 9)", 137)]
)
def test_the_bridge_exits_as_the_program_does(death, status):
    with bridged(death) as (referee, bridge):
        referee.hello()
        referee.send(TURNS)
        assert bridge.wait(PATIENCE) == status


def test_a_program_that_does_not_start_is_named():
    with client([*BRIDGE, "./no-such-bot"]) as bridge:
        output = bridge.communicate(timeout=PATIENCE)[0]
    assert (bridge.returncode, output) == (
        1,
        "Cannot run ./no-such-bot: No such file or directory\n",
    )
