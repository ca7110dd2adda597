"""The sets of scripted tasks. Each is imported only when it is asked for."""

import importlib

SETS = {
    "familiar": "tests.desktop.tasks",
    "small": "tests.desktop.tasks.depot",
    "development": "benchmarks.unfamiliar.development",
    "held_out": "benchmarks.unfamiliar.held_out",
}


def catalogue(name):
    """A set's tasks, by name."""
    tasks = importlib.import_module(SETS[name]).TASKS
    return tasks if isinstance(tasks, dict) else {task.name: task for task in tasks}
