"""Synthetic sample profiles in LLVM's text format: one program, with noise from run to run."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

# Production profiles of C++ have frames that are inlined five deep on average, and names of about
# 110 bytes. These settings give generated profiles that shape.
DEEPEST = 16
SHORTEST_NAME = 80
TAG_BYTES = 40


def long_names(names: list[str]) -> list[str]:
    """The names, with the short ones lengthened as an ABI tag would. Exported names are shorter
    than those of the templates that get inlined."""
    tag = f"B{TAG_BYTES}{'x' * TAG_BYTES}"
    return [name + tag if len(name) < SHORTEST_NAME else name for name in names]


@dataclass
class Sampler:
    noise: Random
    names: list[str]
    inlines: bool

    def frame(self, shape: Random, heat: float, depth: int) -> tuple[int, list[str]]:
        """A frame's total and its lines. The code depends on `shape` alone."""
        total, lines, pad = 0, [], " " * depth
        for line in sorted(shape.sample(range(1, 90), min(40, int(shape.paretovariate(1.4))))):
            where = f"{line}.{shape.randint(1, 6)}" if shape.random() < 0.25 else f"{line}"
            count = int(heat * shape.random() * self.noise.uniform(0.7, 1.3))
            call = f" {shape.choice(self.names)}:{count}" if shape.random() < 0.15 else ""
            total += count
            lines.append(f"{pad}{where}: {count}{call}\n")
        callees = 0
        if self.inlines and depth < DEEPEST:
            callees = shape.choice((0, 0, 1, 1, 2, 3 if depth < 4 else 1))
        for line in sorted(shape.sample(range(90, 140), callees)):
            callee = self.names[int(len(self.names) * shape.random() ** 3)]
            inner, inner_lines = self.frame(shape, heat * 0.7, depth + 1)
            total += inner
            lines += [f"{pad}{line}: {callee}:{inner}\n", *inner_lines]
        return total, lines

    def function(self, root: str, seed: float) -> str:
        shape = Random(seed)
        heat = shape.paretovariate(0.8) * 4
        total, lines = self.frame(shape, heat, 1)
        return f"{root}:{total}:{int(heat / 3)}\n{''.join(lines)}"

    def profiles(self, roots: list[str], count: int) -> Iterator[str]:
        """Each profile has about 85% of the roots."""
        seeds = {root: self.noise.random() for root in roots}
        for _ in range(count):
            seen = (root for root in roots if self.noise.random() < 0.85)
            yield "".join(self.function(root, seeds[root]) for root in seen)


def calling_contexts(rng: Random, names: list[str], count: float) -> list[str]:
    """About `count` contexts, in trees that grow from a tenth of the names."""
    paths = [[name] for name in names[: len(names) // 10]]
    while len(paths) < count:
        *callers, leaf = rng.choice(paths)
        paths.append([*callers, f"{leaf}:{rng.randint(1, 60)}", rng.choice(names)])
    return sorted({f"[{' @ '.join(path)}]" for path in paths})
