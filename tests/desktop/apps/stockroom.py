"""Stockroom, a small in-house inventory program in Tk. It runs on the system's Python, with the standard library only.

Its one argument is JSON: `records` (a file that gets a line for each change), `socket`, `password`, `dark`,
`reordered`, `renamed` (old label to new, which also translates it) and `gone` (labels to leave out).
"""

import json
import socket
import sys
import tkinter as tk
from pathlib import Path
from tkinter import font, ttk

import tk_geometry

OPTIONS = json.loads(sys.argv[1])
GOODS = ["Hex bolts", "Cable ties", "Paint rollers", "Masking tape", "Wall plugs", "Door hinges", "Sand paper"]
GOODS += [
    f"{size} {thing}"
    for thing in ("brackets", "clamps", "screws", "pipes", "valves")
    for size in ("Small", "Large", "Brass", "Steel")
]
GOODS += ["Work gloves", "Zinc washers"]
# Long enough that the dialog comes after a keyframe window around the click has closed.
REPORT_DELAY_MS = 1800
ICONS = {
    "Add item": ("#2e8b57", [(8, 2, 12, 18), (2, 8, 18, 12)]),
    "Print labels": ("#4a6fa5", [(5, 1, 15, 6), (1, 7, 19, 14), (5, 15, 15, 19)]),
    "Archive item": ("#b5651d", [(1, 2, 19, 6), (3, 7, 7, 18), (13, 7, 17, 18), (3, 11, 17, 18)]),
}


def shown(label):
    return OPTIONS["renamed"].get(label, label)


def arranged(controls):
    """A mapping's items in this variant's order, without those that are gone."""
    kept = [(label, control) for label, control in controls.items() if label not in OPTIONS["gone"]]
    return kept[::-1] if OPTIONS["reordered"] else kept


