"""The inputs of the growth measurements. Each is known by its name, and made when first used."""

import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import covered
import rawfile
import recordings
import streams
from measure import run

MODULES: dict[str, streams.Module] = {
    "instr": streams.instr,
    "sample": streams.sample,
    "context": streams.context,
    "heap": streams.heap,
    "traces": streams.traces,
}
RUNS = 20  # a folder has this many different files, and hard links to them


def make_file(path: Path, functions: int, seed: int) -> None:
    """KIND.prof is a canonical stream, KIND.raw a raw profile, and KIND.TYPE prof-fmt's file."""
    kind, form = path.stem.removesuffix("2"), path.suffix[1:]
    if form == "raw":
        path.write_bytes(rawfile.profile(functions, seed))
        return
    streams.write(path, MODULES[kind], functions, seed)
    if form == "prof":
        run(f"prof-merge {path} -o {path}")
    elif form != "unsorted":
        run(f"prof-fmt -t {form} {path} -o {path}")


def one_profile(path: Path, functions: int) -> None:
    """KIND2 is a second run of the program of KIND."""
    make_file(path, functions, 2 if path.stem.endswith("2") else 1)


def many_runs(folder: Path, files: int, functions: int) -> None:
    folder.mkdir()
    for number in range(files):
        if number < RUNS:
            make_file(folder / folder.name, functions, number)
            os.rename(folder / folder.name, folder / f"{number:05}")
        else:
            os.link(folder / f"{number % RUNS:05}", folder / f"{number:05}")


def many_binaries(folder: Path, binaries: int, functions: int) -> None:
    folder.mkdir()
    first = rawfile.profile(functions, 1)
    for build in range(binaries):
        (folder / f"{build:05}").write_bytes(rawfile.rebuilt(first, build))


def covered_program(folder: Path, files: int) -> None:
    """One program with coverage maps in bin/, and its raw profiles in raw/."""
    folder.mkdir()
    with TemporaryDirectory() as scratch:
        covered.build_monorepo(Random(1), files, 1, folder.resolve(), Path(scratch))


def recording(path: Path, samples: int) -> None:
    """NAME.data has branch stacks, and NAME.txt call stacks too. All sizes are of one program."""
    program = Path("gmock")
    if not program.exists():
        with TemporaryDirectory() as scratch:
            recordings.build_program(program, Path(scratch), ())
    walk = recordings.Walk(Random(1), program)
    (walk.write_data if path.suffix == ".data" else walk.write_text)(path, samples)


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in (path.rglob("*") if path.is_dir() else [path]))
