"""Which routines are tools, and what their schemas say."""

import re
from types import SimpleNamespace

from deskwise.runner.catalogue import MOST_TOOLS, Catalogue, description, input_schema, tool_name
from deskwise.schemas.entry import Parameter, Rule, Step
from deskwise.serving.access.shapes import Changes, Update
from tests.runner.made_up import BOOKING, PARAMETERS, entry_of


def test_a_schema_has_names_that_hosts_take_with_usual_values_and_rules():
    more = Parameter(name="Cost centre", kind="text", usual="4450"), Parameter(name="数量", kind="text")
    rule = Rule(kind="usual", parameter="Cost centre", values=("4450",), text="Enter “4450” in “Cost centre”")
    entry = BOOKING.model_copy(update={"parameters": (*PARAMETERS, *more), "rules": (rule,), "title": "登记"})
    schema = input_schema(entry)
    assert all(re.fullmatch(r"\w{1,64}", name, re.ASCII) for name in (tool_name(entry), *schema["properties"]))
    assert [schema["properties"][name]["title"] for name in schema["required"]] == ["Lot", "Reason", "数量"]
    assert schema["properties"]["Cost_centre"]["default"] == "4450"
    assert rule.text in description(entry)


def test_of_thousands_the_most_used_and_the_searched_for_are_listed_and_all_can_be_called():
    entries = [BOOKING.model_copy(update={"id": f"{at:08}", "demonstrations": at}) for at in range(3000)]
    prose, foreign = entry_of(Step(description="Ask"), demonstrations=9999), entry_of(*BOOKING.plan.steps, app="bank")
    updates = []

    def changes(cursor=None, limit=0):
        return Changes(updates=updates[int(cursor) :] if cursor else (), cursor=str(len(updates)), more=False)

    catalogue = Catalogue(SimpleNamespace(entries=lambda: [*entries, prose, foreign], changes=changes), "depot".__eq__)
    assert [entry.id for entry in catalogue.listed()] == [entry.id for entry in entries[::-1][:MOST_TOOLS]]
    assert catalogue.called(tool_name(entries[5])).id == entries[5].id
    assert [entry.id for entry in catalogue.promote([prose, entries[5]])] == [entries[5].id]
    updates.append(Update(op="delete", id=entries[-1].id, cursor="1"))
    assert [entry.id for entry in catalogue.listed()[:2]] == [entries[5].id, entries[-2].id]
    assert catalogue.called(tool_name(entries[-1])) is None
