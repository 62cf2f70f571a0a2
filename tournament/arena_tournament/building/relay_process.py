"""Within a build's sandbox: passes loopback's ports on to the guard, and then becomes the build.

It runs as a script. Its first argument is a folder of unix sockets, each named by its port.
"""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress

_NOT_RUN = 127


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while piece := source.recv(2**16):
            target.sendall(piece)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _pass_on(client: socket.socket, path: str) -> None:
    with client, socket.socket(socket.AF_UNIX) as guard, suppress(OSError):
        guard.connect(path)
        sending = threading.Thread(target=_copy, args=(client, guard))
        sending.start()
        _copy(guard, client)
        sending.join()


def _accept(listener: socket.socket, path: str) -> None:
    while True:
        threading.Thread(target=_pass_on, args=(listener.accept()[0], path)).start()


def _start_relay(folder: str) -> None:
    listeners = {}
    for port in os.listdir(folder):
        # A port below 1024 cannot be had. Its registry is still reached through the proxy.
        with suppress(PermissionError):
            listeners[os.path.join(folder, port)] = socket.create_server(("127.0.0.1", int(port)))
    if child := os.fork():
        os.waitpid(child, 0)
        return
    # Twice, so that a build which waits for all its children does not wait for this one.
    if not os.fork():
        os.closerange(0, 3)
        for path, listener in listeners.items():
            threading.Thread(target=_accept, args=(listener, path)).start()
        threading.Event().wait()
    os._exit(0)


if __name__ == "__main__":
    _start_relay(sys.argv[1])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(sys.argv[2], sys.argv[2:])
    except OSError as error:
        print(f"cannot run {sys.argv[2]}: {error.strerror}")
        sys.exit(_NOT_RUN)
