"""Windows Steps Recorder's `.mht`, bare or in its zip. It tells each step in words, so it becomes a document."""

import email
import html
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from deskwise.privacy.prose import shared_step, without_people
from deskwise.privacy.text import scrub
from deskwise.privacy.vocabulary import stems_of
from deskwise.producers.importers.applications import UNKNOWN_APP, is_host, is_shell
from deskwise.producers.importers.documents import Written, write_up
from deskwise.producers.importers.files import Fault, parse_xml
from deskwise.producers.importers.screenshots import ImportRedactor, as_image
from deskwise.producers.importers.zips import open_zip
from deskwise.producers.small_files import read_bytes
from deskwise.schemas.entry import Action, Step
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Image, Shot
from deskwise.schemas.frames import Pixels
from deskwise.schemas.names import app_name, derive_id
from deskwise.screen.boxes import Point
from deskwise.screen.screenshots import decode_screenshot

_MOST_BYTES = 100_000_000
"""Some 300 screenshots; the tool keeps 25 unless told otherwise."""
_MOST_PARTS = 5000
_CHARACTERS = 1500
"""Read in each screenshot, so that it may show them: under a second's work."""
_ACTIONS: dict[str, Action] = {
    "double click": "double_click", "right click": "right_click", "click": "click", "drag start": "drag",
    "wheel": "scroll", "keyboard": "type",
}  # fmt: skip
_CONTAINERS = {"50026", "50032", "50033"}  # UI Automation's group, window and pane, whose names are no labels
_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F)])
_KEY_NAMES = {"esc": "escape", "del": "delete", "win": "super", "pgup": "pageup", "pgdn": "pagedown"}


def read_steps(path: Path, app: str | None, *, zipped: bool, placeholders: bool = False) -> Iterator[Written | Fault]:
    parts = _parts(path, _load(path, zipped))
    page = parts.get("main.htm", b"").decode(errors="replace").translate(_MARKS)
    start = page.find("<Report>")
    if start < 0:
        raise InputError(f"{path} is a saved web page, not a Steps Recorder file; leave it out")
    start = page.find(">", page.rfind("<script", 0, start)) + 1
    report = parse_xml(path, page[start : page.find("</script>", start)])
    actions = list(report.iter("eachaction"))
    if not actions:
        raise InputError(f"{path} has no recorded steps; record the task again")
    comments = _comments(page)
    told = [_tell(action, comments.get(action.get("actionnumber", ""), [])) for action in actions]
    application = _application(actions, app)
    title = _title(actions, comments, application)
    fields = {"request": without_people(title, stems_of(application)) if placeholders else title, "guidance": told}
    missed = sum(session.get("missedactioncount", "0") != "0" for session in report.iter("recordsession"))
    cautions = ["The recorder missed some steps."] * bool(missed)
    found = write_up(path, str(path), fields, application, cautions=cautions)
    yield found if isinstance(found, Fault) else _illustrate(found, actions, told, parts, placeholders)


def _load(path: Path, zipped: bool) -> bytes:
    if not zipped:
        return read_bytes(path, _MOST_BYTES, "record fewer steps")
    with open_zip(path) as archive:
        pages = [each for each in archive.infolist() if re.fullmatch(r"(?i)(?!__MACOSX).*\.mht(ml)?", each.filename)]
        if len(pages) != 1:
            raise InputError(f"{path} is no Deskwise archive, nor one Steps Recorder file; unpack it and import that")
        if pages[0].file_size > _MOST_BYTES:
            raise InputError(f"{path} is over {_MOST_BYTES // 10**6} MB unpacked; record fewer steps")
        with archive.open(pages[0]) as member:
            return member.read(pages[0].file_size + 1)


def _parts(path: Path, data: bytes) -> dict[str, bytes]:
    if data.count(b"\n") > _MOST_BYTES // 50 or data.count(b"\n--") > _MOST_PARTS:
        raise InputError(f"{path} is too large: it has more lines or parts than a recording can; don't trust it")
    if len(re.findall(rb"(?i)boundary", data[:1_000_000])) > 50:
        raise InputError(f"{path} is nested too deeply for a recording; don't trust it")
    try:
        parts = list(email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip()).walk())
    except RecursionError:
        raise InputError(f"{path} is nested too deeply for a recording; don't trust it") from None
    bodies = ((str(part.get("Content-Location", "")).strip().lower(), part.get_payload(decode=True)) for part in parts)
    return {name: body for name, body in bodies if isinstance(body, bytes)}


def _comments(page: str) -> dict[str, list[str]]:
    """By step number. A comment is a paragraph with a bold lead and no id, in whatever language."""
    pieces = re.split(r'<div id="Step(\d+)"', page.partition('<div id="AdditionalDetails"')[0])
    comments = {}
    for number, body in zip(pieces[1::2], pieces[2::2], strict=True):
        texts = (paragraph.partition("</p>")[0].partition("</b>")[2] for paragraph in body.split("<p><b>")[1:])
        comments[number] = [" ".join(html.unescape(re.sub(r"<br ?/?>", " ", text)).split()) for text in texts]
    return comments


