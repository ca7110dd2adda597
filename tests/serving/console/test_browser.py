"""The console as a person uses it, in real Chromium."""

import httpx
import pytest
from playwright.sync_api import expect

from deploy.local_stack.ports import free_port
from deskwise.schemas.entry import Element, Plan, Step
from deskwise.schemas.evidence import Image
from deskwise.schemas.topics import to_message
from tests.commands import deskwise, deskwise_json, running
from tests.desktop import TASKS, Desktop, Scene, play
from tests.serving.console.browser import chromium, sign_in
from tests.serving.console.test_editing import booking
from tests.serving.site import ADMIN, bearer, run
from tests.sinks.evidence import shown
from tests.team.replay import hosted
from tests.waiting import wait_for

MARKUP = "\"'></textarea><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails its test on a script's error or dialog, and on a request to anywhere else."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        yield page
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_task_arrives_live_and_is_edited_and_deleted(page, home):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        Desktop() as desktop,
        Scene(desktop, TASKS["mousepad-uppercase"]) as scene,
        running(
            *("up", "--allow", "galculator", "--yes", "--port", port),
            env=desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_TOKEN": ADMIN},
        ),
        httpx.Client(base_url=url, headers=bearer(ADMIN), timeout=60) as api,
    ):
        sign_in(page, url, ADMIN)
        expect(page.get_by_text("Nothing has been learned yet")).to_be_visible()
        page.get_by_role("link", name="Activity").click()
        press(page, "Pause")
        expect(page.get_by_text("by you")).to_be_visible()
        assert deskwise_json("status")["state"] == "paused"
        press(page, "Resume")
        page.get_by_label("Applications to record").fill("galculator\nmousepad")
        press(page, "Save the allow-list")
        page.get_by_label("Name the task").fill("Shout the <b>note</b>")
        press(page, "Start")
        expect(page.get_by_text("Task under way")).to_be_visible()
        play(scene, pace=0.5)
        press(page, "End the task")

        page.get_by_role("link", name="Shout the <b>note</b>").click()
        expect(page.get_by_alt_text("The screen before step 2")).not_to_have_js_property("naturalWidth", 0)
        entry_id = page.url.rpartition("/")[2]
        page.get_by_role("link", name="Edit").click()
        page.get_by_role("textbox", name="Title", exact=True).fill("Write a note in capitals")
        page.get_by_label("Cautions").fill("It changes the whole file")
        page.get_by_role("group", name="Step 5").get_by_label("Remove").check()
        press(page, "Save")
        expect(page.get_by_role("heading", name="Write a note in capitals")).to_be_visible()
        entry = api.get(f"/v1/entries/{entry_id}").json()
        assert (entry["title"], entry["plan"]["cautions"]) == (
            "Write a note in capitals",
            ["It changes the whole file"],
        )
        assert len(entry["plan"]["steps"]) == 4

        page.get_by_role("link", name="History").click()
        expect(page.locator("del").first).to_have_text("Title: Shout the <b>note</b>")
        page.go_back()
        page.get_by_role("link", name="Delete").click()
        press(page, "Delete it")
        expect(page.get_by_text("The entry is deleted")).to_be_visible()
        assert api.get(f"/v1/entries/{entry_id}").status_code == 404

        page.get_by_role("link", name="Activity").click()
        page.get_by_label("Name the task").fill("The next task")
        press(page, "Start")
        session = deskwise_json("status")["session"]
        page.get_by_role("link", name="Mine").click()
        page.get_by_role("link", name="Erase this").last.click()
        expect(page.get_by_text("when your labelled task ends")).to_be_visible()
        page.get_by_role("button", name="Erase for good").dblclick()
        expect(page.get_by_role("heading", name="Erased")).to_be_visible()
        expect(page.get_by_role("row", name="Pictures")).to_be_visible()
        status = deskwise_json("status")
        assert (status["label"], status["session"]) == ("The next task", session)

        page.get_by_role("link", name="Activity").click()
        page.get_by_role("link", name="Forget the last 15 minutes").click()
        press(page, "Erase for good")
        expect(page.get_by_role("heading", name="Erased")).to_be_visible()
        assert not any(b"Shout the" in path.read_bytes() for path in home.iterdir() if path.is_file())


