"""The catalogue of scripted tasks, by name."""

from tests.desktop.tasks import galculator, mousepad

TASKS = {task.name: task for module in (mousepad, galculator) for task in module.TASKS}
