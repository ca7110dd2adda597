"""A Tk window of one colour: NAME COLOUR [password] [restless] [notice]."""

import itertools
import sys
import tkinter as tk

name, colour, *extras = sys.argv[1:]
root = tk.Tk(className=name)
root.title(f"{name} window")
root.configure(background=colour)
if "password" in extras:
    field = tk.Entry(root, show="*")
    field.pack()
    field.focus_set()
if "notice" in extras or "restless" in extras:
    notice = tk.Toplevel(root, background=colour)
    notice.overrideredirect(True)
    notice.geometry("200x80+150+150")

    def flit(turns=itertools.count()):  # noqa: B008
        turn = next(turns)
        notice.geometry(f"+{100 + turn * 37 % 300}+{100 + turn * 23 % 200}")
        (notice.withdraw if turn % 3 == 0 else notice.deiconify)()
        root.after(turn * 7 % 90, flit)

    if "restless" in extras:
        flit()
root.mainloop()
