"""Sends files through the pipeline. Readers are imported as they are needed, since some load OpenCV and OCR."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from deskwise.commands.import_output import ImportProgress, ImportWriter
from deskwise.erasure.coverage import visible_erasures
from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.archive import is_archive, read_archive
from deskwise.producers.importers.detection import FileFinder, Format, detect
from deskwise.producers.importers.documents import NotAHowToError, Written
from deskwise.producers.importers.editions import Edition, SentSegment
from deskwise.producers.importers.files import Fault, file_digest
from deskwise.producers.importers.ledger import ImportedItem, ImportLedger, identity_of, source_of
from deskwise.producers.importers.own_recording import read_own_recording, sessions_of
from deskwise.producers.importers.revising import Reviser
from deskwise.producers.importers.ufo_help import read_json_help
from deskwise.runtime.backend import Backend
from deskwise.runtime.choice import open_backend
from deskwise.runtime.garbage import collecting_seldom
from deskwise.runtime.models import open_model
from deskwise.schemas.activity import Activity
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Demonstration, History, Image, Withdrawal
from deskwise.schemas.names import app_name, derive_id
from deskwise.settings import Settings
from deskwise.stream_processors.segmentation import segmenter
from deskwise.transport.log import Log

_Imported = Activity | Image | Demonstration

_MOST_FAULTS = 100
"""Of one file. After so many it is taken to be in some other format."""
_STAGE_WORK = {
    "segmenter": "cutting into tasks",
    "annotator": "annotating",
    "assembler": "finding tasks",
    "images": "storing images",
}


@dataclass
class ImportTally:
    """Counts documents and recordings as `new`, `revised`, `unchanged`, `restored` or `removed`."""

    documents: Counter[str] = field(default_factory=Counter)
    recordings: Counter[str] = field(default_factory=Counter)
    logs: Counter[str] = field(default_factory=Counter)
    archived_entries: int = 0
    passed_over: int = 0
    faults: list[str] = field(default_factory=list)


def import_paths(
    paths: Sequence[Path], settings: Settings, app: str | None, report: Callable[[str], None]
) -> ImportTally:
    """Returns when all is searchable, or with Kafka, delivered. A bad file is reported and doesn't stop the rest."""
    if app is not None and not 0 < len(app_name(app)) <= 200:
        raise InputError("--app must be an application's name, of at most 200 characters; correct it")
    progress, finder = ImportProgress(report), FileFinder()
    with open_backend(settings) as backend, closing(ImportLedger(settings.home)) as ledger, collecting_seldom():
        backend.begin_import()
        writer = ImportWriter(backend.log, ledger)
        run = _Import(backend, app and app_name(app), ledger, writer, progress)
        for found in finder.find(paths):
            run.take(found, named=found in finder.named)
        run.process_pending()
        run.count_restored()
        backend.refine_pending()
    run.tally.passed_over += finder.passed_over
    return run.tally


