"""A task's keyframes and crops, cleared of secrets."""

from deskwise.schemas.activity import Box
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.pictures import as_jpeg, as_png
from deskwise.stream_processors.annotation.actions import Scene
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.censor import Censor, is_icon
from deskwise.vision.layout import Parts

_JPEG_QUALITY = 80  # Even a view full of noise then stays under 700 kB. PNG would take five times as long.
_CAPTION_REACH = 240
_LARGEST_CROP = (320, 96)


class Album:
    def __init__(self, moves: list[Move], sight: Sight, censor: Censor, *, placeholders: bool) -> None:
        self.images: dict[str, Image] = {}
        self._sight = sight
        self._censor = censor
        self._withheld = [move for move in moves if move.kind == "type" and (move.secret or placeholders)]

    def clear(self, index: int, scene: Scene, view: Box, move: Move | None) -> Pixels | None:
        """The view of one picture, fit to be kept. `move` is the one that is about to be made in it."""
        if not self._sight.film.shows(index):
            return None
        target = move.target if move else None
        labels = []
        if target and target.label_box and not self._censor.is_private(target.label):
            labels.append(target.label_box)
        hidden = [
            typed.target.box if typed.target and typed.role == "field" else typed.written
            for typed in self._withheld
            if typed.action.scene.window.id == scene.window.id and index > typed.action.before
        ]
        pixels, parts = self._sight.film.picture(index), self._sight.parts(index, view)
        hidden += self._out_of_context(parts, scene, self._sight.window(index, scene), labels)
        return self._censor.clear(pixels, parts, target.box if target else view, labels, filter(None, hidden))

    @staticmethod
    def _out_of_context(parts: Parts, scene: Scene, window: Box, labels: list[Box]) -> list[Box]:
        """The lines whose caption, which might say `password`, could be under a popup or beyond the view."""
        view, popups = parts.region, (*scene.menus, *scene.tooltips)
        shadows = [popup._replace(width=popup.width + _CAPTION_REACH, height=popup.height + 30) for popup in popups]
        if view.left > window.left:
            shadows.append(view._replace(width=_CAPTION_REACH))
        if view.top > window.top:
            shadows.append(view._replace(height=30))
        lines = (line for line in parts.lines if not any(boxes.within(line, box) for box in (*popups, *labels)))
        return [
            line for line in lines if not is_icon(line) and any(box.contains(line.left, line.top) for box in shadows)
        ]

    def keyframe(self, picture: Pixels) -> str:
        return self._keep(as_jpeg(picture, _JPEG_QUALITY))

    def crop(self, picture: Pixels, box: Box) -> str | None:
        """`box` is in the picture's own coordinates. A pane is too large for a crop to show anything of it."""
        if box.height > _LARGEST_CROP[1]:
            return None
        view = boxes.cut(picture, boxes.grown(box._replace(width=min(box.width, _LARGEST_CROP[0])), 3))
        return self._keep(as_png(view)) if view.size else None

    def _keep(self, image: Image) -> str:
        self.images[image.hash] = image
        return image.hash
