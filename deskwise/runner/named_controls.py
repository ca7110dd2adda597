"""Asks the accessibility tree for a window's controls by name. The recorder only ever asks for the one at a point."""

from deskwise.producers.atspi import nodes
from deskwise.producers.atspi.bus import BusyError
from deskwise.producers.atspi.messages import BusCall, Ref
from deskwise.producers.atspi.roles import SHOWING
from deskwise.producers.atspi.tree import AtspiTree
from deskwise.producers.capture.desktop import Surface
from deskwise.schemas.activity import Accessible
from deskwise.vision.locating_text import same_name

_MOST_NODES = 2000
_MOST_CHILDREN = 400
_BATCH = 100
_PATIENCE = 3
"""Seconds for a batch of answers. Unlike the recorder, a run can afford to wait."""
_MENU, _COMBO_BOX = 33, 11
_MANAGES_DESCENDANTS = 1 << 31


class SearchableTree(AtspiTree):
    def named(self, window: Surface, label: str) -> list[Accessible]:
        """Those that show and have `label` as their name or tooltip. None are found in a busy application."""
        try:
            if not (frame := self._frames.find(window)):
                return []
            refs = self._showing(frame.ref)
            names = self._texts(refs, "Name")
            nameless = [ref for ref in refs if not names[ref]]
            names |= self._texts(nameless, "Description")
            found = (nodes.describe(self._bus, ref) for ref in refs if names[ref] and same_name(names[ref], label))
            return [self._field(frame, node).element for node in found if node and node.box]
        except BusyError:
            return []

    def _ask(self, calls: list[BusCall]) -> list[object]:
        batches = (calls[at : at + _BATCH] for at in range(0, len(calls), _BATCH))
        return [answer for batch in batches for answer in self._bus.ask(batch, _PATIENCE)]

    def _texts(self, refs: list[Ref], name: str) -> dict[Ref, str]:
        answers = self._ask([nodes.get(ref, f"Accessible.{name}") for ref in refs])
        return dict(zip(refs, map(nodes.to_text, answers), strict=True))

    def _showing(self, root: Ref) -> list[Ref]:
        """It walks, since a search hangs a program with a sheet. What is in menus is read off the screen."""
        found: list[Ref] = []
        level = [root]
        while level and len(found) < _MOST_NODES:
            states = map(nodes.to_states, self._ask([nodes.call(ref, "Accessible.GetState") for ref in level]))
            shown = {ref: bits for ref, bits in zip(level, states, strict=True) if bits & SHOWING}
            found += shown
            parents = [ref for ref, bits in shown.items() if not bits & _MANAGES_DESCENDANTS]
            counts = self._ask([nodes.get(ref, "Accessible.ChildCount") for ref in parents])
            parents = [
                ref
                for ref, count in zip(parents, counts, strict=True)
                if isinstance(count, tuple) and 0 < count[1] <= _MOST_CHILDREN
            ]
            roles = self._ask([nodes.call(ref, "Accessible.GetRole") for ref in parents])
            parents = [ref for ref, role in zip(parents, roles, strict=True) if role not in (_MENU, _COMBO_BOX)]
            families = self._ask([nodes.call(ref, "Accessible.GetChildren") for ref in parents])
            children = (child for family in families if isinstance(family, list) for child in family)
            level = [child for child in children if nodes.exists(child)][:_MOST_NODES]
        return found
