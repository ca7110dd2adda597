"""Depot, a site of a few pages that each hold one awkward thing. Each accepted form becomes a line in a file."""

import json
from pathlib import Path

import jinja2

from tests.desktop.apps.serving import PageHandler, serving

_TITLES = {
    "stock": "Stock overview",
    "export": "Stock overview",
    "rabatt": "Rabatt festlegen",
    "refund": "New refund",
    "contact": "Depot contact",
}
_HIGHEST_DISCOUNT = 10
_PAGE = jinja2.Template((Path(__file__).parent / "templates/depot.html").read_text("utf-8"), autoescape=True)


def serve_depot(records):
    """A context that serves the site and gives its address, to which a page's name is appended."""

    class Handler(PageHandler):
        def do_GET(self):
            self.show({})

        def do_POST(self):
            form = self.posted_form()
            refused = self.path == "/rabatt" and form.get("Rabatt") not in map(str, range(_HIGHEST_DISCOUNT + 1))
            if not refused:
                with records.open("a", encoding="utf-8") as file:
                    print(json.dumps({"page": self.path[1:]} | form), file=file)
            self.show(form, refused=refused, accepted=not refused)

        def show(self, form, **outcome):
            page = self.path[1:]
            if page not in _TITLES:
                self.send_error(404)
                return
            body = _PAGE.render(page=page, title=_TITLES[page], form=form, **outcome)
            self.send_page(body)

    return serving(Handler)
