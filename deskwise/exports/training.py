"""Training samples: seven kinds for each step of a task, and questions with answers from failed runs."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import PurePath
from typing import Literal, NamedTuple

from pydantic import Field

from deskwise.exports.folder import ExportFolder, slug
from deskwise.exports.wording import instruction
from deskwise.schemas.entry import Entry, Step
from deskwise.schemas.evidence import Demonstration, HowTo, RunResult
from deskwise.schemas.feedback import Outcome, Verifier
from deskwise.schemas.wire import Record, Value, encode
from deskwise.sinks import runs
from deskwise.sinks.stores.contract import Selection, Store, each_entry

Kind = Literal[
    "progress", "state_summary", "effect_prediction", "reflection", "state_verification", "intent", "next_action", "qa"
]

_HISTORY_STEPS = 10
"""A sample repeats only the latest steps, so that a task's samples grow no faster than the task."""


class NextAction(Value):
    action: str | None
    target: str | None
    text: str | None


class Sample(Record):
    kind: Kind
    task: str
    app: str
    entry_id: str | None
    run_id: str | None = None
    outcome: Outcome
    verified_by: Verifier | None = Field(None, description="Of a failed run.")
    step: int | None = None
    history: tuple[str, ...] = Field((), description="The steps just before this one.")
    images: tuple[str, ...] = Field((), description="Paths from the samples' folder.")
    question: str
    answer: str
    next_action: NextAction | None = None


class _Trajectory(NamedTuple):
    task: str
    app: str
    entry_id: str | None
    steps: Sequence[Step]
    last_image: str | None = None
    run_id: str | None = None
    failed: RunResult | None = None


def write_training(store: Store, folder: ExportFolder, name: str) -> int:
    within, count = f"{slug(PurePath(name).stem, 50) or 'samples'}-images", 0
    with folder.open(name) as file:
        for trajectory in chain(_successes(store), _failures(store)):
            hashes = [*(step.image for step in trajectory.steps), trajectory.last_image]
            names = [folder.add_image(store, hash, within) for hash in hashes]
            for sample in _samples(trajectory, [each and f"{within}/{each}" for each in names]):
                file.write(encode(sample) + b"\n")
                count += 1
    return count


def _successes(store: Store) -> Iterator[_Trajectory]:
    """Each active entry as it now stands, edits included, and each verified run that did its task."""
    for entry in each_entry(store, Selection("active")):
        shown = [filed.evidence for filed in store.evidence_of([entry.id]) if isinstance(filed.evidence, HowTo)]
        shown.sort(key=lambda each: each.id)
        lead = next((each for each in shown if each.plan.steps == entry.plan.steps), None)
        yield _trajectory(entry, entry.title, entry.plan.steps, lead)
        for run in shown:
            if isinstance(run, Demonstration) and run.source == "agent_run" and run.confirmed and run is not lead:
                yield _trajectory(entry, run.title, run.plan.steps, run)


def _trajectory(entry: Entry, task: str, steps: Sequence[Step], shown: HowTo | None) -> _Trajectory:
    run_id = shown.ref if isinstance(shown, Demonstration) and shown.source == "agent_run" else None
    return _Trajectory(
        task, entry.app, entry.id, steps, shown.shots[-1].after if shown and shown.shots else None, run_id
    )


def _failures(store: Store) -> Iterator[_Trajectory]:
    """Once each, without outages, those of deleted entries, and those that retention has cut down to a verdict."""
    results = (filed.evidence for filed in store.scan_evidence() if isinstance(filed.evidence, RunResult))
    failed = [run for run in runs.counted(results) if run.outcome == "failure" and run.task]
    for run in failed:
        if run.entry_id is None or any(row.entry for row in store.rows([run.entry_id]).values()):
            steps = [Step.model_validate(step.model_dump()) for step in run.steps]
            yield _Trajectory(run.task, run.app, run.entry_id, steps, None, run.run_id, run)


