"""Says which definitions of the package stand behind a called object.

It looks at types and instance dictionaries only, and never asks an object for an attribute: that
would run the code of proxies and mocks.
"""

import functools
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

# How far to look for a decorated function inside what its decorators returned.
MAX_WRAPPERS = 8
MAX_HOLDER_DEPTH = 3


class Callee(NamedTuple):
    """A called object. Each definition is a key: `file:first line:name`."""

    # What runs, from the outermost wrapper to the function that it wraps.
    chain: tuple[str, ...]
    # Functions in its closure or attributes: a wrapper need not say what it wraps.
    held: tuple[str, ...]
    overridden: tuple[str, ...]
    is_mock: bool


class Package:
    """The files under one root, and the definitions in them."""

    def __init__(self, root: str) -> None:
        self.prefix = os.path.realpath(root) + os.sep
        self.paths: dict[str, str | None] = {}

    def path_of(self, filename: str) -> str | None:
        if filename not in self.paths:
            path = os.path.realpath(filename)
            inside = path.startswith(self.prefix) and os.path.isfile(path)
            relative = path.removeprefix(self.prefix).replace(os.sep, "/")
            self.paths[filename] = relative if inside else None
        return self.paths[filename]

    def code_key(self, code: CodeType) -> str | None:
        path = self.path_of(code.co_filename)
        return path and f"{path}:{code.co_firstlineno}:{code.co_name}"

    def class_key(self, cls: type) -> str | None:
        module = sys.modules.get(str(vars(cls).get("__module__")))
        path = self.path_of(attributes(module).get("__file__") or "")
        line = vars(cls).get("__firstlineno__")
        return f"{path}:{line}:{cls.__name__}" if path and line else None

    def describe(self, called: Any, receiver: Any) -> Callee:
        """`receiver` is the first argument, which for a method is its object or class."""
        if issubclass(type(called), type):
            return self.describe_class(called)
        layers = list(layers_of(called))
        chain = self.keys(layers)
        name = chain[-1].rpartition(":")[2] if chain else ""
        is_function = type(called) is FunctionType
        return Callee(
            chain=chain,
            held=self.keys(list(held_by(called, MAX_HOLDER_DEPTH))),
            overridden=self.overridden(
                chain[-1], name, receiver if is_function else called
            )
            if chain
            else (),
            is_mock=type(called).__module__ == "unittest.mock",
        )

    def describe_class(self, cls: type) -> Callee:
        chain = self.keys(list(layers_of(next(members(cls, "__init__")))))
        classes = tuple(filter(None, map(self.class_key, cls.__mro__)))
        own = tuple(filter(None, [self.class_key(cls)]))
        overridden = classes + self.member_keys(cls, "__init__")
        return Callee(chain or own, held=(), overridden=overridden, is_mock=False)

    def overridden(self, key: str, name: str, receiver: Any) -> tuple[str, ...]:
        """The methods that come after this one in its receiver's resolution order."""
        cls = receiver if issubclass(type(receiver), type) else type(receiver)
        keys = self.member_keys(cls, name)
        return keys[keys.index(key) + 1 :] if key in keys else ()

    def member_keys(self, cls: type, name: str) -> tuple[str, ...]:
        chains = (self.keys(list(layers_of(member))) for member in members(cls, name))
        return tuple(chain[-1] for chain in chains if chain)

    def keys(self, values: list[Any]) -> tuple[str, ...]:
        functions = (value for value in values if type(value) is FunctionType)
        keys = (self.code_key(function.__code__) for function in functions)
        return tuple(dict.fromkeys(filter(None, keys)))


def layers_of(value: Any) -> Iterator[Any]:
    """The object, then each thing that it says it stands for."""
    for _ in range(MAX_WRAPPERS):
        if value is None:
            return
        yield value
        if type(value) is not FunctionType:
            yield next(members(type(value), "__call__"), None)
        value = inner_of(value)


def inner_of(value: Any) -> Any:
    kind = type(value)
    if kind in (MethodType, staticmethod, classmethod):
        return value.__func__
    if kind in (functools.partial, functools.cached_property):
        return value.func
    if kind is property:
        return value.fget
    return attributes(value).get("__wrapped__")


def held_by(value: Any, depth: int) -> Iterator[Any]:
    contents = (
        cells_of(value) if type(value) is FunctionType else attributes(value).values()
    )
    for item in list(contents):
        if type(item) is FunctionType and depth > 0:
            yield from layers_of(item)
            yield from held_by(item, depth - 1)


def cells_of(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # The variable is not bound yet.
            continue


def members(cls: type, name: str) -> Iterator[Any]:
    return (vars(base)[name] for base in cls.__mro__ if name in vars(base))


def attributes(value: Any) -> dict[str, Any]:
    slot = next(members(type(value), "__dict__"), None)
    is_plain = type(slot).__module__ == "builtins" and type(slot) is not property
    found = slot.__get__(value) if slot is not None and is_plain else None
    return found if type(found) is dict else {}
