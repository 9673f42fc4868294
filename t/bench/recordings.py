"""Recordings with branch stacks, for machines that cannot make them.

The program is real, but it is not run. A random walk through its x86-64 code takes the branches,
and keeps the call stack as the processor would.
"""

import re
import struct
import subprocess
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import BinaryIO, NamedTuple, Optional

from covered import GOOGLETEST, GOOGLETEST_LIBRARY, run
from programs import in_parallel

FLAGS = ("-std=c++17", "-w", "-O2", "-g", "-fdebug-info-for-profiling", "-fno-omit-frame-pointer",
         "-funique-internal-linkage-names", "-fno-pie")
TESTS = ("googlemock/test/gmock-matchers-containers_test",
         "googlemock/test/gmock-matchers-comparisons_test")
DEPTH = 32  # branches in a sample
STEPS = 400_000  # branches in the whole walk
EPISODE = 3000  # branches from one starting function, at most
DEEPEST = 24  # calls; any further one goes to a library
LIBRARY = 0x7F0000001000  # an address in no mapping
PID = 100

BRANCH = re.compile(r" *([0-9a-f]+):\s+(?:notrack\s+)?(callq|retq|j[a-z]+|ud2|int3)\s*(\*|0x\w+)?")
LISTED = re.compile(r" *([0-9a-f]+):|([0-9a-f]+) <(.*)>:")


@dataclass
class Branch:
    """An instruction that may branch."""

    address: int
    mnemonic: str
    target: int
    following: int  # the next instruction's address, or 0 if a call may never return
    chance: float  # that a conditional one is taken


class Stack(NamedTuple):
    back: int  # a return address
    outer: Optional["Stack"]
    depth: int


class Step(NamedTuple):
    source: int
    target: int
    stack: Stack | None  # after the branch


def build_program(program: Path, scratch: Path, tests: tuple[str, ...]) -> None:
    units = (*tests, *GOOGLETEST_LIBRARY)
    folders = [GOOGLETEST / part / sub for part in ("googletest", "googlemock")
               for sub in (".", "include")]
    compiler = ["clang++-22", *FLAGS, *(f"-I{folder}" for folder in folders), "-c"]
    in_parallel(lambda i: run(*compiler, GOOGLETEST / f"{units[i]}.cc", folder=scratch),
                range(len(units)))
    objects = (f"{Path(unit).name}.o" for unit in units)
    run("clang++-22", "-no-pie", *objects, "-o", program.resolve(), folder=scratch)


class Code:
    """The entries of a program's functions, and its branches by address."""

    def __init__(self, rng: Random, program: Path) -> None:
        self.entries: list[int] = []
        self.branches: list[Branch] = []
        command = ["llvm-objdump-22", "-d", "--no-show-raw-insn", "--section=.text", str(program)]
        last = None
        for line in subprocess.check_output(command, text=True).splitlines():
            if not (listed := LISTED.match(line)):
                continue
            if listed[2]:
                # After a call that never returns, the walk must not run into the next function.
                self.branches.append(Branch(int(listed[2], 16) - 1, "ud2", 0, 0, 0))
            if listed[2] and listed[3].startswith("_Z"):
                self.entries.append(int(listed[2], 16))
            if last and listed[1] and not (last.mnemonic == "callq" and "nop" in line):
                last.following = int(listed[1], 16)
            last = self.add_branch(rng, line)
        self.addresses = [branch.address for branch in self.branches]
        for branch in self.branches:
            if branch.mnemonic == "callq" and not branch.target:
                branch.target = rng.choice(self.entries)

    def add_branch(self, rng: Random, line: str) -> Branch | None:
        if not (found := BRANCH.match(line)):
            return None
        address = int(found[1], 16)
        target = int(found[3], 16) if found[3] and found[3] != "*" else 0
        # Most branches nearly always go one way, and every loop ends.
        chance = rng.choice((0.02, 0.02, 0.5, 0.98 if target > address else 0.8))
        self.branches.append(Branch(address, found[2], target, 0, chance))
        return self.branches[-1]

    def episode(self, rng: Random) -> Iterator[Step]:
        """Runs a function until it returns, or comes to something that the walk cannot follow."""
        at, stack = rng.choice(self.entries), None
        while at and (index := bisect_left(self.addresses, at)) < len(self.branches):
            branch = self.branches[index]
            depth = stack.depth if stack else 0
            is_known = self.addresses[0] <= branch.target <= self.addresses[-1]
            if branch.mnemonic == "callq" and branch.following:
                stack = Stack(branch.following, stack, depth + 1)
                at = branch.target if is_known and depth < DEEPEST else LIBRARY
            elif branch.mnemonic == "retq" and stack:
                at, stack = stack.back, stack.outer
            elif not branch.mnemonic.startswith("j") or not branch.target:
                return
            elif branch.mnemonic == "jmp" or rng.random() < branch.chance:
                at = branch.target if is_known else LIBRARY
            else:
                at = branch.following
                continue
            yield Step(branch.address, at, stack)
            if at == LIBRARY:
                if not stack:
                    return
                at, stack = stack.back, stack.outer
                yield Step(LIBRARY, at, stack)


