"""Looks at a segment's pictures, and remembers what it found in them."""

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.stream_processors.annotation.actions import Scene
from deskwise.stream_processors.annotation.film import Film
from deskwise.vision.controls import Screen
from deskwise.vision.layout import Parts
from deskwise.vision.ocr import Ocr

_VIEW = (1000, 680)
"""Of a larger window, only this much around the target is searched and kept as a keyframe."""


class Sight:
    def __init__(self, film: Film, ocr: Ocr) -> None:
        self.film = film
        self.ocr = ocr
        self._screens: dict[tuple[int, Box], Screen] = {}
        self._parts: dict[tuple[int, Box], Parts] = {}

    def window(self, index: int, scene: Scene) -> Box:
        """The front window's box, or the whole screen if no record gives it."""
        whole = boxes.extent(self.film.picture(index))
        box = scene.window.box
        return boxes.common(box, whole) if box and boxes.overlaps(box, whole) else whole

    def view(self, index: int, scene: Scene, point: Point | None) -> Box:
        whole = boxes.extent(self.film.picture(index))
        shown = boxes.joined((self.window(index, scene), *scene.menus))
        if point and not shown.contains(*point):
            shown = boxes.joined((shown, boxes.around(point, 400, 60)))
        # Captions stand to the left and above, so the view stays in the top left corner for as long as it can.
        x, y = point or (shown.left, shown.top)
        return boxes.fitted(Box(x - _VIEW[0] * 2 // 3, y - _VIEW[1] * 2 // 3, *_VIEW), boxes.common(shown, whole))

    def screen(self, index: int, region: Box) -> Screen:
        key = (index, region)
        if key not in self._screens:
            if len(self._screens) >= 3:
                del self._screens[next(iter(self._screens))]
            self._screens[key] = Screen(self.film.picture(index), region, self.ocr)
            self._parts[key] = self._screens[key].parts
        return self._screens[key]

    def parts(self, index: int, region: Box) -> Parts:
        return self._parts.get((index, region)) or self.screen(index, region).parts
