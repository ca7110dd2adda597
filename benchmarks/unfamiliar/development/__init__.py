"""The half of the applications that Deskwise is developed on."""

from benchmarks.unfamiliar.development import django_admin, homebank, sqlitebrowser, trac, tryton

TASKS = [task for module in (homebank, tryton, sqlitebrowser, django_admin, trac) for task in module.TASKS]
