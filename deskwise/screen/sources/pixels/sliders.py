"""Sliders: a knob on a level track, with a caption before it and often a number after it."""

import re

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import right
from deskwise.screen.changes import blobs
from deskwise.screen.labels import plain
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.captions import match_captions
from deskwise.screen.sources.pixels.parts import Parts, written

_KNOBS = (9, 30)  # high
_THICKEST_TRACK = 10
_SHORTEST_TRACK = 70
_NUMBER_GAP = 40
_NUMBER = re.compile(r"-?\d[\d.,]* ?[%°a-z]{0,2}")


def take_sliders(parts: Parts) -> list[Control]:
    rules = blobs(parts.edges.level)
    knobs = [
        icon for icon in parts.icons if not icon.name and parts.px(_KNOBS[0]) <= icon.box.height <= parts.px(_KNOBS[1])
    ]
    tracks = [track for knob in knobs if (track := _track(knob.box, rules, parts))]
    captions = match_captions(tracks, [], parts) if tracks else {}
    controls = []
    for track, caption in captions.items():
        after = Box(right(track), track.top, parts.px(_NUMBER_GAP), track.height)
        numbers = [line for line in parts.lines if boxes.overlaps(line.box, after) and _NUMBER.fullmatch(line.text)][:1]
        value = numbers[0].text if numbers else None
        slider = Control(
            Role.SLIDER, track, plain(caption.text), Naming.CAPTION, caption.box, caption.confidence, value=value
        )
        controls += [slider, written(Role.TEXT, caption)]
        parts.take([caption, *numbers, *parts.icons_in(track)])
    return controls


def _track(knob: Box, rules: list[Box], parts: Parts) -> Box | None:
    """The rules that end at the knob, level with its middle. A track has two edges, which a mere line lacks."""
    reach = parts.px(_THICKEST_TRACK) // 2
    band = Box(knob.left - reach, boxes.centre(knob)[1] - reach, knob.width + 2 * reach, 2 * reach + 1)
    own = [rule for rule in rules if boxes.overlaps(rule, band) and rule.height <= band.height]
    if not own or boxes.joined(own).height < 3 or boxes.joined(own).height > knob.height - 4:
        return None
    track = boxes.joined([knob, *own])
    return track if track.width >= parts.px(_SHORTEST_TRACK) else None
