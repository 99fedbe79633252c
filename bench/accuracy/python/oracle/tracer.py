"""Records the calls that a package's code makes, with `sys.monitoring`.

A CALL event gives the instruction and the object of a written call, even where no Python frame
starts, as for a generator function or a class. A PY_START event gives all the other ways into a
function: properties, operators, callbacks. A generator's resumption is neither.
"""

import dis
import functools
import inspect
import sys
from types import CodeType, FrameType, MethodType
from typing import Any

from callables import Callee, Package

TOOL = 4
DISABLE = sys.monitoring.DISABLE

# A site that repeats itself this often is not watched again until the next test.
MAX_REPEATS = 300
# How many frames of other packages may lie between a caller and a function that it starts.
MAX_FOREIGN_FRAMES = 3

SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
NATIVE_TYPES = (type(len), type(list.append), type(list.__len__))
NATIVE = Callee(chain=(), held=(), overridden=(), is_mock=False)

# An instruction. Code objects go by `id`, since equal code can stand in different files.
type Site = tuple[int, int]


class Tracer:
    def __init__(self, root: str) -> None:
        self.package = Package(root)
        self.codes: dict[int, CodeType] = {}
        self.lines: set[tuple[str, int]] = set()
        self.calls: set[tuple[Site, Callee]] = set()
        self.starts: dict[tuple[int, int, int], tuple[str, ...]] = {}
        self.repeats: dict[Site, int] = {}
        # It holds the objects, so that their ids stay theirs.
        self.described: dict[tuple[Site, int, int], Any] = {}

    def start(self) -> None:
        events = sys.monitoring.events
        sys.monitoring.use_tool_id(TOOL, "call tracer")
        sys.monitoring.register_callback(TOOL, events.CALL, self.on_call)
        sys.monitoring.register_callback(TOOL, events.LINE, self.on_line)
        sys.monitoring.register_callback(TOOL, events.PY_START, self.on_start)
        sys.monitoring.set_events(TOOL, events.PY_START)

    def next_test(self) -> None:
        if any(count > MAX_REPEATS for count in self.repeats.values()):
            sys.monitoring.restart_events()
        self.repeats.clear()
        self.described.clear()

    def stop(self) -> dict[str, Any]:
        """Ends the trace, and returns it as JSON data."""
        sys.monitoring.set_events(TOOL, 0)
        return {
            "lines": sorted(self.lines),
            "calls": [
                self.locate(*site) | callee._asdict()
                for site, callee in list(self.calls)
            ],
            "starts": [
                self.locate(caller, offset)
                | self.started(self.codes[callee], overridden)
                for (caller, offset, callee), overridden in list(self.starts.items())
            ],
        }

    def on_line(self, code: CodeType, line: int) -> object:
        self.lines.add((self.package.path_of(code.co_filename) or "", line))
        return DISABLE

    def on_call(
        self, code: CodeType, offset: int, called: Any, receiver: Any
    ) -> object:
        site = (id(code), offset)
        repeats = self.repeats[site] = self.repeats.get(site, 0) + 1
        if repeats > MAX_REPEATS:
            return DISABLE
        if type(called) is MethodType:
            called, receiver = called.__func__, called.__self__
        key = (site, id(called), id(type(receiver)))
        if key not in self.described:
            self.described[key] = called
            is_native = type(called) in NATIVE_TYPES
            callee = NATIVE if is_native else self.package.describe(called, receiver)
            if (site, callee) not in self.calls:
                self.calls.add((site, callee))
                self.repeats[site] = 0
        return None

    def on_start(self, code: CodeType, _offset: int) -> object:
        if id(code) not in self.codes and not self.watch(code):
            return DISABLE
        if code.co_name[0] == "<":
            return DISABLE
        frame = sys._getframe(1)
        caller = frame.f_back
        for _ in range(MAX_FOREIGN_FRAMES + 1):
            if caller is None:
                break
            if id(caller.f_code) in self.codes:
                key = (id(caller.f_code), caller.f_lasti, id(code))
                if key not in self.starts:
                    self.starts[key] = self.overridden_by(frame)
                break
            caller = caller.f_back
        return None

    def watch(self, code: CodeType) -> bool:
        if self.package.path_of(code.co_filename) is None:
            return False
        self.codes[id(code)] = code
        events = sys.monitoring.events
        sys.monitoring.set_local_events(TOOL, code, events.CALL | events.LINE)
        return True

    def overridden_by(self, frame: FrameType) -> tuple[str, ...]:
        code = frame.f_code
        if code.co_argcount == 0:
            return ()
        receiver = frame.f_locals.get(code.co_varnames[0])
        return self.package.overridden(
            self.package.code_key(code) or "", code.co_name, receiver
        )

    def started(self, code: CodeType, overridden: tuple[str, ...]) -> dict[str, Any]:
        return {
            "callee": self.package.code_key(code),
            "overridden": overridden,
            "suspends": bool(code.co_flags & SUSPENDS),
        }

    def locate(self, code_id: int, offset: int) -> dict[str, Any]:
        code = self.codes[code_id]
        instructions = instructions_of(code_id, code)
        earlier = [each for each in instructions if each.offset <= offset]
        here = earlier.pop()
        return {
            "file": self.package.path_of(code.co_filename),
            "caller": self.package.code_key(code),
            "span": here.positions,
            "operation": here.opname,
            # `@make()` calls twice over one span, and `with make():` calls `__exit__` over it too.
            "earlier_calls": sum(
                each.positions == here.positions and is_call(each) for each in earlier
            ),
        }


def is_call(instruction: dis.Instruction) -> bool:
    return instruction.opname in ("CALL", "CALL_KW", "CALL_FUNCTION_EX")


@functools.cache
def instructions_of(_code_id: int, code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))
