"""A task's keyframes and crops, cleared of secrets."""

import cv2

from deskwise.schemas.activity import Box
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.stream_processors.annotation.actions import Scene
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision import boxes
from deskwise.vision.censor import Censor

_JPEG_QUALITY = 80  # Even a view full of noise then stays under 700 kB. PNG would take five times as long.
_LARGEST_CROP = (320, 96)


class Album:
    def __init__(self, moves: list[Move], sight: Sight, censor: Censor, *, placeholders: bool) -> None:
        self.images: dict[str, Image] = {}
        self._moves = moves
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
        return self._censor.clear(pixels, parts, target.box if target else view, labels, filter(None, hidden))

    def keyframe(self, picture: Pixels) -> str:
        data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
        return self._keep(Image.of(data, "image/jpeg"))

    def crop(self, picture: Pixels, box: Box) -> str | None:
        """`box` is in the picture's own coordinates. A pane is too large for a crop to show anything of it."""
        if box.height > _LARGEST_CROP[1]:
            return None
        view = boxes.cut(picture, boxes.grown(box._replace(width=min(box.width, _LARGEST_CROP[0])), 3))
        return self._keep(Image.of(cv2.imencode(".png", view)[1].tobytes(), "image/png")) if view.size else None

    def _keep(self, image: Image) -> str:
        self.images[image.hash] = image
        return image.hash
