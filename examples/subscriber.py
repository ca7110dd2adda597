"""Keeps a copy of an application's entries up to date, through outages and restarts of the server.

    python examples/subscriber.py mousepad

It reads DESKWISE_URL and DESKWISE_TOKEN, and runs until Ctrl+C.
"""

import sys
from contextlib import suppress

from deskwise import Client


def main(app=None):
    with Client() as client:
        # Subscribe first and list second, so that nothing falls between the two.
        updates = client.watch(app=app)
        copy = {entry.id: entry for entry in client.entries(app=app)}
        print(f"Entries: {len(copy)}", flush=True)
        for update in updates:
            if update.op == "reset":
                copy = {entry.id: entry for entry in client.entries(app=app)}
            elif update.op == "delete":
                if gone := copy.pop(update.id, None):
                    print(f"Removed: {gone.title}", flush=True)
            elif update.id not in copy or update.entry.revision > copy[update.id].revision:
                copy[update.id] = update.entry
                print(f"Revision {update.entry.revision}: {update.entry.title}", flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(*sys.argv[1:])
