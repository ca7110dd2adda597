"""Starts the recorder at login: a systemd user unit, a launchd agent, or a scheduled task on Windows."""

import getpass
import os
import plistlib
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import platformdirs

from deskwise.producers.private_files import write_private
from deskwise.schemas.errors import DeskwiseError

# Exit 2 is a bad setting or withdrawn consent, which starting again won't cure.
_UNIT = """[Unit]
Description=Deskwise recorder
PartOf=graphical-session.target
After=graphical-session.target

[Service]
Environment={home}
ExecStart={command}
Restart=on-failure
RestartSec=5
RestartPreventExitStatus=2

[Install]
WantedBy=graphical-session.target
"""
# By default a task stops after three days, and doesn't run on battery.
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="user"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>10</Count></RestartOnFailure>
  </Settings>
  <Actions Context="user"><Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec></Actions>
</Task>
"""


class Launcher(NamedTuple):
    path: Path
    content: bytes
    enable: list[str]
    disable: list[str]


def _unit_word(word: str) -> str:
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("%", "%%")):
        word = word.replace(special, escaped)
    return f'"{word}"'


def launcher(home: Path, arguments: list[str], platform: str = sys.platform) -> Launcher:
    """What runs `deskwise ARGUMENTS` at login."""
    home = home.absolute()
    command = [sys.executable, "-m", "deskwise", *arguments]
    if platform == "darwin":
        agent = {
            "Label": "app.deskwise.recorder",
            "ProgramArguments": command,
            "EnvironmentVariables": {"DESKWISE_HOME": str(home)},
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": 60,
            "LimitLoadToSessionType": "Aqua",
        }
        return Launcher(Path.home() / "Library/LaunchAgents/app.deskwise.recorder.plist", plistlib.dumps(agent), [], [])
    if platform == "win32":
        # A task can't set a variable, and pythonw opens no console.
        start = f"import os; os.environ['DESKWISE_HOME'] = {str(home)!r}; from deskwise.cli import main; main()"
        task = _TASK.format(
            user=escape(getpass.getuser()),
            program=escape(str(Path(sys.executable).with_name("pythonw.exe"))),
            arguments=escape(subprocess.list2cmdline(["-c", start, *arguments])),
        )
        path, name = home / "autostart.xml", ["/TN", f"Deskwise for {getpass.getuser()}", "/F"]
        create = ["schtasks", "/Create", *name, "/XML", str(path)]
        return Launcher(path, task.encode("utf-16"), create, ["schtasks", "/Delete", *name])
    words = " ".join(map(_unit_word, command)).replace("$", "$$")
    unit = _UNIT.format(home=_unit_word(f"DESKWISE_HOME={home}"), command=words)
    path = platformdirs.user_config_path() / "systemd/user/deskwise.service"
    enable, disable = (["systemctl", "--user", verb, path.name] for verb in ("enable", "disable"))
    return Launcher(path, os.fsencode(unit), enable, disable)


def _run(command: list[str]) -> None:
    try:
        if command:
            subprocess.run(command, check=True, capture_output=True, text=True, errors="replace")
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        cause = " ".join(getattr(error, "stderr", "it isn't installed").split())
        raise DeskwiseError(f"{command[0]} failed: {cause}; use your desktop's own start-up settings") from None


def install(it: Launcher) -> None:
    write_private(it.path, it.content)
    try:
        _run(it.enable)
    except DeskwiseError:
        it.path.unlink()
        raise


def remove(it: Launcher) -> bool:
    """Whether it was installed."""
    if not it.path.exists():
        return False
    _run(it.disable)
    it.path.unlink()
    return True
