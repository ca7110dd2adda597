"""Two models: the planner is given the steps, and the grounder what the controls look like.

    python examples/planner_and_grounder.py "find a word" mousepad [SCREENSHOT.png]

It reads DESKWISE_URL and DESKWISE_TOKEN, and prints what each model would be given.
"""

import asyncio
import sys
from pathlib import Path

from deskwise import AsyncClient


async def main(task, app, picture=None):
    screenshot = Path(picture).read_bytes() if picture else None
    async with AsyncClient() as client:
        planning, grounding = await asyncio.gather(
            client.prompt(task, app=app, role="planner"),
            client.prompt(task, app=app, role="grounder", screenshot=screenshot),
        )
    print(f"# The planner's system prompt\n\nPlan the task one step at a time.\n\n{planning.text}\n")
    print(f"# With each query to the grounder\n\nFind the control that the planner names.\n\n{grounding.text}")
    for conflict in grounding.conflicts:
        print(f"\nNot on this screen: {conflict.label}. Tell the planner, and don't click something else.")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
