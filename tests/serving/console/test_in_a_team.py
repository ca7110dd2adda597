"""The console's changes, through Kafka and Weaviate."""

import re

from tests.installation import Installation
from tests.serving.console.test_editing import booking
from tests.serving.console.test_erasing import counts, erase, questions
from tests.serving.console.test_forms import Visitor
from tests.serving.site import run
from tests.waiting import wait_for


def test_a_lead_settles_renames_and_merges_and_a_person_erases_single_rows(on_kafka, app):
    with Installation() as team:
        team.start_stages()
        hers = booking(app, job="void", button="P0st", doubt="Blurred").model_copy(update={"contributor": "ann"})
        void, book, *_ = team.teach(hers, *(booking(app, number) for number in range(5)))
        lead = Visitor(team)
        assert re.findall("<h2>(.+?)</h2>", lead.get("/review").text) == [
            "Steps that Deskwise is unsure of",
            "New house rules",
        ]
        lead.submit(f"/entries/{void}/steps/3", seen=1, name="Post")
        wait_for(lambda: team.entry(void)["doubts"] == [])
        seen = team.entry(book)["revision"]
        lead.submit(f"/entries/{book}/edit", base=seen, seen=seen, **{"parameter0.name": "Account"})
        lead.submit(f"/entries/{void}/merge", into=book)
        team.catch_up()
        (entry,) = team.entries(app)
        assert [(rule["text"], rule["seen"]) for rule in entry["rules"]] == [("Set “Account” to “4100”", 6)]

        token = team.service.tokens().add("ann", "report", (), "ann")
        team.report(run(app, task="Print a page", reason="Stuck"), token)
        team.catch_up()
        ann = Visitor(team, token)
        for question in questions(ann):
            asked, receipt = erase(ann, question)
            assert counts(asked) == counts(receipt) != {}
        wait_for(lambda: team.entry(book)["demonstrations"] == 5)
        wait_for(lambda: team.http.get("/v1/gaps").json()["gaps"] == [])
