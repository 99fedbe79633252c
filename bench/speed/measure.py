"""Runs a command, and adds what it cost to its standard error as a last line of JSON.

Deno cannot tell what a child process used, and `time` differs between systems.
"""

import json
import os
import sys
import time


def main() -> int:
    started = time.perf_counter()
    child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
    _, status, usage = os.wait4(child, 0)
    cost = {
        "wall": time.perf_counter() - started,
        "cpu": usage.ru_utime + usage.ru_stime,
        # macOS counts in bytes, Linux in kilobytes.
        "peakBytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
    }
    print("\n" + json.dumps(cost), file=sys.stderr)
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main())