def _description(action: Element) -> str:
    return " ".join(action.findtext("description", "").split())


def _tell(action: Element, comments: list[str]) -> str:
    description = _description(action) or action.findtext("action", "").strip() or "A step that wasn't described"
    return " ".join([description, *(f"Comment: {text}" for text in comments if text and text not in description)])


def _application(actions: list[Element], app: str | None) -> str:
    """The one that most steps were done in. Only the name is taken from a command line, which has private paths."""
    names: Counter[str] = Counter()
    for action in actions:
        guest = re.search(r"(?i)--webview-exe-name=(\S+)", action.get("commandline", ""))
        names[app_name(guest[1] if guest else action.get("filename", ""))] += 1
    ranked = [name for name, _ in names.most_common() if name and name != "psr"]
    name = next((name for name in ranked if not is_shell(name)), None) or next(iter(ranked), "")
    hosted = not name or is_host(name) or any(is_host(action.get("filename", "")) for action in actions)
    return (app if hosted and app else name)[:200] or UNKNOWN_APP


def _title(actions: list[Element], comments: dict[str, list[str]], application: str) -> str:
    """A recording has no name. Its user's first comment says most, and else the controls that were used."""
    windows = Counter(match[1] for each in actions if (match := re.search(r' in "([^"]+)"', _description(each))))
    place = windows.most_common(1)[0][0].rpartition(" - ")[2] if windows else application
    remarks = [text for texts in comments.values() for text in texts if text]
    remarks += [match[1] for each in actions if (match := re.match(r'User Comment: "(.+)"', _description(each)))]
    used = list(dict.fromkeys(filter(None, map(_target, actions))))
    subject = scrub(remarks[0][:2000]) if remarks else ", ".join(used[:5]) or "recorded steps"
    return f"{place[:100]}: {subject[:300]}"


def _target(action: Element) -> str | None:
    control = action.find("uiastack/level")
    if control is None or control.get("controltype") in _CONTAINERS:
        return None
    return scrub(control.get("name", "").strip()[:500])[:80] or None


def _point(action: Element) -> Point | None:
    """In the screenshot, which shows the screen or the monitor that the step was done on."""
    try:
        x, y = map(int, action.findtext("cursorcoordsxy", "").split(","))
        left, top, *_ = map(int, action.findtext("screencoordsxywh", "").split(","))
    except ValueError:
        return None
    return x - left, y - top


def _step(action: Element, description: str) -> Step:
    name = action.findtext("action", "").lower()
    kind = next((kind for words, kind in _ACTIONS.items() if words in name), None)
    text = name.rpartition(" ")[2] if kind == "scroll" else None
    # Typed text shows as `...`, and only other keys are named.
    if kind == "type" and (keys := re.search(r"\[([\w-]+)\]$", _description(action))):
        kind, text = "key", "+".join(_KEY_NAMES.get(key, key) for key in keys[1].lower().split("-"))
    target = _target(action) if kind not in (None, "key") else None
    return Step(action=kind, target=target, text=text, description=description)


def _screenshot(action: Element, parts: dict[str, bytes]) -> Pixels | None:
    try:
        return decode_screenshot(parts.get(action.findtext("screenshotfilename", "").strip().lower(), b""))
    except InputError:
        return None  # The tool keeps only its last screenshots, and the step's words do without.


def _illustrate(
    found: Written, actions: list[Element], told: list[str], parts: dict[str, bytes], hide_data: bool
) -> Written:
    redactor, steps = ImportRedactor(_CHARACTERS, hide_data=hide_data), []
    images: dict[str, Image] = {}
    for action, description in zip(actions, told, strict=True):
        step = _step(action, scrub(description))
        if (picture := _screenshot(action, parts)) is not None:
            clicks = step.action in ("click", "double_click", "right_click")
            whole = action.findtext("screencoordsxywh", "").endswith(f",{picture.shape[1]},{picture.shape[0]}")
            cleared = redactor.clear(picture, _point(action) if clicks and whole else None)
            image = as_image(cleared.pixels)
            images[image.hash] = image
            step = step.model_copy(update={"image": image.hash, "target": step.target or cleared.label})
        steps.append(shared_step(step) if hide_data else step)
    changes = {
        "id": derive_id(found.document.id, [action.get("time") for action in actions]),
        "plan": found.document.plan.model_copy(update={"steps": tuple(steps)}),
        "shots": tuple(Shot(before=step.image) for step in steps),
    }
    return found._replace(document=found.document.model_copy(update=changes), images=list(images.values()))
