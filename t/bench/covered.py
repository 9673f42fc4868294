"""Programs that are built for source coverage and run. clang's fill bin/ and raw/."""

import re
import subprocess
from pathlib import Path
from random import Random

from programs import CLANG, MAIN, function_source, in_parallel, real_names

FLAGS = ("-w", "-fprofile-instr-generate", "-fcoverage-mapping")
GOOGLETEST = Path("/usr/src/googletest")  # where Debian's package of that name has it
GOOGLETEST_LIBRARY = ("googletest/src/gtest-all", "googlemock/src/gmock-all",
                      "googlemock/src/gmock_main")
GOOGLETEST_PROGRAMS = (
    *(f"googlemock/test/gmock-{name}_test" for name in (
        "actions", "cardinalities", "function-mocker", "internal-utils", "matchers-arithmetic",
        "matchers-comparisons", "matchers-containers", "matchers-misc", "more-actions",
        "nice-strict")),
    *(f"googletest/test/googletest-{name}-test" for name in (
        "filepath", "message", "printers", "test-part")),
    "googletest/test/gtest_pred_impl_unittest",
    "googletest/test/gtest_unittest",
)

COMMON_HEADER = """
typedef unsigned fn(unsigned);
extern fn *hooks[];
extern char to[], from[];
#define CHECK(c) do { if (!(c)) return 0; } while (0)
static inline unsigned mix(unsigned x)
{
    return x & 1 ? x * 3 : x / 2;
}
"""
FIRST_STATEMENTS = ("", "x = mix(x); ", "CHECK(x != 7 && x != 9); ")
FUNCTIONS_IN_A_FILE = 120


def run(*words: str | Path, folder: Path) -> None:
    subprocess.run(words, cwd=folder, check=True)


def run_each_suite(program: Path, out: Path, scratch: Path) -> None:
    """Some of GoogleTest's tests fail outside its own build. Their counts are as good."""
    listing = subprocess.check_output([program, "--gtest_list_tests"], text=True, cwd=scratch)
    for suite in re.findall(r"(?m)^(\w+)\.$", listing):
        if "Death" not in suite:
            env = {"LLVM_PROFILE_FILE": f"{out}/raw/{program.name}-{suite}.profraw"}
            words = [str(program), f"--gtest_filter={suite}.*"]
            subprocess.run(words, cwd=scratch, env=env, capture_output=True, check=False)


def build_googletest(out: Path, scratch: Path) -> None:
    folders = [GOOGLETEST / part / sub for part in ("googletest", "googlemock")
               for sub in (".", "include")]
    compiler = ["clang++-22", "-std=c++17", *FLAGS, *(f"-I{folder}" for folder in folders)]
    units = (*GOOGLETEST_LIBRARY, *GOOGLETEST_PROGRAMS)

    def compile_unit(index: int) -> None:
        run(*compiler, "-c", GOOGLETEST / f"{units[index]}.cc", folder=scratch)

    (out / "bin").mkdir()
    in_parallel(compile_unit, range(len(units)))
    library = (f"{Path(unit).name}.o" for unit in GOOGLETEST_LIBRARY)
    run("ar", "rcs", "library.a", *library, folder=scratch)
    for name in (Path(unit).name for unit in GOOGLETEST_PROGRAMS):
        run(*compiler, f"{name}.o", "library.a", "-o", out / "bin" / name, folder=scratch)
        run_each_suite(out / "bin" / name, out, scratch)


def library_source(rng: Random, unit: int, names: list[str]) -> str:
    """A statement to a line, with uses of a macro and of a header's inline function."""
    text = "".join(function_source(rng, index, name) for index, name in enumerate(names))
    text = re.sub(r"\{ ", lambda _: "{ " + rng.choice(FIRST_STATEMENTS), text)
    text = re.sub(r"(?<=[;{]) |(?<=== 1\)) ", "\n\t", text)
    table = "".join(f"f{index}," for index in range(len(names)))
    return f'#include "common.h"\n{text}fn *unit{unit}[] = {{{table} 0}};\n'


def build_with_gcc(rng: Random, files: int, runs: int, out: Path, scratch: Path) -> None:
    """Fills obj/ with the .gcno files and one run's .gcda files, and runs/ with a tree a run."""
    names = real_names(rng, files * FUNCTIONS_IN_A_FILE)
    objects = out / "obj"
    objects.mkdir()
    (scratch / "common.h").write_text(COMMON_HEADER)
    for unit in range(files):
        (scratch / f"u{unit}.c").write_text(library_source(rng, unit, names[unit::files]))
    externs = "".join(f"extern fn *unit{unit}[];" for unit in range(files))
    tables = ",".join(f"unit{unit}" for unit in range(files))
    (scratch / "main.c").write_text(MAIN % {"externs": externs, "units": tables})
    sources = sorted(scratch.glob("*.c"))
    compiler = ("gcc-12", "-w", "--coverage")
    in_parallel(lambda i: run(*compiler, "-c", sources[i], folder=objects), range(len(sources)))
    program = scratch / "program"
    run(*compiler, *objects.glob("*.o"), "-o", program, folder=objects)
    for number in range(runs):
        depth = str(len(objects.parts) - 1)
        env = {"GCOV_PREFIX": f"{out}/runs/{number}", "GCOV_PREFIX_STRIP": depth}
        subprocess.run([program, str(number)], env=env, check=True)
    run(program, str(runs), folder=scratch)
    for file in objects.glob("*.o"):
        file.unlink()


def build_monorepo(rng: Random, files: int, programs: int, out: Path, scratch: Path) -> None:
    """Each program links two thirds of the library's files, and runs twice."""
    names = real_names(rng, files * FUNCTIONS_IN_A_FILE)
    (out / "bin").mkdir()
    (scratch / "common.h").write_text(COMMON_HEADER)
    for unit in range(files):
        (scratch / f"u{unit}.c").write_text(library_source(rng, unit, names[unit::files]))
    in_parallel(lambda unit: run(CLANG, *FLAGS, "-c", f"u{unit}.c", folder=scratch), range(files))
    for name in (f"test{number:02}" for number in range(programs)):
        units = rng.sample(range(files), max(1, files * 2 // 3))
        externs = "".join(f"extern fn *unit{unit}[];" for unit in units)
        tables = ",".join(f"unit{unit}" for unit in units)
        (scratch / f"{name}.c").write_text(MAIN % {"externs": externs, "units": tables})
        program = out / "bin" / name
        run(CLANG, *FLAGS, f"{name}.c", *(f"u{u}.o" for u in units), "-o", program, folder=scratch)
        for number in range(2):
            env = {"LLVM_PROFILE_FILE": f"{out}/raw/{name}-{number}.profraw"}
            subprocess.run([program, str(number)], env=env, check=True)
