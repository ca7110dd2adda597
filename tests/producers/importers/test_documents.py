import json
import zipfile

import cv2
import numpy as np
import pytest

from deskwise.producers.importers.detection import FileFinder, Format, detect
from deskwise.producers.importers.files import Fault
from deskwise.producers.importers.page_files import read_page
from deskwise.producers.importers.steps_recorder import read_steps
from deskwise.producers.importers.ufo_examples import read_examples
from deskwise.producers.importers.ufo_help import read_json_help
from deskwise.producers.importers.ufo_xml import read_article
from deskwise.screen.sources.pixels import PixelSource
from tests.producers.importers.written import steps_recorder

STEPS = ["打开 the File menu", "Choose Print"]
HELP = {"application": "WINWORD.EXE", "request": "Print a page", "guidance": STEPS}
EXAMPLE = """example0:
  example:
    Plan: '(1) 打开 the File menu

      (2) Choose Print'
  Tips: '- Check the paper

    - no'
  request: Print a page
  app_list:
  - WINWORD.EXE
"""
MARKDOWN = "---\napp: winword\n---\n# Print a page\n\n1. 打开 the **File** menu\n2. Choose `Print`\n"
ARTICLE = """<?xml version="1.0" encoding="UTF-8"?>
<developerConceptualDocument xmlns="http://ddue.schemas.microsoft.com/authoring/2003/5">
<introduction><para>About <token>Word_generic</token>.</para></introduction>
<section><title>Paper</title><content><alert class="note"><para>It needs a printer.</para></alert>
<list><listItem><para>Select <ui>F</ui><ui>ile</ui>.</para></listItem><listItem><para>Print.</para></listItem></list>
</content></section></developerConceptualDocument>"""
READERS = {
    Format.JSON: read_json_help,
    Format.YAML: read_examples,
    Format.MARKDOWN: lambda path, app: read_page(path, Format.MARKDOWN, app),
    Format.XML: read_article,
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, app=None):
        path = tmp_path / name
        path.write_bytes(content.encode())
        return [each if isinstance(each, Fault) else each.document for each in READERS[detect(path)](path, app)]

    return read


def gist(document):
    return document.app, document.title, [step.description for step in document.plan.steps]


