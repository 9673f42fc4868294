"""What a file means, as llvm-profdata reads it. Files that mean the same may differ in bytes."""

import json
import re
import struct
import subprocess
from collections import Counter
from pathlib import Path

PEER = "llvm-profdata-22"
COVERAGE_PEER = "llvm-cov-22"
PERF_PEER = "llvm-profgen-22"


def ask(*args: str | Path) -> bytes:
    return subprocess.check_output([PEER, *args])


def stored_summary(data: bytes) -> bytes:
    """The part of an indexed file that a compiler takes its hot and cold thresholds from."""
    (version,) = struct.unpack_from("<I", data, 8)
    start = 40 + 8 * sum(version >= added for added in (8, 9, 10, 12))
    fields, cutoffs = struct.unpack_from("<QQ", data, start)
    return data[start : start + 16 + 8 * fields + 24 * cutoffs]


def indexed_meaning(path: Path) -> object:
    data = path.read_bytes()
    return {
        "magic": data[:8],
        "flags": data[12:16],
        "summary": stored_summary(data),
        "binary ids": set(re.findall(rb"(?m)^[0-9a-f]+$", ask("show", "--binary-ids", path))),
        "records": ask("merge", "--text", path, "-o", "-"),
    }


def sample_meaning(path: Path) -> object:
    sections = ask("show", "--sample", "--show-sec-info-only", path)
    return {
        "magic": path.read_bytes()[:9],
        "sections": re.findall(rb"(\w+) - Offset: \d+, Size: \d+, Flags: (.*)", sections),
        "summary": ask("show", "--sample", "--detailed-summary", "--function=none", path),
        "records": ask("merge", "--sample", "--text", path, "-o", "-"),
    }


def html_meaning(path: Path) -> object:
    """Which pages the directory PATH.pages has. What they look like differs."""
    pages = path.with_suffix(".pages")
    return sorted(page.relative_to(pages) for page in pages.rglob("*.html"))


def json_meaning(path: Path) -> object:
    return json.loads(path.read_bytes())


def lcov_meaning(path: Path) -> object:
    """The count of each line. The totals and the branches are counted in different ways.

    The generated test programs are left out, since llvm-cov gives each main the counts of all.
    """
    return [
        re.findall(rb"(?m)^(?:SF|DA):.*", section)
        for section in path.read_bytes().split(b"end_of_record")
        if not re.search(rb"(?m)^SF:.*/test\d+\.c$", section)
    ]


def gcov_meaning(path: Path) -> object:
    """The count of each line, from our tracefile or from gcov's JSON, a document to a line."""
    counts: Counter[tuple[str, int]] = Counter()
    source = ""
    for row in path.read_text().splitlines():
        if row.startswith("{"):
            for file in json.loads(row)["files"]:
                for line in file["lines"]:
                    counts[file["file"], line["line_number"]] += line["count"]
        elif row.startswith("SF:"):
            source = row[3:]
        elif row.startswith("DA:"):
            number, count = row[3:].split(",")[:2]
            counts[source, int(number)] += int(count)
    return dict(counts)


def gcda_tree_meaning(path: Path) -> object:
    """All but the header and summary of each file, since gcov-tool does not add up the runs."""
    return {file.name: file.read_bytes()[32:] for file in Path(f"{path}.tree").glob("*.gcda")}


def report_meaning(path: Path) -> object:
    return path.read_bytes()
