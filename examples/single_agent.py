"""An agent with one model: knowledge goes into its prompt, and its run is reported.

    python examples/single_agent.py "find a word" mousepad

It reads DESKWISE_URL and DESKWISE_TOKEN. You play the model: it prints what the model would be given, and reads
actions like `click Search`, `type Find=total` or `key enter`, and last `done` or `fail REASON`.
"""

import sys
import uuid

from deskwise import Client


def ask_model(system, task, steps):
    """Put your model here, with a screenshot, and carry out the action that it chooses."""
    if not steps:
        print(f"{system}\n\nTask: {task}")
    return input("> ")


def main(task, app):
    with Client() as client:
        prompt = client.prompt(task, app=app)
        system = f"You operate a desktop, one action at a time.\n\n{prompt.text}"
        steps = []
        while True:
            action, _, rest = ask_model(system, task, steps).partition(" ")
            if action in ("done", "fail"):
                break
            target, _, text = ("", "", rest) if action == "key" else rest.partition("=")
            steps.append({"action": action, "target": target or None, "text": text or None})

        run = {"run_id": str(uuid.uuid4()), "task": task, "app": app, "used": prompt.used, "steps": steps}
        if action == "done":
            # Add "verified_by": "verifier" only if a check of the application's real state agrees.
            client.report({**run, "outcome": "success"})
        else:
            failure = {"step": len(steps) - 1 if steps else None, "reason": rest}
            client.report({**run, "outcome": "failure", "failure": failure})


if __name__ == "__main__":
    main(*sys.argv[1:])
