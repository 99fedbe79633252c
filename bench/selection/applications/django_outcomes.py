"""Runs `manage.py test` with these arguments, and writes the tests that pass to `.bench-out`."""

from __future__ import annotations

import json
import os
import runpy
import sys
import unittest
from pathlib import Path
from typing import Any

passed: list[str] = []


def note_success(_: object, test: Any) -> None:
    path = os.path.relpath(sys.modules[type(test).__module__].__file__ or "")
    passed.append(f"{path}::{type(test).__name__}::{test._testMethodName}")


result: Any = unittest.TestResult
result.addSuccess = note_success
# Wording hundreds of tracebacks takes longer than the suite, and nothing reads them.
result._exc_info_to_string = lambda *_: "failed"
sys.argv = ["manage.py", "test", "--noinput", *sys.argv[1:]]
try:
    runpy.run_path("manage.py", run_name="__main__")
finally:
    Path(".bench-out").write_text(json.dumps({"passed": passed}))
