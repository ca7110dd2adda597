"""Ports for servers that may stop and start again."""

import os
import socket
from contextlib import suppress
from itertools import count

# Each process counts up from a start of its own, so two rarely pick one port, and none picks it twice.
_PORTS = count(10_000 + os.getpid() % 100 * 200)


def free_port() -> int:
    """From below the ports that the system hands out, so that no connection takes it while its server is down."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port