class _Import:
    def __init__(
        self,
        backend: Backend[Log],
        app: str | None,
        ledger: ImportLedger,
        writer: ImportWriter,
        progress: ImportProgress,
    ) -> None:
        self.tally = ImportTally()
        self._backend, self._settings, self._app, self._ledger = backend, backend.settings, app, ledger
        self._writer, self._progress = writer, progress
        self._reviser = Reviser(ledger)
        self._erased = visible_erasures(backend.log)
        self._said_unknown = self._caught_up = False
        self._resent: list[tuple[Counter[str], list[str]]] = []
        """What was unchanged but missing from the store: where it is counted, and its evidence."""

    def process_pending(self) -> None:
        self._writer.flush()
        self._backend.process_pending(
            lambda stage, left: self._progress.tell(f"{_STAGE_WORK.get(stage, 'indexing')}: {left:,} left")
        )

    def count_restored(self) -> None:
        """Not what stayed out because it is erased."""
        for counts, ids in self._resent:
            if self._backend.is_stored(ids):
                counts.update(restored=1)
                counts -= Counter(unchanged=1)

    def _is_stored(self, ids: list[str], counts: Counter[str]) -> bool | None:
        """For what is unchanged. An earlier import that was cut short is finished before anything counts as lost."""
        if (stored := self._backend.is_stored(ids)) is False and not self._caught_up:
            self._caught_up = True
            self.process_pending()
            stored = self._backend.is_stored(ids)
        if stored is False:
            self._resent.append((counts, ids))
        return stored

    def take(self, found: Path | Fault, *, named: bool) -> None:
        if isinstance(found, Fault):
            return self._fail(found.message)
        try:
            format = detect(found)
            self._progress.tell(f"reading {found}")
            self._read(found, format)
        except NotAHowToError as error:
            if named:
                return self._fail(str(error))
            self.tally.passed_over += 1
            self._progress.report(f"warning: passed over: {error}")
        except InputError as error:
            self._fail(str(error))
        except OSError as error:
            self._fail(f"{error.filename or found}: {error.strerror or error}; check the path and its rights")
        return None

    def _fail(self, message: str) -> None:
        self.tally.faults.append(message)
        self._progress.report(f"deskwise: {message}")

    def _read(self, path: Path, format: Format) -> None:
        if format is Format.ZIP and is_archive(path):
            for number, record in enumerate(read_archive(path)):
                self._progress.tell(f"reading {path}: {number:,} records")
                self._writer.send(record)
                self.tally.archived_entries += (
                    isinstance(record, History) and record.part == "present" and bool(record.entry)
                )
        elif format in (Format.OWN_RECORDING, Format.AGENTNET, Format.OPENADAPT, Format.VIDEO):
            self._recording(path, format)
        elif format is Format.UI_LOG:
            self._ui_log(path)
        else:
            self._documents(path, _read_documents(path, format, self._app, self._settings.keeps_placeholders))

    def _documents(self, path: Path, found: Iterable[Written | Fault]) -> None:
        faults = 0
        for number, outcome in enumerate(self._reviser.revise(source_of(path), identity_of(path), found)):
            if isinstance(outcome, Fault):
                self._fail(outcome.message)
                if (faults := faults + 1) == _MOST_FAULTS:
                    raise InputError(f"{path} has {faults} faults, so its rest was not read; correct them")
            elif isinstance(outcome, Withdrawal):
                self._withdraw(outcome)
                self.tally.documents["removed"] += 1
            else:
                if outcome.change != "unchanged" or not self._is_stored([outcome.item.id], self.tally.documents):
                    for record in (*outcome.written.images, outcome.written.document):
                        self._writer.send(record)
                for doubt in outcome.written.doubts:
                    self._progress.report(f"warning: {outcome.written.place}: {doubt}")
                self._note(outcome.item, path)
                self.tally.documents[outcome.change] += 1
                self._progress.tell(f"reading {path}: {number + 1:,} documents")

    def _ui_log(self, path: Path) -> None:
        """A task has the same id in every log that holds it, so a longer or an overlapping log only adds tasks."""
        from deskwise.producers.importers.ui_logs.reader import read_ui_log

        faults, source, placeholders = 0, source_of(path), self._settings.keeps_placeholders
        item = ImportedItem(derive_id("log", source), source, "", "log", derive_id(file_digest(path), self._app))

        def on_fault(fault: Fault) -> None:
            nonlocal faults
            if (faults := faults + 1) <= _MOST_FAULTS:
                self._fail(fault.message)

        try:
            # In streams of its own each time, or the assembler would drop it as a duplicate of what the store has lost.
            for number, part in enumerate(
                read_ui_log(path, secrets.token_hex(8), self._app, on_fault, placeholders=placeholders)
            ):
                self._progress.tell(f"reading {path}: {number:,} parts")
                self._writer.send(part)
        finally:
            if faults > _MOST_FAULTS:
                self._fail(f"{path} has {faults - _MOST_FAULTS:,} more bad rows, which are left out too; correct them")
        before = self._ledger.get(item.id)
        self._ledger.put(item)
        self.tally.logs["new" if before is None else "unchanged" if before == item else "revised"] += 1

    def _withdraw(self, withdrawal: Withdrawal) -> None:
        self._writer.send(withdrawal)
        self._ledger.remove(withdrawal.id)

    def _note(self, item: ImportedItem, path: Path) -> None:
        self._ledger.put(item)
        if item.app == UNKNOWN_APP and not self._app and not self._said_unknown:
            self._said_unknown = True
            self._progress.report(f"{path} names no application, so it is filed under `{UNKNOWN_APP}`; --app names one")

    def _recording(self, path: Path, format: Format) -> None:
        own = format is Format.OWN_RECORDING
        edition = Edition(self._ledger, path, own=own, app=self._app, idle=self._idle())
        if own and edition.replaces and not self._erased().sessions.keys().isdisjoint(sessions_of(path)):
            # Its activity would be refused, so its other tasks would go with nothing in their place.
            self._progress.report(f"warning: {path} is left as it was cut before, since a part of it was erased")
            self.tally.recordings["unchanged"] += 1
            return
        unchanged = edition.change == "unchanged"
        stored = self._is_stored([item.id for item in edition.former], self.tally.recordings) if unchanged else None
        # When in doubt it is sent again, since a replay changes nothing. Not so a video: a model would tell it anew.
        if not (stored or (unchanged and stored is None and format is Format.VIDEO)):
            records = self._read_recording(path, format, edition)
            sent = self._send_tasks(_in_a_new_stream(records) if stored is False else records)
            tasks = {each.id: each for each in sent}
            if not tasks and not own:
                raise InputError(f"{path} shows no task; check that it is the right recording")
            for withdrawal in edition.withdrawals(tasks):
                self._withdraw(withdrawal)
            for task in tasks.values():
                self._note(edition.item(task), path)
        self.tally.recordings[edition.change] += 1

    def _idle(self) -> float | None:
        return self._settings.idle if "idle" in self._settings.model_fields_set else None

    def _read_recording(self, path: Path, format: Format, edition: Edition) -> Iterator[_Imported]:
        settings, session = self._settings, edition.session

        def advance(share: float) -> None:
            self._progress.tell(f"reading {path}: {share:.0%}")

        if format is Format.OWN_RECORDING:
            yield from read_own_recording(path, self._idle(), edition.cut)
        elif format is Format.VIDEO:
            from deskwise.producers.importers.plain_video import read_video

            if (model := open_model(settings)) is None:
                raise InputError(
                    f"{path} is a video with no input log, so a model is needed; set `model_url` and `model`"
                )
            with closing(model):
                app = self._app or UNKNOWN_APP
                yield from read_video(path, model, app, session, advance, placeholders=settings.keeps_placeholders)
        else:
            from deskwise.producers.importers.agentnet import read_agentnet
            from deskwise.producers.importers.openadapt import read_openadapt
            from deskwise.producers.importers.playback import Limits, play

            log = (read_agentnet if format is Format.AGENTNET else read_openadapt)(path, self._app)
            limits = Limits(settings.idle, settings.max_task_seconds, settings.max_task_mb * 1e6)
            yield from play(log, session, limits, advance)

    def _send_tasks(self, records: Iterable[_Imported]) -> Iterator[SentSegment]:
        """Yields each segment, by cutting the activity as the segmenter will."""
        state = segmenter.StreamState("")
        for record in records:
            self._writer.send(record)
            if isinstance(record, Demonstration):
                yield SentSegment(record.id, record.app, 1)
            elif not isinstance(record, Image):
                for each in segmenter.advance(state, record, 0, self._settings):
                    yield SentSegment(each.id, each.app, each.clicks + each.keys)


def _in_a_new_stream(records: Iterable[_Imported]) -> Iterator[_Imported]:
    """The stages remember what each stream has sent, and would drop it as a duplicate. Its tasks keep their ids."""
    suffix = secrets.token_hex(4)
    for record in records:
        if isinstance(record, Image | Demonstration):
            yield record
        else:
            yield record.model_copy(update={"stream": f"{record.stream}-{suffix}"})


def _read_documents(path: Path, format: Format, app: str | None, placeholders: bool) -> Iterator[Written | Fault]:
    if format is Format.JSON:
        return read_json_help(path, app)
    if format is Format.YAML:
        from deskwise.producers.importers.ufo_examples import read_examples

        return read_examples(path, app)
    if format is Format.XML:
        from deskwise.producers.importers.ufo_xml import read_article

        return read_article(path, app)
    if format is Format.CSV:
        from deskwise.producers.importers.pages.tables import read_table

        return read_table(path, app)
    if format not in (Format.MHT, Format.ZIP):
        from deskwise.producers.importers.page_files import read_page

        return read_page(path, format, app, placeholders=placeholders)
    from deskwise.producers.importers.steps_recorder import read_steps

    return read_steps(path, app, zipped=format is Format.ZIP, placeholders=placeholders)