SHAPES = {
    "a.json": json.dumps(HELP, indent=1, ensure_ascii=False),
    "array.json": json.dumps([HELP], indent=1),
    "a line.jsonl": json.dumps(HELP),
    "pretty.jsonl": json.dumps(HELP, indent=1),
    "keys.json": json.dumps({key.upper(): value for key, value in HELP.items()}),
    "string.json": json.dumps(HELP | {"guidance": "\r\n\r\n".join(STEPS)}),
    "json.txt": json.dumps(HELP),
    "a.yaml": EXAMPLE,
    "keys.yml": EXAMPLE.replace("Plan", "plan").replace("request", "Request"),
    "one line.yaml": EXAMPLE.replace("menu\n\n", "menu\n"),
    "l.yaml": "x: {example: {Plan: [1. 打开 the File menu, Choose Print]}, request: Print a page,app_list: winword}",
    "a.md": MARKDOWN,
    "bullets.md": MARKDOWN.replace("1.", "-").replace("2.", "-").replace("app:", "Application:"),
    "中文.md": MARKDOWN.replace("1. ", "1、").replace("2. ", "2、"),
    "prose.md": MARKDOWN.replace("1. ", "").replace("2. ", "\n"),
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_document_however_it_is_saved(read, name):
    clean = SHAPES[name]
    for content in (clean, "\ufeff" + clean.replace("\n", "\r\n"), f"\n\n{clean}\n\n"):
        assert [gist(each) for each in read(name, content)] == [("winword", "Print a page", STEPS)]


def test_tips_are_cautions_and_yaml_words_stay_words(read):
    assert read("a.yaml", EXAMPLE)[0].plan.cautions == ("Check the paper", "no")


def test_yaml_aliases_as_ufo_writes_them_are_followed(read):
    second = EXAMPLE.replace("example0", "example1").replace("app_list:\n  - WINWORD.EXE", "app_list: *id001")
    assert [each.app for each in read("a.yaml", EXAMPLE.replace("app_list:", "app_list: &id001") + second)] == [
        "winword"
    ] * 2


def test_a_bad_line_costs_only_itself(read):
    lines = ["{broken", json.dumps(HELP), json.dumps({"request": "No steps"}), json.dumps(HELP | {"request": "Two"})]
    first, good, third, last = read("a.jsonl", "\n".join(lines))
    assert "line 1 is not valid JSON" in first.message
    assert "line 3: guidance" in third.message
    assert (good.title, last.title) == ("Print a page", "Two")


def test_app_stands_in_only_where_a_file_names_none(read):
    bare = json.dumps({"request": "Print", "guidance": ["Go"]})
    assert "pass --app" in read("a.json", bare)[0].message
    assert read("a.json", bare, "erp")[0].app == "erp"
    assert read("a.json", json.dumps(HELP), "erp")[0].app == "winword"


def test_secrets_are_scrubbed_also_across_lines(read):
    key = ["-----BEGIN PRIVATE KEY-----", "shortline", "-----END PRIVATE KEY-----"]
    [document] = read(
        "a.json", json.dumps(HELP | {"request": "Pay with 4111 1111 1111 1111", "guidance": [*key, "Save"]})
    )
    assert gist(document)[1:] == ("Pay with [card]", ["[secret]", "Save"])
    [document] = read("a.md", "# Log in\n\nUse password: hunter2\n\n1. Go\n\n> Mail ann@example.com")
    assert (document.plan.workflow, document.plan.cautions) == ("Use password: [secret]", ("Mail [email]",))


def test_markdown_keeps_all_of_its_text(read):
    text = (
        "# Post\n\nWhy.\n\n## Prepare\n\n1. Open <file>\n   - a\n   - b\n\n```\nrun it\n```\n\n"
        "## Step 2\n\nWait.\n\n## Warnings\n\n- Once only\n\n# Void\n\n1. Press <kbd>F4</kbd>\n"
    )
    post, void = read("a.md", text, "erp")
    assert gist(post) == ("erp", "Post", ["Prepare: Open <file> a; b run it", "Wait."])
    assert (post.plan.workflow, post.plan.cautions) == ("Why.", ("Once only",))
    assert gist(void) == ("erp", "Void", ["Press F4"])


def test_markdown_pasted_from_a_page_keeps_its_heading_and_cautions_are_no_title(read):
    text = "# Post\n\n1. Press F2\n\n## Cautions\n\n- Once only\n"
    [pasted] = read("a.md", text.replace(" ", "\N{NO-BREAK SPACE}"), "erp")
    [headless] = read("Post.md", text.removeprefix("# Post"), "erp")
    for document in (pasted, headless):
        assert (gist(document), document.plan.cautions) == (("erp", "Post", ["Press F2"]), ("Once only",))


def test_an_article_takes_its_title_from_the_meta_file(read, tmp_path):
    meta = '\ufeff<metadata><Title>Print in Word</Title><Content-Summary value="Learn it." /></metadata>'
    (tmp_path / "a.xml.meta").write_text(meta, encoding="utf-8")
    [document] = read("a.xml", ARTICLE)
    assert gist(document) == ("winword", "Print in Word", ["Paper: Select File.", "Print."])
    assert (document.plan.workflow, document.plan.cautions) == (
        "Learn it. About Word.",
        ("Paper: It needs a printer.",),
    )


def test_steps_recorder_keeps_comments_and_cleared_screenshots(tmp_path):
    with zipfile.ZipFile(tmp_path / "steps.zip", "w") as archive:
        archive.writestr("Recording.mht", steps_recorder().replace(b"\n", b"\r\n"))
    [found] = read_steps(tmp_path / "steps.zip", None, zipped=True)
    steps = found.document.plan.steps
    assert found.document.app == "ledger"
    assert [(step.action, step.target, step.text) for step in steps] == [
        ("click", "Approve", None),
        ("type", "Amount", None),
        ("key", None, "ctrl+s"),
    ]
    assert steps[1].description.endswith("Comment: Enter the 净额 & not the gross")
    assert "ann" not in found.document.model_dump_json().lower()
    [image] = found.images
    assert steps[0].image == image.hash
    shown = PixelSource().read_lines(cv2.imdecode(np.frombuffer(image.payload, np.uint8), cv2.IMREAD_COLOR))
    assert [line.text for line in shown if len(line.text) > 3] == ["Approve"]


def test_folders_are_searched_once_without_hidden_or_foreign_files(tmp_path):
    for name in ("a b/x.JSON", "a b/x.xml", "a b/x.xml.meta", "LICENSE", "index.pkl", ".git/y.json", "empty/z.log"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a b" / "loop").symlink_to(tmp_path)
    finder = FileFinder()
    fault, *found = finder.find([tmp_path / "empty", tmp_path, tmp_path / "a b" / "x.xml.meta"])
    assert "holds nothing" in fault.message
    assert [path.name for path in found] == ["x.JSON", "x.xml"]
    assert finder.passed_over == 3


def test_with_placeholders_steps_recorder_names_nobody(tmp_path):
    (tmp_path / "steps.mht").write_bytes(steps_recorder().replace(b"Amount", b"Okafor").replace(b"gross", b"Okafor"))
    [found] = read_steps(tmp_path / "steps.mht", None, zipped=False, placeholders=True)
    assert [(step.target, step.text) for step in found.document.plan.steps[1:]] == [(None, None), (None, "ctrl+s")]
    assert "okafor" not in found.document.model_dump_json().lower()
