"""A pytest plugin that runs only the tests ripple names, and reports how each one ended.

It reads `request.json` and appends to `report.jsonl`, both beside this file. It uses nothing but
pytest and the standard library, and leaves the tests the environment they would have had.
"""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from ripple_run import FOLDER, REQUEST, forget, prefer_work_tree, record, record_copies

prefer_work_tree()

if REQUEST["trace"]:
    from ripple_trace import trace_pytest

    TRACER = trace_pytest(REQUEST["root"], FOLDER)


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(Selector(), "ripple-selector")
    # An xdist worker's reports reach its controller.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(config), "ripple-reporter")
    if REQUEST["trace"]:
        config.pluginmanager.register(TRACER, "ripple-tracer")


def pytest_sessionstart(session: Any) -> None:
    """A part of the suite cannot reach the coverage that pytest-cov asks of the whole."""
    coverage = session.config.pluginmanager.get_plugin("_cov")
    if coverage is not None and REQUEST["partial"]:
        coverage.options.cov_fail_under = 0


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: Any) -> None:
    """Hides this plugin from any pytest that a test starts. An xdist controller still needs it."""
    if session.config.pluginmanager.has_plugin("dsession"):
        return
    forget("PYTEST_PLUGINS", __name__, ",")
    forget("PYTHONPATH", FOLDER, os.pathsep)
    if REQUEST["selected"]:
        arguments = session.config.args
        arguments[:] = [path for path in arguments if not is_ignored(session, path)]


def pytest_sessionfinish() -> None:
    record_copies()


def is_ignored(session: Any, argument: str) -> bool:
    """Whether the whole suite would leave a file out. pytest asks no hook about its arguments."""
    if not hasattr(
        pytest, "version_tuple"
    ):  # Before pytest 7 the hook took other paths.
        return False
    config = session.config
    path = Path(os.path.abspath(config.invocation_params.dir / argument))
    steps = [step for step in [path, *path.parents] if config.rootpath in step.parents]
    starts = [
        Path(found)
        for word in config.getini("testpaths")
        for found in glob.glob(str(config.rootpath / word), recursive=True)
    ]
    named = {step for start in starts for step in [start, *start.parents]}
    return any(
        session.gethookproxy(step.parent).pytest_ignore_collect(
            collection_path=step, config=config
        )
        for step in steps
        # `norecursedirs` does not hold for the folders that `testpaths` names.
        if step == path or step not in named
    )


class Selector:
    """Keeps the named tests of each file. Thousands of ids would not fit on a command line."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, config: Any, items: list[Any]) -> None:
        wanted = {
            os.path.realpath(path): set(names)
            for path, names in REQUEST["names"].items()
        }
        if not wanted:
            return
        by_file: dict[str, list[Any]] = {}
        for item in items:
            by_file.setdefault(
                str(getattr(item, "path", None) or item.fspath), []
            ).append(item)
        dropped = []
        for path, tests in by_file.items():
            names = wanted.get(os.path.realpath(path))
            if names is None:
                continue
            unmatched = names.difference(
                name for test in tests for name in names_of(test)
            )
            if unmatched and REQUEST["selected"]:
                continue
            if unmatched:
                record(event="unmatched", file=path, names=sorted(unmatched))
            dropped += [test for test in tests if names.isdisjoint(names_of(test))]
        if dropped:
            config.hook.pytest_deselected(items=dropped)
            dropped_ids = set(map(id, dropped))
            items[:] = [item for item in items if id(item) not in dropped_ids]


def names_of(item: Any) -> Iterator[str]:
    """Each name that selects the item: `TestA`, `TestA::test_b` and `TestA::test_b[1]`."""
    name = item.nodeid.partition("::")[2]
    for boundary in re.finditer(r"::|\[|@|$", name):
        yield name[: boundary.start()]


class Reporter:
    """Writes each event at once, so that a run which is killed still shows how far it came."""

    def __init__(self, config: Any) -> None:
        self.has_groups = getattr(config.option, "dist", None) == "loadgroup"
        record(
            event="begin", root=str(getattr(config, "rootpath", None) or config.rootdir)
        )

    def id_of(self, nodeid: str) -> str:
        """Without the `@group` that xdist adds."""
        return re.sub(r"(::.*)@[^]:]*$", r"\1", nodeid) if self.has_groups else nodeid

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            record(
                event="result",
                id=report.nodeid,
                status="error",
                message=message_of(report),
            )
        elif report.skipped:
            record(event="result", id=report.nodeid, status="skipped")

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        record(event="start", id=self.id_of(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self.id_of(report.nodeid)
        is_subtest = hasattr(report, "context")
        if report.outcome == "rerun":
            record(event="rerun", id=test)
        elif report.failed:
            status = "error" if report.when in ("setup", "teardown") else "failed"
            record(event="result", id=test, status=status, message=message_of(report))
        elif report.skipped and not is_subtest:
            is_plain = isinstance(report.longrepr, (tuple, list))
            reason = report.longrepr[2] if is_plain else "expected to fail"
            message = re.sub(r"^Skipped:? ?", "", reason)
            record(event="result", id=test, status="skipped", message=message)
        elif report.when == "call" and not is_subtest:
            record(event="result", id=test, status="passed")

    def pytest_sessionfinish(self) -> None:
        record(event="end")


def message_of(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = str(report.longrepr).strip().splitlines() or [""]
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    if report.when == "collect" and errors:
        return errors[-1]
    if crash is not None:
        return f"{crash.message}"
    return errors[0] if errors else lines[-1]
