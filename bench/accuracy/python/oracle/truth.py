"""`truth.py TRACE`: matches a trace with the sources in the current folder.

Prints the `Truth` of bench/accuracy/model.ts as JSON.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from source import Call, Definition, Source

type Record = dict[str, Any]

TEST_FILE = re.compile(r"(^|/)(tests/|conftest\.py$)")


class Oracle:
    def __init__(self, trace: Record) -> None:
        self.trace = trace
        self.ran = {(file, line) for file, line in trace["lines"]}
        names = sorted({file for file, _ in self.ran if file.endswith(".py")})
        # A suite may write modules, run them and remove them again.
        files = [file for file in names if Path(file).exists()]
        self.sources = {file: Source(file) for file in files}
        self.definitions = {
            key: definition
            for source in self.sources.values()
            for key, definition in source.definitions.items()
        }
        self.by_name: dict[str, list[Definition]] = defaultdict(list)
        for definition in self.definitions.values():
            self.by_name[definition.name].append(definition)
        self.judged: set[Call] = set()
        self.wrapped_by: dict[str, set[str]] = defaultdict(set)

    def truth(self) -> Record:
        edges = [*self.written_edges(), *self.unwritten_edges()]
        reached = {(edge["file"], edge["line"], edge["name"]) for edge in edges}
        sources = self.sources.values()
        return {
            "sites": [
                site for source in sources for site in self.sites_in(source, reached)
            ],
            "edges": [json.loads(text) for text in sorted(set(map(json.dumps, edges)))],
            "aliases": {
                old: new for source in sources for old, new in source.aliases.items()
            },
            "testFiles": [file for file in self.sources if TEST_FILE.search(file)],
        }

    def written_edges(self) -> Iterator[Record]:
        seen = [
            (record, call, self.chain_of(record, call))
            for record in self.trace["calls"]
            if (call := self.call_at(record))
        ]
        wrappers = {wrapper for _, _, chain in seen for wrapper in chain[:-1]}
        for record, call, chain in seen:
            if not is_double(record, call, chain):
                self.judged.add(call)
            if not chain:
                continue
            callee = chain[-1]
            is_hop = (
                self.definitions.get(record["caller"]) in wrappers
                and callee.is_decorated
                and callee.name != call.name
            )
            if callee.is_decorated and callee.name != call.name:
                self.wrapped_by[record["caller"]].add(callee.place)
            site = {"file": record["file"], "line": call.line, "name": call.name}
            yield (
                site
                | self.target(callee, record)
                | {
                    "explicit": not is_hop,
                    "shape": call.shape
                    + (" into a test" if is_into_test(record, callee) else ""),
                }
            )
            for wrapper in chain[:-1]:
                yield (
                    site
                    | self.target(wrapper, record)
                    | {"explicit": False, "shape": "wrapper"}
                )

    def call_at(self, record: Record) -> Call | None:
        source = self.sources.get(record["file"])
        calls = source.calls_by_span.get(tuple(record["span"]), []) if source else []
        if not calls or not record["operation"].startswith("CALL"):
            return None
        # A `finally` block is compiled more than once, so the count can go round.
        call = calls[record["earlier_calls"] % len(calls)]
        callees = record["chain"] if "chain" in record else [record["callee"]]
        is_exit = record["earlier_calls"] > 0 and any(
            key.endswith((":__exit__", ":__aexit__")) for key in callees
        )
        return None if is_exit else call

    def chain_of(self, record: Record, call: Call) -> list[Definition]:
        """The wrappers that run, then the function that the call names or holds."""
        chain = self.find(record["chain"])
        if any(definition.name == call.name for definition in chain):
            return chain
        held = self.find(record["held"])
        return (
            chain
            + [each for each in held if each.is_decorated and each.name == call.name][
                :1
            ]
        )

    def unwritten_edges(self) -> Iterator[Record]:
        for record in self.trace["starts"]:
            callee = self.definitions.get(record["callee"])
            # The body of a class starts like a function, but nothing calls it.
            if callee is None or callee.is_class or record["file"] not in self.sources:
                continue
            first_line, last_line, _, _ = record["span"]
            call = self.call_at(record)
            is_attribute = record["operation"].endswith("_ATTR")
            # A generator starts where it is first resumed. Only the `for` or the `with` that
            # starts a special method is also what called it.
            if record["suspends"] and not callee.name.startswith("__"):
                continue
            target = self.target(callee, record)
            # An operator shows only the wrapper that it starts, and not the method behind it.
            if not call and not callee.name.startswith("__"):
                target["confirms"] += sorted(self.wrapped_by[record["callee"]])
            yield {
                "file": record["file"],
                "line": call.line
                if call
                else last_line
                if is_attribute
                else first_line,
                "name": call.name if call else callee.name if is_attribute else None,
                **target,
                "explicit": False,
                "shape": record["operation"],
            }

    def target(self, callee: Definition, record: Record) -> Record:
        protocols = [
            each for each in self.by_name[callee.name] if each.is_protocol_method
        ]
        bases = self.find(record["overridden"]) + (
            protocols if callee.name[:2] != "__" else []
        )
        return {"callee": callee.place, "confirms": [each.place for each in bases]}

    def sites_in(
        self, source: Source, reached: set[tuple[str, int, Any]]
    ) -> Iterator[Record]:
        def site(line: int, name: str | None, *, written: bool, judged: bool) -> Record:
            return {
                "file": source.path,
                "line": line,
                "name": name,
                "written": written,
                "judged": judged,
            }

        for call in source.calls:
            yield site(call.line, call.name, written=True, judged=call in self.judged)
        ran = {line for file, line in self.ran if file == source.path}
        wholly_ran = ran - source.conditional_lines() - source.blind_lines()
        for line in sorted(ran):
            yield site(line, None, written=False, judged=line in wholly_ran)
        for line, name in source.attribute_reads():
            if namesakes := self.by_name.get(name):
                is_lazy = any(each.is_lazy_property for each in namesakes)
                is_certain = line in wholly_ran and not is_lazy
                is_reached = (source.path, line, name) in reached
                yield site(line, name, written=False, judged=is_certain or is_reached)

    def find(self, keys: Iterable[str]) -> list[Definition]:
        return [self.definitions[key] for key in keys if key in self.definitions]


def is_into_test(record: Record, callee: Definition) -> bool:
    return not TEST_FILE.search(record["file"]) and bool(TEST_FILE.search(callee.place))


def is_double(record: Record, call: Call, chain: list[Definition]) -> bool:
    """A mock, or a test's own function under another function's name."""
    keys = record["chain"]
    is_from_test = bool(keys and TEST_FILE.search(keys[-1].partition(":")[0]))
    is_renamed = not chain or chain[-1].name not in (call.name, "__init__")
    return bool(record["is_mock"] or (is_from_test and is_renamed))


if __name__ == "__main__":
    json.dump(Oracle(json.loads(Path(sys.argv[1]).read_bytes())).truth(), sys.stdout)
