"""Reads a whole screen from the nodes of an observation."""

import statistics
from collections.abc import Callable

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.labels import plain
from deskwise.screen.model import Control, Layer, LayerKind, Screen, Tone
from deskwise.screen.observation import Observation
from deskwise.screen.screen_names import named
from deskwise.screen.sources.tree.captions import with_captions
from deskwise.screen.sources.tree.controls import controls_of
from deskwise.screen.sources.tree.grids import with_grids
from deskwise.screen.sources.tree.index import NodeTree
from deskwise.screen.sources.tree.layers import NodeLayer, layers_of
from deskwise.screen.sources.tree.messages import messages_of
from deskwise.screen.sources.tree.tables import with_tables

_LINE_HEIGHT = 17  # pixels, of a caption at 100%
_AROUND_THE_PAGE = frozenset({"navigation", "nav", "banner", "contentinfo", "complementary", "aside", "footer"})


def read_tree(observation: Observation, tone_at: Callable[[Box], Tone] = lambda _: Tone.PLAIN) -> Screen:
    """`tone_at` gives the tone that a box's colours have."""
    tree = NodeTree(observation.nodes)
    window = observation.window or boxes.extent(observation.pixels)
    scale = _scale(tree)
    layers = tuple(_layer(layer, tree, scale) for layer in layers_of(tree, observation, window))
    messages = messages_of(tree, [control for layer in layers for control in layer.controls], tone_at)
    page = next((node for node in tree.by_id.values() if node.role == "document web" and node.name), None)
    title, address = (page.name, page.address) if page else (observation.title, "")
    return named(Screen(layers, tuple(messages), scale=scale), title, address)


def _scale(tree: NodeTree) -> float:
    heights = [node.box.height for node in tree.by_id.values() if node.role in ("static", "label") and node.name]
    return max(1.0, round(4 * statistics.median_low(heights) / _LINE_HEIGHT - 1) / 4) if len(heights) > 2 else 1.0


def _layer(layer: NodeLayer, tree: NodeTree, scale: float) -> Layer:
    controls = with_captions(with_tables(controls_of(layer, tree, scale), tree), tree, scale)
    controls.sort(key=lambda control: (boxes.centre(control.box)[1] // round(12 * scale), control.box.left))
    controls = with_grids(controls, scale) if layer.kind in (LayerKind.PAGE, LayerKind.DIALOG) else controls
    name = layer.name or (_heading(controls, tree) if layer.kind in (LayerKind.PAGE, LayerKind.DIALOG) else None)
    return Layer(layer.kind, layer.box, tuple(controls), plain(name) if name else None)


def _heading(controls: list[Control], tree: NodeTree) -> str | None:
    """The largest heading of the content, or else the open tab of its largest notebook."""
    content = []
    for control in controls:
        if (
            control.node is not None
            and control.name
            and not control.is_data
            and control.role in (Role.HEADING, Role.TAB)
        ):
            node = tree.by_id[control.node]
            if not any(tree.hints(above) & _AROUND_THE_PAGE for above in tree.ancestors(node)):
                content.append((control, node))
    if headings := [(control, node) for control, node in content if control.role == Role.HEADING]:
        levels = ("h1", "h2", "h3", "h4")
        ranked = (
            (next((at for at, tag in enumerate(levels) if tag in tree.hints(node)), 2), one) for one, node in headings
        )
        return min(ranked, key=lambda pair: pair[0])[1].name
    tabs = [(control, tree.parent(node) or node) for control, node in content if control.selected]
    return max(tabs, key=lambda pair: (boxes.area(pair[1].box), -pair[0].box.top))[0].name if tabs else None
