"""What each demonstration entered and did, as a table with a row for each. A value may be known only by its digest."""

from collections.abc import Mapping, Sequence

from deskwise.privacy.text import SCRUBBED
from deskwise.schemas.evidence import Demonstration
from deskwise.schemas.names import fold_label
from deskwise.sinks.routines.units import UnitKey, units_of

LONGEST_VALUE = 200
"""A longer text is prose, which no rule names."""


class Observations:
    def __init__(self, tasks: Sequence[Demonstration], readable: Mapping[str, str]) -> None:
        """`tasks` are oldest first. `readable` has the values of digests that no task discloses."""
        known = {**readable, **{each.digest: each.text for task in tasks for each in task.disclosed}}
        self._texts: dict[str, str] = {}
        self._values = [self._entered(task, known) for task in tasks]
        self._done = [{unit.key for unit in units_of(task.plan.steps)} for task in tasks]
        self._origins = [
            {fold_label(step.enters): self._key(step.copied_from) for step in task.plan.steps if step.enters}
            for task in tasks
        ]

    def _key(self, text: str | None) -> str | None:
        if not text or len(text) > LONGEST_VALUE or SCRUBBED.search(text):
            return None
        key = " ".join(text.casefold().split())
        self._texts[key] = text
        return key

    def _entered(self, task: Demonstration, known: Mapping[str, str]) -> dict[str, str | None]:
        values = {fold_label(each.name): self._key(each.example) for each in task.parameters}
        for each in task.digests:
            values[fold_label(each.parameter)] = self._key(known.get(each.digest)) or each.digest
        return values

    def values(self, parameter: str) -> list[str | None]:
        name = fold_label(parameter)
        return [values.get(name) for values in self._values]

    def origins(self, parameter: str) -> list[str | None]:
        name = fold_label(parameter)
        return [origins[name] for origins in self._origins if name in origins]

    def done(self, unit: UnitKey) -> list[bool]:
        return [unit in done for done in self._done]

    def texts(self, values: Sequence[str]) -> tuple[str, ...] | None:
        """None unless all can be read."""
        return tuple(self._texts[value] for value in values) if set(values) <= self._texts.keys() else None
