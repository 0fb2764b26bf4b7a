"""A relay between a command and the test's Neo4j, which can cause a fault at any commit."""

import dataclasses
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # the whole Bolt message


class Wire:
    """The server gets commit number `at`. `fault` happens just before the command would hear the answer."""

    def __init__(self, server, at=None, fault=None):
        self.at, self.fault, self.commits = at, fault, 0
        self.silent = False  # true: nothing passes, not even the closing of a connection
        self._server, self._sockets, self._doomed = urlsplit(server.uri), [], set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.connection = dataclasses.replace(server, uri=f"bolt://127.0.0.1:{self._listener.getsockname()[1]}")
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._sockets.append(self._listener)
        self.cut()

    def cut(self):
        """Break the connections that are open. New ones still pass."""
        while self._sockets:
            _close(self._sockets.pop())

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                try:
                    server = socket.create_connection((self._server.hostname, self._server.port))
                except OSError:
                    _close(client)
                    continue
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._relay, args=[*ends, ends[0] is client], daemon=True).start()

    def _relay(self, source, target, from_client):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if source in self._doomed:
                    self._doomed.remove(source)
                    self.fault(self)
                if from_client and data.endswith(COMMIT):
                    self.commits += 1
                    if self.commits == self.at:
                        self._doomed.add(target)
                if not self.silent:
                    target.sendall(data)
        if not self.silent:
            _close(target)


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
