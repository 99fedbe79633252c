"""`run_suite.py OUT PYTEST_ARGUMENT…`: traces the tests of the package in the current folder."""

import collections
import json
import os
import signal
import socket
import sys
from collections.abc import Generator
from typing import NoReturn

import pytest
from tracer import Tracer

# A long test repeats calls that it has made already. What it did until it is stopped still counts.
CPU_SECONDS_PER_TEST = 2


class TracePlugin:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.outcomes: collections.Counter[str] = collections.Counter()

    def pytest_runtest_logstart(self) -> None:
        self.tracer.next_test()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None]:
        signal.signal(signal.SIGVTALRM, self.stop_test)
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_PER_TEST)
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            self.outcomes[report.outcome] += 1

    def stop_test(self, *_: object) -> NoReturn:
        self.outcomes["stopped"] += 1
        pytest.skip("it passed the time limit")


def refuse_network(*_: object, **__: object) -> NoReturn:
    pytest.skip("it uses the network")


def main(out: str, *arguments: str) -> int:
    for owner, name in [(socket.socket, "connect"), (socket, "getaddrinfo")]:
        setattr(owner, name, refuse_network)
    # These modules' names must not hide the package's own.
    sys.path.remove(os.path.dirname(os.path.realpath(__file__)))
    tracer = Tracer(os.getcwd())
    plugin = TracePlugin(tracer)
    tracer.start()
    # Rewritten assertions would move their calls to other columns.
    options = ["-q", "--assert=plain", "--tb=line", "-p", "no:cacheprovider"]
    status = pytest.main([*options, *arguments], plugins=[plugin])
    with open(out, "w", encoding="utf-8") as file:
        json.dump(tracer.stop() | {"outcomes": plugin.outcomes}, file)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
