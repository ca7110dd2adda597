from contextlib import closing

import Xlib.display

from deskwise.producers.x11.windows import Windows
from tests.waiting import wait_for


def test_a_window_that_has_left_the_root_is_not_taken_for_a_top_one_again(desktop):
    """Nor, then, is an inner window that the next program makes under a number that a top one had."""
    with closing(Xlib.display.Display(desktop.display)) as display:
        windows = Windows(display)

        def catch_up():
            display.sync()
            while display.pending_events():
                windows.handle(display.next_event())
            windows.surfaces(None, composited=False)

        frame, inner = (display.screen().root.create_window(0, 0, 50, 50, 0, 0) for _ in range(2))
        catch_up()
        inner.reparent(frame, 0, 0)
        catch_up()
        assert windows.surface_of(inner.id) == frame.id


def test_a_window_is_known_by_its_own_class_in_a_frame_that_has_one_too(desktop):
    """As under Mutter 44 and later, whose frames are windows of another program."""
    with closing(Xlib.display.Display(desktop.display)) as display:
        frame = display.screen().root.create_window(0, 0, 300, 200, 0, 0)
        frame.set_wm_class("mutter-x11-frames", "mutter-x11-frames")
        client = frame.create_window(0, 30, 300, 170, 0, 0)
        client.set_wm_class("ledger", "Ledger")
        client.set_wm_name("Accounts")
        client.map()
        frame.map()
        windows = Windows(display)

        def shown():
            while display.pending_events():
                windows.handle(display.next_event())
            return [surface for surface in windows.surfaces(None, composited=False) if surface.kind == "window"]

        (surface,) = wait_for(shown, "the window")
        assert (surface.names[0], surface.title, surface.inner[2:]) == ("ledger", "Accounts", (300, 170))
