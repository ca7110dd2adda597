"""The accessibility tree of the front window, as a recorder stores it."""

from typing import NamedTuple

from deskwise.schemas.activity import Box


class Node(NamedTuple):
    """One showing object of the tree, as its toolkit describes it. Privacy has been applied to its texts."""

    id: int
    """The same for as long as the object lives."""
    parent: int | None
    """The nearest ancestor that is in the snapshot. None for a window or a popup."""
    role: str
    """In AT-SPI's English words, such as `push button`, `table cell` or `document web`."""
    box: Box
    """In the pixels of the session's frames."""
    name: str = ""
    description: str = ""
    """Its tooltip or other help."""
    states: frozenset[str] = frozenset()
    """Those that hold of `checked`, `collapsed`, `disabled`, `editable`, `expanded`, `focused`, `haspopup`, `invalid`,
    `modal`, `multiline`, `pressed`, `required`, `secret` (its value is withheld) and `selected`."""
    value: str | None = None
    """What a field, a drop-down list, a cell or a slider holds, or the text of a node that has no name."""
    placeholder: str = ""
    label: int | None = None
    """The node that the toolkit says is its caption."""
    hints: str = ""
    """What a page or a toolkit says it is, as words: its tag, its ARIA roles, `live`, its classes, its icon's name."""
    address: str = ""
    """A document's address or a link's destination, without query and fragment."""
