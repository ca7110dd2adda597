"""Hears from the session bus whether the screen is locked."""

import logging
import os
import socket

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageFlag, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection

_log = logging.getLogger(__name__)

_UNHEARD = "warning: a locked screen may not pause recording, since the session bus failed: %s"
_SAVERS = [f"org.{desktop}.ScreenSaver" for desktop in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")]


class LockWatch:
    """Without a session bus, `socket` is None and the screen never counts as locked."""

    def __init__(self) -> None:
        self.locked = False
        self.socket: socket.socket | None = None
        if not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            return
        try:
            self._bus = open_dbus_connection("SESSION", auth_timeout=10)
            for name in _SAVERS:
                rule = MatchRule(type="signal", interface=name, member="ActiveChanged")
                self._bus.send(message_bus.AddMatch(rule))
                question = new_method_call(DBusAddress("/" + name.replace(".", "/"), name, name), "GetActive")
                question.header.flags |= MessageFlag.no_auto_start
                self._bus.send(question)
            self.socket = self._bus.sock
        except (OSError, ValueError, RuntimeError) as error:
            _log.warning(_UNHEARD, error)

    def read(self) -> None:
        try:
            while True:
                message = self._bus.receive(timeout=0)
                if message.header.fields.get(HeaderFields.signature) == "b":
                    announced = HeaderFields.member in message.header.fields
                    self.locked = message.body[0] or (self.locked and not announced)
        except TimeoutError:
            return
        except OSError as error:
            _log.warning(_UNHEARD, error)
            self.close()

    def close(self) -> None:
        if self.socket:
            self._bus.close()
            self.socket = None
