"""Short ways to write annotated segments."""

from datetime import UTC, datetime
from itertools import count

from deskwise.schemas.annotated import AnnotatedSegment
from deskwise.schemas.entry import Effect, Plan, Role, Step
from deskwise.schemas.evidence import Demonstration, Shot, Span
from deskwise.schemas.parameters import parameters_of, unique_name


def click(screen, target, role=Role.BUTTON, *effects, **facts):
    effects = tuple(Effect(kind=each) if isinstance(each, str) else each for each in effects)
    return Step(action="click", screen=screen, target=target, role=role, effects=effects, **facts)


def link(screen, target):
    return click(screen, target, Role.LINK, "screen shows")


def record(screen, name):
    return click(screen, f"{{{name}}}", Role.ITEM, "screen shows", enters=name)


def fill(screen, field, value, **facts):
    facts = {"role": Role.FIELD, **facts}
    return Step(action="type", screen=screen, target=field, text=value, parameter=True, enters=field, **facts)


def tick(screen, box, ticked=True, **facts):
    return click(screen, box, Role.CHECK_BOX, ticked=ticked, **facts)


def key(screen, chord, *effects, **facts):
    return Step(action="key", screen=screen, text=chord, effects=tuple(Effect(kind=each) for each in effects), **facts)


def menu(screen, title, item, *effects, **facts):
    return [click(screen, title, Role.MENU, "menu opens"), click(screen, item, Role.MENU_ITEM, *effects, **facts)]


def dialog(title, *steps):
    return [step.model_copy(update={"screen": title, "window": title}) for step in steps]


class Workstation:
    def __init__(self):
        self._seq, self.now = count(1), 1_800_000_000.0

    def segment(self, *steps, app="erp", label=None, pause=20, id=None, **facts):
        """Its steps, which may come in lists, are a second apart."""
        named, taken = [], []
        for step in (one for each in steps for one in (each if isinstance(each, list) else [each])):
            if step.enters:
                taken.append(name := unique_name(step.enters, taken))
                target = f"{{{name}}}" if step.target == f"{{{step.enters}}}" else step.target
                step = step.model_copy(update={"enters": name, "target": target})
            named.append(step)
        seq, started = next(self._seq), self.now + pause
        self.now = started + len(named)
        content = Demonstration(
            id=id or f"segment-{seq}",
            ref="ref",
            app=app,
            at=datetime.fromtimestamp(self.now, UTC),
            rank=(seq, 0),
            title=label or "",
            titled_by="person" if label else "rules",
            plan=Plan(steps=tuple(named)),
            parameters=parameters_of(named),
            shots=tuple(Shot(at=started + at) for at in range(len(named))),
            span=Span(stream="desk", session="s", started_at=started, ended_at=self.now),
        )
        return AnnotatedSegment(stream="desk", session="s", content=content, **{"ending": "idle", **facts})
