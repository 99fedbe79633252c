"""Prints, as JSON, the tests that pytest-testmon knows here and those it would run, collecting none."""

import importlib
import json
import os
import sqlite3

core = importlib.import_module("testmon.testmon_core")
# testmon forgets everything when the packages differ. They may here, with no project code loaded:
# setuptools, for one, puts its own copies of others on the path.
database = sqlite3.connect(os.environ["TESTMON_DATAFILE"])
[packages] = database.execute("SELECT system_packages FROM environment").fetchone()
database.close()
# It has shortened their versions once already.
vars(core)["drop_patch_version"] = str
data = core.TestmonData.for_local_run(rootdir=os.getcwd(), system_packages=packages)
data.determine_stable()
chosen = sorted(data.unstable_test_names)
print(json.dumps({"known": sorted(data.all_tests), "chosen": chosen}))
