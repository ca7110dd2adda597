"""Files in other tools' formats, written for tests.

fixtures/openadapt is what openadapt-capture 1.3.0 made of the test desktop's `mousepad-replace` task.
"""

import base64
import json
from pathlib import Path

import cv2
import numpy as np

OPENADAPT = Path(__file__).parent / "fixtures" / "openadapt"
START = 5000.0


def screen(*labels, size=(640, 400)):
    """A window with a button for each `(text, x, y)`."""
    pixels = np.full((size[1], size[0], 3), 240, np.uint8)
    for text, x, y in labels:
        cv2.rectangle(pixels, (x - 10, y - 22), (x + 13 * len(text), y + 10), (120, 120, 120), 1)
        cv2.putText(pixels, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    return pixels


def write_video(path, picture_at, seconds, rate=10):
    height, width = picture_at(0).shape[:2]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, (width, height))
    for number in range(seconds * rate):
        writer.write(picture_at(number / rate))
    writer.release()
    return path


def click(at, x, y):
    event = {"action": "click", "x": x, "y": y, "button": "left"}
    return [
        {"time_stamp": START + at, **event, "pressed": True},
        {"time_stamp": START + at + 0.1, **event, "pressed": False},
    ]


def keys(at, *names):
    """Presses them in turn, and then releases them."""
    strokes = [(action, name) for action in ("press", "release") for name in names]
    return [{"time_stamp": START + at + n / 100, "action": a, "name": name} for n, (a, name) in enumerate(strokes)]


def write_lines(path, items):
    path.write_text("".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items), encoding="utf-8")
    return path


def agentnet(
    folder, events, picture_at=lambda at: screen(), seconds=4, task="Do it", windows=(), elements=(), size=(640, 400)
):
    """With no task, windows or elements, it is DuckTrack's."""
    folder.mkdir(exist_ok=True)
    write_video(folder / "2026-01-05 10-00-00.mp4", picture_at, seconds)
    write_lines(folder / "events.jsonl", events)
    metadata = {
        "system": "Windows",
        "screen_width": size[0],
        "screen_height": size[1],
        "start_time": "2026-01-05 10:00:00",
        "video_start_timestamp": START - 0.5,
        "obs_record_state_timings": {"OBS_WEBSOCKET_OUTPUT_STARTED": [START]},
    }
    write_lines(folder / "metadata.json", [metadata])
    if task:
        write_lines(folder / "task_name.json", [{"task_name": task, "description": ""}])
    if windows:
        write_lines(folder / "top_window.jsonl", [{"time_stamp": START + t, "top_window_name": n} for t, n in windows])
    if elements:
        write_lines(folder / "element.jsonl", [_element(*each) for each in elements])
    return folder


def _element(at, kind, name, edges):
    rectangle = dict(zip(("left", "top", "right", "bottom"), edges, strict=True))
    return {"time_stamp": START + at, "a11y_tree": {"Name": name, "ControlType": kind, "BoundingRectangle": rectangle}}


def steps_recorder(doctype=""):
    """The bytes of an .mht with a click that names no control, typing with a comment, and a shortcut."""
    picture = screen(("Approve", 100, 100), ("4111 1111 1111 1111", 100, 250))
    program = 'FileName="LEDGER.EXE" CommandLine="LEDGER.EXE C:\\USERS\\ANN\\BOOKS"'
    actions = [
        ('User left click in "Invoices - Ledger"', "Mouse Left Click", ""),
        (
            'User keyboard input on "Amount (edit)" in "Invoices - Ledger" [... Tab]',
            "Keyboard Input",
            '<Level ControlType="50004" Name="Amount" />',
        ),
        ('User keyboard input in "Invoices - Ledger" [Ctrl-S]', "Keyboard Input", ""),
    ]
    report = "".join(
        f'<EachAction ActionNumber="{n}" Time="1:0{n}:00 PM" {program}><Description>{told}</Description>'
        f"<Action>{action}</Action><CursorCoordsXY>130,95</CursorCoordsXY>"
        f"<ScreenCoordsXYWH>0,0,640,400</ScreenCoordsXYWH><UIAStack>{stack}</UIAStack>"
        f"<ScreenshotFileName>screenshot000{n}.JPEG</ScreenshotFileName></EachAction>\n"
        for n, (told, action, stack) in enumerate(actions, 1)
    )
    page = (
        f'<html><body><script id="myXML" type="text/xml">\n<?xml version="1.0" encoding="UTF-8"?>\n{doctype}<Report>'
        f'<RecordSession MissedActionCount="0">{report}</RecordSession></Report>\n</script>\n'
        '<div id="Step1"><p id="m13"><b>Step 1: (\u200e1/\u200e5/\u200e2026)</b> User left click</p></div>\n'
        '<div id="Step2"><p id="m13"><b>Step 2:</b> User keyboard input</p>\n'
        "<p><b>Comment: </b>Enter the 净额 &amp; not the gross</p></div></body></html>"
    )
    data = base64.encodebytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]).decode()
    return (
        'From:\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary="part"\n\n'
        f'--part\nContent-Type: text/html; charset="UTF-8"\nContent-Location: main.htm\n\n{page}\n'
        "--part\nContent-Type: image/jpeg\nContent-Transfer-Encoding: base64\n"
        f"Content-Location: screenshot0001.JPEG\n\n{data}\n--part--\n"
    ).encode()
