"""The key that all tasks of one job share: the same commit, on the same screen, to the same kind of thing.

It comes from the task alone, so that the order in which tasks arrive can't matter. The way to the form, the order of
its fields and their values are left out. All that could turn a job into its opposite is kept.
"""

import re
from collections.abc import Iterator, Sequence

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.schemas.names import derive_id, fold_label
from deskwise.schemas.sentences import SHORTCUTS
from deskwise.screen import words
from deskwise.stream_processors.annotation.commits import command_of
from deskwise.stream_processors.assembly import meanings

_SIDES = re.compile(
    r"\b(?:approv|reject|accept|declin|den[iy]|grant|revok|enabl|disabl|(?:de)?activat|inactive\b|active\b|(?:un)?lock"
    r"|(?:un)?block|(?:un)?subscrib|(?:un)?publish|ascending|descending|increas|decreas|genehmig|ablehn|abgelehnt)"
    r"|批准|拒绝|同意|驳回|启用|禁用"
)
"""Words of which there is an opposite."""
_GOES_ON = re.compile(r"\s*(?:and|&|und|et)\s+(?:add another|continue.*|close|new|next|exit|view|neu|schließen)$")
_STANDARD = frozenset(map(str.lower, SHORTCUTS.values())) - {"delete", "new", "open", "close"}


def job_key(steps: Sequence[Step], *, screens: bool = True) -> str:
    """`steps` have their commits marked. Without `screens`, the names of the fields stand in for those of screens."""
    steps = [step for step in steps if not step.copies]
    commits = [at for at, step in enumerate(steps) if step.irreversible]
    filled = [at for at, step in enumerate(steps) if meanings.fills(step)]
    if not (filled or (commits and any(map(meanings.picks_record, steps)))):
        return derive_id(list(_deeds(steps, screens)))
    start = min(filled[:1] + commits[:1])
    end = next((at for at in commits if at >= start), len(steps) - 1)
    way, form, commit = steps[:start], steps[start:end], steps[end]
    name = _plain(meanings.name_of(commit)) if commits else ""
    creates = any(map(meanings.creates, way)) or words.says(commit.screen or "", words.CREATES)
    changes = not creates and any(meanings.picks_record(step) or meanings.opens_form(step) for step in (*way, commit))
    fields = [step for step in steps if meanings.fills(step)]
    screen = commit.screen if screens else None
    # In a dialog of settings each field is a job of its own, and so is a box that is all that a task changes.
    by_field = not (commits and screen) or (not (creates or changes) and bool(words.SETTINGS.search(screen or "")))
    only_ticks = not name and not creates and all(map(meanings.ticks, fields))
    is_blind_log = screens and screen is None and commits and not any(step.effects for step in steps)
    if is_blind_log and (name or creates):
        by_field = False
    telling = {
        _field(step)
        for step in fields
        if by_field or only_ticks or (changes and (step.ticked is False or _SIDES.search(_said(step))))
    }
    sides = {_said(step) for step in form if command_of(step) and _SIDES.search(_said(step))}
    if changes:
        sides |= {_said(step) for step in fields if step.role == Role.OPTION and _SIDES.search(_said(step))}
    commands = _commands(way, screen, changes, blind=bool(is_blind_log))
    later = [_plain(meanings.name_of(step)) for step in steps[end + 1 :] if step.irreversible]
    return derive_id(
        name, fold_label(screen or ""), changes, commands, sorted(telling | sides), list(filter(None, later))
    )


def _said(step: Step) -> str:
    return fold_label((step.command if step.action == "key" else step.target) or "")


def _field(step: Step) -> str:
    return fold_label(step.enters) if step.enters else f"{_said(step)}={step.ticked is not False}"


def _plain(name: str) -> str:
    """Empty for a commit that says no more than Enter does."""
    name = _GOES_ON.sub("", name)
    return "" if name in words.ACCEPTS | words.SAVES | words.CREATES | words.CHANGES or name == "save changes" else name


def _commands(way: Sequence[Step], screen: str | None, changes: bool, *, blind: bool) -> list[str]:
    """Those before the form that say more of the job than the name of its screen does."""
    told = set(re.findall(r"\w+", (screen or "").lower()))
    last = max((at for at, step in enumerate(way) if command_of(step) is not None), default=None)
    names = []
    for at, step in enumerate(way):
        name = fold_label(command_of(step) or (step.target if command_of(step) == "" else None) or "")
        if not name or meanings.only_looks(step) or meanings.opens_menu(step):
            continue
        on_record = changes and at == last and any(map(meanings.picks_record, way[: at + 1]))
        if screen is None:
            keeps = meanings.opens_form(step) or at == last if blind else not meanings.navigates(step)
        elif meanings.opens_form(step) or set(re.findall(r"\w+", name)) <= told:
            keeps = False
        else:
            opens = at == last and meanings.shows(step, EffectKind.DIALOG_OPENS, EffectKind.SCREEN_SHOWS)
            decides = words.says(name, words.COMMITS) and not (step.action == "key" or meanings.navigates(step))
            keeps = on_record or decides or bool(_SIDES.search(name)) or (meanings.takes_effect(step) and not opens)
        if keeps:
            names.append(name)
    return names


def _deeds(steps: Sequence[Step], screens: bool) -> Iterator[str]:
    """For work with no form, in its order: each command, by the name that its menu item, button and shortcut share."""
    menus: list[str] = []
    for step in steps:
        name = fold_label(command_of(step) or step.target or step.text or "")
        if meanings.opens_menu(step):
            menus += [] if name in words.MENUS or step.action == "right_click" else [name]
            continue
        if meanings.writes(step):
            function = re.match(r"=([A-Za-z]+)\(", step.text or "")
            yield f"write {function[1].lower() if function else ''}"
        elif step.action == "drag" and meanings.takes_effect(step):
            yield f"drag {'' if step.enters else name} {fold_label(step.text or '')}"
        elif step.irreversible and not meanings.saves(step) and step.role != Role.MENU_ITEM:
            yield f"{name} on {fold_label(step.screen or '') if screens else ''}"
        elif step.role in (Role.ITEM, Role.TAB) and not step.enters:
            yield name
        elif step.action == "key" and command_of(step) is None:
            yield from [name] * meanings.takes_effect(step)
        elif command_of(step) is not None and not (meanings.only_looks(step) or meanings.navigates(step)):
            state = " off" if step.ticked is False else ""
            yield " > ".join([*([] if name in _STANDARD else menus), name]) + state
        elif step.ticked is not None:
            yield " > ".join([*menus, name]) + ("" if step.ticked else " off")
        menus = []
