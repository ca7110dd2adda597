"""How quickly the console's pages answer. HOME is a data folder, such as one that `benchmarks.scale fill` made."""

import argparse
import random
import time
from pathlib import Path

import httpx
import numpy as np

from tests.commands import free_port, running

TOKEN = "benchmark-token"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--requests", type=int, default=40, help="for each page")
    arguments = parser.parse_args()
    port, rng = free_port(), random.Random(0)
    with (
        running("serve", "--port", port, env={"DESKWISE_HOME": str(arguments.home), "DESKWISE_TOKEN": TOKEN}),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as http,
    ):
        listed = http.get("/v1/entries", params={"limit": 500}, headers={"Authorization": f"Bearer {TOKEN}"}).json()
        http.post("/sign-in", data={"token": TOKEN})
        pages = {
            "browse": lambda entry: ("/", {}),
            "browse, the oldest page": lambda entry: ("/", {"after": listed["next"]}),
            "browse one application": lambda entry: ("/", {"app": entry["app"]}),
            "search": lambda entry: ("/", {"q": entry["title"].partition(" @")[0]}),
            "try a task": lambda entry: ("/try", {"task": entry["title"].partition(" @")[0]}),
            "entry": lambda entry: (f"/entries/{entry['id']}", {}),
            "edit": lambda entry: (f"/entries/{entry['id']}/edit", {}),
            "history": lambda entry: (f"/entries/{entry['id']}/history", {}),
            "review": lambda entry: ("/review", {}),
            "activity": lambda entry: ("/activity", {}),
            "activity, lag": lambda entry: ("/activity/pipeline", {}),
        }
        started = time.perf_counter()
        http.get("/forget/preview", params={"what": "last"}, timeout=600).raise_for_status()
        print(f"preview of an erasure, once: {time.perf_counter() - started:.1f} s", flush=True)
        for name, address in pages.items():
            times = []
            for entry in rng.choices(listed["entries"], k=arguments.requests):
                path, query = address(entry)
                started = time.perf_counter()
                http.get(path, params=query).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
            print(f"{name:<26} median {np.median(times):5.0f} ms   p95 {np.percentile(times, 95):5.0f} ms", flush=True)


if __name__ == "__main__":
    main()
