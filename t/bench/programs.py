"""Raw profiles from generated C programs, compiled by clang and really run."""

import os
import re
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from shutil import which

CLANG = "clang-22"
UNIT = 2500  # functions in a translation unit

MAIN = """
#include <stdlib.h>
typedef unsigned fn(unsigned);
%(externs)s
static fn **units[] = {%(units)s};
static unsigned a(unsigned x) { return x + 1; }
static unsigned b(unsigned x) { return x * 3; }
static unsigned c(unsigned x) { return x ^ 5; }
fn *hooks[4] = {a, b, c, a};
char to[256], from[256];
int main(int argc, char **argv) {
  unsigned run = atoi(argv[1]), sum = run, x = run * 2654435761u + 1;
  for (unsigned u = 0; u < sizeof units / sizeof *units; u++)
    for (unsigned i = 0; units[u][i]; i++) {
      unsigned id = (u * 7919u + i) * 2246822519u >> 8;
      x = x * 1664525u + 1013904223u;
      /* Half never run, a fifth always do, the rest depend on the run. */
      if (id %% 10 < 5 || (id %% 10 < 8 && (x >> 12) %% 8)) continue;
      for (unsigned n = 1 + 2000 / (1 + id %% 1009); n; n--) sum += units[u][i](x += sum | 1);
    }
  return sum == 12345 && argc > 9;
}
"""


def in_parallel(job: Callable[[int], object], items: Iterable[int]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(job, items))


def real_names(rng: Random, count: int) -> list[str]:
    """C++ names that libLLVM and libclang-cpp export, numbered once they run out."""
    linked = subprocess.check_output(["ldd", which(CLANG) or CLANG], text=True).split()
    libraries = [word for word in linked if re.search("/lib(LLVM|clang-cpp)", word)]
    listing = subprocess.check_output(["nm", "-D", "--defined-only", *libraries], text=True)
    lines = (line for line in listing.splitlines() if " _Z" in line)
    pool = sorted({line.split()[-1].split("@")[0] for line in lines})
    rng.shuffle(pool)
    places = (divmod(i, len(pool)) for i in range(count))
    return [f"{pool[at]}.{lap}" if lap else pool[at] for lap, at in places]


def function_source(rng: Random, index: int, name: str) -> str:
    branches = min(120, int(rng.paretovariate(1.15) * 2.2) - 2)
    body = [
        f"if (x % {rng.randint(2, 40)} == 1) x += {rng.randint(1, 99)};" for _ in range(branches)
    ]
    if rng.random() < 0.08:
        body.append("x = hooks[x >> 9 & 3](x);")
    if rng.random() < 0.03:
        body.append("__builtin_memcpy(to, from, x >> 7 & 15);")
    return (
        f'unsigned f{index}(unsigned) __asm__("{name}");\n'
        f"unsigned f{index}(unsigned x) {{ {' '.join(body)} return x; }}\n"
    )


def unit_source(rng: Random, unit: int, names: list[str]) -> str:
    table = "".join(f"f{i}," for i in range(len(names)))
    return (
        "typedef unsigned fn(unsigned); extern fn *hooks[]; extern char to[], from[];\n"
        + "".join(function_source(rng, i, name) for i, name in enumerate(names))
        + f"fn *unit{unit}[] = {{{table} 0}};\n"
    )


class Library:
    """Instrumented translation units, from which programs are linked."""

    def __init__(self, rng: Random, folder: Path, functions: int, *flags: str) -> None:
        names = real_names(rng, functions)
        self.folder = folder
        self.flags = flags
        self.units = list(range(-(-functions // UNIT)))
        for unit in self.units:
            source = unit_source(rng, unit, names[unit * UNIT : (unit + 1) * UNIT])
            (folder / f"u{unit}.c").write_text(source)
        in_parallel(lambda unit: self.clang("-c", f"u{unit}.c"), self.units)

    def clang(self, *args: str) -> None:
        subprocess.run([CLANG, *self.flags, *args], cwd=self.folder, check=True)

    def link_and_run(self, program: str, units: list[int], runs: int, out: Path) -> None:
        """Leaves out/PROGRAM-NNNN.profraw for each run."""

        def run(number: int) -> None:
            env = {"LLVM_PROFILE_FILE": f"{out}/{program}-{number:04}.profraw"}
            subprocess.run([self.folder / program, str(number)], env=env, check=True)

        externs = "".join(f"extern fn *unit{unit}[];" for unit in units)
        tables = ",".join(f"unit{unit}" for unit in units)
        (self.folder / "main.c").write_text(MAIN % {"externs": externs, "units": tables})
        self.clang("main.c", *(f"u{unit}.o" for unit in units), "-o", program)
        in_parallel(run, range(runs))
