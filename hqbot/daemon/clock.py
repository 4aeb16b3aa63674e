"""Work that is due by the clock. Each job checks stored times, so it is harmless to run it late or twice."""

import asyncio
from datetime import datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from hqbot.asks import ledger
from hqbot.desk import briefs, upkeep, verifying
from hqbot.desk.features import FEATURES
from hqbot.news import News
from hqbot.projects.home import Home

# Timers stand still while the machine sleeps, so a short tick stands behind each time of day.
_TICK_SECONDS = 20


async def run_schedule(home: Home) -> None:
    settings = home.settings
    scheduler = AsyncIOScheduler(timezone=settings.zone, job_defaults={"misfire_grace_time": None})
    for at in filter(None, (settings.morning_brief, settings.evening_brief)):
        scheduler.add_job(briefs.send_if_due, "cron", [home], hour=at.hour, minute=at.minute)
    for job, subject, seconds in (
        (briefs.send_if_due, home, _TICK_SECONDS),
        (ledger.end_snoozes, home.db, _TICK_SECONDS),
        (verifying.nightly, home, 5 * 60),
    ):
        scheduler.add_job(job, "interval", [subject], seconds=seconds, next_run_time=datetime.now(settings.zone))
    scheduler.add_job(upkeep.run_if_due, "interval", [home], minutes=10)
    scheduler.start()
    try:
        await asyncio.Future()
    finally:
        scheduler.shutdown(wait=False)


async def run_ticks(home: Home, news: News) -> None:
    def tick() -> None:
        for feature in FEATURES:
            if feature.on_tick:
                feature.on_tick(home)

    with news.subscription() as subscription:
        while True:
            await asyncio.to_thread(tick)
            await subscription.wait(1)
