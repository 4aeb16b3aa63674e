"""The crash-and-load run for answers. `python -m tests.soak` is the long form."""
