"""The sets of profiles that the race is run on, a folder each."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from covered import build_googletest, build_monorepo, build_with_gcc
from peer import PEER
from programs import Library, real_names
from recordings import TESTS, Walk, build_program
from samples import Sampler, calling_contexts, long_names


@dataclass
class Workload:
    rng: Random
    scale: float
    out: Path
    scratch: Path

    def scaled(self, count: int) -> int:
        return max(1, int(count * self.scale))

    def library(self, functions: int, *flags: str) -> Library:
        return Library(self.rng, self.scratch, functions, *flags)

    def write_extbinary(self, profiles: Iterable[str]) -> None:
        text = self.scratch / "profile.txt"
        for number, profile in enumerate(profiles):
            text.write_text(profile)
            merge("--sample", "--extbinary", text, "-o", self.out / f"{number}.afdo")


def merge(*args: str | Path) -> None:
    subprocess.run([PEER, "merge", *args], check=True)


def fleet(w: Workload) -> None:
    """200 raw IR profiles of one program of 80,000 functions, with value profiles."""
    library = w.library(w.scaled(80000), "-fprofile-generate")
    library.link_and_run("run", library.units, 200, w.out)


def suite(w: Workload) -> None:
    """120 raw coverage profiles of 12 programs that share most of their code."""
    library = w.library(w.scaled(60000), "-fprofile-instr-generate", "-fcoverage-mapping")
    for program in range(12):
        units = w.rng.sample(library.units, max(1, len(library.units) * 3 // 4))
        library.link_and_run(f"test{program:02}", units, 10, w.out)


def shards(w: Workload) -> None:
    """16 indexed profiles, each a merge of three other runs of the fleet."""
    runs = sorted((w.out.parent / "fleet").glob("*.profraw"))
    for shard in range(16):
        merge(*runs[shard * 3 : shard * 3 + 3], "-o", w.out / f"{shard:02}.profdata")


def tiny(w: Workload) -> None:
    """5,000 raw profiles of one small program."""
    library = w.library(150, "-fprofile-instr-generate")
    library.link_and_run("run", library.units, w.scaled(5000), w.out)


def sample(w: Workload) -> None:
    """8 AutoFDO profiles with inline trees."""
    names = long_names(real_names(w.rng, w.scaled(60000)))
    w.write_extbinary(Sampler(w.rng, names, inlines=True).profiles(names[::4], 8))


def context(w: Workload) -> None:
    """4 context-sensitive sample profiles."""
    names = long_names(real_names(w.rng, w.scaled(20000)))
    roots = calling_contexts(w.rng, names, 150000 * w.scale)
    w.write_extbinary(Sampler(w.rng, names, inlines=False).profiles(roots, 4))


def gtest(w: Workload) -> None:
    """16 of GoogleTest's own test programs, and a raw profile for each of their suites."""
    build_googletest(w.out, w.scratch)


def monorepo(w: Workload) -> None:
    """24 programs that share a library of 36,000 functions, and two raw profiles of each."""
    build_monorepo(w.rng, w.scaled(300), 24, w.out, w.scratch)


def gcov(w: Workload) -> None:
    """One program of that library, built by GCC, and the .gcda trees of 8 runs."""
    build_with_gcc(w.rng, w.scaled(300), 8, w.out, w.scratch)


def perf(w: Workload) -> None:
    """Two of GoogleMock's tests, and 344,000 samples of them, with call stacks and without."""
    build_program(w.out / "gmock", w.scratch, TESTS)
    walk = Walk(w.rng, w.out / "gmock")
    walk.write_data(w.out / "flat.data", w.scaled(344000))
    walk.write_text(w.out / "stacks.txt", w.scaled(344000))


MAKERS = {
    make.__name__: make
    for make in (fleet, suite, shards, tiny, sample, context, gtest, monorepo, gcov, perf)
}


def provide(name: str, folder: Path, seed: int, scale: float) -> None:
    """Makes folder/name, unless an earlier run finished it."""
    out = folder / name
    if (out / "done").exists():
        return
    if name == "shards":
        provide("fleet", folder, seed, scale)
    print(f"making {out}", file=sys.stderr)
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    with TemporaryDirectory(dir=out) as scratch:
        MAKERS[name](Workload(Random(f"{name}{seed}"), scale, out, Path(scratch)))
    (out / "done").touch()
