"""Runs a command, and adds what it cost to its standard error as a last line of JSON.

The first argument is a limit in seconds, or 0 for none.
Deno cannot tell what a child process used, and `time` differs between systems.
"""

import json
import os
import signal
import sys
import time


def main() -> int:
    started = time.perf_counter()
    child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
    was_stopped = False

    def stop(*_: object) -> None:
        nonlocal was_stopped
        was_stopped = True
        os.kill(child, signal.SIGKILL)

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(int(sys.argv[1]))
    _, status, usage = os.wait4(child, 0)
    signal.alarm(0)
    cost = {
        "wall": time.perf_counter() - started,
        "cpu": usage.ru_utime + usage.ru_stime,
        # macOS counts in bytes, Linux in kilobytes.
        "peakBytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
        "wasStopped": was_stopped,
    }
    print("\n" + json.dumps(cost), file=sys.stderr)
    return 0 if was_stopped else os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main())
