"""What a stream's earlier work has shown of its applications. It holds only hashes of the interface's own words."""

from dataclasses import dataclass, field

from deskwise.schemas.entry import Step
from deskwise.schemas.names import derive_id

_REMEMBERED = 500


@dataclass(slots=True)
class Habits:
    facts: dict[str, bool] = field(default_factory=dict)
    """The most recently seen last."""

    def note_command(self, step: Step) -> None:
        if step.screen and step.target and step.action == "click" and not step.enters:
            self._note("offers", step.app, step.screen, step.target)

    def offers(self, screen: str | None, step: Step) -> bool:
        """Whether the target of `step` has been clicked on `screen`."""
        return _key("offers", step.app, screen, step.target) in self.facts

    def note_commit(self, step: Step) -> None:
        self._note("commits", step.app, step.screen, step.command or step.target)

    def commits(self, step: Step) -> bool:
        return _key("commits", step.app, step.screen, step.command or step.target) in self.facts

    def _note(self, *fact: str | None) -> None:
        self.facts.pop(key := _key(*fact), None)
        self.facts[key] = True
        if len(self.facts) > _REMEMBERED:
            del self.facts[next(iter(self.facts))]


def _key(*fact: str | None) -> str:
    return derive_id(*fact)[:12]
