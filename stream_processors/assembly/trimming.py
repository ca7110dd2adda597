"""Takes out of a task what was only browsing on the way to it, and values that were entered again."""

from itertools import dropwhile, takewhile

from deskwise.schemas.entry import EffectKind, Role
from deskwise.schemas.names import fold_label
from deskwise.stream_processors.annotation.commits import command_of, is_search
from deskwise.stream_processors.assembly import meanings
from deskwise.stream_processors.assembly.commits import field_of
from deskwise.stream_processors.assembly.habits import Habits
from deskwise.stream_processors.assembly.paths import Path, without_last_command
from deskwise.stream_processors.assembly.work import WorkStep

_LONGEST_BLIND_WAY = 2
"""In commands, where no screen is known that could show which of them led to the form."""
_FRESH_START = 30
"""Seconds. A link that is clicked after so long begins the way anew."""
_ALIGNED = 2
"""Pixels."""


def trimmed(work: Path, habits: Habits) -> list[WorkStep]:
    way = list(takewhile(_is_on_the_way, work[:-1]))
    return _without_superseded([*_direct(way, work[len(way)], habits), *work[len(way) :]])


def _is_on_the_way(each: WorkStep) -> bool:
    step = each.step
    works = meanings.takes_effect(step) and not each.logged
    return not (works or step.irreversible or meanings.fills(step) or meanings.in_document(step) or step.window)


def _direct(way: list[WorkStep], goal: WorkStep, habits: Habits) -> list[WorkStep]:
    if goal.logged and goal.step.screen is None:
        commands = [at for at, each in enumerate(way) if meanings.may_leave(each.step)]
        return way[commands[-_LONGEST_BLIND_WAY] :] if len(commands) > _LONGEST_BLIND_WAY else way
    kept: list[WorkStep] = []
    for each in [*way, goal]:
        step = each.step
        rested = kept and each.at - kept[-1].at >= _FRESH_START and not meanings.picks_record(kept[-1].step)
        if rested and meanings.navigates(step):
            kept = []
        while kept and _is_needless(kept[-1], each, habits):
            kept = without_last_command(kept)
            # A search that led to no record was browsing too.
            while kept and meanings.navigates(step) and _searches(kept[-1]):
                kept.pop()
        kept.append(each)
    # Home and Back only end what came before, and the task begins where they lead.
    return list(dropwhile(lambda each: meanings.only_looks(each.step) and meanings.navigates(each.step), kept[:-1]))


def _searches(each: WorkStep) -> bool:
    return is_search(each.step) or each.step.role == Role.FIELD or each.step.text == "enter"


def _is_needless(earlier: WorkStep, later: WorkStep, habits: Habits) -> bool:
    """Whether `later` would have worked without `earlier`, which came just before it."""
    first, second = earlier.step, later.step
    if meanings.opens_menu(first) or first.role == Role.TAB:
        return False
    if first.screen == second.screen:
        if meanings.picks_record(first) and meanings.picks_record(second):
            return first.enters != second.enters and not (second.modifiers or first.row or second.action == "drag")
        is_here = fold_label(first.target or "") == fold_label(first.screen or "-")
        looked = meanings.navigates(second) and not meanings.picks_record(first) and not first.unfolds
        return (is_here and meanings.navigates(first)) or (looked and not _may_reveal(earlier))
    if meanings.picks_record(first):
        return meanings.navigates(second) and habits.offers(first.screen, second)
    goes_on = meanings.navigates(second) or meanings.opens_menu(second) or meanings.opens_form(second)
    if not (meanings.navigates(first) and goes_on):
        return False
    shown = later.element.shown_from if later.element and later.segment == earlier.segment else None
    already_there = shown is not None and shown <= earlier.index
    return already_there or habits.offers(first.screen, second) or _in_one_bar(earlier, later)


def _may_reveal(each: WorkStep) -> bool:
    """A command or a scroll may have brought the next link into view."""
    step = each.step
    is_command = command_of(step) is not None and step.action == "click" and not meanings.only_looks(step)
    return is_command or step.action == "scroll" or meanings.shows(step, EffectKind.ROWS_CHANGE)


def _in_one_bar(one: WorkStep, other: WorkStep) -> bool:
    """Links of one height, side by side, are those of a navigation bar, which every page has."""
    a, b = one.shot.target, other.shot.target
    if not (a and b and one.step.role == other.step.role and abs(a.height - b.height) <= _ALIGNED):
        return False
    return abs(a.top - b.top) <= _ALIGNED or (abs(a.left - b.left) <= _ALIGNED and abs(a.width - b.width) <= _ALIGNED)


def _without_superseded(work: list[WorkStep]) -> list[WorkStep]:
    """Of two entries into one field, or clicks on one box, with no command between them, the later stands."""
    gone: set[int] = set()
    latest: dict[object, int] = {}
    for at, each in enumerate(work):
        step = each.step
        if command_of(step) is not None and step.action == "click":
            latest.clear()
        is_box = meanings.ticks(step) and step.named and step.ticked is not None
        field = field_of(each) or (is_box and (step.screen, step.command or step.target))
        if not field or step.role == Role.CELL or not (step.named or step.action == "key"):
            continue
        place = (field, step.section, step.column, step.row)
        if (before := latest.get(place)) is not None and _supersedes(each, work[before]):
            gone |= _with_preparation(work, before)
            if is_box and step.ticked != work[before].step.ticked:
                gone.add(at)
                del latest[place]
                continue
        latest[place] = at
    return [each for at, each in enumerate(work) if at not in gone] or work


def _supersedes(later: WorkStep, earlier: WorkStep) -> bool:
    """Within a recorded segment the annotator has decided, and it saw whether two fields only share a caption."""
    if later.segment == earlier.segment and not later.logged:
        return False
    same = later.segment == earlier.segment and later.step.enters and later.step.enters == earlier.step.enters
    return not same


def _with_preparation(work: list[WorkStep], at: int) -> set[int]:
    step = work[at].step
    names = {step.command, step.target, *(value.caption for value in work[at].values)} - {None}

    def prepares(n: int) -> bool:
        other = work[n].step
        focuses = other.role in (Role.FIELD, Role.TEXT_AREA, Role.DROP_DOWN) and other.target in names
        return focuses or other.text == "ctrl+a" or bool(step.enters and other.enters == step.enters)

    return {at, *takewhile(prepares, range(at - 1, -1, -1))}
