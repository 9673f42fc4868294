"""Measures how the filters' costs grow with their input.

Each command runs at sizes that go up by ten. A step may multiply the CPU time per byte by 1.5
at most (2.5 for the parts of one frame), and the memory by 1.5, where that must not grow.
Exits 0 if every bound holds.
Needs GNU time, clang-22, llvm-22 and googletest, and at scale 1 about 5 GB of disk and 4 GB of
memory.
"""

import argparse
import filecmp
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import commands
import inputs
import lopsided
import streams
from measure import MIB, cpu_and_largest, use_programs_in

BOUND = 1.5
# To keep the parts of one frame sorted takes n log(n)^2 steps, which is up to 1.6 times as many
# for each part. A quadratic method would show as 10.
PARTS_BOUND = 2.5
SPILL_AT, SPILL_BOUND = 64 * MIB, 128 * MIB
SPILL_FUNCTIONS = 12_000_000  # over 1 GB


@dataclass
class Axis:
    name: str
    sizes: tuple[int, ...]
    make: Callable[[Path, int], None]
    commands: list[str]
    memory_is_flat: bool
    time_bound: float = BOUND


@dataclass
class Cost:
    nanoseconds: float  # of CPU time, for each byte of input
    peak: int  # bytes, in the largest process


def axes(scale: float) -> list[Axis]:
    least = max(streams.MODULE, int(80000 * scale))
    files = max(3, int(60 * scale))  # of source
    samples = int(100000 * scale)
    runs = partial(inputs.many_runs, functions=int(4000 * scale))
    builds = partial(inputs.many_binaries, functions=int(8000 * scale))
    return [
        Axis("functions", (least, least * 10), inputs.one_profile, commands.BY_FUNCTIONS, False),
        Axis("files", (20, 200, 2000), runs, commands.BY_FILES, True),
        Axis("binaries", (20, 200, 2000), builds, commands.BY_BINARIES, True),
        Axis("sources", (files, files * 10), inputs.covered_program, commands.BY_REGIONS, False),
        Axis("samples", (samples, samples * 10), inputs.recording, commands.BY_SAMPLES, True),
        Axis("parts", (least, least * 10), lopsided.write, commands.BY_PARTS, False, PARTS_BOUND),
    ]


def measure(axis: Axis, size: int, command: str, runs: int) -> Cost:
    """Noise only adds time, so the quickest run counts."""
    folder = Path(str(size))
    folder.mkdir(exist_ok=True)
    paths = [folder / name for name in re.findall(r"\b\w+\.[a-z]+\b", command)]
    for path in paths:
        if not path.exists():
            axis.make(path, size)
    line = f"cd {folder} && {command} >/dev/null"
    seconds, peak = min(cpu_and_largest(line) for _ in range(runs))
    return Cost(seconds * 1e9 / sum(map(inputs.size_of, paths)), peak)


def judge(axis: Axis, command: str, runs: int) -> bool:
    costs = [measure(axis, size, command, runs) for size in axis.sizes]
    time = max(large.nanoseconds / small.nanoseconds for small, large in pairwise(costs))
    memory = max(large.peak / small.peak for small, large in pairwise(costs))
    faults = ["TIME"] * (time > axis.time_bound)
    faults += ["MEMORY"] * (axis.memory_is_flat and memory > BOUND)
    times = "".join(f"{cost.nanoseconds:7.2f}" for cost in costs)
    peaks = "".join(f"{cost.peak // MIB:5}" for cost in costs)
    print(f"{times} {time:5.2f}x {peaks}  {','.join(faults) or 'ok':6} {command}", flush=True)
    return not faults


def grow(axis: Axis, wanted: str, runs: int) -> bool:
    chosen = [command for command in axis.commands if re.search(wanted, f"{axis.name} {command}")]
    if chosen:
        sizes = ", ".join(map(str, axis.sizes))
        print(f"\nAt {sizes} {axis.name}: CPU ns a byte, its worst step, and peak MiB", flush=True)
    return all([judge(axis, command, runs) for command in chosen])


def spill(scale: float) -> bool:
    stream = Path("distinct")
    streams.write(stream, streams.instr, int(SPILL_FUNCTIONS * scale), seed=1)
    seconds, peak = cpu_and_largest(f"TMPDIR=. prof-merge -S {SPILL_AT} {stream} -o spilled")
    whole_seconds, whole_peak = cpu_and_largest(f"prof-merge -S 1024G {stream} -o whole")
    verdict = "ok" if peak <= SPILL_BOUND else "MEMORY"
    if not filecmp.cmp("spilled", "whole", shallow=False):
        verdict = "WRONG"
    print(f"\nprof-merge on {inputs.size_of(stream) / 1e9:.2f} GB of distinct records")
    print(f"{whole_seconds:7.1f} CPU s {whole_peak // MIB:5} MiB  in memory")
    print(f"{seconds:7.1f} CPU s {peak // MIB:5} MiB  -S {SPILL_AT // MIB}M: {verdict}")
    return verdict == "ok"


def in_scratch(folder: Path, job: Callable[[], bool]) -> bool:
    with TemporaryDirectory(dir=folder) as scratch:
        os.chdir(scratch)
        return job()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that has prof-parse")
    parser.add_argument("folder", type=Path, help="where inputs are made, and removed")
    parser.add_argument("--scale", type=float, default=1, help="of the numbers of functions")
    parser.add_argument("--runs", type=int, default=3, help="to take the quickest of")
    parser.add_argument("--only", default="", help="match 'AXIS COMMAND' or spill")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    use_programs_in(args.programs)
    folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    jobs = [partial(grow, axis, args.only, args.runs) for axis in axes(args.scale)]
    if re.search(args.only, "spill"):
        jobs.append(partial(spill, args.scale))
    return 0 if all([in_scratch(folder, job) for job in jobs]) else 1


if __name__ == "__main__":
    sys.exit(main())
