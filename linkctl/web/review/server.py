"""Serve an app on loopback, in the background."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from linkctl.model.errors import InputError

LOOPBACK = "127.0.0.1"

logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait


@contextmanager
def serving(app: Flask, port: int) -> Iterator[str]:
    """Yield the server's origin. Port 0 takes any free one."""
    sockets: dict = {}
    try:
        server = create_server(app, sockets, host=LOOPBACK, port=port, max_request_body_size=1024)
    except OSError as error:
        wasyncore.close_all(sockets)
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another, or leave out --port."
        ) from None
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{server.effective_port}"
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))  # in the thread that is using them
        thread.join()
