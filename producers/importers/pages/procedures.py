"""Finds the procedures on a page, as its reader would: which lists are steps, and which of them belong together."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deskwise.producers.importers.pages import cues
from deskwise.producers.importers.pages.blocks import Block, BlockKind, text_of
from deskwise.producers.importers.pages.cues import Purpose
from deskwise.producers.importers.pages.outline import PageSection, lines_in, outline, warnings_in
from deskwise.producers.importers.pages.steps import WrittenStep, step_of

_MAY_HOLD_STEPS = (Purpose.STEPS, Purpose.OTHER)
_MOST_SHARED = 50
"""Notes that a page's procedures inherit from it. More are about other things, and copying them grows quadratically."""


@dataclass
class Procedure:
    title: str
    steps: list[WrittenStep]
    notes: list[str] = field(default_factory=list)
    preconditions: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unlisted: bool = False
    """Its steps are bullets or prose, which may be anything."""
    start: int = 1
    """The number of its first step."""


def find_procedures(blocks: list[Block], title: str, *, title_is_given: bool = False) -> list[Procedure]:
    """`title` stands in where no heading covers the page, and with `title_is_given` also where one does."""
    root = outline(blocks)
    highest = min((one.level for one in root.sections), default=0)
    tops = [one for one in root.sections if one.level == highest]
    first = tops[0] if tops else None
    if first and (len(tops) == 1 or all(one.purpose != Purpose.OTHER for one in tops[1:])):
        listed = any(block.kind == BlockKind.NUMBERED for block in root.blocks)
        # A page called `Troubleshooting the printer` is no aside to itself.
        heads = first.purpose == Purpose.OTHER or (
            len(tops) == 1 and first.level == 1 and first.purpose == Purpose.ASIDE
        )
        if heads and not listed and not cues.PHASE.match(first.heading):
            others = [one for one in root.sections if one is not first]
            root = PageSection(blocks=root.blocks + first.blocks, sections=first.sections + others)
            title = title if title_is_given else first.heading
    for kind in (BlockKind.NUMBERED, BlockKind.BULLETS):
        if found := _ProcedureFinder(kind).read(root, title):
            return found
    return _from_prose(root, title)


