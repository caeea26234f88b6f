"""A pytest plugin: pages are always tested with the styles and scripts as they are now."""

from scripts.build_assets import build_assets


def pytest_sessionstart(session):
    is_xdist_worker = hasattr(session.config, "workerinput")
    if not is_xdist_worker:
        build_assets()
