"""How soon feedback reaches each of many subscribers. Under `deploy/stack` it measures the team mode."""

import argparse
import asyncio
import os
import re
import socket
import tempfile
import time
from contextlib import ExitStack

import numpy as np
import psutil

from deploy.local_stack.ports import free_port
from deskwise import AsyncClient
from tests.commands import running

TOKEN = "benchmark"
STEPS = [{"action": "click", "target": f"Control {number}"} for number in range(10)]
COUNT = re.compile(rb'"runs":\{"succeeded":(\d+),"failed":0\},"self_reported"')
REQUEST = f"GET /v1/updates HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode()


async def listen(reader, runs):
    """When each run was first heard of. It parses no JSON, since it shares the machine with the server."""
    heard = []
    while len(heard) < runs:
        line = await reader.readline()
        assert line, "the server ended a stream"
        if count := COUNT.search(line):
            heard += [time.perf_counter()] * (int(count[1]) - 1 - len(heard))
    return heard


def stall(port):
    """A subscriber that never reads."""
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stalled.connect(("127.0.0.1", port))
    stalled.sendall(REQUEST)
    return stalled


async def measure(port, server, options):
    async with AsyncClient(f"http://127.0.0.1:{port}", TOKEN) as client:
        run = {"task": "Place an order", "app": "erp", "outcome": "success", "verified_by": "verifier", "steps": STEPS}
        updates = client.watch((await client.changes()).cursor)
        await client.report(run | {"run_id": "first"})
        used = {"used": [(await anext(updates)).id]}
        await client.report(run | used | {"run_id": "second"})
        await anext(updates)
        await updates.aclose()

        stalled = [stall(port) for _ in range(options.stalled)]
        streams = [await asyncio.open_connection("127.0.0.1", port, limit=2**22) for _ in range(options.subscribers)]
        for reader, writer in streams:
            writer.write(REQUEST)
            await reader.readuntil(b": ready")
        listening = asyncio.gather(*(listen(reader, options.runs) for reader, _ in streams))

        sent, reports, cpu = [], [], sum(server.cpu_times()[:2])
        for number in range(options.runs):
            sent.append(time.perf_counter())
            reports.append(asyncio.create_task(client.report(run | used | {"run_id": f"run-{number}"})))
            await asyncio.sleep(1 / options.rate)
        await asyncio.gather(*reports)
        delays = np.array(await asyncio.wait_for(listening, 120)) - sent
        cpu = (sum(server.cpu_times()[:2]) - cpu) / options.runs
        for connection in (*stalled, *(writer for _, writer in streams)):
            connection.close()
    median, p95, p99 = np.percentile(delays, [50, 95, 99]) * 1000
    print(f"{delays.size} deliveries: median {median:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms, ", end="")
    print(f"worst {delays.max() * 1000:.0f} ms")
    print(f"server: {cpu * 1000:.0f} ms of CPU a run, {server.memory_info().rss / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subscribers", type=int, default=200)
    parser.add_argument("--stalled", type=int, default=5, help="further subscribers that never read")
    parser.add_argument("--runs", type=int, default=150)
    parser.add_argument("--rate", type=float, default=5, help="runs a second")
    options = parser.parse_args()
    port = free_port()
    with tempfile.TemporaryDirectory() as home, ExitStack() as exits:
        env = {"DESKWISE_HOME": home, "DESKWISE_TOKEN": TOKEN}
        if os.environ.get("DESKWISE_KAFKA"):
            exits.enter_context(running("worker", "calibrator", "sink", env=env))
        server = exits.enter_context(running("serve", "--port", port, env=env))
        asyncio.run(measure(port, psutil.Process(server.pid), options))


if __name__ == "__main__":
    main()
