from hqbot.gate.feature import Feature

FEATURE = Feature()