class _ProcedureFinder:
    def __init__(self, listed: BlockKind) -> None:
        """Steps are the items of the `listed` kind of list."""
        self._listed = listed

    def read(self, section: PageSection, title: str) -> list[Procedure]:
        own, notes = self._own(section, title)
        parts = [
            (one, self.read(one, _title(one, title))) for one in section.sections if one.purpose in _MAY_HOLD_STEPS
        ]
        headings = [
            _bare(one.heading) for one, inner in parts if inner and one.purpose == Purpose.OTHER and one.level > 1
        ]
        # Under a title that names one task, sections may be its phases or tasks of their own.
        unclear = len(headings) > 1 and cues.names_a_task(title) and not any(map(cues.VARIANT.match, headings))
        if _are_phases(own, parts):
            own, parts, unclear = [_joined(own, parts, title)], [], False
        elif unclear and _are_single(own, parts) and not any(map(cues.OWN_TASK.match, headings)):
            own, parts = [_joined(own, parts, title)], []
        found = own + [procedure for _, procedures in parts for procedure in procedures]
        if len(found) == 1:
            found[0].title = (
                title if section.purpose != Purpose.OTHER or cues.names_a_task(title) else _sole_title(found[0], title)
            )
            notes += [text for one, inner in parts if not inner for text in _prose(one)]
        if unclear:
            reading = "one procedure; if they aren't, split the page"
            other = f"{len(found)} procedures; if they are one, number them `Step 1` and so on"
            found[0].doubts.append(f"its sections are read as {reading if len(found) == 1 else other}")
        idle = [one for one, inner in parts if not inner] + [
            one for one in section.sections if one.purpose not in _MAY_HOLD_STEPS
        ]
        shared = _context(section, idle)
        for procedure in found:
            procedure.notes[:0] = (notes + shared.notes) if len(found) == 1 else []
            procedure.preconditions[:0] = shared.preconditions[:_MOST_SHARED]
            procedure.cautions[:0] = shared.cautions if len(found) == 1 else shared.cautions[:_MOST_SHARED]
        return found

    def _own(self, section: PageSection, title: str) -> tuple[list[Procedure], list[str]]:
        """The procedures in a section's own blocks, and the text before them."""
        blocks = section.blocks
        numbered = any(block.kind == BlockKind.NUMBERED for block in blocks)
        listed = BlockKind.BULLETS if section.purpose == Purpose.STEPS and not numbered else self._listed
        groups: list[tuple[str, int, list[list[Block]]]] = []  # each with its lead-in, its first number and its steps
        before: list[Block] = []
        between: list[Block] = []
        doubts: list[str] = []
        next_number = 0
        for block, resumed in zip(blocks, _resumptions(blocks), strict=True):
            if block.kind != listed or (groups and resumed == next_number and block.number != next_number):
                between.append(block)  # Also a list that lies between two steps.
                continue
            words = [one.text for one in between if one.kind == BlockKind.PARAGRAPH]
            lead = words[-1] if words else ""
            restarts = listed == BlockKind.BULLETS or block.number <= 1
            if not groups or (restarts and _leads_anew(lead)):
                before += [one for one in between if not (groups and one.text == lead)]
                groups.append((lead, block.number, []))
            else:
                groups[-1][2][-1] += between
                if restarts and lead and not cues.GOES_ON.match(lead):
                    doubts.append("a second list is read as going on with the first; if it doesn't, give it a heading")
            groups[-1][2].extend(list(item.children) for item in block.children)
            between, next_number = [], block.number + len(block.children)
        while groups and between and _belongs_to_step(between[0], groups[-1][2][-1]):
            groups[-1][2][-1].append(between.pop(0))
        found = [self._procedure(*group, title, several=len(groups) > 1) for group in groups]
        for procedure in found[:1]:
            procedure.doubts += doubts
        return [one for one in found if one.steps], list(filter(None, map(text_of, before + between)))

    def _procedure(self, lead: str, start: int, items: list[list[Block]], title: str, *, several: bool) -> Procedure:
        steps = [step for item in items if (step := step_of(item))]
        procedure = Procedure(title, steps, unlisted=self._listed == BlockKind.BULLETS, start=start)
        if several and (goal := cues.NAMES_A_GOAL.fullmatch(lead)):
            procedure.title = goal["goal"][0].upper() + goal["goal"][1:].rstrip(".")
        elif several and _leads_anew(lead):
            procedure.title = f"{title}: {lead.rstrip(':：')}"
            procedure.doubts.append(
                "its lists are read as separate procedures; give each a heading, or number them as one"
            )
        if self._listed == BlockKind.BULLETS and 2 * sum(cues.instructs(step.text) for step in steps) < len(steps):
            procedure.doubts.append("its bullets are read as steps, though few start like one; number the steps")
        return procedure


def _resumptions(blocks: list[Block]) -> list[int]:
    """For each block, the number at which the next list that doesn't start anew goes on. 0 if none does."""
    numbers, resumed = [], 0
    for block in reversed(blocks):
        numbers.append(resumed)
        if block.kind == BlockKind.NUMBERED and block.number > 1:
            resumed = block.number
        elif block.kind == BlockKind.PARAGRAPH and cues.NAMES_A_GOAL.fullmatch(block.text) and block.text.endswith(":"):
            resumed = 0
    return numbers[::-1]


def _leads_anew(lead: str) -> bool:
    return bool(cues.NAMES_A_GOAL.fullmatch(lead) or (lead.endswith((":", "：")) and not cues.GOES_ON.match(lead)))


def _belongs_to_step(block: Block, step: list[Block]) -> bool:
    """Of what follows the last step."""
    if block.kind != BlockKind.PARAGRAPH:
        return block.kind != BlockKind.BULLETS or bool(step and step[-1].text.endswith((":", "：")))
    goes_on = cues.instructs(block.text) and block.text.endswith((".", ":", "。"))
    return not text_of(*step[:2]) or goes_on or bool(cues.STATES_A_RESULT.match(block.text))


def _bare(heading: str) -> str:
    return heading[mark.end() :] if (mark := cues.OUTLINE_NUMBER.match(heading)) else heading


def _title(section: PageSection, outer: str) -> str:
    heading = _bare(section.heading)
    if section.purpose == Purpose.STEPS:
        return outer
    return heading if section.level == 1 or cues.names_a_task(heading) or not outer else f"{outer}: {heading}"


def _sole_title(procedure: Procedure, title: str) -> str:
    return procedure.title if cues.names_a_task(procedure.title) else title


