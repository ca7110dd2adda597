"""A real server on either backend, whose stages a test stops and starts."""

import secrets
from contextlib import ExitStack

import httpx
import pytest

from deploy.local_stack.ports import free_port
from deskwise.commands.serve import listen, serving
from deskwise.runtime.choice import open_backend
from deskwise.runtime.local.pipeline import LocalPipeline
from deskwise.schemas.topics import to_message
from deskwise.settings import load_settings
from deskwise.sinks.filing import entry_id_of
from tests.serving.site import ADMIN, bearer

_STAGES = ("assembler", "calibrator", "images", "sink", "eraser")


class Installation:
    """Its stages are down, but for `start_stages` and `catch_up`. Each start is a new host, with nothing in memory."""

    def __init__(self):
        self.settings = load_settings(port=free_port(), token=ADMIN)
        self._exits, self._server, self._stages = ExitStack(), ExitStack(), ExitStack()
        self._hosted = False

    def __enter__(self):
        self.backend = self._exits.enter_context(open_backend(self.settings))
        self._exits.enter_context(self._stages)
        self._exits.enter_context(self._server)
        self.restart_server()
        self.http = self._exits.enter_context(httpx.Client(base_url=self.url, headers=bearer(ADMIN), timeout=60))
        return self

    def __exit__(self, *exception):
        self._exits.close()

    def restart_server(self, **changes):
        self._server.close()
        self.settings = self.settings.model_copy(update=changes)
        listener = self._server.enter_context(listen(self.settings))
        self.url, self.service, _ = self._server.enter_context(serving(self.settings, listener))

    def start_stages(self, *names):
        if self._hosted:
            return
        self._hosted, names = True, names or _STAGES
        if self.backend.one_machine:
            self._pipeline = LocalPipeline(self.settings, self.backend.log)
            self._pipeline.stages = [stage for stage in self._pipeline.stages if stage.name in ("segmenter", *names)]
            self._stages.enter_context(self._pipeline.running())
        else:
            from tests.team.replay import hosted

            self._stages.enter_context(hosted(*names, weaviate_prefix=self.settings.weaviate_prefix))

    def stop_stages(self):
        self._stages.close()
        self._hosted = False

    def catch_up(self, *names):
        """Leaves the stages up or down, as they were."""
        was_hosted = self._hosted
        self.start_stages(*names)
        if self.backend.one_machine:
            self._pipeline.drain()
        else:
            from tests.team.replay import settle

            settle(self.backend.log, *(names or _STAGES))
        if not was_hosted:
            self.stop_stages()

    def token(self, role, *apps):
        return self.service.tokens().add(f"{role}-{secrets.token_hex(3)}", role, apps)

    def send(self, *evidence):
        """Returns the ids of their entries."""
        self.backend.log.append([to_message(each) for each in evidence])
        return [entry_id_of(each) for each in evidence]

    def teach(self, *evidence):
        ids = self.send(*evidence)
        self.catch_up()
        return ids

    def report(self, report, token=ADMIN, status=202):
        answer = self.http.post("/v1/feedback", json=report, headers=bearer(token))
        assert answer.status_code == status, answer.text
        return answer.json()

    def patch(self, entry_id, **change):
        return self.http.patch(f"/v1/entries/{entry_id}", json=change)

    def entry(self, entry_id):
        return self.http.get(f"/v1/entries/{entry_id}").raise_for_status().json()

    def entries(self, app, status="all"):
        return self.http.get("/v1/entries", params={"app": app, "status": status}).raise_for_status().json()["entries"]

    def prompt(self, app):
        """With every active entry of the application."""
        query = {"task": "Find a word", "app": app, "min_score": 0, "k": 9, "max_tokens": 8000}
        return self.http.post("/v1/prompt", json=query).raise_for_status().json()["text"]


@pytest.fixture
def impatient(monkeypatch):
    """The server answers an edit or an erasure at once, as it does in the end when the stages are down."""
    monkeypatch.setattr("deskwise.serving.access.knowledge_service._EDIT_SECONDS", 0)
    monkeypatch.setattr("deskwise.runtime.kafka.backend._WORKER_SECONDS", 0)


@pytest.fixture(params=["local", "kafka"])
def installation(request, impatient):
    if request.param == "kafka":
        request.getfixturevalue("on_kafka")
    with Installation() as installed:
        yield installed
