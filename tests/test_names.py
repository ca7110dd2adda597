import ast
from collections import defaultdict
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def test_a_class_name_has_one_meaning_in_the_whole_source():
    places = defaultdict(set)
    for folder in ("deskwise", "producers", "schemas", "sinks", "stream_processors"):
        for path in (CHECKOUT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ClassDef):
                    places[node.name].add(str(path.resolve().relative_to(CHECKOUT.resolve())))
    assert places["Client"] == {"deskwise/client/blocking.py"}
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
