"""Times our pipelines beside LLVM's and GCC's tools, on a warm page cache.

Each job runs both sides in turn, checks that their results agree, and prints the median wall
times and the peak memory. Exits 0 if every job agrees and reaches both of its goals.
Needs Debian's clang-22, llvm-22, libclang-rt-22-dev, gcc-12, googletest, lcov, binutils,
linux-perf and time.
"""

import argparse
import os
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import by_test
import workloads
from measure import MIB, peak_bytes, use_programs_in, wall_seconds
from peer import (
    COVERAGE_PEER,
    PEER,
    PERF_PEER,
    gcda_tree_meaning,
    gcov_meaning,
    html_meaning,
    indexed_meaning,
    json_meaning,
    lcov_meaning,
    report_meaning,
    sample_meaning,
)


@dataclass
class Job:
    workload: str
    arguments: str  # of llvm-profdata
    meaning: Callable[[Path], object]
    speed_goal: float  # at least this many times as fast
    memory_goal: float  # in at most this share of the memory
    pipeline: str = ""  # ours; without one, prof-llvm takes the same arguments

    def prepare(self) -> None:
        """Makes the inputs that the workload itself lacks."""

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        ours = self.pipeline or f"prof-llvm {self.arguments}"
        return f"{ours} -o {our_file}", f"{PEER} {self.arguments} -o {their_file}"


class CoverageJob(Job):
    """From raw files to a report. The arguments are those of llvm-cov."""

    def merge_and_report(self, profdata: str, cov: str, file: str) -> str:
        objects = f"$(printf ' -object=%s' {self.workload}/bin/*)"
        return (
            f"{profdata} merge -sparse {self.workload}/raw -o {file}.profdata && "
            f"{cov} {self.arguments} -instr-profile={file}.profdata {objects} >{file} 2>/dev/null"
        )

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        theirs = self.merge_and_report(PEER, COVERAGE_PEER, their_file)
        if self.pipeline:
            return f"{self.pipeline} -o {our_file}", theirs
        return self.merge_and_report("prof-llvm", "prof-llvm cov --llvm 22", our_file), theirs


class HtmlJob(CoverageJob):
    """Each side writes a directory of pages."""

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        ours, theirs = super().commands(f"{our_file}.pages", their_file)
        return ours, f"{theirs} -output-dir={their_file}.pages"


class GcovJob(Job):
    """gcov only prints JSON here, on two cores: the part that gcovr and lcov cannot avoid."""

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        script = f'gcov-12 {self.arguments} "$@" >"$0.$$"'
        return f"{self.pipeline} -o {our_file}", (
            f"ls gcov/obj/*.gcda | xargs -P2 -n160 sh -c '{script}' {their_file}.part && "
            f"cat {their_file}.part.* >{their_file} && rm {their_file}.part.*"
        )


class GcovToolJob(Job):
    """gcov-tool takes two trees at a time, so it adds each further one to its sum."""

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        tool, tree = f"gcov-tool-12 {self.arguments}", f"{their_file}.tree"
        return f"{self.pipeline} -o {our_file}.tree", (
            f"{tool} -o {tree} gcov/runs/0 gcov/runs/1 && "
            f"for run in gcov/runs/[2-7]; do {tool} -o {tree} {tree} $run || exit; done"
        )


class TracefileJob(Job):
    """The other side is lcov."""

    def prepare(self) -> None:
        by_test.provide_tracefiles()

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        files = f"{by_test.TRACEFILES}/*.info"
        return (
            f"prof-parse {files} | prof-merge | prof-fmt -t lcov -o {our_file}",
            f"lcov -q --rc lcov_branch_coverage=1 $(printf -- ' -a %s' {files}) "
            f"-o {their_file} 2>/dev/null",
        )


class ByInputJob(Job):
    """The other side merges and exports each test."""

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        exports = by_test.export_each("gtest/raw/*", f"{their_file}.profdata", "")
        return f"prof-cov --by-input gtest/raw gtest/bin -o {our_file}", f"{exports} >{their_file}"


class PerfJob(Job):
    """From a recording to a sample profile. The arguments are those of llvm-profgen."""

    def commands(self, our_file: str, their_file: str) -> tuple[str, str]:
        words = f"--binary=perf/gmock {self.arguments}"
        ours = self.pipeline or f"prof-llvm profgen {words}"
        return (
            f"({ours} -o {our_file}) 2>/dev/null",
            f"{PERF_PEER} {words} -o {their_file} 2>/dev/null",
        )


def to_lcov(workload: str, speed_goal: float, memory_goal: float) -> Job:
    pipeline = f"prof-parse {workload}/raw | prof-cov {workload}/bin | prof-fmt -t lcov"
    arguments = "export -format=lcov"
    return CoverageJob(workload, arguments, lcov_meaning, speed_goal, memory_goal, pipeline)


def to_indexed(files: str, speed_goal: float, memory_goal: float) -> Job:
    pipeline = f"prof-parse {files} | prof-merge | prof-fmt -t indexed"
    workload = files.partition("/")[0]
    return Job(workload, f"merge {files}", indexed_meaning, speed_goal, memory_goal, pipeline)


