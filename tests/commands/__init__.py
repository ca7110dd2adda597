"""Runs `deskwise` as a user does, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.waiting import PATIENCE, wait_for

DESKWISE = [str(Path(sys.executable).with_name("deskwise"))]


def deskwise(*arguments, env=None, status=0, input=""):
    """Runs a command to its end, and checks its exit status unless that is None."""
    command = [*DESKWISE, *map(str, arguments)]
    done = subprocess.run(command, env={**os.environ, **(env or {})}, input=input, capture_output=True, text=True)
    assert status in (None, done.returncode), f"{arguments} exited with {done.returncode}: {done.stderr}"
    return done


def deskwise_json(*arguments, env=None):
    return json.loads(deskwise(*arguments, "--json", env=env).stdout)


@contextmanager
def running(*arguments, env=None, stdout=None):
    """Yields a long-running command once it is ready, and stops it with SIGINT. `log()` gives its stderr."""
    with tempfile.NamedTemporaryFile("a") as log:
        command = [*DESKWISE, *map(str, arguments)]
        environment = {**os.environ, **(env or {})}
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=log)
        process.log = Path(log.name).read_text

        def ready():
            assert process.poll() is None, f"{arguments} exited with {process.returncode}: {process.log()}"
            return any(line.startswith("ready") for line in process.log().splitlines())

        try:
            wait_for(ready, f"{arguments} to be ready", timeout=180)
            yield process
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                assert process.wait(PATIENCE) == 0, process.log()
        finally:
            process.kill()
            process.wait()
