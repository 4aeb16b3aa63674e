"""Keeps the machine from idling to sleep. The inhibitor is a supervised command, so it dies with the bot."""

import os
import shutil
import threading
from contextlib import suppress

from hqbot.gate import environment
from hqbot.locales import t
from hqbot.projects import process
from hqbot.projects.home import Home

_INHIBITORS = {"caffeinate": "-i", "systemd-inhibit": "--what=idle:sleep --who=hqbot --why=away"}
_YEAR_SECONDS = 365 * 86400


class Inhibitor(threading.Thread):
    def __init__(self, home: Home) -> None:
        super().__init__(daemon=True)
        self.problem = ""
        self.is_reported = False
        self.cancel = threading.Event()
        self._home = home

    def run(self) -> None:
        program = next(filter(shutil.which, _INHIBITORS), None)
        if program is None:
            self.problem = t("relay.cannot_stay_awake", cause=t("relay.no_inhibitor"))
            return
        with suppress(process.Interrupted):
            outcome = process.run(
                f"{program} {_INHIBITORS[program]} sleep {_YEAR_SECONDS}",
                cwd=self._home.path,
                env=environment.for_commands(os.environ),
                timeout=_YEAR_SECONDS,
                log=None,
                cancel=self.cancel,
            )
            cause = t("relay.inhibitor_ended", program=program, output=outcome.tail(2, 200))
            self.problem = t("relay.cannot_stay_awake", cause=cause.strip())
