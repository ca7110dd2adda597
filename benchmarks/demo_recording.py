"""Records the demo's recording anew: three unlabelled tasks in Mousepad, on the test desktop."""

import shutil
import tempfile
from pathlib import Path

from deskwise.commands.demo import RECORDING
from tests.desktop import TASKS, Desktop
from tests.desktop.recording import IDLE, record_tasks

if __name__ == "__main__":
    tasks = [TASKS[f"mousepad-{name}"] for name in ("uppercase", "replace", "line-numbers")]
    with tempfile.TemporaryDirectory() as folder, Desktop(size=(1280, 800)) as desktop:
        made = Path(folder, "recording")
        record_tasks(desktop, tasks, {made: {"DESKWISE_IDLE": str(IDLE)}}, pace=0.7)
        shutil.rmtree(RECORDING, ignore_errors=True)
        shutil.copytree(made, RECORDING)
