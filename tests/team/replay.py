"""Real activity as any number of workstations send it, and what should come of it."""

import asyncio
import os
from contextlib import closing, contextmanager
from functools import cache
from threading import Event

import orjson
from aiokafka import AIOKafkaConsumer, TopicPartition

from deskwise.commands.demo import RECORDING
from deskwise.producers.recording import read_recording
from deskwise.runtime.kafka.worker import topics_of, working
from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.local.pipeline import LocalPipeline
from deskwise.runtime.stores import open_store
from deskwise.schemas.activity import Key, Pause, Window
from deskwise.schemas.topics import DECODERS, to_message
from deskwise.settings import Settings, load_settings
from deskwise.sinks.stores.contract import Selection, each_entry
from deskwise.transport.kafka.groups import lags
from tests.waiting import wait_for


@cache
def _recorded():
    return list(read_recording(RECORDING))


def workstation(name, starting_at):
    """The demo's three tasks, as done on the workstation `name` at that time by its clock."""
    shift = starting_at - _recorded()[0].at
    return [
        each.model_copy(update={"stream": name, "session": f"{name}-1", "at": each.at + shift}) for each in _recorded()
    ]


def short_task(name, at, *, stopped=True):
    where = {"stream": name, "session": f"{name}-1", "at": at}
    events = [Window(**where, seq=0, app="editor"), Key(**where, seq=1, chord="ctrl+s")]
    return [*events, Pause(**where, seq=2, reason="stop")] if stopped else events


def send(log, records):
    log.append([to_message(record) for record in records])


def raw(log, topic):
    return [
        each for partition in range(log.partitions(topic)) for batch in log.scan(topic, partition) for each in batch
    ]


def records(log, topic):
    return [DECODERS[topic](each.value) for each in raw(log, topic) if each.value]


def settle(log, *stages, timeout=120):
    """Waits until the stages, or all of them, have nothing left to do."""
    topics = topics_of(load_settings(), log)

    def idle():
        # In the order of the flow: a stage has written its output before it commits.
        return not any(any(lags(log, stage, topics[stage])) for stage in stages or topics)

    wait_for(idle, f"{stages or 'all stages'} to catch up", timeout, every=0.2)


@contextmanager
def hosted(*stages, **flags):
    """A worker in this process, which starts seconds sooner than one of its own."""
    with working(load_settings(**flags), stages) as worker:
        worker.wait_until_ready(Event())
        yield worker
        worker.check()


def stored_entries(settings):
    with closing(open_store(settings)) as store:
        return {entry.id: entry.model_dump(mode="json") for entry in each_entry(store, Selection("active"))}


def on_one_machine(messages, home):
    """The entries that one machine makes of the same records."""
    settings = Settings(home=home, placeholders=True)
    with closing(open_journal(settings)) as journal:
        journal.append(messages)
        LocalPipeline(settings, journal).drain()
    return stored_entries(settings)


def unnumbered(entries):
    return {key: entry | {"revision": None} for key, entry in entries.items()}


def subscriber_view():
    """What a plain consumer believes after the whole knowledge topic, if it ignores revisions that it has seen."""

    async def consume():
        place = TopicPartition(os.environ["DESKWISE_KAFKA_PREFIX"] + ".knowledge", 0)
        async with AIOKafkaConsumer(bootstrap_servers=os.environ["DESKWISE_KAFKA"]) as consumer:
            consumer.assign([place])
            await consumer.seek_to_beginning()
            end = (await consumer.end_offsets([place]))[place]
            heard = []
            while await consumer.position(place) < end:
                heard.append(await consumer.getone())
            return heard

    view, seen = {}, {}
    for record in asyncio.run(consume()):
        key = record.key.decode()
        if record.value is None:
            view.pop(key, None)
        elif (entry := orjson.loads(record.value))["revision"] > seen.get(key, 0):
            view[key], seen[key] = entry, entry["revision"]
    return view
