"""Records which of a repository's functions each pytest test runs, and who calls them.

It writes `trace-<pid>.json` beside this file. It starts before pytest loads any
`conftest.py`, so that it also sees what runs while modules load.
"""

from __future__ import annotations

import functools
import inspect
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Generator
from types import CodeType, FrameType
from typing import Any

import pytest

# After this many calls in one test, a function's further callers are not worth their cost.
CALLS_WATCHED = 20
# How far up the stack to look for a caller, through a library that calls back.
FRAMES_SEARCHED = 25
# Free tool ids of `sys.monitoring`: 0 to 2 and 5 belong to debuggers, coverage and profilers.
TOOL_IDS = (4, 3)
GENERATOR_FLAGS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
# What starts a process, or gives work to a pool that an earlier test started. An audit hook
# would tell more simply, but it runs for every look at a frame, which doubles the cost.
WORKER_CODE = re.compile(
    r"(\bsubprocess|multiprocessing[/\\](process|pool)|futures[/\\]process|process_executor)\.py$"
)
WORKER_CALLS = re.compile(r"_execute_child|start|submit|apply_async|_map_async|imap\w*")
OS_SPAWNERS = ("system", "posix_spawn", "posix_spawnp", "fork", "forkpty")
# In place of a position in `code`, for what is not the repository's.
LIBRARY, WORKERS = -1, -2


def is_worker(code: CodeType) -> bool:
    return bool(
        WORKER_CALLS.fullmatch(code.co_name) and WORKER_CODE.search(code.co_filename)
    )