def _are_single(own: list[Procedure], parts: list[tuple[PageSection, list[Procedure]]]) -> bool:
    return len(own) <= 1 and all(len(inner) <= 1 for _, inner in parts)


def _are_phases(own: list[Procedure], parts: list[tuple[PageSection, list[Procedure]]]) -> bool:
    if not _are_single(own, parts):
        return False
    if any(cues.PHASE.match(one.heading) for one, _ in parts):
        return True
    listed = own + [inner[0] for _, inner in parts if inner]
    headings = [one.heading for one, inner in parts if inner]
    if not listed:  # Numbered headings with no lists under them are themselves the steps.
        return len(parts) > 1 and all(
            cues.STEP_MARK.match(one.heading) and cues.instructs(_bare(one.heading)) for one, _ in parts
        )
    goes_on = all(one.start > 1 for one in listed[1:]) or all(map(cues.GOES_ON.match, headings[not own :]))
    return len(listed) > 1 and goes_on


def _joined(own: list[Procedure], parts: list[tuple[PageSection, list[Procedure]]], title: str) -> Procedure:
    whole = own[0] if own else Procedure(title, [])
    for section, inner in parts:
        mark = cues.STEP_MARK.match(section.heading)
        heading = section.heading[mark.end() :] if mark else section.heading
        if inner:
            [part] = inner
            if heading and section.purpose == Purpose.OTHER:
                part.steps[0].text = f"{heading}: {part.steps[0].text}"
            whole.steps += part.steps
        else:
            part = _context(section, section.sections)
            if mark or cues.PHASE.match(section.heading):
                whole.steps += filter(None, [_section_step(heading, section)])
            else:
                part.notes += _prose(section)
        whole.notes += part.notes
        whole.preconditions += part.preconditions
        whole.cautions += part.cautions
        whole.doubts += part.doubts
    return whole


def _section_step(heading: str, section: PageSection) -> WrittenStep | None:
    step = step_of([block for one in section.walk() if one.purpose in _MAY_HOLD_STEPS for block in one.blocks])
    if step and heading:
        step.text = f"{heading.rstrip('.')}: {step.text}"
    return step or (WrittenStep(heading) if heading else None)


def _prose(section: PageSection) -> Iterator[str]:
    if text := text_of(*section.blocks):
        yield f"{section.heading}: {text}" if section.purpose == Purpose.OTHER else text


def _context(section: PageSection, idle: list[PageSection]) -> Procedure:
    """What a section says besides steps. `idle` are those of its sections that have none."""
    context = Procedure("", [], cautions=list(warnings_in(section.blocks)))
    for one in idle:
        blocks = [block for inner in one.walk() for block in inner.blocks]
        if one.purpose == Purpose.CAUTIONS:
            context.cautions += lines_in(blocks)
        elif one.purpose == Purpose.PROHIBITIONS:
            context.cautions += (line if cues.FORBIDS.match(line) else f"Do not: {line}" for line in lines_in(blocks))
        elif one.purpose == Purpose.PRECONDITIONS:
            context.preconditions += lines_in([block for block in blocks if block.kind != BlockKind.WARNING])
            context.cautions += warnings_in(blocks)
        elif one.purpose != Purpose.ASIDE:
            inner = _context(one, one.sections)
            context.notes += [*(_prose(one) if one.purpose == Purpose.BACKGROUND else ()), *inner.notes]
            context.preconditions += inner.preconditions
            context.cautions += inner.cautions
    return context


def _from_prose(root: PageSection, title: str) -> list[Procedure]:
    """With no list at all, the sections are the steps, or else the paragraphs."""
    procedure = _context(root, root.sections)
    procedure.title, procedure.unlisted = title, True
    headed = [one for one in root.sections if one.purpose == Purpose.OTHER]
    told = [block for one in root.sections if one.purpose == Purpose.STEPS for block in one.blocks]
    if told or headed:
        procedure.notes[:0] = filter(None, map(text_of, root.blocks))
    if headed and not told:
        steps = [_section_step(one.heading, one) for one in headed]
    else:
        steps = [step_of([block]) for block in told or root.blocks if block.kind != BlockKind.PICTURE or block.text]
    procedure.steps = [step for step in steps if step]
    if not all(cues.instructs(step.text) for step in procedure.steps) or (headed and not told):
        procedure.doubts.append(
            f"it has no list, so its {'sections' if headed else 'paragraphs'} are read as steps; number the steps"
        )
    return [procedure] if procedure.steps else []