class Walk:
    """The branches that a program might take, and the places among them that a sample can be at."""

    def __init__(self, rng: Random, program: Path) -> None:
        code = Code(rng, program)
        self.rng, self.program = rng, program.resolve()
        self.steps: list[Step] = []
        self.places: list[int] = []
        while len(self.steps) < STEPS:
            start = len(self.steps)
            self.steps += (step for step, _ in zip(code.episode(rng), range(EPISODE)))
            self.places += range(start, len(self.steps) - DEPTH)
        # A sample lists the newest branch first.
        self.steps.reverse()
        self.places = [len(self.steps) - place - DEPTH for place in self.places]

    def mapping(self) -> tuple[int, int, int]:
        """The address, size and file offset of the code."""
        headers = subprocess.check_output(["readelf", "-lW", self.program], text=True)
        (segment,) = re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", headers)
        offset, address, size = (int(number, 16) for number in segment)
        return address, size, offset

    def write_text(self, path: Path, samples: int) -> None:
        """As perf script prints call stacks and branch stacks."""
        address, size, offset = self.mapping()
        items = [f" {step.source:#x}/{step.target:#x}/P/-/-/0 " for step in self.steps]
        with path.open("w") as file:
            file.write(f"PERF_RECORD_MMAP2 {PID}/{PID}: [{address:#x}({size:#x}) @ {offset:#x} "
                       f"00:00 0 0]: r-xp {self.program}\n")
            for place in self.rng.choices(self.places, k=samples):
                _, leaf, stack = self.steps[place]
                file.write(f"\n\t{leaf:16x}\n")
                while stack:
                    file.write(f"\t{stack.back:16x}\n")
                    stack = stack.outer
                file.write("".join(items[place : place + DEPTH]) + "\n")

    def write_data(self, path: Path, samples: int) -> None:
        """As perf record -b writes it, without call stacks."""
        header_size, attribute_size, with_ip_tid_branches, any_branch = 104, 112, 0x803, 8
        start = header_size + attribute_size + 16
        entries = b"".join(struct.pack("<QQQ", s.source, s.target, 0) for s in self.steps)
        with path.open("wb") as file:
            file.seek(start)
            write_record(file, 3, struct.pack("<II16s", PID, PID, self.program.name.encode()))
            name = bytes(self.program)
            write_record(file, 10, struct.pack(f"<IIQQQ24xII{len(name) // 8 * 8 + 8}s", PID, PID,
                                               *self.mapping(), 5, 2, name))
            for place in self.rng.choices(self.places, k=samples):
                head = struct.pack("<QIIQ", self.steps[place].target, PID, PID, DEPTH)
                write_record(file, 9, head + entries[place * 24 : (place + DEPTH) * 24])
            size = file.tell() - start
            file.seek(0)
            file.write(struct.pack("<8s6Q48x", b"PERFILE2", header_size, attribute_size + 16,
                                   header_size, attribute_size + 16, start, size))
            file.write(struct.pack("<4xI8xQQ40xQ", attribute_size, 1, with_ip_tid_branches,
                                   any_branch))


def write_record(file: BinaryIO, kind: int, body: bytes) -> None:
    in_user_code = 2
    file.write(struct.pack("<IHH", kind, in_user_code, 8 + len(body)) + body)
