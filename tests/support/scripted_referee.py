"""A real gRPC server whose every message a test chooses, to try a client's plumbing."""

import datetime
import ipaddress
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from arena_bots import Turn
from arena_games.match import Match
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2, arena_pb2_grpc

PATIENCE = 120


class ScriptedReferee(arena_pb2_grpc.ArenaServiceServicer):
    def __init__(self):
        self.address = None
        self._hellos, self._responses, self._moves = SimpleQueue(), SimpleQueue(), SimpleQueue()

    def Play(self, requests, context):
        self._hellos.put(next(requests).hello)
        for response in iter(self._responses.get, None):
            if isinstance(response, tuple):
                context.abort(*response)
            yield response
            moves = {}
            while len(moves) < len(response.turns):
                moves |= {move.turn_id: move for move in next(requests).moves}
            self._moves.put([moves[turn.turn_id] for turn in response.turns])

    def hello(self):
        return self._hellos.get(timeout=PATIENCE)

    def send(self, turns=(), ended=()):
        self._responses.put(arena_pb2.PlayResponse(turns=turns, ended=ended))

    def ask(self, turns=(), ended=()):
        """For each turn, the index or the text of the error."""
        return [getattr(move, move.WhichOneof("answer")) for move in self.moves(turns, ended)]

    def moves(self, turns=(), ended=()):
        self.send(turns, ended)
        return self._moves.get(timeout=PATIENCE)

    def refuse(self, status, sentence):
        self._responses.put((status, sentence))

    def end_stream(self):
        self._responses.put(None)


@contextmanager
def scripted_referee(socket=None, identity=None):
    """Listens on the unix socket, or else on loopback, with TLS if given a key and certificate."""
    referee = ScriptedReferee()
    server = grpc.server(ThreadPoolExecutor(2))
    arena_pb2_grpc.add_ArenaServiceServicer_to_server(referee, server)
    target = f"unix://{socket}" if socket else "127.0.0.1:0"
    if identity:
        port = server.add_secure_port(target, grpc.ssl_server_credentials([identity]))
    else:
        port = server.add_insecure_port(target)
    referee.address = target if socket else f"127.0.0.1:{port}"
    server.start()
    try:
        yield referee
    finally:
        referee.end_stream()
        server.stop(None).wait()


@contextmanager
def client(command, cwd=None, **variables):
    """A bot's process, with what it prints in `stdout`."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=cwd, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def random_turns(game, count, players=2):
    """Turns from matches of random play, as the referee would send them."""
    rules, rng, turns = game_class(game)(players), random.Random(0), []
    while len(turns) < count:
        match = Match(rules, rng.randbytes(16))
        while not match.over and len(turns) < count:
            turn = Turn.at(rules, match.state, seed=rng.getrandbits(32), match_id="m").message
            turn.turn_id = len(turns) + 1
            turns.append(turn)
            match.play(rng.randrange(len(match.legal_actions)))
    return turns


def loopback_identity():
    """A new key, and a self-signed certificate for 127.0.0.1, both in PEM."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test referee")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(hosts, critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret, certificate.public_bytes(pem)
