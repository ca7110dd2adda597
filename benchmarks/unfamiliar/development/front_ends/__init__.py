"""Builds and serves the single-page applications in this folder, and keeps what they store."""

import json
import shutil
import subprocess
from pathlib import Path

from benchmarks.unfamiliar.installation import prepared
from tests.desktop.apps.serving import PageHandler, serving

_HERE = Path(__file__).parent
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Back office</title>
<body style="margin: 0"><div id="root"></div><script type="module" src="/bundle.js"></script></body></html>"""


def start(scene, name, data):
    """Open NAME.jsx in Chromium. `data` maps each resource to its records, and `scene.stored` follows it."""
    bundle = _bundle(name).read_text(encoding="utf-8")
    scene.stored = dict(data)

    class Handler(PageHandler):
        def do_GET(self):
            if self.path == "/bundle.js":
                self.send_page(bundle, "text/javascript")
            elif self.path == "/data":
                self.send_page(json.dumps(scene.stored), "application/json")
            else:
                self.send_page(_PAGE)

        def do_PUT(self):
            scene.stored = scene.stored | {self.path[1:]: json.loads(self.body())}
            self.send_page("")

    return scene.desktop.launch_chromium(scene.exits.enter_context(serving(Handler)), "Back office", env=scene.env)


def stored(scene):
    for resource, records in scene.stored.items():
        for record in records:
            fields = {name: value for name, value in record.items() if name != "id"}
            yield f"{resource} {fields.pop('name', None) or fields.pop('number', None)}", fields


def _bundle(name):
    packages, source = _HERE / "package.json", _HERE / f"{name}.jsx"

    def install(folder):
        shutil.copy(packages, folder)
        subprocess.run(
            ["npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=folder, check=True
        )

    def build(folder):
        installed = prepared("npm", install, packages.read_text())
        options = [
            "--bundle",
            "--minify",
            "--format=esm",
            "--jsx=automatic",
            "--loader=jsx",
            "--loader:.css=text",
            "--log-level=error",
        ]
        command = [installed / "node_modules/.bin/esbuild", *options, f"--outfile={folder / 'bundle.js'}"]
        subprocess.run(command, input=source.read_bytes(), cwd=installed, check=True)

    return prepared(name, build, packages.read_text() + source.read_text()) / "bundle.js"
