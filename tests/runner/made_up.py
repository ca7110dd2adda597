"""A made-up warehouse program behind `LiveScreen`'s interface, so that runs are quick. Time is only counted."""

import threading
import zlib

import numpy as np

from deskwise.producers.capture.desktop import Surface
from deskwise.producers.capture.window_tracker import TrackedWindow
from deskwise.runner.view import Reading, View
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Effect, Entry, Parameter, Plan, Role, Step
from deskwise.screen.model import Control, Layer, LayerKind, Message, Row, Screen, Tone

WINDOW = Box(0, 0, 400, 300)
ROWS_IN_VIEW = 4
LOTS = [(f"L-{number}", "Leeds") for number in range(100, 110)]


def entry_of(*steps, **facts):
    facts = {"id": "e1", "revision": 1, "status": "active", "app": "depot", "title": "Book a lot"} | facts
    return Entry(plan=Plan(steps=steps), **facts)


def leads_to(screen):
    return (Effect(kind="screen shows", subject=screen),)


def filling(name, example, **facts):
    on_form = {"target": name, "role": "field", "screen": "Booking"} | facts
    shows = (Effect(kind="value shows", subject=name, text=f"{{{name}}}"),)
    return [
        Step(action="click", **on_form),
        Step(action="type", text=example, parameter=True, enters=name, effects=shows, **on_form),
    ]


OPEN_LOTS = Step(action="click", target="Lots", role="link", screen="Home", effects=leads_to("Lots"))
PICK_LOT = Step(
    action="click",
    target="{Lot}",
    role="list item",
    column="Lot",
    enters="Lot",
    screen="Lots",
    effects=leads_to("Booking"),
)
BOOK = Step(
    action="click",
    target="Book",
    role="button",
    screen="Booking",
    irreversible=True,
    effects=(Effect(kind="message shows", text="Lot {Lot} was booked as no. 17."), *leads_to("Lots")),
)
PARAMETERS = (
    Parameter(name="Lot", kind="record", example="L-100"),
    Parameter(name="Reason", kind="text", example="Damp"),
)
BOOKING = entry_of(OPEN_LOTS, PICK_LOT, *filling("Reason", "Damp"), BOOK, start="Home", parameters=PARAMETERS)


def reading_of(controls, name=None, messages=(), window=1, title="", dialog=False):
    layer = Layer(LayerKind.DIALOG if dialog else LayerKind.PAGE, WINDOW, tuple(controls), name)
    screen = Screen((layer,), tuple(messages), name, name or "")
    noise = np.random.default_rng(zlib.crc32(repr(screen).encode())).integers(0, 255, (15, 20, 3), np.uint8)
    front = TrackedWindow(Surface(window, WINDOW, WINDOW, title=title, owner=1 if dialog else None), "depot")
    return Reading(View(noise.repeat(20, 0).repeat(20, 1), front, (), ()), screen)


def table(records, top=60):
    controls = []
    for at, cells in enumerate(records):
        row = Row(Box(0, top + 30 * at, 400, 30), cells[0], "Lot", tuple(cells))
        for place, (column, text) in enumerate(zip(("Lot", "Place", "Quantity"), cells, strict=False)):
            box = Box(130 * place, row.box.top, 130, 30)
            controls.append(
                Control(Role.ITEM, box, text, is_data=True, column=column, row=row, node=100 + 3 * at + place)
            )
    return controls


class Warehouse:
    """`on_book(self)` stands in for what the Book button does. `formats` rewrites a field as it is typed into."""

    patience, briefly, grace = 10, 1.5, 3

    def __init__(self, page="Home", lots=LOTS, links=("Home", "Lots")):
        self.page, self.lots, self.links = page, list(lots), links
        self.defaults = {"Reason": "", "Reference": "", "Cost centre": "1000"}
        self.fields, self.customs, self.lot, self.focus, self.selected = dict(self.defaults), False, None, None, False
        self.message, self.invalid, self.offset = None, None, 0
        self.formats, self.on_book = {}, Warehouse.book
        self.booked, self.inputs, self.clipboard = [], [], "hunter2"
        self.now, self.due = 0.0, []
        self.abort, self.app = threading.Event(), None

    def book(self):
        self.booked.append({"Lot": self.lot, **{k: v for k, v in self.fields.items() if v != self.defaults[k]}})
        self.booked[-1] |= {"Customs": True} if self.customs else {}
        self.show("Lots", f"Lot {self.lot} was booked as no. {40 + len(self.booked)}.")

    def show(self, page, message=None, tone=Tone.PLAIN):
        self.page, self.focus = page, None
        self.message = message and Message(message, Box(0, 270, 400, 20), tone)

    def after(self, seconds, deed):
        self.due.append((self.now + seconds, deed))

    def _controls(self):
        controls = [Control(Role.LINK, Box(80 * at, 0, 70, 20), name, node=at) for at, name in enumerate(self.links)]
        if self.page == "Lots":
            controls += table(self.lots[self.offset :][:ROWS_IN_VIEW])
        elif self.page == "Sign in":
            controls.append(Control(Role.FIELD, Box(100, 60, 200, 20), "Password", secret=True, node=9))
        elif self.page == "Booking":
            for at, (name, value) in enumerate(self.fields.items()):
                state = {"focused": name == self.focus, "invalid": name == self.invalid, "node": 10 + at}
                controls.append(Control(Role.FIELD, Box(100, 60 + 30 * at, 200, 20), name, value=value, **state))
            controls.append(Control(Role.CHECK_BOX, Box(100, 170, 100, 20), "Customs", checked=self.customs, node=20))
            controls.append(Control(Role.BUTTON, Box(100, 220, 80, 20), "Book", node=21))
        return controls + ([Control(Role.TEXT, self.message.box, self.message.text, node=30)] if self.message else [])

    def read(self):
        return reading_of(self._controls(), self.page, filter(None, [self.message]), title="Northgate")

    settled = read

    def look(self):
        return self.read().view

    settle = look

    def until(self, condition, seconds):
        deadline = self.now + seconds
        while not (value := condition()) and self.now < deadline:
            self.now += 0.5
            for job in [job for job in self.due if job[0] <= self.now]:
                self.due.remove(job)
                job[1](self)
        return value

    def click(self, point, button="left", count=1, hold=0, modifiers=()):
        control = self.read().screen.at(point)
        self.inputs.append(control.name)
        if control.role == Role.LINK:
            self.show(control.name)
        elif control.role == Role.ITEM:
            self.lot, self.fields = control.row.key, dict(self.defaults)
            self.show("Booking")
        elif control.role == Role.FIELD:
            self.focus, self.selected = control.name, count == 3
        elif control.role == Role.CHECK_BOX:
            self.customs = not self.customs
        else:
            self.on_book(self)

    def type(self, text):
        self.inputs.append(text)
        held = "" if self.selected else self.fields[self.focus]
        self.fields[self.focus], self.selected = self.formats.get(self.focus, str)(held + text), False

    def key(self, keys):
        self.inputs.append(keys)
        if keys == "ctrl+v":
            self.type(self.clipboard)

    def scroll(self, point, direction, notches, modifiers=()):
        last = max(0, len(self.lots) - ROWS_IN_VIEW)
        self.offset = min(last, max(0, self.offset + (notches if direction == "down" else -notches)))

    def texts_in(self, box):
        return []

    def looks_ticked(self, control, view):
        return None

    def empty_clipboard(self):
        self.clipboard = ""

    def hover(self, point):
        """Nothing here follows the pointer."""

    def is_open_at(self, point):
        return True

    def bring_forward(self, app):
        return self.look()

    def version(self, app):
        return None
