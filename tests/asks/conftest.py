from tests.rigs.office import office

__all__ = ["office"]
