"""Which nodes get a new worker, and what is said of those that fail."""

import pytest

from arena_tournament.cluster.nodes import Nodes
from arena_tournament.model.errors import ArenaError

HOUR = 3600.0


def survey(nodes, now=0.0, **cpus):
    listed = [{"NodeID": name, "Alive": True, "Resources": {"CPU": n}} for name, n in cpus.items()]
    nodes.survey([*listed, {"NodeID": "dead", "Alive": False, "Resources": {"CPU": 8}}], now)
    return nodes


def fail(nodes, node, times=3, now=0.0):
    for _ in range(times):
        nodes.note_failure(node, "its disk is full", now)


def test_a_node_is_ruled_out_only_if_ray_would_put_more_on_it_than_it_has_room_for():
    nodes = survey(Nodes(2), threads=8, cores=4)
    nodes.room.update(threads=2, cores=2)
    assert nodes.ruled_out(["threads", "cores", "cores"]) == set()
    assert nodes.ruled_out(["threads", "threads", "cores", "cores"]) == {"threads"}


def test_a_failing_node_is_named_once_and_tried_again_later(capsys):
    nodes = survey(Nodes(1), bad=1, good=1)
    fail(nodes, "bad", 2)
    assert not nodes.ruled_out([])
    for now in (0.0, HOUR):
        fail(nodes, "bad", 1, now)
        nodes.tell_of_failures(set())
        assert survey(nodes, now + 1, bad=1, good=1).ruled_out([]) == {"bad"}
        nodes.require_usable()
        assert not survey(nodes, now + HOUR, bad=1, good=1).ruled_out([])
    assert capsys.readouterr().err == "Node bad is left out: its disk is full\n"


def test_the_only_node_is_an_error_unless_it_has_workers(capsys):
    nodes = survey(Nodes(1), only=4)
    fail(nodes, "only")
    nodes.tell_of_failures(set())
    assert not capsys.readouterr().err
    with pytest.raises(ArenaError, match="no node can run a worker: its disk is full"):
        nodes.require_usable()
    nodes.tell_of_failures({"only"})
    assert capsys.readouterr().err == "Node only can start no more workers: its disk is full\n"


def test_a_head_without_cpus_is_no_error():
    nodes = survey(Nodes(1), head=0)
    nodes.require_usable()
    assert nodes.places == {"head": 0}
