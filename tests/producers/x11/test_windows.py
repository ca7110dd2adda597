from contextlib import closing

import Xlib.display

from deskwise.producers.x11.windows import Windows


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