JOBS = {
    "fleet": to_indexed("fleet/*.profraw", 50, 0.35),
    "suite": Job("suite", "merge --sparse suite/*.profraw", indexed_meaning, 20, 0.45),
    "tiny": to_indexed("tiny/*.profraw", 14, 0.2),
    "shards": to_indexed("shards/*.profdata", 4, 0.45),
    "one": to_indexed("fleet/run-0000.profraw", 3.5, 0.5),
    "show": Job(
        "shards", "show --all-functions --counts shards/00.profdata", report_meaning, 3, 0.4
    ),
    "overlap": Job(
        "shards", "overlap shards/00.profdata shards/01.profdata", report_meaning, 3, 0.6
    ),
    "sample": Job(
        "sample",
        "merge --sample --extbinary sample/*.afdo",
        sample_meaning,
        8,
        0.15,
        "prof-parse sample/*.afdo | prof-merge | prof-fmt -t extbinary",
    ),
    "context": Job(
        "context",
        "merge --sample --extbinary --sample-merge-cold-context --sample-trim-cold-context "
        "context/*.afdo",
        sample_meaning,
        12,
        0.2,
    ),
    "gtest": to_lcov("gtest", 13, 0.5),
    "monorepo": to_lcov("monorepo", 15, 0.5),
    "lcov-a": TracefileJob("gtest", "", by_test.tracefile_meaning, 20, 1),
    "by-input": ByInputJob("gtest", "", by_test.shares_meaning, 50, 2),
    "json": CoverageJob("gtest", "export", json_meaning, 13, 0.1),
    "html": HtmlJob(
        "gtest",
        "show -format=html -show-instantiations=false",
        html_meaning,
        10,
        0.5,
        "prof-parse gtest/raw | prof-cov --functions gtest/bin | prof-fmt -t html",
    ),
    "gcov": GcovJob(
        "gcov",
        "--json-format --stdout -b",
        gcov_meaning,
        10,
        0.15,
        "prof-parse gcov/obj | prof-cov gcov/obj | prof-fmt -t lcov",
    ),
    "gcda": GcovToolJob(
        "gcov",
        "merge",
        gcda_tree_meaning,
        10,
        1.5,
        "prof-parse gcov/runs/* | prof-merge | prof-fmt -t gcda",
    ),
    "perf": PerfJob(
        "perf",
        "--perfdata=perf/flat.data",
        sample_meaning,
        15,
        0.4,
        "prof-parse perf/flat.data | prof-symbolize perf/gmock | prof-fmt -t extbinary",
    ),
    "stacks": PerfJob(
        "perf",
        "--perfscript=perf/stacks.txt --csspgo-preinliner=0 --gen-cs-nested-profile=0",
        sample_meaning,
        10,
        0.3,
    ),
}

ROW = "{:8} {:>8} {:>8} {:>7} {:>5}  {:>8} {:>8} {:>6} {:>5}  {}"
HEADINGS = ("job", "prof s", "peer s", "speed", "goal", "prof MiB", "peer MiB", "share", "goal", "")


def race(name: str, runs: int, scratch: Path) -> bool:
    job = JOBS[name]
    job.prepare()
    our_file, their_file = scratch / f"{name}-ours", scratch / f"{name}-theirs"
    ours, theirs = job.commands(shlex.quote(str(our_file)), shlex.quote(str(their_file)))

    # Sampling memory would disturb the timing, so it has a run of its own, which warms the cache.
    our_peak, their_peak = peak_bytes(ours), peak_bytes(theirs)
    rounds = [(wall_seconds(ours), wall_seconds(theirs)) for _ in range(runs)]
    our_time, their_time = (median(times[side] for times in rounds) for side in (0, 1))
    speed, share = their_time / our_time, our_peak / their_peak

    verdict = "ok" if speed >= job.speed_goal and share <= job.memory_goal else "short"
    if job.meaning(our_file) != job.meaning(their_file):
        verdict = "WRONG"
    times = f"{our_time:.3f}", f"{their_time:.3f}", f"{speed:.1f}x", job.speed_goal
    memory = our_peak // MIB, their_peak // MIB, f"{share:.2f}", job.memory_goal
    print(ROW.format(name, *times, *memory, verdict), flush=True)
    return verdict == "ok"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that has prof-parse")
    parser.add_argument("folder", type=Path, help="where workloads are made, and kept")
    parser.add_argument("jobs", nargs="*", help=f"of {', '.join(JOBS)}; the default is all")
    parser.add_argument("--seed", type=int, default=1, help="of the workloads")
    parser.add_argument("--scale", type=float, default=1, help="at 1 they take 4.4 GB")
    parser.add_argument("--runs", type=int, default=3, help="to take the median of")
    args = parser.parse_intermixed_args()
    for name in args.jobs:
        if name not in JOBS:
            parser.error(f"no job is called {name}; there are {', '.join(JOBS)}")
    return args


def main() -> int:
    args = parse_arguments()
    names = args.jobs or list(JOBS)
    folder = args.folder.resolve()
    use_programs_in(args.programs)
    for name in names:
        workloads.provide(JOBS[name].workload, folder, args.seed, args.scale)
    os.chdir(folder)
    print(ROW.format(*HEADINGS).rstrip(), flush=True)
    with TemporaryDirectory() as scratch:
        return 0 if all([race(name, args.runs, Path(scratch)) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
