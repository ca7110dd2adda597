"""Marks commits with hindsight, across segments: by words and effects, and where those fail, by repetition."""

from collections.abc import Sequence
from itertools import pairwise

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.screen import words
from deskwise.stream_processors.annotation.commits import command_of, mark_commits
from deskwise.stream_processors.assembly import meanings
from deskwise.stream_processors.assembly.habits import Habits
from deskwise.stream_processors.assembly.work import WorkStep

_ROW_FIELDS = 2
"""So many fields must come round again before that is taken for the next task, and not for a correction."""


def with_commits(work: Sequence[WorkStep], habits: Habits) -> list[WorkStep]:
    steps = _marked([each.step for each in work])
    commits = {
        at
        for at, step in enumerate(steps)
        if step.irreversible or _decides(steps, at) or _adds(steps, at) or _is_answered(step)
    }
    commits -= {at for at in commits if _is_refused(steps[at]) or _only_goes_there(steps, at)}
    if work and work[-1].logged and not words.says(meanings.name_of(steps[-1]), words.COMMITS | words.ACCEPTS):
        commits.discard(len(steps) - 1)  # The end of what has been read is no answer of the application's.
    commits |= _by_repetition(work, commits, habits)
    return [
        each if each.step.irreversible == (at in commits) else each.with_step(irreversible=at in commits)
        for at, each in enumerate(work)
    ]


def _marked(steps: Sequence[Step]) -> list[Step]:
    """Values that were cancelled, or left behind, don't make a commit of the next command."""
    ends = [at for at, step in enumerate(steps) if meanings.refuses(step) or _leaves(step)]
    marked: list[Step] = []
    for start, end in pairwise([-1, *ends, len(steps) - 1]):
        marked += mark_commits(steps[start + 1 : end + 2])[: end - start]
    return marked


def _leaves(step: Step) -> bool:
    if step.role != Role.LINK:
        return False
    return meanings.navigates(step.model_copy(update={"irreversible": False}) if step.irreversible else step)


def _only_goes_there(steps: Sequence[Step], at: int) -> bool:
    """A link to a place commits nothing, though its page may have a message. One on a record that is answered may."""
    acts = any(map(meanings.picks_record, steps[max(0, at - 1) : at + 1])) and meanings.shows(
        steps[at], EffectKind.MESSAGE_SHOWS
    )
    stays = not meanings.shows(steps[at], EffectKind.SCREEN_SHOWS)
    return _leaves(steps[at]) and not (acts or stays)


def _is_refused(step: Step) -> bool:
    return any(each.kind == EffectKind.MESSAGE_SHOWS and words.is_error(each.text or "") for each in step.effects)


def _is_answered(step: Step) -> bool:
    """A command that the application confirms in a message."""
    is_command = step.action == "click" and step.role in (Role.BUTTON, Role.LINK) and not step.window
    if not is_command or meanings.shows(step, EffectKind.DIALOG_OPENS, EffectKind.SCREEN_SHOWS):
        return False
    idle = meanings.only_looks(step) or meanings.refuses(step) or meanings.closes(step) or meanings.opens_form(step)
    names_job = step.row or step.enters or words.starts_with_verb(step.target or "")
    return bool(names_job) and not idle and meanings.shows(step, EffectKind.MESSAGE_SHOWS)


def _adds(steps: Sequence[Step], at: int) -> bool:
    """Like `Add` at the foot of the form `Add transaction`, which stays open for the next."""
    step = steps[at]
    if not (at and meanings.creates(step) and meanings.fills(steps[at - 1]) and steps[at - 1].screen == step.screen):
        return False
    return not meanings.shows(step, EffectKind.DIALOG_OPENS) and meanings.name_of(step) in (step.screen or "").lower()


def _decides(steps: Sequence[Step], at: int) -> bool:
    """Like `Approve` on a record that was just opened, when it leads to no question and no form."""
    step = steps[at]
    if step.role in (Role.MENU, Role.MENU_ITEM) or not words.says(meanings.name_of(step), words.COMMITS):
        return False
    if at and all(meanings.shows(steps[at - 1], kind) for kind in (EffectKind.DIALOG_OPENS, EffectKind.MESSAGE_SHOWS)):
        return True  # It answers a question.
    has_subject = meanings.saves(step) or any(map(meanings.picks_record, steps[max(0, at - 3) : at + 1]))
    if not has_subject or meanings.opens_menu(step):
        return False
    later = steps[at + 1 : at + 3]
    asks = any(meanings.name_of(each) in words.ACCEPTS | words.REFUSES or each.irreversible for each in later[:1])
    return not (asks or meanings.shows(step, EffectKind.DIALOG_OPENS) or any(map(meanings.fills, later)))


def field_of(each: WorkStep) -> tuple[str | None, str] | None:
    """The screen and caption of the field that it fills. In a log, a sheet's columns count as a form's fields."""
    is_field = meanings.fills(each.step) or (each.logged and each.step.role == Role.CELL)
    entered = [value.caption for value in each.values if value.parameter.name == each.step.enters]
    return (each.step.screen, entered[0]) if is_field and entered else None


def _by_repetition(work: Sequence[WorkStep], commits: set[int], habits: Habits) -> set[int]:
    """When a form is filled in from its start once more, the command in between committed it."""
    found: set[int] = set()
    filled = [(at, field) for at, each in enumerate(work) if (field := field_of(each))]
    # The typing and the pick of one suggestion are one entry.
    filled = [pair for pair, later in zip(filled, [*filled[1:], None], strict=False) if later != (pair[0] + 1, pair[1])]
    fields: list[tuple[str | None, str]] = []
    for number, (at, field) in enumerate(filled):
        fields.append(field)
        end = filled[number + 1][0] if number + 1 < len(filled) else len(work)
        between = range(at + 1, end)
        coming = [later for _, later in filled[number + 1 : number + 1 + _ROW_FIELDS]]
        steps = [work[n].step for n in between]
        command = next((n for n in between if _may_commit(work[n].step)), None)
        again = fields[0] in coming and set(coming) <= set(fields) and len(coming) >= min(_ROW_FIELDS, len(fields))
        if commits.intersection(between) or any(meanings.refuses(step) for step in steps):
            if command in commits and work[at].logged:
                habits.note_commit(work[command or 0].step)
            fields = []
        elif command is not None and (again or habits.commits(work[command].step)):
            habits.note_commit(work[command].step)
            found.add(command)
            fields = []
        elif work[at].logged and work[at].step.role == Role.CELL:
            # A row of a sheet has no command. It ends where the next begins, or with the column that ended the last.
            column = work[at].step.model_copy(update={"command": field[1]})
            ends = (again and coming[0] == fields[0]) or (not coming and habits.commits(column))
            if ends and len(set(fields)) >= _ROW_FIELDS:
                habits.note_commit(column)
                found.add(at)
                fields = []
    return found


def _may_commit(step: Step) -> bool:
    name = command_of(step)
    is_command = name is not None and (step.action == "click" or step.text == "enter")
    goes_on = meanings.name_of(step) in words.GOES_ON or meanings.only_looks(step) or meanings.closes(step)
    leaves = step.role in (Role.LINK, Role.MENU_ITEM) or meanings.shows(step, EffectKind.DIALOG_OPENS)
    return is_command and not (goes_on or leaves or meanings.name_of(step).startswith("new"))
