"""Waiting on a condition."""

import time

# Generous, because a cold LibreOffice or Chromium on a loaded two-core machine needs most of it.
PATIENCE = 90.0


def wait_for(condition, what="the condition", timeout=PATIENCE, every=None):
    """Return the first true value of `condition()`, or raise TimeoutError naming `what`.

    Without `every`, it asks less and less often, so that asking doesn't starve what it waits for.
    """
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        if waited > timeout:
            raise TimeoutError(f"waited {timeout:g} s for {what}")
        time.sleep(every or min(0.05 + waited * 0.3, 0.3))
    return value
