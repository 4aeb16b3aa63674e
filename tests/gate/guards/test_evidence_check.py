FAKE = "def test_total():\n    assert True\n"
SOUND = "from app import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n"


def evidence_passes(bench):
    return [ticket.detail for ticket in bench.tickets("pass") if ticket.rule == "evidence_check"]


def test_a_fake_test_is_sent_back_even_if_committed_and_a_sound_one_earns_a_ticket(bench):
    bench.begin_work()
    bench.write("tests/test_app.py", FAKE)
    bench.commit()
    assert "tests/test_app.py:2: the assertion in the test “test_total” cannot fail" in bench.stop()
    assert evidence_passes(bench) == []

    bench.write("tests/test_app.py", SOUND)
    assert bench.stop() == ""
    assert evidence_passes(bench) == ["tests/test_app.py"]


def test_a_turn_without_tests_is_silent(bench):
    bench.write("tests/test_old.py", FAKE)
    bench.begin_work()
    bench.write("src/app.py", "x = 2\n")
    assert (bench.stop(), evidence_passes(bench)) == ("", [])


def test_an_old_fake_test_may_move_and_a_helper_in_another_file_may_assert(bench):
    bench.write("tests/test_old.py", FAKE)
    bench.write("tests/helpers.py", "def same(a, b):\n    assert a == b\n")
    bench.begin_work()
    (bench.path / "tests/test_old.py").rename(bench.path / "tests/test_moved.py")
    bench.write("tests/test_new.py", "from helpers import same\n\ndef test_sum():\n    same(sum([1]), 1)\n")
    assert bench.stop() == ""


def test_past_twenty_faults_the_rest_are_counted(bench):
    bench.begin_work()
    bench.write("tests/test_many.py", "".join(FAKE.replace("total", f"case_{n}") for n in range(25)))
    assert "5 more tests have such faults" in bench.stop()