class Stockroom(tk.Tk):
    def __init__(self):
        super().__init__(className="Stockroom")
        self.title(shown("Stockroom"))
        self.client(socket.gethostname())  # Makes Tk publish its process id.
        self.apply_theme()
        self.tooltip = self.tooltip_timer = None
        self.build_menu_bar()
        self.build_toolbar()
        self.status = ttk.Label(self, text=shown("Ready"), padding=4)
        self.status.pack(side="bottom", fill="x")
        self.build_tables()
        self.bind("<Control-e>", lambda _: self.export())

    def apply_theme(self):
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont", "TkHeadingFont"):
            font.nametofont(name).configure(size=11 if OPTIONS["dark"] else 10)
        style = ttk.Style()
        style.theme_use("clam" if OPTIONS["dark"] else "default")
        style.configure("Treeview", rowheight=26)
        if OPTIONS["dark"]:
            self.tk_setPalette(background="#33373b", foreground="#eeeeee")
            for name in (".", "TButton", "TCombobox", "Treeview", "Heading"):
                style.configure(name, background="#33373b", foreground="#eeeeee", fieldbackground="#232629")
                style.map(name, background=[("selected", "#215d9c"), ("active", "#474c52")], fieldbackground=[])

    def build_menu_bar(self):
        bar = ttk.Frame(self)
        bar.pack(fill="x")
        menus = {
            "File": {"Export list": self.export, "Quit": self.destroy},
            "Items": {"New item": self.new_item, "Adjust stock": self.adjust, "Delete item": self.delete},
            "View": {"Sort ascending": lambda: self.sort(False), "Sort descending": lambda: self.sort(True)},
            "Reports": {"Monthly report": lambda: self.after(REPORT_DELAY_MS, self.report)},
            "Tools": {"Unlock prices": self.unlock},
            "Help": {"About": lambda: self.dialog("About", {"Stockroom 2.4": None}, {"Close": None})},
        }
        for title, items in arranged(menus):
            button = tk.Menubutton(bar, text=shown(title), padx=9)
            button["menu"] = self.menu(button, items)
            button.pack(side="left")

    def menu(self, parent, items):
        menu = tk.Menu(parent, tearoff=False)
        for label, command in arranged(items):
            menu.add_command(label=shown(label), command=command)
        return menu

    def build_toolbar(self):
        bar = ttk.Frame(self, padding=4)
        bar.pack(fill="x")
        commands = {"Add item": self.new_item, "Print labels": self.print_labels, "Archive item": self.archive}
        for label, command in arranged(commands):
            colour, rectangles = ICONS[label]
            icon = tk.PhotoImage(width=20, height=20)
            for rectangle in rectangles:
                icon.put(colour, to=rectangle)
            button = ttk.Button(bar, image=icon, command=command, takefocus=False)
            button.icon, button.caption = icon, shown(label)
            button.pack(side="left", padx=3)
            button.bind("<Enter>", self.schedule_tooltip)
            button.bind("<Leave>", self.hide_tooltip)
            button.bind("<Button-1>", self.hide_tooltip)

    def schedule_tooltip(self, event):
        def show():
            self.tooltip = tk.Toplevel(self)
            self.tooltip.overrideredirect(True)
            self.tooltip.geometry(f"+{event.widget.winfo_rootx() + 12}+{event.widget.winfo_rooty() + 36}")
            tk.Label(self.tooltip, text=event.widget.caption, bg="#ffffe0", fg="black", relief="solid", bd=1).pack()

        self.tooltip_timer = self.after(300, show)

    def hide_tooltip(self, _):
        if self.tooltip_timer:
            self.after_cancel(self.tooltip_timer)
        if self.tooltip:
            self.tooltip.destroy()
        self.tooltip = self.tooltip_timer = None

    def build_tables(self):
        side = ttk.Frame(self, padding=6)
        side.pack(side="left" if OPTIONS["reordered"] else "right", fill="y")
        ttk.Label(side, text=shown("Pick list")).pack()
        self.pick_list = tk.Listbox(side, width=18, height=6)
        self.pick_list.caption = shown("Pick list")
        self.pick_list.pack()
        self.table = ttk.Treeview(self, columns=("Item", "Shelf", "In stock"), show="headings", selectmode="browse")
        for column in self.table["columns"]:
            self.table.heading(column, text=shown(column), anchor="w")
        for index, name in enumerate(GOODS):
            self.table.insert(
                "", "end", name, values=(shown(name), f"{'ABCD'[index % 4]}-{index + 10}", index * 37 % 90)
            )
        self.table.pack(fill="both", expand=True, padx=6, pady=6)
        self.row_menu = self.menu(self, {"Reorder": self.reorder, "Discontinue": self.discontinue})
        self.table.bind("<Double-1>", lambda _: self.after_idle(self.adjust))
        self.table.bind("<ButtonRelease-3>", self.open_row_menu)
        self.table.bind("<ButtonRelease-1>", self.drop)

    def open_row_menu(self, event):
        self.table.selection_set(self.table.identify_row(event.y))
        self.row_menu.tk_popup(event.x_root + 2, event.y_root + 2)

    def drop(self, event):
        if self.winfo_containing(event.x_root, event.y_root) is self.pick_list and self.table.selection():
            self.pick_list.insert("end", shown(self.table.selection()[0]))
            self.store("picked", item=self.table.selection()[0])

    def dialog(self, title, fields, buttons):
        """A field is None (a message), "text", "secret", "check" or a list of options. Commands get the values."""
        window = tk.Toplevel(self)
        window.withdraw()
        window.title(shown(title))
        window.transient(self)
        window.client(socket.gethostname())
        window.geometry(f"+{self.winfo_rootx() + 220}+{self.winfo_rooty() + 140}")
        body = ttk.Frame(window, padding=16)
        body.pack()
        readers = {label: self.field(body, row, label, kind) for row, (label, kind) in enumerate(arranged(fields))}

        def finish(command):
            values = {label: read() for label, read in readers.items() if read}
            window.destroy()
            if command:
                command(values)

        row = ttk.Frame(body)
        row.grid(columnspan=2, sticky="e", pady=(14, 0))
        for label, command in arranged(buttons):
            ttk.Button(row, text=shown(label), command=lambda c=command: finish(c)).pack(side="left", padx=4)
        window.bind("<Return>", lambda _: finish(next(iter(buttons.values()))))
        window.bind("<Escape>", lambda _: finish(None))
        window.deiconify()

    def field(self, body, row, label, kind):
        if kind is None:
            ttk.Label(body, text=shown(label)).grid(row=row, columnspan=2, sticky="w", pady=6)
            return None
        if kind == "check":
            ticked = tk.BooleanVar()
            ttk.Checkbutton(body, text=shown(label), variable=ticked).grid(row=row, column=1, sticky="w", pady=6)
            return ticked.get
        ttk.Label(body, text=shown(label) + ":").grid(row=row, column=0, sticky="w", padx=(0, 12), pady=6)
        if isinstance(kind, list):
            widget = ttk.Combobox(body, values=[shown(option) for option in kind], state="readonly")
        else:
            widget = ttk.Entry(body, width=26, show="•" if kind == "secret" else "")
        widget.grid(row=row, column=1, sticky="we")
        return widget.get

    def form(self, title, fields, button, change, **details):
        self.dialog(title, fields, {button: lambda values: self.store(change, **details, **values), "Cancel": None})

    def error(self, message):
        self.dialog("Error", {message: None}, {"OK": None})

    def store(self, change, **details):
        with Path(OPTIONS["records"]).open("a", encoding="utf-8") as records:
            print(json.dumps({"change": change} | details), file=records)
        self.status["text"] = shown(change.capitalize())
        if change == "item added":
            self.table.insert("", 0, values=(details.get("Name"), "", details.get("Quantity")))
        elif change == "stock adjusted":
            self.table.set(details["item"], "In stock", details.get("Counted", ""))
        elif change in ("item deleted", "item archived"):
            self.table.delete(details["item"])

    def on_selection(self, act):
        if self.table.selection():
            act(self.table.selection()[0])
        else:
            self.error("Error: no item is selected.")

    def new_item(self):
        fields = {"Name": "text", "Quantity": "text", "Category": ["Hardware", "Paint", "Safety"], "Fragile": "check"}
        self.form("New item", fields, "Save", "item added")

    def adjust(self):
        fields = {"Counted": "text", "Reason": "text"}
        self.on_selection(lambda item: self.form("Adjust stock", fields, "Apply", "stock adjusted", item=item))

    def reorder(self):
        fields = {"Amount": "text", "Urgent": "check"}
        self.on_selection(lambda item: self.form("Reorder", fields, "Send order", "order sent", item=item))

    def delete(self):
        question = {"Delete the selected item?": None}
        self.on_selection(lambda item: self.form("Delete item", question, "Delete", "item deleted", item=item))

    def print_labels(self):
        self.on_selection(lambda item: self.form("Labels", {"Copies": "text"}, "Print", "labels printed", item=item))

    def archive(self):
        self.on_selection(lambda item: self.store("item archived", item=item))

    def discontinue(self):
        self.on_selection(lambda item: self.store("item discontinued", item=item))

    def export(self):
        self.form("Export list", {"File name": "text", "Format": ["CSV", "Excel", "PDF"]}, "Export", "list exported")

    def report(self):
        fields = {"Month": ["January", "February", "March"], "Include totals": "check"}
        self.form("Monthly report", fields, "Generate", "report generated")

    def sort(self, descending):
        for place, row in enumerate(sorted(self.table.get_children(), reverse=descending)):
            self.table.move(row, "", place)
        self.store("list sorted", descending=descending)

    def unlock(self):
        def verify(values):
            if values.get("Password") == OPTIONS["password"]:
                self.store("prices unlocked", user=values.get("User"))
            else:
                self.error("Error: wrong password.")

        self.dialog("Unlock prices", {"User": "text", "Password": "secret"}, {"Unlock": verify, "Cancel": None})


if __name__ == "__main__":
    stockroom = Stockroom()
    tk_geometry.serve(stockroom, OPTIONS["socket"])
    stockroom.mainloop()
