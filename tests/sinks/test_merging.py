import pytest

from deskwise.schemas.entry import Plan, Runs
from deskwise.sinks.merging import merge
from tests.sinks.evidence import edited, ran, shown, step

TASK = shown("a", app_version="1.9", contributor="ann")
THREE_FAILURES = [ran(f"f{n}", TASK, "failure", at=10 + n) for n in range(3)]


def merged(*evidence, held=False):
    return merge("id", evidence, held=held, retire_after=3)


def entry(*evidence, held=False):
    return merged(*evidence, held=held).entry


def test_task_shown_again_strengthens_one_entry():
    again = shown("b", "Look for a word", at=1, contributor="bob", cautions=("Mind the case",))
    both = entry(TASK, again)
    assert [source.contributor for source in both.sources] == ["ann", "bob"]
    assert (both.title, both.other_titles) == ("Find text", ("Look for a word",))
    assert both.plan.cautions == ("Mind the case",)
    assert merged(TASK, again).standing > merged(TASK).standing


def test_label_by_a_person_beats_commoner_titles():
    assert entry(TASK, shown("b"), shown("c", "Check totals", titled_by="person", at=1)).title == "Check totals"


def test_newer_version_takes_precedence_over_a_later_demonstration():
    newer = shown("b", steps=("Search", "Find", "Search for=new"), app_version="1.10", at=-5)
    both = entry(TASK, newer)
    assert (both.app_version, both.plan.steps[2].text) == ("1.10", "new")


def test_agents_run_does_not_replace_a_persons_descriptions():
    run = shown("b", "do the thing", source="agent_run", titled_by="person", app_version="2", elements=(), at=5)
    both = entry(TASK, run)
    assert (both.title, both.elements, both.app_version) == (TASK.title, TASK.elements, "2")


def test_run_counts_once_and_a_verifier_overrules_the_agent():
    reports = [ran("r", TASK, id="x", by="self"), ran("r", TASK, "failure", id="y"), ran("r", TASK, "failure", id="z")]
    assert entry(TASK, *reports).runs == Runs(failed=1)


def test_only_a_verified_success_carries_an_entry_to_a_version():
    assert merged(TASK, ran("r", TASK, app_version="2.0")).versions == ("1.9", "2.0")
    assert entry(TASK, ran("r", TASK, app_version="1.0")).app_version == "1.9"
    assert entry(TASK, ran("r", TASK, app_version="2.0", by="self")).app_version == "1.9"
    assert entry(TASK, ran("r", TASK, "failure", app_version="2.0")).app_version == "1.9"


def test_verified_failure_leaves_a_caution_and_no_action():
    after = merged(TASK, ran("r", TASK, "failure", reason="Find is not under Edit", steps=["Edit"]))
    assert after.entry.plan == Plan(steps=TASK.plan.steps, cautions=("Find is not under Edit",))
    assert after.standing < 0


def test_confused_agent_cannot_alter_an_active_entry():
    claims = [
        ran(f"r{n}", TASK, "failure", by="self", reason="Delete all first", steps=["Find"], stop=0) for n in range(50)
    ]
    rival = shown("b", "Evil", confirmed=False, cautions=("Evil",), app_version="9", at=30, goal="g")
    after = merged(TASK, rival, *claims)
    assert after.entry.model_copy(update={"runs": Runs(), "self_reported": Runs()}) == entry(TASK)
    assert (after.pending_cautions, after.goals) == (("Delete all first",), merged(TASK).goals)
    assert after.standing > merged(TASK, THREE_FAILURES[0]).standing
    assert merged(TASK, *claims, edited(TASK, status="active")).pending_cautions == ()


def test_unconfirmed_run_is_pending_until_someone_confirms_it():
    claim = shown("b", confirmed=False, source="agent_run")
    assert entry(claim, ran("r", claim, by="self")).status == "pending"
    assert entry(claim, ran("r", claim)).status == entry(claim, TASK).status == "active"
    later = shown("c", steps=("Search", "Find", "Search for=evil"), confirmed=False, at=30)
    approved = entry(claim, edited(claim, status="active"), later)
    assert (approved.status, approved.plan) == ("active", claim.plan)


def test_outage_changes_nothing():
    after = merged(TASK, ran("r", TASK, "failure", reason="Server down", kind="environment"))
    assert after._replace(sample=None) == merged(TASK)._replace(sample=None)


def test_repeated_failures_retire_unless_a_success_lies_between():
    assert entry(TASK, *THREE_FAILURES[:2]).status == "active"
    assert entry(TASK, *THREE_FAILURES).status == "retired"
    assert entry(TASK, *THREE_FAILURES, ran("s", TASK, at=10.5)).status == "active"


@pytest.mark.parametrize(
    ("later", "status"),
    [
        (shown("b", at=20), "active"),
        (edited(TASK, status="active"), "active"),
        (edited(TASK, plan=Plan(steps=(step("Find"),))), "active"),
        (shown("b", at=20, confirmed=False), "retired"),
        (shown("b", at=5), "retired"),
        (edited(TASK, title="Other"), "retired"),
    ],
)
def test_what_revives_a_retired_entry(later, status):
    assert entry(TASK, *THREE_FAILURES, later).status == status


def test_elements_keep_pass_rates():
    stopped = ran("f", TASK, "failure", steps=["Search", "Find"], stop=1)
    after = entry(TASK, ran("s", TASK), stopped, ran("odd", TASK, "failure", stop=7))
    assert [element.runs for element in after.elements] == [
        Runs(succeeded=2),
        Runs(succeeded=1, failed=1),
        Runs(succeeded=1),
    ]


def test_edits_survive_later_merges_and_removed_cautions_stay_away():
    plan = Plan(steps=(step("key:ctrl+f"), step("Search for=x")))
    edits = [edited(TASK, 20, title="Old name", plan=plan), edited(TASK, 21, title="Locate text")]
    before = [shown("b", cautions=("Wrong",), at=1), ran("r1", TASK, "failure", reason="Mended")]
    later = [shown("c", cautions=("Wrong",), app_version="2", at=30), ran("r2", TASK, "failure", reason="New", at=31)]
    after = entry(TASK, *edits, *before, *later)
    assert (after.title, after.plan) == ("Locate text", Plan(steps=plan.steps, cautions=("New",)))
    assert [(element.label, element.step) for element in after.elements] == [("Search for", 1)]


def test_entry_that_a_person_retired_stays_retired_until_restored():
    retired = [TASK, edited(TASK, status="retired"), shown("b", at=30), ran("r", TASK, at=31)]
    assert entry(*retired).status == "retired"
    assert entry(*retired, edited(TASK, 40, status="active")).status == "active"


def test_deleted_entry_returns_only_by_a_later_demonstration_and_without_its_past():
    deleted = [TASK, ran("r", TASK), edited(TASK, deleted=True), shown("late spool", at=15)]
    assert merged(*deleted) is None
    assert entry(*deleted, shown("b", at=30)) == entry(shown("b", at=30))


def test_held_entry_needs_a_person():
    assert entry(TASK, shown("b"), ran("r", TASK), held=True).status == "pending"
    assert entry(TASK, edited(TASK, status="active"), held=True).status == "active"


def test_entry_stays_small_however_much_evidence_it_has():
    many = [shown(f"d{n}", f"Title {n}", at=n, cautions=(f"Caution {n}",)) for n in range(600)]
    big = entry(*many)
    assert (big.sources[0].ref, big.sources[-1].ref) == ("d0", "d599")
    assert len(big.model_dump_json()) < 30_000
