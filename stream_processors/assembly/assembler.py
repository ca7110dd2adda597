"""Turns one stream's annotated segments into evidence, a piece for each task. Free of transport and of clocks.

A host keeps an `AssemblyState` for each stream and feeds it segments in order with `advance`. Each segment has all
open steps cut anew, so a task is given out as soon as it looks whole, and revised or withdrawn if more of it follows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from deskwise.schemas.annotated import AnnotatedSegment
from deskwise.schemas.entry import Plan
from deskwise.schemas.evidence import Demonstration, Withdrawal
from deskwise.schemas.names import derive_id
from deskwise.schemas.segment import part_id
from deskwise.schemas.texts import texts_of
from deskwise.schemas.wire import VERSION, Decoder
from deskwise.stream_processors.assembly import clipboard, meanings
from deskwise.stream_processors.assembly.commits import with_commits
from deskwise.stream_processors.assembly.cutting import CutTask, cut_tasks
from deskwise.stream_processors.assembly.demonstrations import AssembledTask, demonstration_of
from deskwise.stream_processors.assembly.habits import Habits
from deskwise.stream_processors.assembly.job_keys import job_key
from deskwise.stream_processors.assembly.trimming import trimmed
from deskwise.stream_processors.assembly.work import WorkStep, work_of

LONGEST_PAUSE = 4 * 3600
"""Seconds after which unfinished work counts as abandoned. It outlasts a lunch and a meeting."""
MOST_OPEN_STEPS = 400
"""Of all applications together. Past this the oldest go, which bounds a stream's state at about 1 MB."""
_SESSIONS_REMEMBERED = 64

AppGroups = Sequence[Sequence[str]]
Assembled = AssembledTask | Withdrawal


@dataclass(slots=True)
class GivenTask:
    """Evidence that was given out for steps that are still open."""

    id: str
    app: str
    thread: str
    content: str


@dataclass(slots=True)
class OpenWork:
    """One session's steps that may still become, or extend, a task."""

    session: str = ""
    threads: dict[str, list[WorkStep]] = field(default_factory=dict)
    """By application."""
    segments: dict[str, Demonstration] = field(default_factory=dict)
    """Those that the steps are from, without their steps."""
    parts: dict[str, int] = field(default_factory=dict)
    """How many ids each of those has given to tasks."""
    given: dict[str, GivenTask] = field(default_factory=dict)
    """By anchor."""
    copy: list[WorkStep] = field(default_factory=list)
    pasted: bool = False
    last_at: float = 0

    @property
    def text(self) -> str:
        """All that its steps hold of what was seen or entered."""
        steps = [*self.copy, *(one for steps in self.threads.values() for one in steps)]
        whole = [each for one in steps for each in (one, one.fetched_by) if each]
        parts = [(each.step, each.element, [(value.parameter, value.text) for value in each.values]) for each in whole]
        return "\0".join(texts_of(parts))


@dataclass(slots=True)
class AssemblyState:
    v: int = VERSION
    heard_at: float = 0
    """The host's own clock at the last segment. The host sets it."""
    seen: dict[str, int] = field(default_factory=dict)
    """The last sequence number of each recent session."""
    habits: Habits = field(default_factory=Habits)
    open: OpenWork = field(default_factory=OpenWork)
    before_provisional: OpenWork | None = None
    provisional: str | None = None
    """The id of the last segment, if a fuller one may take its place."""


decode_state: Decoder[AssemblyState] = Decoder("assembler state", AssemblyState)


def encode_state(state: AssemblyState) -> bytes:
    return decode_state.adapter.dump_json(state, exclude_defaults=True)


def forget_open_work(state: AssemblyState) -> None:
    """Leaves nothing in `state` that was seen or entered."""
    state.open, state.before_provisional, state.provisional = OpenWork(), None, None


def advance(state: AssemblyState, annotated: AnnotatedSegment, groups: AppGroups = ()) -> list[Assembled]:
    """Folds one segment into `state`. A duplicate changes nothing. Something always stands for the segment's id."""
    content, session = annotated.content, annotated.session
    if content.rank[0] <= state.seen.get(session, -1):
        return []
    state.seen.pop(session, None)
    state.seen = dict([*state.seen.items(), (session, content.rank[0])][-_SESSIONS_REMEMBERED:])
    stale: list[GivenTask] = []
    if state.provisional == content.id and state.before_provisional:
        stale, state.open = list(state.open.given.values()), state.before_provisional
        state.open.given = {key: replace(given, content="") for key, given in state.open.given.items()}
    elif state.open.session != session:
        state.open = OpenWork(session)
    state.provisional = content.id if annotated.provisional else None
    state.before_provisional = _copy(state.open) if annotated.provisional else None

    found: list[Assembled] = []
    if isinstance(content, Demonstration) and content.titled_by == "person":
        state.open = OpenWork(session)
        found.append(AssembledTask(content.model_copy(update={"job": job_key(content.plan.steps)}), annotated.values))
    elif isinstance(content, Demonstration):
        found += _assemble(state, annotated, content, groups)
    standing = {_id_of(each) for each in found} | {given.id for given in state.open.given.values()}
    gone = {given.id: given.app for given in stale} | ({} if annotated.logged else {content.id: content.app})
    found += [_withdrawal(key, app, content) for key, app in gone.items() if key not in standing]
    if annotated.ending == "stop":
        forget_open_work(state)
    return found