def test_a_pause_and_a_narrowed_allow_list_outlast_a_restart(page, home):
    url = f"http://127.0.0.1:{(port := free_port())}/activity"
    up = ("up", "--allow", "mousepad", "--allow", "mail", "--yes", "--port", port)
    with Desktop() as desktop:
        env = desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_TOKEN": ADMIN}
        with running(*up, env=env):
            sign_in(page, url, ADMIN)
            page.get_by_label("Applications to record").fill("mousepad, galculator")
            press(page, "Save the allow-list")
            page.goto(url)
            place = page.get_by_role("button", name="Pause").bounding_box()
            for _ in range(2):
                with page.expect_navigation():
                    page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
            expect(page.get_by_text("by you")).to_be_visible()
        with running(*up, env=env):
            status = deskwise_json("status")
            assert (status["state"], status["frames"], status["allow"]) == ("paused", 0, ["mousepad", "galculator"])


def test_in_a_team_a_person_sees_and_erases_only_their_own_part(page, on_kafka, kafka_log):
    ann, both = shown("ann-1", "Wrap lines", ("Document", "Wrap"), contributor="ann"), shown("ann-2", contributor="ann")
    bob = [shown("bob-1", contributor="bob"), shown("bob-2", "Print", ("File", "Print"), contributor="bob")]
    kafka_log.append([to_message(evidence) for evidence in (ann, both, *bob)])
    token = deskwise("token", "add", "ann", "--role", "read", "--contributor", "ann").stdout.strip()
    url = f"http://127.0.0.1:{(port := free_port())}"
    with running("worker", "sink"), running("serve", "--port", port, env={"DESKWISE_TOKEN": ADMIN}):
        wait_for(lambda: len(deskwise_json("list")) == 3, every=1)
        sign_in(page, url, token)
        page.get_by_role("link", name="Mine").click()
        expect(page.get_by_role("link", name="Erase this")).to_have_count(2)
        page.get_by_role("link", name="Erase all that I gave").click()
        press(page, "Erase for good")
        expect(page.get_by_text("Your receipt")).to_be_visible()
        wait_for(lambda: [[s["contributor"] for s in e["sources"]] for e in deskwise_json("list")] == [["bob"]] * 2)

        press(page, "Sign out")
        sign_in(page, url + "/activity", ADMIN)
        expect(page.get_by_role("cell", name="segmenter")).to_be_visible()


def test_in_a_team_a_recorder_shows_as_recording_paused_and_stopped(page, on_kafka, tmp_path):
    deskwise("workstation", "add", "ann-laptop", "--out", tmp_path / "ann.json")
    url = f"http://127.0.0.1:{(port := free_port())}"
    state = page.get_by_role("row", name="ann-laptop").get_by_role("cell").nth(1)
    with Desktop() as desktop, hosted("segmenter"), running("serve", "--port", port, env={"DESKWISE_TOKEN": ADMIN}):
        sign_in(page, url + "/activity", ADMIN)
        expect(state).to_have_text("not joined yet")
        laptop = desktop.env | {"DESKWISE_HOME": str(tmp_path / "laptop")}
        deskwise("join", tmp_path / "ann.json", env=laptop)
        with running("record", "--allow", "mousepad", "--yes", env=laptop):
            expect(state).to_have_text("recording")
            deskwise("pause", env=laptop)
            expect(state).to_have_text("paused")
        expect(state).to_have_text("stopped")
        (listed,) = deskwise_json("workstation", "list", env={"DESKWISE_URL": url, "DESKWISE_TOKEN": ADMIN})
        assert listed["recorder"] == "stopped"


