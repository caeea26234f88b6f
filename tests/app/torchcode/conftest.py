from tests.support.classroom import room

__all__ = ["room"]
