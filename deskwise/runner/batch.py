"""`run --each`: one run for each row that is still to do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

from deskwise.runner.agent import Agent, Chosen, Job
from deskwise.runner.ending import Summary
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.performer import RunHooks
from deskwise.runner.results_file import UNKNOWN, ResultsFile, results_path
from deskwise.runner.rows import ValueRow, read_rows
from deskwise.runner.values import Given, parameters_called
from deskwise.schemas.errors import InputError

_MOST_FAILURES = 3
"""In a row. Then the cause is unlikely to be the rows."""
_FAULTS_TOLD = 5


class RowRuns:
    def __init__(self, agent: Agent, chosen: Chosen, shared: Given, path: Path) -> None:
        """Checks every row, and makes no input. `shared` fills the cells that are missing or empty."""
        if str(path) == "-":
            raise InputError("--each needs a file, beside which it keeps the results; save the rows as one")
        self._agent = agent
        rows = read_rows(path, chosen.entry)
        self.jobs = _jobs(agent, chosen, shared, path, rows)
        self._read_results = partial(ResultsFile, results_path(path), chosen.entry, rows)
        self.file = self._read_results()
        self.halt = ""
        """Why it left rows undone."""

    @property
    def open(self) -> list[int]:
        """The places of the rows that are still to do."""
        return [at for at, result in enumerate(self.file.results) if result.is_open]

    def run(self, live: LiveScreen, announce: Callable[[str], None]) -> Iterator[tuple[int, Summary]]:
        """Each open row's place and how it ended."""
        self.file = self._read_results()  # Another run may have done rows while this one asked.
        self.file.tidy()
        failures = 0
        for at, following in zip_longest(self.open, self.open[1:]):
            job = self.jobs[at]
            ending = self._agent.perform(job, live, RunHooks(announce, partial(self.file.record, at, UNKNOWN, UNKNOWN)))
            self.file.record(at, ending.status, ending.committed)
            summary = self._agent.report(job, ending, live.version(job.entry.app))
            self.file.record(at, summary.status, summary.committed, summary)
            yield at, summary
            failures = 0 if summary.succeeded else failures + 1
            if following is not None and failures:
                self.halt = _reason_to_halt(summary, failures, job, self.jobs[following], live.abort.is_set())
                if self.halt:
                    break
                self._agent.leave(job, live)
        self.file.tidy()


def _jobs(agent: Agent, chosen: Chosen, shared: Given, path: Path, rows: Sequence[ValueRow]) -> list[Job]:
    jobs, faults = [], []
    for row in rows:
        own = {name for name, _ in row.given}
        rest = [one for one in shared if not own & {known.name for known in parameters_called(chosen.entry, one[0])}]
        try:
            jobs.append(agent.prepare(chosen, [*row.given, *rest], scripted=True))
        except InputError as error:
            faults.append(f"row {row.line}: {str(error).partition('; add --set')[0]}")
    if faults:
        more = f"; and {len(faults) - _FAULTS_TOLD} more rows" if len(faults) > _FAULTS_TOLD else ""
        raise InputError(f"{path}: {'; '.join(faults[:_FAULTS_TOLD])}{more}. Nothing was done; correct the file")
    return jobs


def _reason_to_halt(summary: Summary, failures: int, job: Job, following: Job, aborted: bool) -> str:
    """After a row that wasn't done. Empty if the next can safely go on."""
    if aborted:
        return "the run was aborted"
    if summary.status == "not confirmed":  # Its outcome may yet show, and pass for the next row's.
        return "what became of the last row isn't known"
    if summary.step is None:
        return "the task's first screen doesn't show"
    if failures >= _MOST_FAILURES:
        return f"{failures} rows in a row failed"
    done = {step.at for step in job.script.steps if step.at < summary.step} if job.script else set()
    if following.script and done - {step.at for step in following.script.steps}:
        return "the form may still hold a value of the failed row that the next row doesn't replace"
    return ""