def _samples(trajectory: _Trajectory, images: list[str | None]) -> Iterator[Sample]:
    failed, told = trajectory.failed, [instruction(step) for step in trajectory.steps]

    def sample(kind: Kind, question: str, answer: str, at: int | None, seen: Sequence[str | None] = ()) -> Sample:
        step = trajectory.steps[at] if at is not None and kind == "next_action" else None
        return Sample(
            kind=kind,
            task=trajectory.task,
            app=trajectory.app,
            entry_id=trajectory.entry_id,
            run_id=trajectory.run_id,
            outcome="failure" if failed else "success",
            verified_by=failed.verified_by if failed else None,
            step=at,
            history=tuple(told[max(0, at - _HISTORY_STEPS) : at]) if at else (),
            images=tuple(filter(None, seen)),
            question=question,
            answer=answer,
            next_action=step and NextAction(action=step.action, target=step.target, text=step.text),
        )

    for at, done in enumerate(told):
        answers = _after_failure(trajectory, failed, told, at) if failed else _after_success(trajectory, told, at)
        before, both = images[at : at + 1], images[at : at + 2]
        yield sample("progress", "How far has the task come?", answers.progress, at, before)
        yield sample("state_summary", "What is the state of the application?", _state(trajectory, told, at), at, before)
        yield sample("effect_prediction", f"What will this step lead to? {done}", answers.effect, at, before)
        yield sample("reflection", f"Was this the right step? {done}", answers.reflection, at, both)
        yield sample(
            "state_verification", f"Is the task complete after this step? {done}", answers.verification, at, both
        )
        yield sample("intent", f"What was this step for? {done}", answers.intent, at, before)
        if not failed:
            yield sample("next_action", "What is the next action?", done, at, before)
    if failed and failed.failure and (reason := failed.failure.reason.strip()):
        where = f"in {trajectory.app}: {trajectory.task}"
        yield sample("qa", f"Why did an attempt at this task fail {where}", reason, None)
        if (stop := failed.failure.step) is not None and stop < len(told):
            answer = f"An attempt failed at this step: {told[stop]}. The cause: {reason}"
            yield sample(
                "qa", f"What should be watched out for in this task {where}", answer, stop, images[stop : stop + 1]
            )


class _Answers(NamedTuple):
    progress: str
    effect: str
    reflection: str
    verification: str
    intent: str


def _state(trajectory: _Trajectory, told: list[str], at: int) -> str:
    step = trajectory.steps[at]
    parts = [f"{step.app or trajectory.app} is in front"]
    parts += [f"the “{step.window}” dialog is open"] * bool(step.window)
    if at:
        effect = trajectory.steps[at - 1].effect
        parts.append(f"the last step's result: {effect}" if effect else f"the last step was: {told[at - 1]}")
    return "; ".join(parts if at else [*parts, "nothing has been done yet"])


def _after_success(trajectory: _Trajectory, told: list[str], at: int) -> _Answers:
    left = len(told) - at - 1
    effect = trajectory.steps[at].effect or (f"It prepares for: {told[at + 1]}" if left else "It completes the task.")
    return _Answers(
        progress=f"{at} of {len(told)} steps are done.",
        effect=effect,
        reflection=f"Yes, it is step {at + 1} of a route that completes the task. {effect}",
        verification=f"No, {left} more {'steps are' if left > 1 else 'step is'} needed." if left else "Yes.",
        intent=f"To get to the next step: {told[at + 1]}" if left else f"To complete the task: {trajectory.task}",
    )


def _after_failure(trajectory: _Trajectory, run: RunResult, told: list[str], at: int) -> _Answers:
    """None of the run's steps is called right, since nothing shows that it was."""
    stop = run.failure.step if run.failure else None
    cause = f" The cause: {run.failure.reason.strip()}" if run.failure and run.failure.reason.strip() else ""
    if stop is None or stop >= len(told):
        effect, reflection = "It is part of an attempt that fails.", "Unknown: the attempt failed, at no known step."
    elif at < stop:
        effect, reflection = f"The attempt fails later, at step {stop + 1}.", f"Unknown: step {stop + 1} failed."
    elif at == stop:
        effect, reflection = "It fails.", "No, this is where the attempt failed."
    else:
        effect, reflection = "It doesn't save the attempt.", f"No, the attempt had failed at step {stop + 1}."
    return _Answers(
        progress=f"{at} {'step has' if at == 1 else 'steps have'} been taken, and the task is not complete.",
        effect=effect + cause,
        reflection=reflection + cause,
        verification="No." + cause,
        intent=f"It was meant to serve the task: {trajectory.task}",
    )
