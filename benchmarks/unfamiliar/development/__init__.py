"""The half of the applications that Deskwise is developed on."""

from benchmarks.unfamiliar.development import (
    ant_design,
    django_admin,
    gnucash,
    homebank,
    ktimetracker,
    react_admin,
    sqlitebrowser,
    trac,
    tryton,
    wagtail,
)

_MODULES = (
    homebank,
    tryton,
    gnucash,
    sqlitebrowser,
    ktimetracker,
    django_admin,
    trac,
    wagtail,
    react_admin,
    ant_design,
)
TASKS = [task for module in _MODULES for task in module.TASKS]
