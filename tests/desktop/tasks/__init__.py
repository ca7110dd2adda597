"""The catalogue of scripted tasks, by name."""

from tests.desktop.tasks import erp, featherpad, galculator, libreoffice, mousepad, stockroom

_MODULES = (mousepad, galculator, stockroom, erp, libreoffice, featherpad)
TASKS = {task.name: task for module in _MODULES for task in module.TASKS}
