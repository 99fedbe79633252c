"""Records the uses that frameworks make of a project while its tests run, and its routes.

Run it in the project's folder: `python observe_python.py OUT.json manage.py test`, or
`python observe_python.py OUT.json -m pytest`. It knows nothing of ripple.
"""

import atexit
import importlib.util
import json
import runpy
import sys

from observe_django import watch_django
from observe_jinja import watch_flask, watch_jinja
from observe_libraries import (
    watch_celery,
    watch_fastapi,
    watch_pydantic,
    watch_sqlalchemy,
)
from observed import AT_END, REQUESTS, ROOT, ROUTES, USES

WATCHERS = {
    "django": watch_django,
    "sqlalchemy": watch_sqlalchemy,
    "pydantic": watch_pydantic,
    "celery": watch_celery,
    "fastapi": watch_fastapi,
    "jinja2": watch_jinja,
    "flask": watch_flask,
}


def main() -> None:
    out, *command = sys.argv[1:]

    def save() -> None:
        with open(out, "w") as file:
            json.dump(
                {
                    "uses": sorted(USES),
                    "routes": sorted(ROUTES),
                    "requests": sorted(REQUESTS),
                },
                file,
            )

    atexit.register(save)
    sys.path[0] = ROOT
    for library, watch in WATCHERS.items():
        if importlib.util.find_spec(library):
            watch()
    # Each runs by itself, so one that fails prints its error and loses no other's findings.
    for ask in AT_END:
        atexit.register(ask)
    if command[0] == "-m":
        sys.argv = command[1:]
        runpy.run_module(command[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = command
        runpy.run_path(command[0], run_name="__main__")


if __name__ == "__main__":
    main()
