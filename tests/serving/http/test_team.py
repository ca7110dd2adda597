from contextlib import closing

from deskwise import Client
from deskwise.commands.serve import listen, serving
from deskwise.schemas.feedback import Feedback
from deskwise.schemas.topics import to_message
from deskwise.settings import load_settings
from tests.commands import running
from tests.serving.site import ADMIN, run
from tests.sinks.evidence import minute


def test_on_kafka_and_weaviate_feedback_and_edits_reach_a_subscriber_across_a_restart(on_stack, kafka_log):
    settings = load_settings(port=0, token=ADMIN)
    with running("worker", "calibrator", "sink"):
        with listen(settings) as listener, serving(settings, listener) as server:
            settings = load_settings(port=listener.getsockname()[1], token=ADMIN)
            client = Client(server.url, ADMIN)
            updates = client.watch(app="erp")
            client.report(run("erp", steps=["Orders", "Customer=Ann Lee"]))
            entry = next(updates).entry
            assert [step.text for step in entry.plan.steps] == [None, "{Customer}"]

        # A trusted agent writes to the topic itself, twice, while the server is down.
        failure = run("erp", "run-2", reason="It mailed ann@example.org", used=[entry.id])
        kafka_log.append([to_message(Feedback(**failure, reporter="bot", at=minute(0)))] * 2)

        with listen(settings) as listener, serving(settings, listener), closing(client), closing(updates):
            assert next(updates).entry.plan.cautions == ("It mailed [email]",)
            assert [hit.runs.failed for hit in client.search("find a word", min_score=0)] == [1]
            client.delete(entry.id)
            assert next(update for update in updates if update.op == "delete").id == entry.id
