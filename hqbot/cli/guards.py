from collections.abc import Callable

COMMANDS: dict[Callable[..., None], str] = {}
