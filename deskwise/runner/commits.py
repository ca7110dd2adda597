"""What a run has committed, and whether the screen has shown each commit's outcome."""

from collections.abc import Callable

from deskwise.runner.ending import Committed
from deskwise.runner.form import EnteredValues
from deskwise.runner.outcome import Aftermath, Seen
from deskwise.runner.script import Script, ScriptStep
from deskwise.runner.stops import UnconfirmedError, ValueRefusedError
from deskwise.runner.view import Reading
from deskwise.runner.watching import OPENS_POPUP, Watcher
from deskwise.schemas.entry import EffectKind

_LEADS_ON = {EffectKind.DIALOG_OPENS, EffectKind.SCREEN_SHOWS, *OPENS_POPUP}


class DryRunEndError(Exception):
    """The next input may commit."""


class CommitTracker:
    def __init__(
        self, script: Script, form: EnteredValues, watcher: Watcher, before_commit: Callable[[], None], *, dry: bool
    ) -> None:
        self._script, self._form, self._watcher = script, form, watcher
        self._before_commit, self._is_dry = before_commit, dry
        self.committed: Committed = "no"
        self._until_now: Committed = "no"
        self._doubt: UnconfirmedError | None = None
        """Why the last commit isn't confirmed, while a later step may yet show its outcome."""
        self._was_proved = False

    def clear(self, step: ScriptStep, before: Reading, *, is_command: bool) -> None:
        """The last thing before an input. If that may commit, the form is read back first."""
        if not (step.commits or (is_command and self._may_commit(step, before))):
            return
        self._form.check(before)
        if self._is_dry and (step.action != "type" or step.step.irreversible):
            raise DryRunEndError
        self._before_commit()
        self._until_now, self.committed = self.committed, "unknown"
        self._form.is_submitted = True

    def _may_commit(self, step: ScriptStep, before: Reading) -> bool:
        """For a command that isn't marked: one after any value if the entry can't tell, else one that ends a form."""
        steps = self._script.steps
        if not self._script.knows_commits:
            return any(one.action == "type" or one.parameter or one.step.row for one in steps if one.at <= step.at)
        has_more = any(one.parameter or one.step.ticked is not None for one in steps if one.at >= step.at)
        is_filled = any(one.place == before.place for one in self._form.entered)
        return is_filled and not has_more and not step.kinds & _LEADS_ON

    def are_left(self, after: int) -> bool:
        """Whether a step after the entry's step `after` commits."""
        return any(one.commits for one in self._script.steps if one.at > after)

    def judge(self, step: ScriptStep, before: Reading, later: ScriptStep | None) -> None:
        """After a commit's input. Raises `StopError` unless the run may go on."""

        def asks(now: Aftermath) -> bool:
            """A question or a notice has come up, which the next step answers."""
            return later is not None and EffectKind.DIALOG_OPENS in step.kinds and now.after.place != before.place

        try:
            aftermath = self._watcher.await_outcome(step, before, asks)
        except ValueRefusedError:
            self.committed = self._until_now
            raise
        is_quiet = not (step.kinds or aftermath.unexpected_messages or aftermath.has_unexpected_dialog)
        if is_quiet and self._was_proved and self._script.was_watched and not self._form.entered:
            self.committed = "yes"  # The work has shown, and this Save showed nothing in the demonstration either.
            return
        only_asks = asks(aftermath) and self.are_left(step.at)
        self._was_proved = aftermath.seen == Seen.PROOF and not only_asks
        if aftermath.seen >= Seen.SIGN and not only_asks:
            self._doubt, self.committed, self._form.entered = None, "yes", []
            return
        self._doubt = _unconfirmed(step, aftermath)
        # A commit of unknown fate is followed only by the answer to its dialog, or if it never showed much.
        if not asks(aftermath) and (later is None or step.kinds - {EffectKind.PART_CHANGES}):
            raise self._doubt

    def look_again(self, step: ScriptStep, before: Reading) -> None:
        """After a later step, such as closing the commit's dialog, which may be what shows the new row."""
        if self._doubt and self._watcher.proves(step, before):
            self._doubt, self.committed = None, "yes"

    def finish(self) -> None:
        """After the last step. It returns only if the task is done."""
        if self._doubt:
            raise self._doubt
        if self._is_dry:
            raise DryRunEndError
        if self.committed == "unknown":
            raise UnconfirmedError("the screen shows no outcome", "doubt")
        if self._form.unread:
            names = "”, “".join(sorted(self._form.unread))
            raise UnconfirmedError(f"the screen never showed the value given for “{names}”", "environment")


def _unconfirmed(step: ScriptStep, aftermath: Aftermath) -> UnconfirmedError:
    said = next((one.text for one in aftermath.unexpected_messages), "")
    if step.kinds:
        return UnconfirmedError("the screen doesn't show the outcome that was demonstrated", "doubt", said)
    return UnconfirmedError("the screen shows no outcome, and the entry states none", "environment", said)
