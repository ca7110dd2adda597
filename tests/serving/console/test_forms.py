"""What the console refuses, and what it keeps when it does."""

import html
import re

import httpx
import pytest

from deskwise.schemas.entry import Entry
from deskwise.schemas.topics import to_message
from deskwise.serving.access.shapes import EntryChange
from deskwise.serving.console.entry_form import change_of, fields_of
from tests.serving.site import ADMIN, fresh_app, run
from tests.sinks.evidence import shown, written
from tests.waiting import wait_for


class Visitor(httpx.Client):
    def __init__(self, site, token=ADMIN):
        super().__init__(base_url=site.url, follow_redirects=True, timeout=60)
        self.csrf_token = re.search(
            'name="csrf_token" value="(.+?)"', self.post("/sign-in", data={"token": token}).text
        )[1]

    def settled(self, url):
        return wait_for(lambda: "data-settled" in (text := self.get(url).text) and text, every=0.2)

    def submit(self, path, **fields):
        return self.post(path, data={"csrf_token": self.csrf_token, **fields})


@pytest.fixture
def entry(site, app):
    return f"/entries/{site.teach(shown(app, app=app))}"


def title(site, entry):
    return site.get(entry[1:])["title"]


def test_no_page_shows_anything_before_signing_in(site, entry):
    with httpx.Client(base_url=site.url) as stranger:
        for path in (entry, f"{entry}/history", f"{entry}/images/a", "/review", "/activity/tasks", "/try?task=find"):
            answer = stranger.get(path)
            assert (answer.status_code, "Find text" in answer.text) == (401, False)
        assert stranger.post("/sign-in", data={"token": "wrong"}).status_code == 401
        assert stranger.post(f"{entry}/delete").status_code == 401


def test_the_cookie_is_not_the_token_and_opens_no_api(site):
    visitor = Visitor(site)
    assert ADMIN not in str(dict(visitor.cookies))
    assert visitor.get("/v1/entries").status_code == 401


def test_signing_in_leads_to_no_other_site(site):
    answer = httpx.post(site.url + "/sign-in", data={"token": ADMIN, "wanted": "//elsewhere.example/"})
    assert answer.headers["location"] == "/"


def test_another_sites_request_and_a_foreign_host_are_refused(site, entry):
    visitor = Visitor(site)
    assert visitor.post(f"{entry}/delete").status_code == 403
    foreign = {"Origin": "https://elsewhere.example"}
    assert visitor.post(f"{entry}/delete", data={"csrf_token": visitor.csrf_token}, headers=foreign).status_code == 403
    assert visitor.get(entry, headers={"Host": "elsewhere.example"}).status_code == 400
    assert title(site, entry) == "Find text"


def test_a_visit_is_held_to_its_tokens_role_and_applications_and_ends_with_it(site, app, entry):
    reader = Visitor(site, site.token("read", name=app))
    assert reader.submit(f"{entry}/status", status="retired").status_code == 403
    assert reader.submit("/activity/recorder", command="pause").status_code == 403
    outsider = Visitor(site, site.token("admin", fresh_app()))
    assert outsider.get(entry).status_code == 404
    assert all(app not in outsider.get(path).text for path in ("/", "/activity", "/?q=find+text"))
    assert outsider.get("/activity/pipeline").status_code == 403
    site.service.tokens().revoke(app)
    assert reader.get(entry).status_code == 401


def test_a_bad_edit_comes_back_as_it_was_typed(site, entry):
    answer = Visitor(site).submit(
        f"{entry}/edit", base=1, seen=1, title="My title", order="0 1 2 3", **{"step3.action": "key"}
    )
    assert (answer.status_code, "presses no key" in answer.text, 'value="My title"' in answer.text) == (422, True, True)
    assert title(site, entry) == "Find text"


def test_an_edit_does_not_silently_overwrite_another(site, entry):
    visitor = Visitor(site)
    visitor.submit(f"{entry}/edit", base=1, seen=1, title="First")
    assert visitor.submit(f"{entry}/edit", base=1, seen=1, title="Second").status_code == 409
    visitor.submit(f"{entry}/edit", base=1, seen=2, title="Second")
    assert title(site, entry) == "Second"


def test_an_edit_survives_a_later_demonstration(site, app, entry):
    Visitor(site).submit(f"{entry}/edit", base=1, seen=1, title="Mine")
    site.teach(shown(f"{app}-again", "Theirs", app=app, at=5))
    assert (title(site, entry), len(site.get(entry[1:])["sources"])) == ("Mine", 2)


def test_only_a_ticked_caution_reaches_agents(site, app, entry):
    for reason in ("The bar is hidden", "Nonsense"):
        site.report(run(app, reason, used=[entry.rpartition("/")[2]], verified_by="self", reason=reason))
    visitor = Visitor(site, site.token("admin", app))
    proposed = re.findall('name="caution" value="(.+?)"', visitor.get("/review").text)
    after = visitor.submit(f"{entry}/cautions", caution=next(each for each in proposed if "hidden" in each))
    (caution,) = site.get(entry[1:])["plan"]["cautions"]
    assert (len(proposed), "hidden" in caution, "Nonsense" in after.text) == (2, True, False)


def test_the_form_changes_only_what_was_touched_and_moves_and_adds_steps(site, entry):
    opened = Entry.model_validate(site.get(entry[1:]))
    assert change_of(opened, fields_of(opened)) == EntryChange()
    moved = {"order": "2 0 1 3", "step3.action": "key", "step3.text": "enter"}
    change = change_of(opened, fields_of(opened) | moved)
    assert [step.target or step.text for step in change.plan.steps] == ["Search for", "Search", "Find", "enter"]
    assert (change.title, change.elements) == (None, None)


def test_the_pipeline_shows_lag_and_dead_letters(site):
    visitor = Visitor(site)
    wait_for(lambda: re.search("(?s)segmenter.*sink.*Dead letters", visitor.get("/activity/pipeline").text))


def test_a_person_pages_through_their_contributions_and_sees_all_that_an_erasure_would_take(site, app):
    own = [shown(f"{app}-{n}", f"Task {n}", [f"Menu {n}"], at=n // 2, app=app, contributor=app) for n in range(30)]
    site.journal.append([to_message(each) for each in own])
    site.teach(shown(f"{app}-bob", "Task 29", ["Menu 29"], app=app, contributor="bob"))
    visitor = Visitor(site, site.token("read", contributor=app))
    first = visitor.get("/mine").text
    second = visitor.get(html.unescape(re.search('rel="next" href="(.+?)"', first)[1])).text
    assert sorted(map(int, re.findall(r">Task (\d+)<", first + second))) == list(range(30))
    asked, _, rebuilt = visitor.settled(visitor.get("/forget").url).partition("Would be rebuilt")
    assert sorted(map(int, re.findall(r">Task (\d+)<", asked))) == list(range(29))
    assert re.findall(r">Task (\d+)<", rebuilt) == ["29"]
    assert visitor.get("/forget?what=last").status_code == 403
    assert "Task" not in Visitor(site, site.token("read", fresh_app(), contributor=app)).get("/mine").text


def test_history_pages_reach_every_revision(site, app):
    for number in range(13):
        entry = site.teach(written(app, f"Title {number}", at=number, app=app))
    visitor = Visitor(site)
    first = visitor.get(f"/entries/{entry}/history").text
    second = visitor.get(re.search('rel="next" href="(.+?)"', first)[1]).text
    assert list(map(int, re.findall(r"Revision (\d+)", first + second))) == list(range(13, 0, -1))
