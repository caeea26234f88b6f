from tests.support.classroom import announced, room

__all__ = ["announced", "room"]
