import os
import socket
import threading
from contextlib import closing
from itertools import chain, repeat
from unittest import mock

from deskwise.producers.capture.desktop import Stroke
from deskwise.producers.x11 import drain
from deskwise.producers.x11 import screen as x11
from deskwise.producers.x11.screen import X11Screen


def test_catching_up_yields_the_input_that_no_longer_fitted_into_the_socket(desktop):
    """While a recorder is kept from reading, the server holds back all that is past a few hundred writes."""
    starved = mock.patch.object(drain, "_MOST_HELD", 0)
    with starved, mock.patch.dict(os.environ, desktop.env, clear=True), closing(X11Screen()) as screen:
        for _ in range(2):
            desktop.xdotool("key", "--delay", 0, *["F5"] * 1000)
            assert [event.key for event in screen.catch_up() if isinstance(event, Stroke)] == ["f5"] * 1000


def test_catching_up_outlasts_a_mark_that_the_server_drops(desktop):
    with mock.patch.dict(os.environ, desktop.env, clear=True), closing(X11Screen()) as screen:
        desktop.key("F5")
        with mock.patch.object(x11, "_Mark", wraps=x11._Mark, side_effect=chain([None], repeat(mock.DEFAULT))):
            assert [event.key for event in screen.catch_up() if isinstance(event, Stroke)] == ["f5"]


def test_a_socket_is_emptied_while_its_reader_is_busy():
    (ours, theirs), woken, data = socket.socketpair(), threading.Event(), os.urandom(1_000_000)
    theirs.settimeout(60)
    with theirs, closing(drain.SocketDrain(ours, woken.set)) as reader:
        theirs.sendall(data)
        assert woken.wait(60)
        assert reader.read() + reader.read() == data
