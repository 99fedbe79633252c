"""What the observers have seen, and the steps that they share."""

import ast
import contextlib
import functools
import inspect
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any

ROOT = os.getcwd() + os.sep

# A file, and the first and last line of a stretch of it.
Place = tuple[str, int, int]
# A file, and a qualified name in it.
Home = tuple[str, str]
# The kind of use, its place, the word as written, and the target's file and qualified name.
USES: set[tuple[str, str, int, int, str, str, str]] = set()
# A route's method and path, its handler's file and name, and those of what runs before it.
ROUTES: set[tuple[str, str, Home, tuple[Home, ...]]] = set()
# The project's calls that were under way, from the innermost, and the route that answered.
REQUESTS: set[tuple[tuple[Place, ...], str, str, Home]] = set()
# What asks a framework for its tables, once the run has filled them.
AT_END: list[Callable[[], None]] = []


@functools.cache
def own(path: str | None) -> str | None:
    """The path within the project, for a file that is the project's own."""
    full = os.path.abspath(path or "/")
    if not full.startswith(ROOT) or re.search(
        r"site-packages|/migrations/|/alembic/|<", full
    ):
        return None
    return full[len(ROOT) :]


def frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def callers(start: FrameType | None) -> Iterator[Place]:
    """The calls that the project's own code is making, from the innermost."""
    for frame in frames(start):
        path = own(frame.f_code.co_filename)
        if path and path.endswith(".py"):
            if not hasattr(frame.f_code, "co_positions"):
                yield path, *lines_of_call(path, frame.f_lineno)
                continue
            first, last, _, _ = list(frame.f_code.co_positions())[frame.f_lasti // 2]
            yield path, first or 0, last or 0


@functools.cache
def lines_of_call(path: str, line: int) -> tuple[int, int]:
    """Before 3.11 a frame has only a line, so this gives the widest call that is named there."""
    spans = [
        (node.lineno, node.end_lineno or line)
        for node in ast.walk(tree_of(path))
        if isinstance(node, ast.Call) and line in (node.lineno, node.func.end_lineno)
    ]
    return max(spans, key=lambda span: span[1] - span[0], default=(line, line))


def caller(frame: FrameType | None) -> Place | None:
    return next(callers(frame), None)


def note(
    kind: str, place: Place | None, word: str, target: tuple[str, str] | None, form: str
) -> None:
    """Keeps a use if its place spells the word; `form` is a pattern with `@` for it."""
    if not place or not target or (kind, *place, word, *target) in USES:
        return
    text = "".join(linecache.getlines(ROOT + place[0])[place[1] - 1 : place[2]])
    if re.search(form.replace("@", re.escape(word)), text):
        USES.add((kind, *place, word, *target))


def home_of(thing: Any, member: str = "") -> tuple[str, str] | None:
    thing = inspect.unwrap(thing)
    if not hasattr(thing, "__qualname__"):
        thing = type(thing)
    path = own(
        getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None)
    )
    name = getattr(thing, "__qualname__", "") + (f".{member}" if member else "")
    return (path, name) if path and "<" not in name else None


def declarer_of(cls: type, name: str) -> tuple[str, str] | None:
    """The class whose body assigns or defines the name. A metaclass may copy it to subclasses."""
    for base in cls.__mro__:
        if (base, name) not in DECLARED:
            source = ""
            with contextlib.suppress(OSError, TypeError):
                source = inspect.getsource(base) if home_of(base) else ""
            DECLARED[base, name] = bool(
                re.search(rf"(?m)^    (def {name}\(|{name} ?[:=])", source)
            )
        if DECLARED[base, name]:
            return home_of(base, name)
    return None


DECLARED: dict[tuple[type, str], bool] = {}
WORD = r"\b@\b"
KEYWORD_OR_STRING = (
    r"""(\b|__)@(_id)?(__\w+)?=|["'][-\w]*?(?<![a-z\d])@(_id)?(__\w+)?["']"""
)


def spy(owner: Any, name: str, before: Callable[..., None]) -> None:
    original = getattr(owner, name)

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        before(*args, **kwargs)
        return original(*args, **kwargs)

    setattr(owner, name, wrapper)


def note_request(method: str, path: str, handler: Home | None) -> None:
    places = tuple(callers(sys._getframe()))
    if places and handler:
        REQUESTS.add((places, method, path, handler))


def own_modules() -> list[tuple[str, ModuleType]]:
    found = [
        (own(vars(it).get("__file__")), it)
        for it in list(sys.modules.values())
        if isinstance(it, ModuleType)
    ]
    return [(path, module) for path, module in found if path and path.endswith(".py")]


def own_classes() -> Iterator[type]:
    for _, module in own_modules():
        for value in list(vars(module).values()):
            if issubclass(type(value), type) and value.__module__ == module.__name__:
                yield value


@functools.cache
def tree_of(path: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(ROOT + path)))


def place_of(cls: type, name: str) -> Place | None:
    """The lines of the statement that assigns a member, or of the decorators of a method."""
    for base in cls.__mro__:
        home = home_of(base)
        if not home:
            continue
        body = tree_of(home[0]).body
        for step in home[1].split("."):
            body = next(
                (
                    it.body
                    for it in body
                    if isinstance(it, ast.ClassDef) and it.name == step
                ),
                [],
            )
        for node in body:
            if (
                isinstance(node, ast.FunctionDef)
                and node.name == name
                and node.decorator_list
            ):
                return home[0], node.decorator_list[0].lineno, node.lineno - 1
            if isinstance(node, ast.Assign | ast.AnnAssign):
                target = (
                    node.targets[0] if isinstance(node, ast.Assign) else node.target
                )
                if isinstance(target, ast.Name) and target.id == name:
                    return home[0], node.lineno, node.end_lineno or node.lineno
    return None


QUOTED = "[\"']@[\"']"
