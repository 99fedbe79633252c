"""Prints, as JSON, the tests that pytest-testmon would run here, without collecting any."""

import importlib
import json
import os

core = importlib.import_module("testmon.testmon_core")
data = core.TestmonData.for_local_run(rootdir=os.getcwd())
data.determine_stable()
print(json.dumps(sorted(data.unstable_test_names)))