class Recorder:
    """Puts each function that starts into `ran`, or under the module that is loading."""

    def __init__(self, root: str) -> None:
        self.root = os.path.join(os.path.realpath(root), "")
        self.code: list[tuple[str, int, str]] = []
        self.session: set[int] = set()
        self.ran = self.session
        self.loading: dict[str, set[int]] = {}
        self.calls: set[tuple[int, int, int]] = set()
        self.has_spawned = False
        # By id, since two equal code objects may come from two files. `_kept` keeps the ids taken.
        self._numbers: dict[int, int] = {}
        self._kept: list[CodeType] = []
        self._paths: dict[str, str | None] = {}
        self._counts: dict[int, int] = {}
        self._lock = threading.RLock()
        # The code whose calls are not wanted, and the part of it that is wanted again later.
        self._quiet: set[int] = set()
        self._paused: list[int] = []
        self._modules: list[tuple[FrameType, str]] = []
        self._monitoring: Any = None
        self._current_hook: Any = None
        self._hook = self._make_hook()

    def start(self) -> None:
        for name in OS_SPAWNERS:
            if hasattr(os, name):
                setattr(os, name, self._watched(getattr(os, name)))
        monitoring = getattr(sys, "monitoring", None)
        free = [
            tool
            for tool in TOOL_IDS
            if monitoring and monitoring.get_tool(tool) is None
        ]
        if monitoring and free:
            self._monitoring = monitoring
            monitoring.use_tool_id(free[0], "ripple")
            events = monitoring.events
            for event in (events.PY_START, events.PY_RESUME):
                monitoring.register_callback(free[0], event, self._on_start)
            monitoring.set_events(free[0], events.PY_START | events.PY_RESUME)
        else:
            self._install(sys.setprofile, threading.setprofile, sys.getprofile)

    def renew(self) -> None:
        """Takes `settrace`, the cheaper hook, unless coverage or a debugger holds it."""
        if self._monitoring or sys.gettrace() is self._hook:
            return
        if sys.gettrace() is None:
            if sys.getprofile() is self._hook:
                sys.setprofile(None)
                threading.setprofile(None)
            self._install(sys.settrace, threading.settrace, sys.gettrace)
        elif sys.getprofile() is None:
            self._install(sys.setprofile, threading.setprofile, sys.getprofile)

    def is_intact(self) -> bool:
        """False once a profiler or a debugger has taken the hook away."""
        return self._current_hook is None or self._current_hook() is self._hook

    def switch(self, ran: set[int]) -> set[int]:
        """Records into another set from now on, and gives the one before."""
        before, self.ran = self.ran, ran
        self._restart()
        return before

    def path_of(self, filename: str) -> str | None:
        """The path from the repository's root; None for a file of a library."""
        if filename not in self._paths:
            real = os.path.realpath(filename)
            is_own = real.startswith(self.root) and filename.endswith(".py")
            path = real[len(self.root) :].replace(os.sep, "/")
            self._paths[filename] = (
                path if is_own and "site-packages/" not in path else None
            )
        return self._paths[filename]

    def _install(self, set_own: Any, set_for_threads: Any, get: Any) -> None:
        self._current_hook = get
        set_for_threads(self._hook)
        set_own(self._hook)

    def _restart(self) -> None:
        self._counts = {}
        while self._paused:
            self._quiet.discard(self._paused.pop())
        if self._monitoring:
            self._monitoring.restart_events()

    def _watched(self, spawn: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(spawn)
        def watched(*args: Any, **kwargs: Any) -> Any:
            self.has_spawned = True
            return spawn(*args, **kwargs)

        return watched

    def _on_start(self, code: CodeType, _: int) -> object:
        is_wanted = self._number(code) != LIBRARY and self._note(sys._getframe(1))
        return None if is_wanted else self._monitoring.DISABLE

    def _make_hook(self) -> Callable[[FrameType, str, object], None]:
        """It runs for every call of every library, so its usual way is one look-up."""
        quiet = self._quiet

        def hook(frame: FrameType, event: str, _: object) -> None:
            if id(frame.f_code) in quiet or event != "call" or self._note(frame):
                return
            key = id(frame.f_code)
            quiet.add(key)
            if self._numbers[key] != LIBRARY:
                self._paused.append(key)

        return hook

    def _number(self, code: CodeType) -> int:
        number = self._numbers.get(id(code))
        if number is None:
            path = self.path_of(code.co_filename)
            if path is None:
                number = WORKERS if is_worker(code) else LIBRARY
            else:
                with self._lock:
                    number = len(self.code)
                    self.code.append((path, code.co_firstlineno, code.co_name))
            self._numbers[id(code)] = number
            self._kept.append(code)
        return number

    def _note(self, frame: FrameType) -> bool:
        """Records one call. False where no more calls of that code are wanted."""
        number = self._number(frame.f_code)
        if number == WORKERS:
            self.has_spawned = True
        count = self._counts.get(number, 0)
        if number < 0 or count >= CALLS_WATCHED:
            return False
        self._counts[number] = count + 1
        if frame.f_code.co_name == "<module>":
            self._modules.append((frame, self.code[number][0]))
            self._restart()
        module = self._loading_module(frame) if self._modules else None
        if module is not None:
            self.loading.setdefault(module, set()).add(number)
        if module is None or self.ran is not self.session:
            self.ran.add(number)
        # A generator is started by whoever iterates, and a finalizer by nobody.
        code = frame.f_code
        is_direct = not code.co_flags & GENERATOR_FLAGS and code.co_name != "__del__"
        caller = frame.f_back
        for _ in range(FRAMES_SEARCHED):
            if caller is None:
                break
            caller_number = self._number(caller.f_code)
            if caller_number >= 0:
                self.calls.add(
                    (caller_number, (is_direct and caller.f_lineno) or -1, number)
                )
                break
            caller, is_direct = caller.f_back, False
        return True

    def _loading_module(self, frame: FrameType) -> str | None:
        on_stack = set()
        above: FrameType | None = frame
        while above is not None:
            on_stack.add(above)
            above = above.f_back
        self._modules = [module for module in self._modules if module[0] in on_stack]
        return self._modules[-1][1] if self._modules else None


class Tracer:
    """The plugin. A fixture that several tests share counts for each of them."""

    def __init__(self, root: str, folder: str) -> None:
        self.folder = folder
        self.recorder = Recorder(root)
        files = (
            getattr(module, "__dict__", {}).get("__file__")
            for module in list(sys.modules.values())
        )
        paths = (self.recorder.path_of(file) for file in files if isinstance(file, str))
        self.preloaded = sorted(filter(None, paths))
        self.tests: dict[str, list[int] | None] = {}
        self.shared: dict[str, set[int]] = {}
        self.spawning: set[str] = set()
        self.fixtures: set[str] = set()
        self.has_passed = False
        self.recorder.start()

    def pytest_collectstart(self) -> None:
        """By now coverage has started, if it is going to."""
        self.recorder.renew()

    def pytest_itemcollected(self, item: Any) -> None:
        self.tests[item.nodeid] = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        if fixturedef.scope == "function":
            yield
            return
        own = self.shared.setdefault(fixturedef.argname, set())
        outer = self.recorder.switch(own)
        yield
        self.recorder.switch(outer)
        outer |= own
        if self.recorder.has_spawned:
            self.spawning.add(fixturedef.argname)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        ran: set[int] = set()
        self.fixtures = set(getattr(item, "fixturenames", ()))
        self.recorder.has_spawned = self.has_passed = False
        self.recorder.renew()
        outer = self.recorder.switch(ran)
        yield
        self.recorder.switch(outer)
        # A test that failed or was skipped stopped short, and a child process is out of sight.
        has_spawned = self.recorder.has_spawned or self.fixtures & self.spawning
        if self.has_passed and not has_spawned and self.recorder.is_intact():
            ran.update(*(self.shared.get(name, ()) for name in self.fixtures))
            self.tests[item.nodeid] = sorted(ran)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: Any) -> None:
        """By now the request also lists what `getfixturevalue` fetched."""
        self.fixtures.update(
            getattr(getattr(item, "_request", None), "fixturenames", ())
        )

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or report.failed:
            self.has_passed = report.passed

    def pytest_sessionfinish(self, session: Any) -> None:
        recorder = self.recorder
        trace = {
            "rootdir": str(
                getattr(session.config, "rootpath", None) or session.config.rootdir
            ),
            "tests": self.tests,
            "loading": {
                path: sorted(ran) for path, ran in list(recorder.loading.items())
            },
            "session": sorted(recorder.session),
            "shared": sorted(set().union(*self.shared.values())),
            "preloaded": self.preloaded,
            "calls": sorted(recorder.calls),
            "code": list(recorder.code),
        }
        with open(os.path.join(self.folder, f"trace-{os.getpid()}.json"), "w") as file:
            file.write(json.dumps(trace))
