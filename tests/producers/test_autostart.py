import os
import plistlib
from pathlib import Path

from defusedxml import ElementTree

from deskwise.producers.autostart import launcher
from tests.commands import deskwise

ARGUMENTS = ["up", '--allow=title:50% "$off" <now>']


def test_install_and_remove_a_systemd_unit(tmp_path):
    fake = tmp_path / "systemctl"
    fake.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n')
    fake.chmod(0o700)
    env = {"XDG_CONFIG_HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    deskwise("autostart", "install", ARGUMENTS[1], "--yes", env=env)
    unit = tmp_path / "systemd/user/deskwise.service"
    assert r'"deskwise" "up" "--allow=title:50%% \"$$off\" <now>"' + "\n" in unit.read_text()
    deskwise("autostart", "remove", env=env)
    assert not unit.exists()
    assert (tmp_path / "calls").read_text() == "--user enable deskwise.service\n--user disable deskwise.service\n"


def test_the_launchd_agent_and_the_windows_task_keep_their_arguments():
    agent = plistlib.loads(launcher(Path("/data"), ARGUMENTS, "darwin").content)
    assert (agent["ProgramArguments"][-2:], agent["EnvironmentVariables"]) == (ARGUMENTS, {"DESKWISE_HOME": "/data"})
    task = ElementTree.fromstring(launcher(Path("/data"), ARGUMENTS, "win32").content)
    assert task.findtext(".//{*}Arguments").endswith(r'up "--allow=title:50% \"$off\" <now>"')
