import html
import re

from deskwise.producers.enrolment import identity
from tests.serving.console.test_forms import Visitor
from tests.serving.site import run
from tests.sinks.evidence import edited, ran, shown


def questions(visitor):
    return list(map(html.unescape, re.findall('href="([^"]+)">Erase this', visitor.get("/mine").text)))


def erase(visitor, question):
    """Confirms twice, as a double click does."""
    url = visitor.get(question).url
    asked = visitor.settled(url)
    visitor.submit(url)
    visitor.submit(url)
    return asked, visitor.settled(url)


def counts(page):
    return dict(re.findall(r'<td>([^<]+)</td><td class="number">(\d+)', page))


def test_one_row_takes_only_itself_and_the_receipt_repeats_the_question(site, app):
    first, second = (shown(f"{app}-{n}", app=app, at=n, contributor=app) for n in (1, 2))
    others = [ran("r", first, contributor="bob"), edited(first, title="Bob's title", contributor="bob")]
    for each in (first, second, *others):
        site.teach(each)
    visitor = Visitor(site, site.token("read", contributor=app))
    assert "no such contribution" in visitor.settled(visitor.get("/forget", params={"contribution": others[0].id}).url)

    asked, receipt = erase(visitor, questions(visitor)[0])
    wanted = {"Entries rebuilt from other evidence": "1", "Demonstrations, documents, runs and edits": "1"}
    assert counts(asked) == counts(receipt) == wanted
    assert [source["ref"] for source in site.entries(app)[0]["sources"]] == [first.id]
    erase(visitor, *questions(visitor))
    assert site.entries(app) == []
    assert len(site.service.store.evidence([each.id for each in others])) == 2


def test_a_run_that_used_no_entry_is_erased_with_its_place_among_the_wanted(site, app):
    for person in (app, "bob"):
        report = run(app, person, reason=f"Stuck at {person}", task=f"Task of {person}")
        site.report(report, site.token("report", contributor=person))
    visitor = Visitor(site, site.token("read", contributor=app))
    erase(visitor, *questions(visitor))
    assert [(gap["task"], gap["reason"]) for gap in site.get("gaps", app=app)["gaps"]] == [
        ("Task of bob", "Stuck at bob")
    ]


def test_what_came_after_the_question_is_never_taken_unseen(site, app):
    site.teach(shown(f"{app}-1", app=app, contributor=app))
    visitor = Visitor(site, site.token("read", contributor=app))
    visitor.settled(url := visitor.get("/forget").url)
    site.teach(shown(f"{app}-late", "Print", ["Print"], app=app, contributor=app))
    visitor.submit(url)
    assert "Nothing was erased" in visitor.settled(url)
    assert len(site.entries(app)) == 2


def test_on_one_machine_the_admin_is_the_person_who_is_recorded(site, app):
    site.teach(shown(app, f"Task in {app}", app=app, at=10**7, contributor=identity(site.settings.home)[1]))
    assert f"Task in {app}" in Visitor(site).get("/mine").text


def test_erasing_a_row_cannot_undo_a_decision(site, app):
    site.teach(task := shown(app, app=app))
    site.teach(retirement := edited(task, status="retired", contributor=app))
    answer = site.http.post("/v1/erasures", json={"contribution": retirement.id})
    assert (answer.status_code, questions(Visitor(site, site.token("read", contributor=app)))) == (422, [])
