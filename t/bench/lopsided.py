"""Streams in which everything gathers in one place, a line at a time and in no order."""

from pathlib import Path

HASH = "h0000000000000001"

# Each text is written once for each number n, with a place of its own for "at".
SHAPES = {
    "lines": "f sample . 5 {at}:5",
    "targets": f"f ir {HASH} - 1 sites:icall:1 icall:0:5:g{{n}}",
    "calls": "f sample . 5 1:5 call:1:5:g{n}",
    "inlinees": "f sample {at}:g{n} 5 1:5",
    "wrapper": "f{n} sample . 100 1:50\nf{n} sample 2:invoke 50 1:50 call:1:50:t{n}",
    "contexts": "invoke context ^2:f{n} 50 {at}:50 call:{at}:50:t{n}",
    "hosts": "invoke context ^2:f{n},{at}:g 50 1:50",
    "callees": "main context . 5 {at}:5 call:{at}:5:g{n}\ng{n} context ^{at}:main 5 1:5",
    "shapes": "f sample+probe . 5 1:5 cfg:h{n:016x}",
    "hashes": "f ir h{n:016x} - 5",
    "blocks": "f mem ^1:f,^2:main {n} 1,{n},5,5 order:0.{n}",
    "repeats": "f mem ^1:f,^2:main 8 1,8,5,5 order:0.{n}",
    "heapcalls": "- mem-call ^1:f callee:0:g{n} order:{n}",
}


def place(number: int) -> str:
    """Files hold only 16 bits of a line offset, so the rest is a discriminator."""
    return f"{number % 65536}.{number // 65536}"


def write(path: Path, size: int) -> None:
    """SHAPE.prof is a stream of that shape, and inlinees.text a sample profile in text."""
    numbers = (step * 7919 % size for step in range(size))
    with path.open("w") as file:
        if path.name == "inlinees.text":
            file.write(f"f:{5 * size}:0\n")
            file.writelines(f" {place(n)}: g:5\n  1: 5\n" for n in numbers)
        else:
            file.writelines(SHAPES[path.stem].format(n=n, at=place(n)) + "\n" for n in numbers)
