import pytest

from deskwise.producers.switches import Switches, keep_switches, patterns_in, read_switches


@pytest.mark.parametrize(
    ("configured", "allowed"),
    [(["Mail", "erp"], ("erp", "calc")), (["erp", "mail", "crm"], ("erp", "crm")), (["mail"], ("mail",)), ([], ())],
)
def test_what_was_taken_out_stays_out_unless_it_is_named_alone(configured, allowed):
    assert Switches(chosen=("erp", "calc"), configured=("erp", "mail")).allow(configured) == allowed


def test_commas_separate_applications_but_not_the_parts_of_a_title_or_an_address():
    typed = "mousepad, galculator;tor browser\r\n\r\ntitle:Orders, open*\r\nerp,https://a.example/x,y/*, calc，mousepad"
    assert patterns_in(typed) == [
        *("mousepad", "galculator", "tor browser", "title:Orders, open*"),
        *("erp", "https://a.example/x,y/*", "calc"),
    ]


def test_each_switch_is_kept_by_itself_and_a_damaged_file_pauses(tmp_path):
    keep_switches(tmp_path, chosen=())
    keep_switches(tmp_path, paused=True)
    assert read_switches(tmp_path) == Switches(paused=True, chosen=())
    (tmp_path / "switches.json").write_text("{")
    assert read_switches(tmp_path).paused
