"""Tells the player where a Tk application's controls are, since Tk has no accessibility tree."""

import json
import socket
import tkinter as tk
from tkinter import ttk

_ROLES = {
    "TButton": "push button",
    "TCheckbutton": "check box",
    "TRadiobutton": "radio button",
    "TEntry": "entry",
    "TCombobox": "combo box",
    "TLabel": "label",
    "Menubutton": "menu bar item",
    "Treeview": "table",
    "Listbox": "list item",
}


def serve(root, path):
    """Answer each connection to the socket at `path` with the front window's controls, as JSON."""
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen()

    def answer(*_):
        with listener.accept()[0] as connection:
            root.update_idletasks()
            dialogs = [w for w in root.winfo_children() if isinstance(w, tk.Toplevel) and w.transient()]
            connection.sendall(json.dumps(list(_controls((dialogs or [root])[-1]))).encode())

    root.tk.createfilehandler(listener, tk.READABLE, answer)


def _controls(widget):
    if widget.winfo_viewable():
        x, y, width = widget.winfo_rootx(), widget.winfo_rooty(), widget.winfo_width()
        if role := _ROLES.get(widget.winfo_class()):
            name = getattr(widget, "caption", None) or (widget["text"] if "text" in widget.config() else "")
            focused = str(widget.tk.call("focus")) == str(widget)
            yield role, name, (x, y, width, widget.winfo_height()), ["focused"] * focused
        if isinstance(widget, tk.Menu):
            count = widget.index("end") + 1
            tops = [*(widget.yposition(i) for i in range(count)), widget.winfo_height()]
            for i in range(count):
                yield "menu item", widget.entrycget(i, "label"), (x, y + tops[i], width, tops[i + 1] - tops[i]), []
        elif isinstance(widget, ttk.Treeview):
            for row in widget.get_children():
                if (box := widget.bbox(row, 0)) and box[1] + box[3] < widget.winfo_height():
                    yield "table cell", widget.set(row, 0), (x + box[0], y + box[1], min(box[2], 110), box[3]), []
        elif isinstance(widget, ttk.Combobox):
            yield from _options(widget)
    for child in widget.children.values():
        yield from _controls(child)


def _options(combo):
    call = combo.tk.call
    listbox = f"{combo}.popdown.f.l"
    if call("winfo", "exists", listbox) and call("winfo", "viewable", listbox):
        x, y = call("winfo", "rootx", listbox), call("winfo", "rooty", listbox)
        for index, option in enumerate(combo["values"]):
            left, top, width, height = combo.tk.splitlist(call(listbox, "bbox", index))
            yield "list item", option, (x + int(left), y + int(top), int(width), int(height)), []
