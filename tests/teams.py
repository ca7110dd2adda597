"""Seeded simulated teams, whose work is written as a plain UI log, and the pipeline's pure stages run in memory."""

import csv
import random
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from deskwise.producers.importers.ui_logs.reader import read_ui_log
from deskwise.schemas.evidence import Withdrawal
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.merging import merge
from deskwise.stream_processors.assembly.assembler import AssemblyState, advance

COLUMNS = ("time", "app", "action", "target", "value", "screen", "person")
START = datetime(2026, 3, 2, 9, tzinfo=UTC)
COUNTRIES = ["Germany", "France", "Italy", "Spain", "Poland", "Norway", "Japan", "Chile", "Kenya", "Canada"]
THINGS = ["order", "invoice", "shipment", "ticket", "voucher"]


def write_log(path, rows):
    """Each row is (app, action, target, value, screen, person), two seconds after the last. A number is a pause."""
    now = START
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for row in rows:
            now += timedelta(seconds=row if isinstance(row, int) else 2)
            if not isinstance(row, int):
                writer.writerow([now.isoformat(), *row])
    return path


def tasks_of(segments):
    """The demonstrations that stand once all segments have been assembled."""
    states, standing = defaultdict(AssemblyState), {}
    for segment in segments:
        for found in advance(states[segment.stream], segment):
            piece = found if isinstance(found, Withdrawal) else found.demonstration
            standing[piece.id] = piece
    return sorted((each for each in standing.values() if not isinstance(each, Withdrawal)), key=lambda each: each.at)


def entries_of(tasks):
    """Those with the most demonstrations first."""
    evidence = defaultdict(list)
    for task in tasks:
        evidence[entry_id_of(task)].append(task)
    entries = [merge(key, each, held=False, retire_after=3).entry for key, each in evidence.items()]
    return sorted(entries, key=lambda entry: -entry.demonstrations)


def tasks_in_log(path, faults=None):
    on_fault = [].append if faults is None else faults.append
    return tasks_of(read_ui_log(path, "edition", None, on_fault, placeholders=False))


@dataclass
class Job:
    """A form with five planted rules, or with none, among fields that are filled in at random."""

    thing: str
    luck: random.Random
    planted: bool = True
    slips: float = 0.05
    rules: set = field(default_factory=set)
    """Each as `facts_of_rule` gives it."""

    def __post_init__(self):
        luck = self.luck
        self.centre, self.terms = str(luck.randrange(1000, 9999)), f"Net {luck.randrange(10, 90)}"
        self.depots = [f"Depot {letter}" for letter in luck.sample("ABCDEFGHIJKL", luck.choice((2, 3)))]
        self.home, self.negated = luck.choice(COUNTRIES), luck.random() < 0.5
        self.home_share, self.urgent_share = luck.uniform(0.35, 0.65), luck.uniform(0.3, 0.7)
        self.colours = [f"Colour {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"[: luck.randint(6, 20)]]
        if self.planted:
            self.rules = {
                ("usual", "Cost centre", (self.centre,), None),
                ("usual", "Terms", (self.terms,), None),
                ("choice", "Depot", tuple(sorted(self.depots)), None),
                ("step", "Customs", (), ("Country", (self.home,), self.negated)),
                ("source", "Reference", ("column C of “Inbox” in calc",), None),
            }

    def _slips(self):
        return not self.planted or self.luck.random() < self.slips

    def rows(self, person):
        luck, place = self.luck, f"New {self.thing}"
        abroad = [each for each in COUNTRIES if each != self.home]
        country = self.home if self.planted and luck.random() < self.home_share else luck.choice(abroad)
        reference = f"R-{luck.randrange(10**5)}"
        column = luck.choice("ABDEFGHI") if self._slips() else "C"
        depot = f"Depot {luck.choice('MNOPQRSTUVWX')}" if self._slips() else luck.choice(self.depots)
        due = (country == self.home) != self.negated
        customs = due != self._slips() if self.planted else luck.random() < 0.5
        inputs = [
            ("type", "Amount", str(luck.randrange(5, 9000))),
            ("type", "Quantity", str(luck.randint(1, 9))),
            ("choose", "Colour", luck.choice(self.colours)),
            ("choose", "Country", country),
            ("type", "Cost centre", str(luck.randrange(1000, 9999)) if self._slips() else self.centre),
            ("choose", "Terms", f"Net {luck.randrange(91, 99)}" if self._slips() else self.terms),
            ("choose", "Depot", depot),
            ("paste", "Reference", reference),
            *[("tick", "Customs", "")] * customs,
            *[("tick", "Urgent", "")] * (luck.random() < self.urgent_share),
            *[("type", "Note", f"Note {luck.randrange(10**4)}")] * (luck.random() < 0.4),
        ]
        if luck.random() < 0.3:
            luck.shuffle(inputs)
        listed = f"{self.thing.capitalize()}s"
        yield "erp", "click", listed, "", "Home", person
        yield "erp", "click", place, "", listed, person
        for action, target, value in inputs:
            if action == "paste":
                yield "calc", "copy", f"{column}{luck.randint(2, 900)}", value, "Inbox", person
            yield "erp", action, target, value, place, person
            yield from [luck.randint(15, 900)] * (luck.random() < 0.03)
        yield "erp", "click", "Save", "", place, person
        yield "erp", "click", "Home", "", listed, person


def _other_work(luck, job, person):
    if luck.random() < 0.5:
        yield "erp", "click", "Reports", "", "Home", person
        yield "erp", "click", "Home", "", "Reports", person
        return
    listed, place = f"{job.thing.capitalize()}s", f"New {job.thing}"
    yield "erp", "click", listed, "", "Home", person
    yield "erp", "click", place, "", listed, person
    yield "erp", "type", "Amount", "12", place, person
    yield "erp", "click", "Cancel", "", place, person
    yield "erp", "click", "Home", "", listed, person


def team(seed, tasks_per_job, *, planted=True, jobs=3):
    """The jobs, and the rows of three people who do them, browse, and abandon some forms."""
    luck = random.Random(seed)
    made = [Job(thing, luck, planted) for thing in luck.sample(THINGS, jobs)]

    def rows():
        for job in luck.sample(made * tasks_per_job, jobs * tasks_per_job):
            person = luck.choice(("ann", "bo", "cy"))
            if luck.random() < 0.2:
                yield from _other_work(luck, job, person)
            yield from job.rows(person)

    return made, rows()


def facts_of_rule(rule):
    when = rule.when and (rule.when.parameter, rule.when.values, rule.when.negated)
    return rule.kind, rule.parameter, tuple(sorted(rule.values)), when
