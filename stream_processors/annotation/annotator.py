"""Turns one segment into evidence. Free of transport, and a pure function of its input."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from deskwise.schemas.activity import Activity, Box
from deskwise.schemas.entry import Element, Plan, Step
from deskwise.schemas.evidence import Demonstration, Image, Shot, Span, Withdrawal
from deskwise.schemas.segment import Segment
from deskwise.screen import appearance, boxes, words
from deskwise.stream_processors.annotation import elements, messages, rows, steps
from deskwise.stream_processors.annotation.actions import reduce
from deskwise.stream_processors.annotation.drawn_menus import infer_menus
from deskwise.stream_processors.annotation.intent import infer_intent
from deskwise.stream_processors.annotation.keyframes import pick_keyframes
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.naming import name_moves
from deskwise.stream_processors.annotation.noise import distil
from deskwise.stream_processors.annotation.pictures import Album
from deskwise.stream_processors.annotation.privacy import withhold
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.censor import Censor
from deskwise.vision.ocr import Ocr

_PAUSED = "Recording was paused during this task, so steps may be missing."
_MOST_KEYFRAMES = 120
"""Steps after this many have no pictures, which bounds a task's images at about 10 MB."""
_MESSAGE_CHARACTERS = 60


class Annotation(NamedTuple):
    evidence: Demonstration | Withdrawal
    """A withdrawal if the segment holds no task."""
    images: list[Image]


class Annotator:
    """Not for several threads at once."""

    def __init__(self, settings: AnnotationSettings) -> None:
        self._settings = settings
        self._ocr = Ocr()

    def warm_up(self) -> None:
        self._ocr.warm_up()

    def annotate(
        self, segment: Segment, activity: Iterable[Activity], is_erased: Callable[[str], bool] | None = None
    ) -> Annotation:
        """`activity` runs from the segment's base to its last record, in order and without duplicates."""
        fact: dict[str, Any] = {
            "id": segment.id,
            "app": segment.app,
            "at": datetime.fromtimestamp(segment.ended_at, UTC),
            "rank": (segment.last.seq, 0),
            "contributor": segment.contributor,
        }
        recording = reduce(segment, activity)
        sight = Sight(recording.film, self._ocr)
        pick_keyframes(recording.actions, recording.film)
        infer_menus(recording.actions, recording.film)
        named = name_moves(recording.actions, sight)
        placeholders = self._settings.keeps_placeholders
        withheld = withhold(named, sight, placeholders=placeholders)
        moves, cautions = distil(named, segment, sight)
        if not moves:
            return Annotation(Withdrawal(**fact), [])

        for move in moves:
            move.row = rows.row_of(move, sight, Censor(self._ocr, withheld.values, is_erased))
        censor = Censor(self._ocr, withheld.values, is_erased)
        album = Album(named, sight, censor, placeholders=placeholders)
        message = _message(moves[-1], sight, censor)
        told, described, shots = self._illustrate(moves, message, sight, censor, album)
        language = _language(moves, sight)
        intent = infer_intent(moves, language, segment.app, message)
        demonstration = Demonstration(
            **fact,
            ref=segment.id,
            app_version=segment.app_version,
            ui_language=language,
            title=withheld.strike(segment.label) if segment.label else intent.title,
            titled_by="person" if segment.label else "rules",
            goal=intent.goal,
            plan=Plan(
                workflow=intent.workflow,
                steps=tuple(told),
                cautions=tuple(map(withheld.strike, cautions + [_PAUSED] * recording.paused)),
            ),
            elements=tuple(described),
            shots=tuple(shots),
            span=Span(
                stream=segment.stream, session=segment.session, started_at=segment.started_at, ended_at=segment.ended_at
            ),
        )
        demonstration = Demonstration.model_validate({**demonstration.model_dump(mode="json"), "v": 1})
        return Annotation(demonstration, list(album.images.values()))

    def _illustrate(
        self, moves: list[Move], message: str | None, sight: Sight, censor: Censor, album: Album
    ) -> tuple[list[Step], list[Element], list[Shot]]:
        """Goes through the film once. What shows after a step is what the next one starts from."""
        told: list[Step] = []
        described: list[Element] = []
        keyframes: list[str | None] = []
        places: list[Box | None] = []
        keys = elements.shown_from(moves, elements.key_moves(moves), sight)
        name_app = len({move.action.scene.window.app for move in moves}) > 1
        for at, move in enumerate(moves):
            action, later = move.action, moves[at + 1] if at + 1 < len(moves) else None
            censor.allowance += self._settings.image_characters
            window = sight.window(action.before, action.scene)
            if changed := sight.film.change(action.before, action.after).inside(window):
                move.changed = appearance.place(changed[0], window)
            step = steps.tell(
                move,
                later,
                None if later else message,
                placeholders=self._settings.keeps_placeholders,
                name_app=name_app,
            )
            element = elements.describe(at, moves, step, sight, censor) if at in keys else None
            wanted = at < _MOST_KEYFRAMES or element
            picture = album.clear(action.before, action.scene, move.view, move) if wanted else None
            place = None
            if picture is not None and move.target and boxes.overlaps(move.target.box, move.view):
                box = boxes.common(move.target.box, move.view)
                place = Box(box.left - move.view.left, box.top - move.view.top, box.width, box.height)
                element = element and element.model_copy(update={"crop": album.crop(picture, place)})
            keyframes.append(None if picture is None else album.keyframe(picture))
            places.append(place)
            told.append(step.model_copy(update={"image": keyframes[-1]}))
            described += [element.model_copy(update={"shown_from": keys[at]})] if element else []
        last = moves[-1].action
        picture = album.clear(last.after, last.outcome, sight.view(last.after, last.outcome, last.point), None)
        keyframes.append(None if picture is None else album.keyframe(picture))
        shots = [Shot(before=keyframes[at], after=keyframes[at + 1], target=place) for at, place in enumerate(places)]
        return told, described, shots


def _message(move: Move, sight: Sight, censor: Censor) -> str | None:
    """What the application answers to the task's last command, which tells an agent that it has succeeded."""
    if not (move.role in ("button", "text", "link") or move.chord == "enter"):
        return None
    lines = messages.new_lines(move.action, sight, _MESSAGE_CHARACTERS)
    return next((line for line in lines if not censor.is_private(line)), None)


def _language(moves: list[Move], sight: Sight) -> str | None:
    """By the controls that were used, or else by the top of the window. Rows and choices may be the user's data."""
    controls = ("menu", "button", "field", "check box", "tab", "link", "drop-down list")
    labels = [move.label for move in moves if move.role in controls and move.target and move.target.named]
    if language := words.language_of(labels):
        return language
    action = moves[0].action
    window = sight.window(action.before, action.scene)
    screen = sight.screen(action.before, boxes.common(Box(window.left, window.top, 260, 70), window))
    lines = (screen.read(line) for line in [line for line in screen.parts.lines if 20 < line.width < 120][:4])
    labels += [line.text for line in lines if line]
    # Plain Latin words that are none of another language's common ones are most likely English.
    return words.language_of(labels) or ("en" if re.fullmatch(r"[ -~]*[a-z]{3}[ -~]*", " ".join(labels)) else None)
