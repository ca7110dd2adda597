"""The processes of one desktop, which end with it even if the test run is killed."""

import contextlib
import os
import signal
import subprocess

import psutil

# Each input line lists the live process groups. Its input closes when we exit, however we exit.
_KEEPER = """
while read -r line; do groups=$line; done
[ -z "$groups" ] || { kill -s TERM -- $groups; sleep 1; kill -s KILL -- $groups; rm -rf -- "$0"; } 2>/dev/null
"""


class Processes:
    def __init__(self, folder):
        self._running = []
        self._keeper = subprocess.Popen(
            ["sh", "-c", _KEEPER, folder], stdin=subprocess.PIPE, text=True, start_new_session=True
        )

    def start(self, command, **options):
        process = subprocess.Popen([str(word) for word in command], start_new_session=True, **options)
        self._running.append(process)
        self._tell_keeper()
        return process

    def stop(self, process):
        """Kill a process, its group, and descendants that left the group."""
        if process not in self._running:
            return
        descendants = []
        if process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                descendants = psutil.Process(process.pid).children(recursive=True)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        for descendant in descendants:
            with contextlib.suppress(psutil.NoSuchProcess):
                descendant.kill()
        process.wait()
        self._running.remove(process)
        self._tell_keeper()

    def close(self):
        first, *others = self._running or [None]
        for process in reversed(others):
            self.stop(process)
        if first:  # The X server removes its socket only when it may exit in order.
            first.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                first.wait(10)
            self.stop(first)
        self._keeper.stdin.close()
        self._keeper.wait()

    def _tell_keeper(self):
        print(*(-process.pid for process in self._running), file=self._keeper.stdin, flush=True)
