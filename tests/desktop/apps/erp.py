"""Northgate ERP, a small in-house-style web site on loopback. Each accepted form becomes a line in a records file."""

import json
from pathlib import Path

import jinja2

from tests.desktop.apps.serving import PageHandler, serving

PASSWORD = "Web9-otter-Basalt"
_TERMS = [f"Clause {number}. Records are kept for audit, and each change is logged." for number in range(1, 31)]

# A page's title, its fields (caption to an input type, a list of options, or None for prose), and its button.
PAGES = {
    "login": ("Sign in", {"User name": "text", "Password": "password"}, "Log in"),
    "home": ("Dashboard", {"Three orders wait for approval.": None}, None),
    "customers": (
        "Customers",
        {
            "Company": "text",
            "City": "text",
            "Segment": ["Retail", "Wholesale", "Public sector"],
            "Newsletter": "checkbox",
        },
        "Create customer",
    ),
    "orders": (
        "Orders",
        {
            "Product": "text",
            "Quantity": "text",
            "Reference": "text",
            "Shipping": ["Standard", "Express", "Collection"],
            "Gift wrap": "checkbox",
        },
        "Place order",
    ),
    "payments": ("Payments", {"Invoice": "text", "Card number": "text", "Amount": "text"}, "Pay invoice"),
    "leave": ("Leave", {"Type": ["Sick day", "Holiday", "Training"], "Days": "text"}, "Send request"),
    "policy": ("Policy", dict.fromkeys(_TERMS) | {"I have read the policy": "checkbox"}, "Acknowledge"),
}
_PAGE = jinja2.Template((Path(__file__).parent / "templates/erp.html").read_text("utf-8"), autoescape=True)


def serve_erp(records, layout, dark=False):
    """A context that serves the site and gives its address, to which a key of PAGES is appended."""

    def arranged(labels):
        kept = [label for label in labels if label not in layout.gone]
        return kept[::-1] if layout.reordered else kept

    class Handler(PageHandler):
        def do_GET(self):
            self.show(self.path.removeprefix("/erp/"))

        def do_POST(self):
            page = self.path.removeprefix("/erp/")
            form = self.posted_form()
            missing = [caption for caption, kind in PAGES[page][1].items() if kind == "text" and caption not in form]
            if missing:
                self.show(page, error=f"Error: {missing[0]} is required.")
            elif page == "login" and form.pop("Password", None) != PASSWORD:
                self.show(page, error="Error: wrong user name or password.")
            else:
                with records.open("a", encoding="utf-8") as file:
                    print(json.dumps({"page": page} | form), file=file)
                self.show("home", notice="Welcome back." if page == "login" else "Saved successfully.")

        def show(self, page, **messages):
            if page not in PAGES:
                self.send_error(404)
                return
            title, fields, button = PAGES[page]
            links = {} if page == "login" else {PAGES[name][0]: name for name in PAGES if name != "login"}
            body = _PAGE.render(
                page=page,
                title=title,
                links=[(label, links[label]) for label in arranged(links)],
                prose=[text for text, kind in fields.items() if kind is None],
                fields=[(caption, fields[caption]) for caption in arranged(fields) if fields[caption]],
                button=None if button in layout.gone else button,
                shown=lambda label: layout.renamed.get(label, label),
                dark=dark,
                **messages,
            )
            self.send_page(body)

    return serving(Handler, "/erp/")
