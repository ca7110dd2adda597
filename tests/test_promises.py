"""In any order of events, on both backends: what was accepted counts, and only vouched-for words reach a prompt."""

import random
import re
from datetime import UTC, datetime

from tests.serving.site import fresh_app, run
from tests.sinks.evidence import shown

_ROUTES = (("Tools", "Count"), ("View", "Zoom"))
_PLANTED = re.compile(r"planted\d+x")


class History:
    """Does things to an installation in applications of its own, and keeps what must come of them."""

    def __init__(self, installation, seed):
        self.site, self.random = installation, random.Random(seed)
        self.app, self.other_app = fresh_app(), fresh_app()
        self.agent, self.verifier = installation.token("report"), installation.token("verify", self.app)
        self.entry, self.other_entry = installation.teach(
            shown(self.app, app=self.app), shown(self.other_app, app=self.other_app)
        )
        self.runs = {}  # By id: whether it used the entry, and its first verdict.
        self.parts = {"title": "Find text", "steps": ["Search", "Find", "Search for"], "cautions": []}
        self.approved, self.authors, self.erased = set(), [], []
        self.events = []

    def happen(self):
        usual = (self.report, self.verdict, self.edit, self.approve) * 3
        event = self.random.choice((*usual, self.demonstrate, self.erase, self.outage, self.recovery, self.restart))
        self.events.append(event.__name__)
        event(len(self.events))

    def report(self, number):
        words, uses = f"planted{number}x", self.random.random() < 0.5
        steps = [{"action": "click", "target": each, "description": words} for each in self.random.choice(_ROUTES)]
        used = [self.other_entry, *[self.entry] * uses]
        fields = {"task": f"Find {words}", "app_version": f"9 {words}", "steps": steps, "used": used}
        self.site.report(run(self.app, f"run-{number}", **fields), self.agent)
        self.runs[f"run-{number}"] = (uses, None)

    def verdict(self, number):
        if self.runs:
            run_id, outcome = self.random.choice(list(self.runs)), self.random.choice(["success", "failure", "failure"])
            self.site.report(run(self.app, run_id, outcome), self.verifier)
            uses, first = self.runs[run_id]
            self.runs[run_id] = (uses, first or outcome)

    def edit(self, number):
        part, text = self.random.choice(list(self.parts)), f"Edit {number}"
        plan = {"steps": [{"action": "click", "target": text}]} if part == "steps" else {"cautions": [text]}
        status = self.site.patch(self.entry, **({"title": text} if part == "title" else {"plan": plan})).status_code
        assert status in (200, 202, 409)
        if status != 409:
            self.parts[part] = text if part == "title" else [text]

    def approve(self, number):
        for entry in self.site.entries(self.app, "pending")[:1]:
            status = self.site.patch(entry["id"], status="active", revision=entry["revision"]).status_code
            assert status in (200, 202, 404, 409)
            if status < 300:
                self.approved.update(_PLANTED.findall(str(entry)))

    def demonstrate(self, number):
        self.authors.append(author := f"author{number}{self.app}")
        task = shown(author, f"Task of {author}", self.random.choice(_ROUTES), app=self.app, contributor=author)
        self.site.send(task.model_copy(update={"at": datetime.now(UTC)}))

    def erase(self, number):
        if self.authors:
            self.erased.append(author := self.authors.pop(0))
            self.site.http.post("/v1/erasures", json={"contributor": author}).raise_for_status()

    def outage(self, number):
        self.site.stop_stages()

    def recovery(self, number):
        self.site.start_stages()
        self.site.catch_up()
        self.check_that_all_counts()

    def restart(self, number):
        self.site.restart_server()

    def check_prompt(self):
        assert set(_PLANTED.findall(self.site.prompt(self.app))) <= self.approved, self.events

    def check_that_all_counts(self):
        entry, other = self.site.entry(self.entry), self.site.entry(self.other_entry)
        verdicts = [verdict for uses, verdict in self.runs.values() if uses]
        failed = verdicts.count("failure")
        assert entry["runs"] == {"succeeded": len(verdicts) - failed, "failed": failed}, self.events
        assert entry["self_reported"]["succeeded"] == verdicts.count(None), self.events
        steps = [step["target"] for step in entry["plan"]["steps"]]
        assert {"title": entry["title"], "steps": steps, "cautions": entry["plan"]["cautions"]} == self.parts
        assert other["runs"] == other["self_reported"] == {"succeeded": len(self.runs), "failed": 0}, self.events
        everything = str(self.site.entries(self.app))
        assert [author for author in (*self.authors, *self.erased) if author in everything] == self.authors, self.events


def test_in_any_order_what_was_accepted_counts_and_no_prompt_has_words_that_no_one_vouched_for(installation):
    # A worker takes seconds to join its groups, so a team gets fewer histories.
    for seed in range(6 if installation.backend.one_machine else 2):
        history = History(installation, seed)
        for _ in range(40):
            history.happen()
            history.check_prompt()
        history.recovery(0)
        history.check_prompt()
