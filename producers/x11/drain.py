"""Keeps the socket that carries input from filling while the recorder is busy with something else.

It holds some 280 writes, which a moving mouse makes in a third of a second. Past that, the X server may drop input.
"""

import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

_GRACE = 0.04
"""Seconds for which data is left to its reader."""
_MOST_HELD = 8_000_000
"""Bytes, or about two minutes of a fast mouse. The rest is the server's to hold."""
_CHUNK = 1 << 18


class SocketDrain:
    """Takes what a socket's reader leaves unread, from a thread of its own, and then calls `wake`."""

    def __init__(self, source: socket.socket, wake: Callable[[], None]) -> None:
        self._source, self._wake = source, wake
        self._held = bytearray()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recorder-input", daemon=True)
        self._thread.start()

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def read(self) -> bytes:
        """What has arrived, in its order. Never waits. Raises `ConnectionResetError` at the end."""
        with self._lock:
            if not self._take() and not self._held:
                raise ConnectionResetError
            data = bytes(self._held)
            self._held.clear()
        return data

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):  # The server has gone.
            self._source.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._source.close()

    def _take(self) -> bool:
        """False at the end."""
        try:
            self._held += (data := self._source.recv(_CHUNK, socket.MSG_DONTWAIT))
        except BlockingIOError:
            return True
        return bool(data)

    def _run(self) -> None:
        with suppress(OSError):  # The reader meets the same end, and reports it.
            while select.select([self._source], [], []) and not self._closed.wait(_GRACE):
                with self._lock:
                    if len(self._held) < _MOST_HELD and not self._take():
                        return
                if self._held:
                    self._wake()
