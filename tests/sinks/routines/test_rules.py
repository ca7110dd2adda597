import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwise.schemas.entry import Plan, Step
from deskwise.schemas.parameters import parameters_of
from deskwise.sinks.merging import merge
from deskwise.sinks.routines.statistics import dependence, few_values, usual_value
from tests.sinks.evidence import shown
from tests.stream_processors.assembly.work import click, fill, key, link, tick
from tests.teams import entries_of, facts_of_rule, tasks_in_log, team, write_log

SAVE = click("Order", "Save", irreversible=True)


def done(number, *steps, start="Order", **facts):
    task = shown(f"task-{number}", at=number, job="order", start=start, elements=(), **facts)
    return task.model_copy(update={"plan": Plan(steps=(*steps, SAVE)), "parameters": parameters_of(steps)})


def entry(tasks):
    return merge("id", tasks, held=False, retire_after=3).entry


def rules(tasks):
    return [(rule.text, rule.seen, rule.of) for rule in entry(tasks).rules]


def centres(*values):
    return [done(at, fill("Order", "Cost centre", value)) for at, value in enumerate(values)]


def shipments(*countries, exempt=("Germany",)):
    customs = [[tick("Order", "Customs")] * (country not in exempt) for country in countries]
    return [done(at, fill("Order", "Country", name), *customs[at]) for at, name in enumerate(countries)]


def test_a_value_that_nearly_always_stands_is_usual():
    learned = entry(centres(*["4450"] * 11, "4540"))
    [parameter], [rule] = learned.parameters, learned.rules
    assert (rule.text, rule.seen, rule.of) == ("Set “Cost centre” to “4450”", 11, 12)
    assert (parameter.usual, parameter.example, parameter.required) == ("4450", "4450", False)
    assert learned.plan.steps[0].text == "4450"


@pytest.mark.parametrize("values", [["4450"] * 3, ["1"] * 5, ["[email]"] * 9, [*["4450"] * 6, *"abcd"]])
def test_too_few_demonstrations_a_secret_or_a_habit_that_ended_give_no_rule(values):
    assert rules(centres(*values)) == []


def test_the_entry_follows_a_change_within_three_demonstrations():
    old = ["4450"] * 30
    assert rules(centres(*old, "5100", "5100")) == [("Set “Cost centre” to “4450”", 30, 32)]
    assert rules(centres(*old, "5100", "5100", "5100")) == [("Set “Cost centre” to “5100”", 3, 3)]
    assert rules(centres(*old, *["5100"] * 8, "5010", "5100")) == [("Set “Cost centre” to “5100”", 9, 10)]


def test_a_step_that_depends_on_a_field_is_optional_and_has_its_condition():
    learned = entry(shipments(*["Germany", "France", "Germany", "Chile", "Kenya", "Germany"] * 2))
    rule = next(rule for rule in learned.rules if rule.kind == "step")
    assert (rule.text, rule.seen, rule.of) == ("Tick “Customs” when “Country” is not “Germany”", 6, 6)
    assert [(step.target, step.optional) for step in learned.plan.steps] == [
        ("Country", False),
        ("Customs", True),
        ("Save", False),
    ]
    assert (rule.steps, rule.when.holds("germany"), rule.when.holds("Peru")) == ((1,), False, True)


def test_a_condition_follows_a_change():
    countries = ["Germany", "France", "Chile", "Germany", "Kenya", "France", "Peru"] * 4
    later = shipments(*countries * 2, exempt=("Germany", "France"))[len(countries) :]
    texts = [text for text, *_ in rules([*shipments(*countries), *later])]
    assert "Tick “Customs” when “Country” is not “France” or “Germany”" in texts


def test_a_value_may_depend_on_another_field():
    kinds = [("Travel", "6200"), ("Meals", "6400")] * 7
    tasks = [done(at, fill("", "Kind", kind), fill("", "Account", code)) for at, (kind, code) in enumerate(kinds)]
    assert {("Set “Account” to “6200” when “Kind” is “Travel”", 7, 7)} < set(rules(tasks))
    assert [each.usual for each in entry(tasks).parameters] == [None, None]


def test_agents_that_follow_a_rule_teach_none():
    assert rules([done(at, fill("", "Cost centre", "4450"), source="agent_run") for at in range(9)]) == []


def test_the_route_is_the_usual_one_with_what_some_add_to_it():
    name, city, note = (fill("Order", field, f"{{{field}}}") for field in ("Name", "City", "Note"))
    tasks = [
        done(0, link("Home", "Orders"), city, name, start="Home"),
        done(1, name, key("Order", "tab"), note, key("Order", "tab"), city),
        done(2, name, click("Order", "Help"), city),
        *(done(at, name, key("Order", "tab"), city) for at in (3, 4)),
    ]
    routine = entry(tasks)
    assert [(step.action, step.target, step.optional) for step in routine.plan.steps] == [
        ("type", "Name", False),
        ("click", "Note", True),
        ("type", "Note", True),
        ("click", "City", False),
        ("type", "City", False),
        ("click", "Save", False),
    ]
    assert [(each.name, each.required) for each in routine.parameters] == [
        ("Name", True),
        ("Note", False),
        ("City", True),
    ]
    assert (routine.demonstrations, routine.start) == (5, "Order")


def test_the_way_to_the_usual_start_comes_first_as_optional_steps():
    name = Step(action="type", target="Name", enters="Name")
    routine = entry([done(0, link("Home", "Orders"), name, start="Home"), done(1, name), done(2, name)])
    assert [(step.target, step.optional) for step in routine.plan.steps[:2]] == [("Orders", True), ("Name", False)]


@pytest.fixture(scope="module")
def teamwork(tmp_path_factory):
    jobs, rows = team(7, 40, jobs=2)
    return jobs, tasks_in_log(write_log(tmp_path_factory.mktemp("team") / "log.csv", rows))


def test_a_simulated_team_gives_one_entry_a_job_with_the_planted_rules(teamwork):
    jobs, tasks = teamwork
    entries = entries_of(tasks)
    assert [each.demonstrations for each in entries] == [40, 40]
    assert {frozenset(map(facts_of_rule, each.rules)) for each in entries} == {frozenset(job.rules) for job in jobs}


@settings(max_examples=5)
@given(st.randoms())
def test_entries_are_the_same_in_any_order(teamwork, luck):
    tasks = teamwork[1]
    by_id = lambda found: sorted(found, key=lambda each: each.id)  # noqa: E731
    assert by_id(entries_of(luck.sample(tasks, len(tasks)))) == by_id(entries_of(tasks))


@pytest.mark.parametrize("size", [5, 8, 12, 20, 50])
def test_chance_gives_a_rule_in_no_more_than_one_try_of_a_hundred(size):
    luck, tries = random.Random(size), 400

    def column(options):
        return [str(luck.randrange(options)) for _ in range(size)]

    found = [
        sum(usual_value(column(5), 5) is not None for _ in range(tries)),
        sum(usual_value(column(3), 3) is not None for _ in range(tries)),
        sum(few_values(column(8)) is not None for _ in range(tries)),
        sum(
            dependence([each == "0" for each in column(2)], [*map(column, (2, 3, 5, 9))]) is not None
            for _ in range(tries)
        ),
    ]
    assert max(found) <= tries * 0.02, found  # Twice the level, since 400 tries are themselves luck.
