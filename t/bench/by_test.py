"""The coverage jobs that start from one file for each test, and what their results mean."""

import re
from collections import Counter
from pathlib import Path

from measure import run
from peer import COVERAGE_PEER, PEER

TRACEFILES = "gtest/tracefiles"


def export_each(profiles: str, scratch: str, destination: str) -> str:
    """A merge and an export for each profile. A profile is named PROGRAM-SUITE.profraw."""
    return (
        f"for raw in {profiles}; do name=${{raw##*/}}; "
        f"{PEER} merge -sparse $raw -o {scratch} && "
        f"{{ echo TN:$raw; {COVERAGE_PEER} export -format=lcov -instr-profile={scratch} "
        f"gtest/bin/${{name%-*}} 2>/dev/null; }} {destination} || exit; done"
    )


def provide_tracefiles() -> None:
    """Exports every twentieth test. Their names are left out, since lcov would keep them apart."""
    if not Path(TRACEFILES).exists():
        new = f"{TRACEFILES}.new"
        profiles = "$(ls gtest/raw/* | awk 'NR % 20 == 1')"
        exports = export_each(profiles, f"{new}/profdata", f"| sed 1d >{new}/$name.info")
        run(f"mkdir -p {new} && {exports} && mv {new} {TRACEFILES}")


def tracefile_meaning(path: Path) -> object:
    """The count of each line and branch of each source, and the calls of each function."""
    counts: Counter[tuple[str, ...]] = Counter()
    source = ""
    for line in path.read_text().splitlines():
        keyword, _, fields = line.partition(":")
        if keyword == "SF":
            source = fields
        elif keyword in ("DA", "BRDA"):
            place, _, count = fields.rpartition(",")
            counts[source, keyword, place] += int(count.replace("-", "0"))
        elif keyword == "FNDA":
            count, _, name = fields.partition(",")
            counts[source, keyword, name] += int(count)
    return dict(counts)


def shares_meaning(path: Path) -> object:
    """How often each test ran each line, from our stream or from a series of tracefiles.

    Headers are left out. Their lines also depend on the regions that other programs have in them,
    and each export sees only one program.
    """
    shares = set()
    test = source = ""
    with path.open() as lines:
        for line in lines:
            fields = line.rstrip("\n").split("\t")
            if len(fields) > 1:
                found = re.findall(r"\tby:(\d+):(\S+)", line)
                shares.update((name, fields[0], fields[2], count) for count, name in found)
            elif line.startswith("TN:"):
                test = fields[0][3:]
            elif line.startswith("SF:"):
                source = fields[0][3:]
            elif line.startswith("DA:") and not line.endswith(",0\n"):
                shares.add((test, source, *fields[0][3:].split(",")))
    return {share for share in shares if share[1].endswith(".cc")}
