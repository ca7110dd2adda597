"""Pointer and keyboard input with a person's rhythm, sent through XTEST."""

import math
import time

import Xlib.display
from Xlib import XK, X
from Xlib.ext import xtest

_KEY_NAMES = {
    "ctrl": "Control_L",
    "shift": "Shift_L",
    "alt": "Alt_L",
    "enter": "Return",
    "backspace": "BackSpace",
}
# An ordinary mouse reports about this often.
_MOTION_INTERVAL = 0.016


class Hands:
    """`pace` scales every pause: 1 is a person at ease, 0.2 is quick."""

    def __init__(self, desktop, rng, pace):
        self._desktop, self._rng, self._pace = desktop, rng, pace
        self._x = Xlib.display.Display(desktop.display)
        self.position = desktop.pointer()
        self.longest_pause, self._last_sent = 0.0, None

    def close(self):
        self._x.close()

    def pause(self, shortest, longest, at_least=0.0, since=None):
        length = max(at_least, self._rng.uniform(shortest, longest) * self._pace)
        time.sleep(length if since is None else max(0, since + length - time.time()))

    def travel(self, x, y, straight=False):
        """Speed up and slow down along a slight arc."""
        start_x, start_y = self.position
        duration = (0.15 + 0.012 * math.hypot(x - start_x, y - start_y) ** 0.55) * self._pace
        count = max(3, round(duration / _MOTION_INTERVAL))
        bow = 0 if straight else self._rng.uniform(-0.08, 0.08)
        start = time.monotonic()
        for index in range(1, count + 1):
            along = (1 - math.cos(math.pi * index / count)) / 2
            aside = bow * math.sin(math.pi * along)
            self.position = (
                round(start_x + (x - start_x) * along - (y - start_y) * aside),
                round(start_y + (y - start_y) * along + (x - start_x) * aside),
            )
            self._send(X.MotionNotify, x=self.position[0], y=self.position[1])
            self._x.flush()
            time.sleep(max(0, start + duration * index / count - time.monotonic()))
        self._x.sync()

    def click(self, button=1, times=1):
        # The server times these itself, so that a double click stays one when we are kept off the processor.
        for index in range(times):
            self._send(X.ButtonPress, button, time=60 if index else 0)
            self._send(X.ButtonRelease, button, time=self._rng.randint(30, 70))
        self._x.sync()

    def drag(self, x, y):
        self._send(X.ButtonPress, 1)
        self._x.sync()
        self.pause(0.1, 0.2, at_least=0.1)
        self.travel(x, y, straight=True)
        self.pause(0.2, 0.3, at_least=0.2)
        self._send(X.ButtonRelease, 1)
        self._x.sync()

    def key(self, keys):
        """Press a combination such as `ctrl+shift+s`."""
        names = [_KEY_NAMES.get(name, name if len(name) == 1 else name.capitalize()) for name in keys.split("+")]
        self._chord([self._x.keysym_to_keycode(XK.string_to_keysym(name)) for name in names])

    def type(self, text):
        self._desktop.bind_keys(text)
        first = self._x.display.info.min_keycode
        rows = self._x.get_keyboard_mapping(first, self._x.display.info.max_keycode - first + 1)
        shift = self._x.keysym_to_keycode(XK.XK_Shift_L)
        for character in text:
            keysym = ord(character) if ord(character) < 0x100 else 0x1000000 + ord(character)
            code, level = next((first + i, n) for i, row in enumerate(rows) for n in (0, 1) if row[n] == keysym)
            self._chord([shift, code] if level else [code])
            self.pause(0.05, 0.3 if character == " " else 0.16)

    def _send(self, *event, **details):
        now = time.monotonic()
        self.longest_pause = max(self.longest_pause, now - (self._last_sent or now))
        self._last_sent = now
        xtest.fake_input(self._x, *event, **details)

    def _chord(self, keycodes):
        for keycode in keycodes:
            self._send(X.KeyPress, keycode, time=5)
        for keycode in reversed(keycodes):
            self._send(X.KeyRelease, keycode, time=5)
        self._x.sync()
