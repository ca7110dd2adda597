"""Reads a video file forwards, one picture in memory at a time."""

import os
from pathlib import Path

import cv2
import numpy as np

from deskwise.producers.importers.detection import VIDEO_SUFFIXES, is_video
from deskwise.schemas.errors import InputError
from deskwise.schemas.frames import Pixels
from deskwise.screen.screenshots import MAX_PIXELS


def find_video(folder: Path) -> Path:
    """The recording tools leave clips and converted copies beside the whole video, which is the largest."""
    videos = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in VIDEO_SUFFIXES and path.is_file()]
    if not videos:
        raise InputError(f"{folder} has an input log but no video; put the recording's MP4 back in it")
    return max(videos, key=lambda path: path.stat().st_size)


class Video:
    def __init__(self, path: Path) -> None:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # The decoder would print its own complaints.
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        damaged = InputError(f"{path} can't be played: it is damaged or in an unknown codec; convert it to H.264")
        with path.open("rb") as file:
            if not is_video(file.read(12)):
                raise damaged
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 2])
        self.width = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        self.height = int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if self.width * self.height > MAX_PIXELS:
            raise InputError(f"{path} has over {MAX_PIXELS // 10**6} million pixels; scale it down")
        if not self._capture.grab():
            raise damaged
        self._interval = 1 / min(max(self._capture.get(cv2.CAP_PROP_FPS), 1), 240)
        self.seconds = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 1) * self._interval
        """As the file states it."""
        self.reached = 0.0
        """The time of the last picture that was decoded."""
        self.ended = False
        self._picture = self._retrieve()
        self._ahead = False

    def at(self, seconds: float) -> Pixels:
        """What shows at that time; after the end, the last picture. The times asked for must not fall."""
        while not self.ended:
            if not self._ahead:
                if not self._capture.grab():
                    self.ended = True
                    break
                self._ahead = True
            time = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if time > seconds:
                break
            # Converting a picture costs more than decoding it. Only one that another soon follows can be passed over,
            # and in a video with no steady rate that is unknown.
            steady = time - self.reached <= 1.5 * self._interval <= 0.2
            if not steady or time + 3 * self._interval > min(seconds, self.seconds) or self._uneven(time):
                self._picture = self._retrieve()
            self.reached, self._ahead = time, False
        return self._picture

    def _uneven(self, time: float) -> bool:
        """Whether the picture is not where a steady rate would put it."""
        number = self._capture.get(cv2.CAP_PROP_POS_FRAMES) - 1
        return abs(time - number * self._interval) > self._interval / 4

    def _retrieve(self) -> Pixels:
        found, picture = self._capture.retrieve()
        return np.asarray(picture, np.uint8) if found else np.zeros((self.height, self.width, 3), np.uint8)

    def close(self) -> None:
        self._capture.release()
