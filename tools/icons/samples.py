"""Draws training samples as a screen would show them: small, on any ground, blurred and compressed."""

import random
import string
import subprocess
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen.sources.pixels.icons import Look, silhouette

_FONTS = ("DejaVu Sans", "DejaVu Sans:bold", "DejaVu Sans Mono", "Nimbus Sans", "Nimbus Sans:bold", "Nimbus Roman")
_HAN_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK SC:bold", "Noto Serif CJK SC")
_HAN = [bytes((row, cell)).decode("gb2312") for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]
_LARGE = 64  # marks are drawn this high, and then reduced


def shown(picture: Pixels, chance: random.Random, *, resize: bool = True) -> Pixels:
    """The network's input for a picture with an alpha channel."""
    if resize:
        native = len(picture) < 40 and chance.random() < 0.6
        factor = 1 if native else chance.choice((12, 14, 16, 16, 18, 20, 22, 24, 24, 32)) / len(picture)
        picture = np.roll(
            np.pad(picture, ((2, 2), (2, 2), (0, 0))), (chance.randint(0, 2), chance.randint(0, 2)), (0, 1)
        )
        stretch = chance.uniform(0.9, 1.1)
        picture = cv2.resize(picture, None, fx=factor * stretch, fy=factor, interpolation=cv2.INTER_AREA)
    picture = np.pad(picture, ((4, 4), (4, 4), (0, 0))).astype(np.float32)
    alpha = (picture[:, :, 3:] / 255) ** chance.choice((0.6, 1, 1, 1.5))
    plain = not picture[:, :, :3].any()
    ground = chance.uniform(215, 255) if plain or chance.random() < 0.85 else chance.uniform(30, 80)
    strength = chance.choice((1, 1, 0.7, 0.35))
    view = (ground + (picture[:, :, :3] - ground) * alpha * strength).astype(np.uint8)
    if chance.random() < 0.35:
        view = cv2.imdecode(cv2.imencode(".jpg", view, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(60, 92)])[1], 1)
    left, top, width, height = cv2.boundingRect((alpha > 0.15).astype(np.uint8))
    return silhouette(view, Box(left, top, width + 1, height + 1))


def restyled(picture: Pixels, chance: random.Random, *, may_frame: bool) -> Pixels:
    """A drawing of one colour with thinner or thicker lines, or within the outline of a small button."""
    if len(picture) < 40 or picture[:, :, :3].any():
        return picture
    change = chance.choices((None, cv2.erode, cv2.dilate), (6, 2, 1))[0]
    changed = change(picture, np.ones((2, 2), np.uint8)) if change else picture
    picture = changed if changed.max() > 200 else picture
    if may_frame and chance.random() < 0.06:
        room = chance.randint(2, 10)
        picture = np.pad(picture, ((room, room), (room, room), (0, 0)))
        cv2.rectangle(picture, (1, 1), (len(picture) - 2,) * 2, (0, 0, 0, chance.randint(70, 255)), 2)
    return picture


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    found = subprocess.run(["fc-match", "-f", "%{file}", name], capture_output=True, text=True, check=True)
    return ImageFont.truetype(found.stdout, size)


def text(chance: random.Random) -> Pixels:
    """A character or a short word, which is as square as an icon."""
    if chance.random() < 0.45:
        words, name = "".join(chance.choices(_HAN, k=chance.choice((1, 1, 1, 2)))), chance.choice(_HAN_FONTS)
    else:
        letters = chance.choice((string.ascii_letters, string.ascii_lowercase, string.digits, string.digits + "$€%&#@"))
        words, name = "".join(chance.choices(letters, k=chance.choice((1, 2, 2, 3, 3)))), chance.choice(_FONTS)
        words = words.capitalize() if chance.random() < 0.3 else words
    alpha = Image.new("L", (72, 40))
    pen = ImageDraw.Draw(alpha)
    pen.fontmode = "1" if chance.random() < 0.12 else "L"
    pen.text((2, 2), words, 255, _font(name, chance.choice((11, 12, 13, 14, 15, 16, 18, 22))))
    return np.pad(np.asarray(alpha)[:, :, None], ((0, 0), (0, 0), (3, 0)))


def mark(look: Look, chance: random.Random) -> Pixels:
    """A check box, a radio button or a switch, in one of the many ways that themes draw them."""
    switch = look in (Look.SWITCH_OFF, Look.SWITCH_ON)
    on = look in (Look.BOX_ON, Look.RADIO_ON, Look.SWITCH_ON)
    width = round(_LARGE * chance.uniform(1.6, 2.3)) if switch else _LARGE
    alpha = Image.new("L", (width + 1, _LARGE + 1))
    pen = ImageDraw.Draw(alpha)
    filled = chance.random() < (0.55 if on else 0.5 if switch else 0.08)
    rim = 255 if filled or not on else chance.choice((70, 130, 255))
    fill, ink = (255, chance.choice((0, 0, 40))) if filled else (chance.choice((0, 0, 0.15, 0.4, 0.6)) * rim, 255)
    radius = chance.choice((0, 0, 6, 10, 15)) if look in (Look.BOX_OFF, Look.BOX_ON) else _LARGE // 2
    pen.rounded_rectangle((0, 0, width, _LARGE), radius, int(fill), rim, chance.randint(3, 8))
    if look == Look.BOX_OFF and chance.random() < 0.15:  # sunken, as in Tk and old Windows
        pen.line([(0, _LARGE - 2), (_LARGE - 2, _LARGE - 2), (_LARGE - 2, 0)], chance.randint(40, 120), 9)
    if look == Look.BOX_ON:
        points = [(x + chance.randint(-4, 4), y + chance.randint(-4, 4)) for x, y in ((14, 33), (27, 46), (51, 17))]
        pen.line(points, ink, chance.randint(5, 12), "curve")
    elif look == Look.RADIO_ON:
        inset = chance.randint(11, 23)
        pen.ellipse((inset, inset, _LARGE - inset, _LARGE - inset), ink)
    elif switch:
        inset, left = chance.randint(2, 13), width - _LARGE if on else 0
        knob = (left + inset, inset, left + _LARGE - inset, _LARGE - inset)
        pen.ellipse(knob, chance.choice((0, 40, 110)) if filled else 255)
    return np.pad(np.asarray(alpha)[:, :, None], ((0, 0), (0, 0), (3, 0)))


def triangle(chance: random.Random) -> Pixels:
    """The tiny arrow of a drop-down list."""
    alpha, width = Image.new("L", (_LARGE, _LARGE)), chance.randint(20, 44)
    ImageDraw.Draw(alpha).polygon(
        [(8, 16), (8 + width, 16), (8 + width / 2, 16 + width * chance.uniform(0.45, 0.85))], 255
    )
    return np.pad(np.asarray(alpha)[:, :, None], ((0, 0), (0, 0), (3, 0)))
