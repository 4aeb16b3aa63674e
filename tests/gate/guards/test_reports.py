import time_machine

from hqbot.desk import record, stats
from hqbot.desk.stats import Count
from hqbot.store import events


def test_retries_are_one_catch_and_weeks_start_on_monday(bench):
    def note(rule, outcome, detail):
        events.record(bench.home.db, bench.folder.id, rule, outcome, detail)

    with time_machine.travel("2030-01-01T12:00:00Z"):
        note("command_guard", "block", "too long ago")
    with time_machine.travel("2030-03-10T23:50:00Z"):
        for _ in range(10):
            bench.shell("git push -f")
        bench.answer("ok")
    with time_machine.travel("2030-03-11T09:00:00Z"):
        bench.shell("git clean -fdx")
        note("verify", "block", "❌ unit · exit 1 · 4.2 s\nfirst output")
        note("verify", "block", "❌ unit · exit 1 · 3.9 s\nsecond output")
        note("verify", "warn", "a reminder")
        note("plan_validator", "warn", "no plan")
        note("evidence_check", "pass", "")
        counted = stats.count(bench.home, None, weeks=3)

    assert counted.by_guard == {"command_guard": Count(2, 1), "plan_validator": Count(1), "verify": Count(1)}
    assert counted.by_week == {"2030-02-25": Count(), "2030-03-04": Count(1, 1), "2030-03-11": Count(3)}
    assert "command_guard  █░       2 ░1" in stats.message(counted).text


def test_a_chart_of_large_figures_still_fits_a_phone():
    rows = {"progress_heartbeat": Count(480, 12), "verify": Count(1)}
    chart = stats.message(stats.Stats(None, Count(481, 12), rows, {"2030-03-11": Count(481, 12)})).blocks[4].text
    assert chart.splitlines() == ["progress_heartbeat ███████░ 480 ░12", "verify             █        1"]


def test_the_log_keeps_the_latest_entries_counts_retries_and_hides_secrets(bench):
    token = "ghp_" + "a1B2" * 9
    for command in ("git clean -fdx", f"git push -f https://{token}@example.com/x", *["git reset --hard"] * 3):
        bench.shell(command)

    entries = record.log(bench.home, bench.folder.project, 2)

    assert [(entry.detail.split()[1], entry.times) for entry in entries] == [("push", 1), ("reset", 3)]
    assert token not in entries[0].detail
