"""Compares the entries that a recorded task gave, as `deskwise list --json` prints them, with its truth."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class TaskScore:
    task: str
    titles: list[str]
    right_steps: int
    stray_steps: list[dict]
    missed_steps: list[dict]
    unsettable: list[dict]  # True parameters that no entry offers.
    values_in_titles: list[str]

    @property
    def every_step_right(self):
        return len(self.titles) == 1 and not self.stray_steps and not self.missed_steps

    @property
    def every_value_settable(self):
        return len(self.titles) == 1 and not self.unsettable

    @property
    def title_has_no_value(self):
        return bool(self.titles) and not self.values_in_titles


def score_task(truth, entries):
    """A task that gave no entry, or several, has neither every step right nor every value settable."""
    steps = [step for entry in entries for step in entry["plan"]["steps"]]
    offered = [parameter for entry in entries for parameter in entry["parameters"]]
    titles = [entry["title"] for entry in entries]
    pairs = align(steps, truth["steps"])
    return TaskScore(
        truth["task"],
        titles,
        len(pairs),
        [step for at, step in enumerate(steps) if at not in {i for i, _ in pairs}],
        [step for at, step in enumerate(truth["steps"]) if at not in {j for _, j in pairs}],
        [true for true in truth["parameters"] if not any(_offers(parameter, true) for parameter in offered)],
        [true["value"] for true in truth["parameters"] if any(_quotes(title, true["value"]) for title in titles)],
    )


def step_f1(scores):
    right = sum(score.right_steps for score in scores)
    wrong = sum(len(score.stray_steps) + len(score.missed_steps) for score in scores)
    return 2 * right / max(2 * right + wrong, 1)


def is_right(step, true):
    """Action, target and text must agree. The truth has no target for what has no label, and no text for a secret."""
    if step["action"] != true["action"]:
        return False
    if true["target"] is not None and not _is_among(step["target"] or "", [true["target"], *true.get("also", ())]):
        return False
    if step["action"] == "drag":
        return step["text"] == true["to"]
    if step["action"] == "type" and true["text"] is None:
        return step["text"].startswith("{")
    return step["text"] == true["text"]


def align(steps, truth):
    """The pairs of indexes in a longest common subsequence."""
    best = [[()] * (len(truth) + 1) for _ in range(len(steps) + 1)]
    for i, step in enumerate(steps):
        for j, true in enumerate(truth):
            paired = (*best[i][j], (i, j)) if is_right(step, true) else ()
            best[i + 1][j + 1] = max(paired, best[i][j + 1], best[i + 1][j], key=len)
    return best[-1][-1]


def _offers(parameter, true):
    example = None if true["kind"] == "secret" else true["value"]
    # An entry's names are unique, so the second parameter that is captioned "Name" is "Name 2".
    names = [*true["names"], *(f"{name} 2" for name in true["names"])]
    return parameter["example"] == example and _is_among(parameter["name"], names)


def _is_among(name, names):
    """A page's style may show a name in capitals, so case doesn't count."""
    return name.casefold() in (other.casefold() for other in names)


def _quotes(title, value):
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(value)}(?![a-z0-9])", title, re.IGNORECASE))
