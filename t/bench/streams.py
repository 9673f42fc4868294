"""Large synthetic streams, made cheaply: one small module, in many copies under other names."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from string import ascii_letters

MODULE = 2000  # functions; of a context-sensitive or heap profile, contexts
COPY = "@@@@@"  # in each name, and replaced by the number of the copy

Module = Callable[[Random], Iterator[str]]


def make_names() -> list[str]:
    """Shaped like C++'s, with the long common prefixes that make sorting them slow."""
    rng = Random(0)

    def word() -> str:
        letters = "".join(rng.choices(ascii_letters, k=rng.randint(6, 20)))
        return f"{len(letters)}{letters}"

    classes = [word() for _ in range(MODULE // 20)]
    return [f"_ZN4demo{rng.choice(classes)}6m{COPY}{word()}Ev" for _ in range(MODULE)]


NAMES = make_names()


def heat(noise: Random) -> int:
    return int(noise.paretovariate(0.6) * 4)


def counters(shape: Random, noise: Random) -> list[int]:
    """Half of all functions never run."""
    length = min(120, int(shape.paretovariate(1.15) * 2.2) - 1)
    most = heat(noise) if noise.random() < 0.5 else 0
    return [noise.randint(0, most) for _ in range(length)]


def instr(noise: Random) -> Iterator[str]:
    shape = Random(1)
    yield "- format ir llvm:22"
    for name in NAMES:
        counts = counters(shape, noise)
        line = f"{name} ir h{shape.getrandbits(60):016x} - {','.join(map(str, counts))}"
        if shape.random() < 0.08:
            line += f" sites:icall:1 icall:0:{counts[0] + 1}:{shape.choice(NAMES)}"
        yield line


def frame(shape: Random, noise: Random) -> tuple[int, str]:
    """Its own total, and its counts and call targets."""
    most = heat(noise)
    lines = sorted(shape.sample(range(1, 90), min(40, int(shape.paretovariate(1.4) * 2))))
    counts = [noise.randint(1, most) for _ in lines]
    text = ",".join(f"{line}:{count}" for line, count in zip(lines, counts, strict=True))
    if shape.random() < 0.3:
        text += f" call:{lines[0]}:{counts[0]}:{shape.choice(NAMES)}"
    return sum(counts), text


def inline_tree(shape: Random, noise: Random, name: str, path: list[str]) -> tuple[int, list[str]]:
    total, text = frame(shape, noise)
    lines = []
    for site in range(shape.choice((0, 0, 0, 1, 2)) if len(path) < 4 else 0):
        step = f"{90 + site}:{shape.choice(NAMES)}"
        inner, inner_lines = inline_tree(shape, noise, name, [*path, step])
        total += inner
        lines += inner_lines
    return total, [f"{name} sample {','.join(path) or '.'} {total} {text}", *lines]


def sample(noise: Random) -> Iterator[str]:
    shape = Random(2)
    for name in NAMES:
        yield from inline_tree(shape, noise, name, [])[1]


def callers(shape: Random) -> list[str]:
    return [f"^{shape.randint(1, 60)}:{name}" for name in shape.sample(NAMES, shape.randint(0, 3))]


def context(noise: Random) -> Iterator[str]:
    shape = Random(3)
    for _ in range(MODULE):
        total, text = frame(shape, noise)
        yield f"{shape.choice(NAMES)} context {','.join(callers(shape)) or '.'} {total} {text}"


def heap(noise: Random) -> Iterator[str]:
    shape = Random(4)
    for _ in range(MODULE):
        name, size = shape.choice(NAMES[: MODULE // 4]), heat(noise)
        stack = ",".join([f"^1.5:{name}", *callers(shape)])
        yield f"{name} mem {stack} {size} 1,{size},{heat(noise)},{heat(noise)} times:1"


def traces(noise: Random) -> Iterator[str]:
    """Each copy has its own, so they grow in number and not in length."""
    for _ in range(4):
        yield "- trace " + ",".join(name for name in NAMES if noise.random() < 0.4)


def write(path: Path, module: Module, functions: int, seed: int) -> None:
    """Another seed gives other counts for the same code."""
    text = "".join(f"{line}\n" for line in module(Random(seed))).replace(" ", "\t").encode()
    with path.open("wb") as file:
        for copy in range(max(1, functions // MODULE)):
            file.write(text.replace(COPY.encode(), b"%05d" % copy))