def _id_of(found: Assembled) -> str:
    return found.id if isinstance(found, Withdrawal) else found.demonstration.id


def _withdrawal(key: str, app: str, cause: Demonstration | Withdrawal) -> Withdrawal:
    return Withdrawal(id=key, app=app, at=cause.at, rank=cause.rank, contributor=cause.contributor)


def _copy(work: OpenWork) -> OpenWork:
    threads = {app: list(steps) for app, steps in work.threads.items()}
    return replace(work, threads=threads, segments={**work.segments}, parts={**work.parts}, given={**work.given})


def _assemble(
    state: AssemblyState, annotated: AnnotatedSegment, task: Demonstration, groups: AppGroups
) -> list[Assembled]:
    work = state.open
    steps = work_of(annotated, task, work.last_at)
    emptied = {"plan": Plan(cautions=task.plan.cautions), "parameters": (), "elements": (), "shots": ()}
    work.segments[task.id] = task.model_copy(update=emptied)
    found: list[Assembled] = []
    touched: dict[str, None] = {}
    for each in steps:
        app = each.step.app or task.app
        thread = next((group[0] for group in groups if app in group), app)
        if (earlier := work.threads.get(thread)) and each.at - earlier[-1].at > LONGEST_PAUSE:
            found += _give_out(state, thread, task) if thread in touched else []
            _close(work, thread)
        state.habits.note_command(each.step)
        _append(work, thread, each)
        touched[thread], work.last_at = None, each.at
    for thread in touched:
        found += _give_out(state, thread, task)
    _bound(work)
    return found


def _close(work: OpenWork, thread: str) -> None:
    work.threads.pop(thread, None)
    work.given = {key: given for key, given in work.given.items() if given.thread != thread}


def _append(work: OpenWork, thread: str, each: WorkStep) -> None:
    if meanings.pastes(each.step) and each.step.enters and work.copy and (each.step.copied_from or not each.logged):
        if clipboard.is_trip(work.copy, each) and not work.pasted:
            trip = {_place(one) for one in work.copy}
            work.threads = {
                app: [one for one in steps if _place(one) not in trip] for app, steps in work.threads.items()
            }
        each, work.pasted = clipboard.fetched(each, work.copy, first_use=not work.pasted), True
    steps = work.threads.setdefault(thread, [])
    steps.append(each)
    if clipboard.copies(each.step):
        work.copy, work.pasted = clipboard.copying(steps), False


def _place(each: WorkStep) -> str:
    return f"{each.segment}/{each.index}"


def _give_out(state: AssemblyState, thread: str, cause: Demonstration) -> list[Assembled]:
    """What is new or has changed in one application's tasks. Keeps the steps of the last, which may still grow."""
    work = state.open
    steps = work.threads.get(thread, [])
    tasks, unfinished = cut_tasks(with_commits(steps, state.habits))
    before = {key: given for key, given in work.given.items() if given.thread == thread}
    _close(work, thread)
    found: list[Assembled] = []
    for task in tasks:
        anchor, content = _place(task.anchor), derive_id([(_place(one), one.step.irreversible) for one in task.work])
        known = before.pop(anchor, None)
        given = GivenTask(known.id if known else _new_id(work, task), task.anchor.step.app or thread, thread, content)
        if known is None or known.content != content:
            made = demonstration_of(trimmed(task.work, state.habits), task.anchor, work.segments)
            names = {"id": given.id, "ref": given.id, "rank": cause.rank}
            found.append(made._replace(demonstration=made.demonstration.model_copy(update=names)))
        if task is tasks[-1]:
            work.given[anchor] = given
    found += [_withdrawal(given.id, given.app, cause) for given in before.values()]

    live = {_place(one) for one in (*unfinished, *(tasks[-1].work if tasks else ()))}
    settled = {_place(one) for task in tasks[:-1] for one in task.work} - live
    start = next((at for at, one in enumerate(steps) if _place(one) in live), len(steps))
    work.threads[thread] = [one for one in steps[start:] if _place(one) not in settled]
    return found


def _new_id(work: OpenWork, task: CutTask) -> str:
    anchor = task.anchor
    if anchor.logged:  # So a task has one id in every log that holds it.
        return derive_id("logged", work.segments[anchor.segment].ref, anchor.step.app, anchor.at)
    number = work.parts.get(anchor.segment, 0)
    work.parts[anchor.segment] = number + 1
    return part_id(anchor.segment, number)


def _bound(work: OpenWork) -> None:
    while sum(map(len, work.threads.values())) > MOST_OPEN_STEPS:
        thread = max(work.threads, key=lambda app: len(work.threads[app]))
        steps, anchors = work.threads[thread], {key for key, given in work.given.items() if given.thread == thread}
        # A task that was given out stands as it is, so all of it goes at once.
        cut = max([len(steps) // 4, *(at for at, one in enumerate(steps) if _place(one) in anchors)]) + 1
        _close(work, thread)
        work.threads[thread] = steps[cut:]
    work.threads = {app: steps for app, steps in work.threads.items() if steps}
    steps = [*work.copy, *(one for steps in work.threads.values() for one in steps)]
    used = {each.segment for one in steps for each in (one, one.fetched_by) if each}
    work.segments = {key: each for key, each in work.segments.items() if key in used}
    work.parts = {key: count for key, count in work.parts.items() if key in used}
