"""The half of the applications that Deskwise is developed on."""

from benchmarks.unfamiliar.development import (
    ant_design,
    django_admin,
    element_plus,
    gnucash,
    homebank,
    ktimetracker,
    react_admin,
    sqlitebrowser,
    trac,
    tryton,
    wagtail,
)

_DESKTOP = (homebank, tryton, gnucash, sqlitebrowser, ktimetracker)
_WEB = (django_admin, trac, wagtail, react_admin, ant_design, element_plus)
TASKS = [task for module in (*_DESKTOP, *_WEB) for task in module.TASKS]