def test_markup_shows_as_text_on_every_page_and_nothing_overflows_a_phone(page, site, app):
    step = Step(action="click", target=MARKUP, description=MARKUP, effect=MARKUP, window=MARKUP)
    task = shown(app, MARKUP, app=app, app_version=MARKUP, elements=[Element(label=MARKUP, role=MARKUP)])
    task = task.model_copy(update={"plan": Plan(workflow=MARKUP, steps=[step], cautions=[MARKUP]), "ref": MARKUP})
    task = task.model_copy(update={"contributor": app})
    entry = f"/entries/{site.teach(task)}"
    site.report(run(app, used=[entry.rpartition("/")[2]], verified_by="self", reason=MARKUP + "!", task=MARKUP))
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, site.url, site.token("admin", app, contributor=app))
    searches = [str(httpx.URL(path, params={name: MARKUP})) for path, name in (("/", "q"), ("/try", "task"))]
    of_entry = [entry + part for part in ("", "/edit", "/history", "/delete", "/regroup", "/steps/1")]
    for path in ("/", *of_entry, "/review", "/activity", "/mine", "/forget", *searches):
        page.goto(site.url + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main script, main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def targets(site, entry):
    return [step["target"] or step["text"] for step in site.get(f"entries/{entry}")["plan"]["steps"]]


def test_steps_are_moved_and_added_and_going_back_undoes_nothing(page, site, app):
    entry = site.teach(booking(app))
    sign_in(page, f"{site.url}/entries/{entry}/edit", ADMIN)
    for number in (3, 2, 4, 3):
        page.get_by_role("group", name=f"Step {number}").get_by_role("button", name="Move up").click()
    page.get_by_role("group", name="Step 4").get_by_label("Remove").check()
    press(page, "Add a step")
    page.keyboard.type("Close")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert targets(site, entry) == ["Post", "ctrl+s", "Acct", "Close"]
    page.go_back()
    press(page, "Save")
    expect(page.locator(".notice, .fault")).to_be_visible()
    assert targets(site, entry) == ["Post", "ctrl+s", "Acct", "Close"]


def test_an_edit_outlasts_the_end_of_its_sign_in(page, site, app):
    entry = site.teach(booking(app))
    sign_in(page, f"{site.url}/entries/{entry}/edit", ADMIN)
    page.get_by_role("group", name="Step 3").get_by_label("Target").fill("Book")
    press(page, "Add a step")
    page.keyboard.type("Close")
    page.context.clear_cookies()
    press(page, "Save")
    page.get_by_label("Token").fill(ADMIN)
    press(page, "Sign in")
    expect(page.get_by_text("not saved yet")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert targets(site, entry) == ["Acct", "Memo", "Book", "ctrl+s", "Close"]


def test_a_doubt_is_settled_by_pointing_at_the_picture_which_stays(page, site, app):
    page.set_content("<body style='margin:60px'><button>Cancel</button> <button style='margin:40px'>Approve</button>")
    place = page.get_by_role("button", name="Approve").bounding_box()
    picture = Image.of(page.screenshot(), "image/png")
    entry = site.teach(booking(app, button="Cancel", doubt="The screen changed late", image=picture.hash), picture)
    sign_in(page, site.url + "/review", site.token("admin", app))
    page.get_by_role("link", name="Settle it").click()
    shown_picture = page.get_by_alt_text("The screen before the step")
    expect(shown_picture).to_have_js_property("width", page.viewport_size["width"])
    shown_picture.click(position={"x": place["x"] + place["width"] / 2, "y": place["y"] + place["height"] / 2})
    expect(page.get_by_label("The control’s name")).to_have_value("Approve")
    press(page, "Use this name")
    expect(page.get_by_text("Click the “Approve” button")).to_be_visible()
    settled = site.get(f"entries/{entry}")
    assert (settled["doubts"], settled["plan"]["steps"][2]["image"]) == ([], picture.hash)


def test_a_pending_entry_is_approved_retired_and_restored(page, site, app):
    site.report(run(app, steps=["Search", "Find"], verified_by="self"))
    sign_in(page, site.url + "/review", site.token("admin", app))
    press(page, "Approve")
    expect(page.get_by_text("No entry is waiting")).to_be_visible()
    (entry,) = site.entries(app, "active")
    page.goto(f"{site.url}/entries/{entry['id']}")
    press(page, "Retire")
    expect(page.get_by_text("no longer get")).to_be_visible()
    assert site.search("Find a word", app=app) == []
    press(page, "Restore")
    expect(page.get_by_text("now get")).to_be_visible()
    assert [hit["id"] for hit in site.search("Find a word", app=app)] == [entry["id"]]


def test_trying_a_task_by_keyboard_shows_exactly_what_an_agent_gets(page, site, app):
    site.teach(shown(app, "Find text in the document", app=app))
    token = site.token("read", app)
    sign_in(page, site.url + "/try", token)
    page.get_by_role("heading").first.click()
    page.keyboard.press("/")
    page.keyboard.type("search the document for text\n")
    given = site.http.post("/v1/prompt", json={"task": "search the document for text"}, headers=bearer(token)).json()
    assert page.locator("#prompt").text_content() == given["text"] != ""
    expect(page.get_by_text("given", exact=True)).to_be_visible()


def test_the_theme_follows_the_system_until_one_is_chosen(page, site):
    def brightness():
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")

    page.emulate_media(color_scheme="dark")
    page.goto(site.url)
    assert brightness() < 50
    press(page, "Light theme")
    page.reload()
    assert brightness() > 200
