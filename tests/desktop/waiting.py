"""Waiting on a condition."""

import time

# Generous, because a cold LibreOffice or Chromium on a loaded two-core machine needs most of it.
PATIENCE = 90.0


def wait_until(condition, what, timeout=PATIENCE, interval=0.05):
    """Return the first true value of `condition()`, or raise TimeoutError naming `what`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s for {what}")
        time.sleep(interval)
        interval = min(interval * 1.3, max(interval, 0.3))
    return value
