"""A TCP line on loopback that a test can cut, or let go silent as a lost network does."""

import socket
import threading
from contextlib import contextmanager, suppress


class Relay:
    def __init__(self, target, listener, silent_at_first):
        host, _, port = target.rpartition(":")
        self.address = f"127.0.0.1:{listener.getsockname()[1]}"
        self._target, self._listener = (host, int(port)), listener
        self._silent_at_first = silent_at_first
        self._ends, self._silent = [], set()

    def go_silent(self):
        """Passes nothing more on the open connections, and closes none. New ones work."""
        self._silent.update(self._ends)

    def cut(self):
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        for end in self._ends:
            end.close()

    def serve(self):
        with suppress(OSError):
            while True:
                self._ends.append(near := self._listener.accept()[0])
                if self._silent_at_first and len(self._ends) == 1:
                    continue
                self._ends.append(far := socket.create_connection(self._target))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(2**16)) and source not in self._silent:
                sink.sendall(data)
            if source not in self._silent:
                sink.shutdown(socket.SHUT_WR)


@contextmanager
def relayed(target, silent_at_first=False):
    """With `silent_at_first`, the first connection is accepted and never answered."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(target, listener, silent_at_first)
        threading.Thread(target=relay.serve, daemon=True).start()
        try:
            yield relay
        finally:
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)
            relay.close()
