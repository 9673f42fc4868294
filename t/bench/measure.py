"""The time and memory that a shell command takes. Needs Linux's /proc and GNU time."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

MIB = 1 << 20


def use_programs_in(folder: Path) -> None:
    os.environ["PATH"] = f"{folder.resolve()}{os.pathsep}{os.environ['PATH']}"


def shell(command: str) -> list[str]:
    return ["bash", "-o", "pipefail", "-c", command]


def check(command: str, status: int) -> None:
    if status:
        sys.exit(f"bench: exit status {status} from: {command}")


def run(command: str) -> None:
    check(command, subprocess.call(shell(command)))


def wall_seconds(command: str) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def under_time(command: str, report: str) -> list[str]:
    """A child of our own would count this interpreter's memory in its peak."""
    return ["time", "-f", "%M", "-o", report, *shell(command)]


def cpu_and_largest(command: str) -> tuple[float, int]:
    """User and system seconds of all its processes, and the peak bytes of the largest."""
    with NamedTemporaryFile("r") as report:
        start = children_seconds()
        check(command, subprocess.call(under_time(command, report.name)))
        return children_seconds() - start, int(report.read()) * 1024


def resident(pid: int) -> int:
    """Bytes resident in a process and its descendants."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:  # it has just ended
        return 0
    return pages * resource.getpagesize() + sum(resident(int(child)) for child in children)


def peak_bytes(command: str) -> int:
    """The sum over its processes, sampled every millisecond, and at least the largest's peak."""
    with NamedTemporaryFile("r") as report:
        child = subprocess.Popen(under_time(command, report.name))
        peak = 0
        while child.poll() is None:
            peak = max(peak, resident(child.pid))
            time.sleep(0.001)
        check(command, child.returncode)
        return max(peak, int(report.read()) * 1024)
