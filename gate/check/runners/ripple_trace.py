"""Records which of a repository's functions each test runs, who calls them, and what they read.

It serves pytest, unittest and Django's runner, and writes `trace-<pid>.json`. It starts before
the project's code loads, so that it also sees what runs on import.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import inspect
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from types import CodeType, FrameType
from typing import Any

# After this many calls in one test, a function's further callers are not worth their cost.
CALLS_WATCHED = 20
# After this many, its events are turned off. To turn them on again slows all code for a while.
CALLS_BORNE = 2000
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
LIBRARY, WORKERS, RENDERER = -1, -2, -3
# Django keeps a template once it is read, so only rendering shows which tests use it.
RENDERER_CODE = re.compile(r"django[/\\](template[/\\]base|test[/\\]utils)\.py$")
RENDERER_CALLS = ("_render", "instrumented_test_render")
# These open a file for their caller, and keep nothing of it.
OPENERS = re.compile(r"[/\\](pathlib|codecs|gzip|shutil|importlib[/\\]resources)\b")
TEMPLATE_LOADERS = re.compile(r"[/\\](django[/\\]template|jinja2)[/\\]loaders\b")
# In place of a name in `code`, for a file that was read.
FILE = "<file>"
# A test may leave a mock in its place.
open_file = open


def kind_of_library(code: CodeType) -> int:
    if WORKER_CALLS.fullmatch(code.co_name) and WORKER_CODE.search(code.co_filename):
        return WORKERS
    if code.co_name in RENDERER_CALLS and RENDERER_CODE.search(code.co_filename):
        return RENDERER
    return LIBRARY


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
        # The files that a library opened. It may have kept them for later tests.
        self.opened: set[str] = set()
        self.sees_files = False
        self._files: dict[str, int] = {}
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
        self._is_muted = False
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
            # Under the older hooks, which look at every frame, this would double the cost.
            sys.addaudithook(self._on_audit)
            self.sees_files = True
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
            is_own = real.startswith(self.root) and os.path.isfile(real)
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
        if self._is_muted:
            self._is_muted = False
            self._monitoring.restart_events()

    def _watched(self, spawn: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(spawn)
        def watched(*args: Any, **kwargs: Any) -> Any:
            self.has_spawned = True
            return spawn(*args, **kwargs)

        return watched

    def _on_start(self, code: CodeType, _: int) -> object:
        number = self._number(code)
        if number == LIBRARY:
            return self._monitoring.DISABLE
        count = self._counts.get(number, 0)
        if count < CALLS_WATCHED:
            self._note(sys._getframe(1))
        elif count < CALLS_BORNE:
            self._counts[number] = count + 1
        else:
            self._is_muted = True
            return self._monitoring.DISABLE
        return None

    def _on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], (str, bytes, os.PathLike)):
            return
        try:
            name = os.path.abspath(os.fsdecode(arguments[0]))
            path = None if name.endswith((".py", ".pyc")) else self.path_of(name)
            if path is None:
                return
            frame = sys._getframe(1)
            while frame.f_back and OPENERS.search(frame.f_code.co_filename):
                frame = frame.f_back
            if self._number(frame.f_code) >= 0:
                self._record(self._file_number(path), frame, is_direct=False)
            elif not TEMPLATE_LOADERS.search(frame.f_code.co_filename):
                self.opened.add(path)
        except (OSError, ValueError, TypeError, AttributeError):
            # An error here would fail the test's own `open`.
            self.sees_files = False

    def _file_number(self, path: str) -> int:
        with self._lock:
            if path not in self._files:
                self._files[path] = len(self.code)
                self.code.append((path, 0, FILE))
        return self._files[path]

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
                number = kind_of_library(code)
            elif not path.endswith(".py"):
                # Jinja compiles a template to code that bears its file's name.
                number = self._file_number(path)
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
        elif number == RENDERER:
            origin = getattr(frame.f_locals.get("self"), "origin", None)
            path = self.path_of(str(getattr(origin, "name", "")))
            if path is not None:
                self._record(self._file_number(path), frame, is_direct=False)
            return True
        count = self._counts.get(number, 0)
        if number < 0 or count >= CALLS_WATCHED:
            return False
        self._counts[number] = count + 1
        # A program such as `manage.py` is not loading: the whole run lies within it.
        is_module = frame.f_code.co_name == "<module>"
        if is_module and frame.f_globals.get("__name__") != "__main__":
            self._modules.append((frame, self.code[number][0]))
            self._restart()
        # A generator is started by whoever iterates, and a finalizer by nobody.
        code = frame.f_code
        is_direct = not code.co_flags & GENERATOR_FLAGS and code.co_name != "__del__"
        self._record(number, frame.f_back, is_direct, frame)
        return True

    def _record(
        self,
        number: int,
        caller: FrameType | None,
        is_direct: bool,
        own: FrameType | None = None,
    ) -> None:
        module = self._loading_module(own or caller) if self._modules else None
        if module is not None:
            self.loading.setdefault(module, set()).add(number)
        if module is None or self.ran is not self.session:
            self.ran.add(number)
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

    def _loading_module(self, frame: FrameType | None) -> str | None:
        on_stack = set()
        above = frame
        while above is not None:
            on_stack.add(above)
            above = above.f_back
        self._modules = [module for module in self._modules if module[0] in on_stack]
        return self._modules[-1][1] if self._modules else None


class Tracer:
    """Sorts what ran by test. A set-up that several tests share counts for each of them."""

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
        self.untraced: set[str] = set()
        self.shared: dict[str, set[int]] = {}
        self.spawning: set[str] = set()
        self.has_passed = False
        self.recorder.start()

    @contextlib.contextmanager
    def sharing(self, name: str) -> Iterator[None]:
        """Records a set-up that outlives one test."""
        own = self.shared.setdefault(name, set())
        outer = self.recorder.switch(own)
        if outer is self.recorder.session:
            self.recorder.has_spawned = False
        try:
            yield
        finally:
            self.recorder.switch(outer)
            if outer is not self.recorder.session:
                outer |= own
            if self.recorder.has_spawned:
                self.spawning.add(name)

    def begin(self) -> None:
        self.recorder.has_spawned = self.has_passed = False
        self.recorder.renew()
        self.recorder.switch(set())

    def end(self, test: str, shared: Iterable[str]) -> None:
        ran = self.recorder.switch(self.recorder.session)
        # A test that failed or was skipped stopped short, and a child process is out of sight.
        has_spawned = self.recorder.has_spawned or self.spawning.intersection(shared)
        is_whole = self.has_passed and not has_spawned and self.recorder.is_intact()
        ran.update(*(self.shared.get(name, ()) for name in shared))
        # Classes that a loop makes may share one name.
        ran.update(self.tests.get(test) or ())
        if not is_whole:
            self.untraced.add(test)
        self.tests[test] = None if test in self.untraced else sorted(ran)
        self.recorder.has_spawned = False

    def write(self, rootdir: str) -> None:
        """Test ids count from `rootdir`."""
        recorder = self.recorder
        trace = {
            "rootdir": rootdir,
            "tests": self.tests,
            "loading": {
                path: sorted(ran) for path, ran in list(recorder.loading.items())
            },
            "session": sorted(recorder.session),
            "shared": sorted(set().union(*self.shared.values())),
            "preloaded": self.preloaded,
            "calls": sorted(recorder.calls),
            "code": list(recorder.code),
            "opened": sorted(recorder.opened) if recorder.sees_files else None,
        }
        with open_file(
            os.path.join(self.folder, f"trace-{os.getpid()}.json"), "w"
        ) as file:
            file.write(json.dumps(trace))


def trace_pytest(root: str, folder: str) -> object:
    """Starts to record, and gives the plugin that tells one test from the next."""
    import pytest

    tracer = Tracer(root, folder)
    fixtures: set[str] = set()

    class Plugin:
        def pytest_collectstart(self) -> None:
            """By now coverage has started, if it is going to."""
            tracer.recorder.renew()

        def pytest_itemcollected(self, item: Any) -> None:
            tracer.tests[item.nodeid] = None

        @pytest.hookimpl(hookwrapper=True)
        def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
            if fixturedef.scope == "function":
                yield
                return
            with tracer.sharing(fixturedef.argname):
                yield

        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
            fixtures.clear()
            fixtures.update(getattr(item, "fixturenames", ()))
            tracer.begin()
            yield
            tracer.end(item.nodeid, fixtures)

        @pytest.hookimpl(tryfirst=True)
        def pytest_runtest_teardown(self, item: Any) -> None:
            """By now the request also lists what `getfixturevalue` fetched."""
            fixtures.update(
                getattr(getattr(item, "_request", None), "fixturenames", ())
            )

        def pytest_runtest_logreport(self, report: Any) -> None:
            if report.when == "call" or report.failed:
                tracer.has_passed = report.passed

        def pytest_sessionfinish(self, session: Any) -> None:
            config = session.config
            tracer.write(str(getattr(config, "rootpath", None) or config.rootdir))

    return Plugin()


def trace_unittest(root: str, folder: str) -> None:
    """Starts to record the tests of any `unittest.TestSuite`, which Django's runner uses too.

    Before each test a suite tears down the last class, then sets up the module and the class. A
    test lasts from there to the next such step, which takes in what Django does around `run`.
    """
    import unittest

    tracer = Tracer(root, folder)
    suite: Any = unittest.TestSuite
    tear_down = suite._tearDownPreviousClass
    set_up_module, set_up_class = suite._handleModuleFixture, suite._handleClassSetUp
    running: list[tuple[Any, Any, Any]] = []

    def write() -> None:
        if tracer.tests:
            tracer.write(root)

    def scopes_of(test: Any) -> tuple[str, str]:
        return type(test).__module__, repr(type(test))

    def end_test(self: Any, following: Any, result: Any) -> None:
        # Another result belongs to a suite that the test itself runs.
        if running and running[0][1] is result:
            # What stood there may be ripple's reporter, which is set on the instance too.
            test, _, result.addSuccess = running.pop()
            file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
            method = getattr(test, "_testMethodName", "")
            path = tracer.recorder.path_of(file or "")
            tracer.end(f"{path}::{type(test).__name__}::{method}", scopes_of(test))
        tear_down(self, following, result)

    def begin_module(self: Any, test: Any, result: Any) -> None:
        with setting_up(test, result, scopes_of(test)[0]):
            set_up_module(self, test, result)

    def setting_up(test: Any, result: Any, scope: str) -> Any:
        is_ready = running or getattr(result, "_previousTestClass", None) is type(test)
        return contextlib.nullcontext() if is_ready else tracer.sharing(scope)

    def begin_test(self: Any, test: Any, result: Any) -> None:
        with setting_up(test, result, scopes_of(test)[1]):
            set_up_class(self, test, result)
        if running:
            return
        if not tracer.tests and "multiprocessing.util" in sys.modules:
            # A worker of `--parallel` ends without running `atexit`.
            from multiprocessing.util import Finalize

            Finalize(None, write, exitpriority=0)
        add_success = result.addSuccess

        def note_success(passed: Any) -> None:
            tracer.has_passed = True
            add_success(passed)

        result.addSuccess = note_success
        running.append((test, result, add_success))
        tracer.begin()

    suite._tearDownPreviousClass = end_test
    suite._handleModuleFixture = begin_module
    suite._handleClassSetUp = begin_test
    atexit.register(write)
