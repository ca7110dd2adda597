"""The half of the applications that gives first-contact figures. Don't develop Deskwise on these."""

from benchmarks.unfamiliar.held_out import appbuilder, eqonomize, osmo, planner, roundup

TASKS = [task for module in (planner, osmo, eqonomize, roundup, appbuilder) for task in module.TASKS]
