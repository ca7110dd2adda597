import pytest

from deskwise.serving.retrieval.subtasks import split, without_values


@pytest.mark.parametrize(
    ("task", "parts"),
    [
        ("Sort the rows and then save as report.v2.xlsx", ["Sort the rows", "save as report.v2.xlsx"]),
        ("Add a slide. Title it 'Cats, and dogs'; print", ["Add a slide", "Title it 'Cats, and dogs'", "print"]),
        ("先排序，然后打印", ["先排序", "打印"]),
        ("Please, make it bold.", []),
        ("Set the price to 1,250.50", []),
        ('Type "one", "two" and "three"', []),
    ],
)
def test_split(task, parts):
    assert split(task) == parts


def test_long_task_loses_no_part():
    parts = split(", ".join(f"print page{n}" for n in range(20)))
    assert len(parts) == 6
    assert "page19" in parts[-1]


def test_values_are_left_out_unless_they_are_all():
    assert without_values("Mail notes.txt to ann@example.org as “Draft” at 9:30") == "Mail to as at"
    assert without_values("Don't print Ann's page") == "Don't print Ann's page"
    assert without_values('"Word Wrap"') == '"Word Wrap"'
