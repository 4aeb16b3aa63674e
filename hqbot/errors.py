class HqError(Exception):
    """A fault that the user can mend. Its text is one sentence in their language, shown without a traceback."""
