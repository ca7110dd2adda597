"""A GTK 3 window with a long table, a long text and a form. Words that start with zqx are never on the screen."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def scrolled(child):
    pane = Gtk.ScrolledWindow(min_content_height=170)
    pane.add(child)
    return pane


rows = Gtk.ListStore(str, str)
for number in range(20_000):
    rows.append([f"Item {number}", f"Shelf {number}" if number < 30 or number > 19_970 else "zqxrow"])
table = Gtk.TreeView(model=rows)
for at, title in enumerate(["Article", "Place"]):
    table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=at))
notes = Gtk.TextView()
notes.get_buffer().set_text("\n".join(["Top line", "wide " * 200 + "zqxright", *["more"] * 50, "zqxbelow"]))

amount, unit, urgent = Gtk.Entry(), Gtk.ComboBoxText(), Gtk.CheckButton(label="Urgent")
amount.connect("activate", lambda _: amount.set_text(f"{int(amount.get_text()) / 100:.2f}"))
for name in ("Box", "Pallet"):
    unit.append_text(name)
unit.set_active(0)
fields = {
    "Amount": amount,
    "Note": Gtk.Entry(),
    "Unit": unit,
    "Code word": Gtk.Entry(text="zqxpassword", visibility=False),
    "Date of birth": Gtk.Entry(text="zqxborn"),
}
form = Gtk.Grid()
for at, (caption, field) in enumerate(fields.items()):
    form.attach(Gtk.Label(label=caption), 0, at, 1, 1)
    form.attach(field, 1, at, 1, 1)
form.attach(urgent, 2, 0, 1, 1)
form.attach(Gtk.Label(label="Supplier's price list"), 2, 1, 1, 1)
form.attach(Gtk.Label(label="zqxhidden", no_show_all=True), 2, 2, 1, 1)

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for part in (form, scrolled(table), scrolled(notes)):
    column.add(part)
Gtk.Window(title="Stock", child=column, default_width=600).show_all()
GLib.MainLoop().run()
