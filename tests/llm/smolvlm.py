"""A real vision-language model behind a real OpenAI-compatible server: SmolVLM-256M under `transformers serve`."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from deploy.local_stack.ports import free_port
from tests.waiting import wait_for

NAME = "HuggingFaceTB/SmolVLM-256M-Instruct"


@contextmanager
def smolvlm():
    """Yields the settings that choose it."""
    port = free_port()
    program = Path(sys.executable).with_name("transformers")
    command = [
        program,
        "serve",
        NAME,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--device",
        "cpu",
        "--dtype",
        "float32",
    ]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_WAIT_POLICY": "PASSIVE"}
    with (
        tempfile.NamedTemporaryFile("a") as log,
        subprocess.Popen(command, env=os.environ | quiet, stdout=log, stderr=log) as server,
    ):

        def listening():
            assert server.poll() is None, Path(log.name).read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(listening, "the model server", timeout=280, every=0.5)
            yield {"model_url": f"http://127.0.0.1:{port}/v1", "model": NAME, "model_timeout": 900}
        finally:
            server.kill()
