"""`ask_jedi.py PYTHON SITES`: asks jedi what the calls on some lines of the current folder reach.

PYTHON is the package's interpreter, and SITES a JSON list of `file:line`. Prints the `Answer` of
bench/accuracy/model.ts as JSON.
"""

import ast
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jedi  # type: ignore[import-not-found]
from source import line_of, name_of

ROOT = Path.cwd()


def callees_in(text: str) -> Iterator[ast.expr]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call):
            yield node.func
        yield from getattr(node, "decorator_list", [])


def definitions_of(script: Any, text_lines: list[str], callee: ast.expr) -> list[Any]:
    """What the name is defined as, or, for a variable, what jedi infers that it holds."""
    line = callee.end_lineno or 0
    column = len(text_lines[line - 1].encode()[: callee.end_col_offset].decode())
    try:
        named = (
            script.goto(line, column, follow_imports=True) if name_of(callee) else []
        )
        return callables(named) or callables(script.infer(line, column))
    except Exception:  # noqa: BLE001
        return []  # jedi fails on some valid code, which is an answer of "unknown".


def callables(names: list[Any]) -> list[Any]:
    return [name for name in names if name.type in ("function", "class")]


def constructor_or_self(definition: Any) -> Any:
    if definition.type != "class":
        return definition
    # The public interface does not give inherited members.
    for value in (each for each in definition._name.infer() if each.is_class()):
        for members in value.get_filters(is_instance=True):
            for member in members.get("__init__"):
                found = jedi.api.classes.Name(definition._inference_state, member)
                return found if place_of(found) else definition
    return definition


def place_of(definition: Any) -> str | None:
    path = definition.module_path
    inside = path is not None and path.is_relative_to(ROOT)
    return f"{path.relative_to(ROOT).as_posix()}:{definition.line}" if inside else None


def main(python: str, sites: str) -> None:
    project = jedi.Project(ROOT, environment_path=python)
    lines_by_file: dict[str, set[int]] = defaultdict(set)
    for site in json.loads(Path(sites).read_bytes()):
        file, _, line = site.rpartition(":")
        lines_by_file[file].add(int(line))
    edges, unresolved = [], []
    for file, lines in lines_by_file.items():
        text = Path(file).read_text(encoding="utf-8")
        script = jedi.Script(text, path=ROOT / file, project=project)
        for callee in (each for each in callees_in(text) if line_of(each) in lines):
            here = {"file": file, "line": line_of(callee)}
            found = definitions_of(script, text.split("\n"), callee)
            if not found:
                unresolved.append(
                    here | {"name": name_of(callee), "reason": "not inferred"}
                )
            certainty = "exact" if len(found) == 1 else "possible"
            for definition in found:
                if place := place_of(constructor_or_self(definition)):
                    target = {
                        "callee": place,
                        "names": [definition.name],
                        "via": "jedi",
                    }
                    edges.append(here | target | {"certainty": certainty})
    json.dump({"edges": edges, "unresolved": unresolved}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
