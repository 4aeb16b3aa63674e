"""The names of what hqbot keeps in a project's folder."""

STATUS = "STATUS.md"
ACCEPTANCE = "ACCEPTANCE.md"
DECISIONS = "DECISIONS.md"
TASK = "TASK.md"
DOCUMENTS = (STATUS, ACCEPTANCE, DECISIONS, TASK)

HANDOFF = "_handoff"
JOURNAL = ".hq"
HOOKS = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json"}
