"""Short ways to write evidence for tests."""

from datetime import UTC, datetime, timedelta

from deskwise.schemas.entry import Element, Plan, Step
from deskwise.schemas.evidence import Demonstration, Document, Edit, RunResult
from deskwise.schemas.feedback import Failure, RunStep
from deskwise.sinks.filing import entry_id_of

START = datetime(2026, 1, 1, tzinfo=UTC)


def minute(number):
    return START + timedelta(minutes=number)


def step(text):
    """`Save` is a click, `key:ctrl+s` a shortcut, and `Name=Ann` a typed parameter."""
    if text.startswith("key:"):
        return Step(action="key", text=text[4:], description=f"Press {text[4:]}")
    target, typed, value = text.partition("=")
    if typed:
        return Step(action="type", target=target, text=value, parameter=True, description=f"Fill in {target}")
    return Step(action="click", target=target, description=f"Click {target}", effect=f"{target} opens")


def shown(id, title="Find text", steps=("Search", "Find", "Search for=total"), at=0, cautions=(), **fields):
    plan = Plan(steps=tuple(map(step, steps)), cautions=cautions)
    elements = [
        Element(label=each.target, role="button", appearance="grey, wide", position="top left", step=number)
        for number, each in enumerate(plan.steps)
        if each.target
    ]
    fields = {"app": "mousepad", "ui_language": "en", "elements": elements, **fields}
    return Demonstration(id=id, ref=id, at=minute(at), title=title, plan=plan, **fields)


def written(id, title="Print a page", steps=("Open the File menu", "Choose Print"), at=0, app="mousepad", **fields):
    plan = Plan(steps=tuple(Step(description=text) for text in steps))
    return Document(id=id, ref=id, app=app, at=minute(at), title=title, plan=plan, **fields)


def ran(
    run_id, used, outcome="success", at=10, by="verifier", reason="", steps=(), stop=None, kind="knowledge", **fields
):
    return RunResult(
        id=fields.pop("id", f"{run_id}:{entry_id_of(used)}"),
        app=used.app,
        at=minute(at),
        entry_id=entry_id_of(used),
        run_id=run_id,
        task=used.title,
        outcome=outcome,
        verified_by=by,
        steps=tuple(RunStep(action="click", target=target) for target in steps),
        failure=Failure(step=stop, reason=reason, kind=kind) if outcome == "failure" else None,
        **fields,
    )


def edited(of, at=20, **fields):
    return Edit(id=f"edit-{at}-{entry_id_of(of)}", app=of.app, at=minute(at), entry_id=entry_id_of(of), **fields)


THREE_TASKS = [
    shown("find", "Find text in the document", ("Search", "Find", "Search for=total", "key:enter")),
    shown("wrap", "Turn on Word Wrap", ("Document", "Word Wrap"), at=1),
    shown("sort", "Sort Ascending", ("Data", "Sort Ascending"), at=2, app="libreoffice-calc"),
]
