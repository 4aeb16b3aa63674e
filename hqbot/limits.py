"""The stated limits. Each is far above real use; docs/reliability.md says what happens past it."""

MIB = 1024 * 1024

DOCUMENT_BYTES = 2 * MIB
QUESTIONS_PER_PROJECT = 1000
COMMENT_CHARACTERS = 20_000
HOOK_PAYLOAD_BYTES = 16 * MIB
CHECK_LOG_BYTES = 2 * MIB
SNAPSHOT_FILE_BYTES = 8 * MIB
TASK_CHARACTERS = 50_000
HANDOFF_NOTE_CHARACTERS = 200_000  # of a manifest, a review or a question
HANDOFF_NAME_BYTES = 200
HANDOFF_CITATIONS = 2000
HANDOFF_CITED_BYTES = 512 * MIB
AGENT_CONTEXT_BYTES = 9500  # of UTF-8, which is how Codex counts
