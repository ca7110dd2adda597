"""One machine's data folder, worked on in this process."""

import subprocess
from contextlib import closing

from deskwise.commands.forget import forget as _forget
from deskwise.commands.import_files import import_paths
from deskwise.erasure.requests import ForgetRequest
from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.local.pipeline import LocalPipeline
from deskwise.runtime.stores import open_store
from deskwise.schemas.topics import DECODERS, TopicMessage, to_message
from deskwise.settings import load_settings
from deskwise.sinks.stores.contract import Selection, each_entry


def put(*records, drain=True, **flags):
    settings = load_settings(**flags)
    with closing(open_journal(settings)) as journal:
        journal.append([each if isinstance(each, TopicMessage) else to_message(each) for each in records])
        if drain:
            LocalPipeline(settings, journal).drain()


def take(*paths, **flags):
    assert not import_paths(paths, load_settings(**flags), None, lambda line: None).faults


def forget(**request):
    return _forget(load_settings(), ForgetRequest(**request))


def stored(read):
    with closing(open_store(load_settings())) as store:
        return read(store)


def entries():
    return stored(lambda store: {entry.title: entry for entry in each_entry(store, Selection())})


def images():
    return stored(lambda store: {image.hash for image in store.scan_images()})


def journalled(topic):
    with closing(open_journal(load_settings())) as journal:
        return [DECODERS[topic](each.value) if each.value else each.key for each in journal.read(topic, limit=10**6)]


def files_holding(home, *texts):
    """With grep, since opening a database's file here would drop this process's locks on it."""
    patterns = [word for text in texts for word in ("-e", text)]
    found = subprocess.run(["grep", "-rliaF", *patterns, home], capture_output=True, text=True)
    assert found.returncode in (0, 1), found.stderr
    return sorted({line.rpartition("/")[2].removesuffix("-wal") for line in found.stdout.splitlines()})
