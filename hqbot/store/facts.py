"""The names of the remembered values that more than one module uses. Any other is private to its module."""

# Of the whole home
CHAT = "chat"  # where the outbox goes; absent while that is the terminal
LAST_GOOD_POLL = "last_good_poll"
POLL_PROBLEM = "poll_problem"
SEND_PROBLEM = "send_problem"
SET_ASIDE = "set_aside"  # the name of a damaged database, and when it was replaced

# Of one folder
ACCEPTED = "accepted"  # the baseline at the last judged stop
CHECKS = "checks"  # those in force
HALTED = "halted"  # its task denies every tool
HOOKED = "hooked"  # agents' hooks are installed, or have been heard
READING = "reading"  # what STATUS.md last said
STATUS_TEXT = "status_text"
WORKED_AT = "worked_at"  # the last stop of a turn that could write
