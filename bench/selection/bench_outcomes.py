"""A pytest plugin that writes which tests were collected and which passed to `.bench-out`."""

from __future__ import annotations

import json
from typing import Any

collected: list[str] = []
passed: set[str] = set()
failed: set[str] = set()


def pytest_itemcollected(item: Any) -> None:
    """Wording hundreds of tracebacks takes longer than the suite, and nothing reads them."""
    item._repr_failure_py = lambda *_, **__: "failed"


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        collected.append(report.nodeid)


def pytest_collection_finish(session: Any) -> None:
    collected.extend(item.nodeid for item in session.items)


def pytest_runtest_logreport(report: Any) -> None:
    if report.failed:
        failed.add(report.nodeid)
    elif report.passed and report.when == "call":
        passed.add(report.nodeid)


def pytest_sessionfinish(session: Any) -> None:
    outcomes = {"collected": collected, "passed": sorted(passed - failed)}
    (session.config.rootpath / ".bench-out").write_text(json.dumps(outcomes))
