import pytest

from deskwise.screen.labels import plain


@pytest.mark.parametrize(
    ("label", "quoted"),
    [
        ("查找(F)...", "查找"),
        ("Search for:", "Search for"),
        ("Replace all (F10)", "Replace all"),
        ("* Name", "Name"),
        ("Name *:", "Name"),
        ("Phone (optional):", "Phone"),
        ("Name (Required)", "Name"),
        ("Save [Ctrl+S]", "Save"),
        ("Save ⌘S", "Save"),
        ("Speichern Strg+S", "Speichern"),
        ("Save\tF2", "Save"),
        ("Close (Esc)", "Close"),
        ("Delete (Del)", "Delete"),
    ],
)
def test_labels_are_quoted_plainly(label, quoted):
    assert plain(label) == quoted


@pytest.mark.parametrize("label", ["*", "*.txt", "Weight (kg)", "Del", "Form F2", "Optional"])
def test_what_only_looks_like_a_hint_stays(label):
    assert plain(label) == label
