from hqbot.gate.feature import Feature
from hqbot.gate.guards import command_card, command_guard, edit_scope_guard, evidence_check

FEATURE = Feature(
    rules=[*command_guard.RULES, *edit_scope_guard.RULES, *evidence_check.RULES],
    kinds=[command_card.DeniedCommand()],
    on_tick=command_card.expire,
)
