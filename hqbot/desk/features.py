from hqbot.asks import questions
from hqbot.gate import gave_up, in_force, stop_rules
from hqbot.gate.feature import Feature
from hqbot.gate.guards.feature import FEATURE as GUARDS
from hqbot.handoff.feature import FEATURE as HANDOFF
from hqbot.relay.feature import FEATURE as RELAY
from hqbot.tasks.feature import FEATURE as TASKS

FEATURES = [
    Feature(kinds=list(questions.KINDS.values())),
    Feature(rules=stop_rules.RULES, kinds=[gave_up.GaveUp(), in_force.ChangedChecks()], scan=gave_up.follow_status),
    GUARDS,
    TASKS,
    HANDOFF,
    RELAY,
]

RULES = [rule for feature in FEATURES for rule in feature.rules]
KINDS = {kind.name: kind for feature in FEATURES for kind in feature.kinds}
