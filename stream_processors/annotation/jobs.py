"""Names a job on a kind of thing, like `Create a customer`, from a phase's commands and the names of its screens."""

import re
from itertools import chain

from deskwise.schemas.sentences import listed
from deskwise.screen import words
from deskwise.screen.labels import HAN
from deskwise.screen.words import lowered
from deskwise.stream_processors.annotation.phases import Phase

_SAY_NOTHING = words.ACCEPTS | words.SAVES | {"select", "view", "open", "show", "manage", "browse"}
_SELECTED = re.compile(r"(?i) selected(?: (?:items?|entry|entries|objects?))?$")
_KEY_COLUMN = re.compile(r"(?i)\b(?:name|title|summary|subject|description|reference|code|number|no|id|record)\b")
_NAMED_FIELDS = 2  # An edit of so few fields is told by them.
_PARTICLES = ("in", "out", "on", "off", "up", "down", "as", "to", "all")


def job_of(phase: Phase, language: str | None) -> str | None:
    """None for a command that acts on no record and commits no form, or whose words aren't understood."""
    if not (phase.commit or (phase.path and (phase.record or phase.filled))):
        return None
    opener, commit = phase.path[-1] if phase.path else "", phase.commit or ""
    plain = words.says(commit, words.ACCEPTS | words.SAVES) or commit.lower() in ("submit", "submit changes", "提交")
    # The commit says what was done, unless it is as plain as Save. Then what opened its form does.
    said = [*([] if plain else [commit]), opener, phase.dialog or "", phase.form or ""]
    if language not in ("en", None) or not all(re.fullmatch(r"[ -~’…]*", text) for text in (opener, commit)):
        return _in_its_own_words(phase, said, commit)
    command = next((text for text in said if _verb(text)), None)
    if command and " " in command and command.split()[1].lower() in _PARTICLES and not words.says(command, words.SAVES):
        return lowered(command).capitalize()
    verb = _verb(command) if command else _implied_verb(phase, said)
    thing = _thing_of(phase, [text for text in (command or "", *said) if text.capitalize() != verb])
    if verb is None:
        if commit and not plain and not words.starts_with_verb(commit):
            return _in_its_own_words(phase, said, commit)
        if not (phase.filled and thing) or (commit.lower() == "apply" and not phase.record):
            return None
        verb = "Change" if phase.record else "Submit" if commit.lower() == "submit" else "Create"
    if thing is None:
        return f"{verb} a record" if phase.record or verb == "Create" else None
    return _change(phase, thing) if verb == "Change" else f"{verb} {thing}"


def _implied_verb(phase: Phase, said: list[str]) -> str | None:
    """That of the question which was answered, or a command's one word that isn't known but is said of a record."""
    asked = (word for word in re.findall(r"[a-z]+", (phase.question or "").lower()) if word in words.COMMITS)
    lone = (text for text in said[:-2] if phase.record and not phase.filled and re.fullmatch(r"[A-Za-z]{3,}", text))
    return next(map(str.capitalize, chain(asked, lone)), None)


def _thing_of(phase: Phase, said: list[str]) -> str | None:
    """From the commands and the form, or else from the list that led there, or from the record's column."""
    # A dialog in which nothing is filled in is only a question, and may be called anything.
    said = [text for text in said if phase.filled or text != phase.dialog or words.names_things(text)]
    places = [*reversed(phase.path[:-1]), *filter(words.names_things, reversed(phase.places))]
    record = [phase.record] if phase.record and not _KEY_COLUMN.search(phase.record) else []
    return next(filter(None, (_thing(_SELECTED.sub("", text)) for text in (*said, *places, *record))), None)


def _change(phase: Phase, thing: str) -> str:
    names = [*phase.fields, *(label for label, ticked in phase.ticks if ticked is not None)]
    if len(names) == 1 and words.says(names[0], words.CREATES) and (part := _thing(names[0])):
        return f"Add {part} to {thing}"
    if not phase.fields and len(phase.ticks) == len(names) == 1:
        return f"{'Untick' if phase.ticks[0][1] is False else 'Tick'} {names[0]} on {thing}"
    if 0 < len(names) <= _NAMED_FIELDS:
        return f"Change the {listed(map(lowered, names))} of {thing}"
    return f"Change {thing}"


def _verb(command: str) -> str | None:
    first = words.first_word(command)
    if first in words.CREATES or re.match(r"(?i)(?:submit|save) new ", command):
        return "Create"
    if first in words.CHANGES:
        return "Change"
    return first.capitalize() if words.is_command(command) and first not in _SAY_NOTHING else None


def _thing(text: str) -> str | None:
    """With its article. A command's own object stays plural, as in `Print labels`."""
    if (one := words.thing_in(text)) is None:
        return None
    if _verb(text) and _verb(text) != "Change" and (plural := re.search(rf"(?i)^\w+ ({re.escape(one)}s)$", text)):
        return lowered(plural[1].title())
    if _verb(text) in ("Export", "Import", "Print"):
        return one
    return f"{'an' if re.match(r'(?i)[aeio]|u(?![snt][aeiu])', one) else 'a'} {one}"


def _in_its_own_words(phase: Phase, said: list[str], commit: str) -> str | None:
    """For an interface in another language: its command, and the screen's name if that adds to it."""
    command = next((text for text in said if text), commit)
    place = phase.form or (phase.places[-1] if phase.places else "")
    if not place or place in command or (HAN.search(command) and len(command) > 2):
        return command if command != place or not commit else f"{commit}: {place}"
    return f"{command}{'：' if HAN.search(command) else ': '}{place}"
