"""Stands in for the tests of a package that ships none: runs each module that can be a script."""

import contextlib
import runpy
import sys
import time
from pathlib import Path

import pytest

SCRIPTS = [
    ".".join(path.with_suffix("").parts)
    for path in sorted(Path().glob("*/**/*.py"))
    if 'if __name__ == "__main__"' in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", SCRIPTS)
def test_demo(module: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setattr(time, "sleep", lambda _: None)
    # A demo that wants a file to show gets one; the others ignore it.
    monkeypatch.setattr(sys, "argv", [module, "README.md"])
    with contextlib.suppress(SystemExit):
        runpy.run_module(module, run_name="__main__", alter_sys=True)
