"""gcov-lines.py [--no-throws] GCOV FILE.gcno...: what gcov reports, as prof-cov's line records.

The instances of a template, and the objects that share a header, are added up line by line and
branch by branch. GCC 8's gcov and "llvm-cov gcov" have no JSON, so their text is read instead.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

lines = Counter()
branches = defaultdict(Counter)
functions = defaultdict(Counter)
extents = {}
throws = defaultdict(set)


def output_of(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def written_by(*words):
    """The lines of the .gcov files that a command leaves in the current directory."""
    output_of(*words)
    for file in Path().glob("*.gcov"):
        yield from file.read_text().splitlines()
        file.unlink()


def read_json(gcov, notes, no_throws):
    report = json.loads(output_of(*gcov, "--json-format", "--stdout", "-b", notes))
    for file in report["files"]:
        path = os.path.normpath(os.path.join(report["current_working_directory"], file["file"]))
        for function in file["functions"]:
            functions[path, function["start_line"]][function["name"]] += function["execution_count"]
            start, end = ((function[f"{at}_line"], function[f"{at}_column"]) for at in ("start", "end"))
            extents[path, start[0], function["name"]] = f"{0 if start == end else start[1]}:{end[0]}"
        for line in file["lines"]:
            lines[path, line["line_number"]] += line["count"]
            for index, branch in enumerate(line["branches"]):
                if not (no_throws and branch["throw"]):
                    branches[path, line["line_number"]][index] += branch["count"]
                    if branch["throw"]:
                        throws[path, line["line_number"]].add(index)


def read_intermediate(gcov, notes):
    """This form says only whether a branch was taken, so the counts come from the listing."""
    for row in written_by(*gcov, "-i", notes):
        kind, _, rest = row.partition(":")
        parts = rest.split(",")
        if kind == "file":
            path = os.path.normpath(rest)
        elif kind == "function":
            functions[path, int(parts[0])][parts[-1]] += int(parts[-2])
        elif kind == "lcount":
            lines[path, int(parts[0])] += int(parts[1])


def read_listing(gcov, notes):
    for row in written_by(*gcov, "-b", "-c", notes):
        words, columns = row.split(), row.split(":", 3)
        if words[0] == "branch":
            branches[path, number][index] += int(words[3]) if words[2] == "taken" else 0
            index += 1
        elif len(columns) == 4 and columns[2] == "Source":
            path = os.path.normpath(columns[3])
        elif len(columns) > 2 and columns[1].strip().isdigit():
            number, index = int(columns[1]), 0


def main():
    no_throws = sys.argv[1] == "--no-throws"
    gcov, *all_notes = sys.argv[1 + no_throws :]
    gcov = shlex.split(gcov)
    has_json = "--json-format" in output_of(*gcov, "--help")
    for notes in all_notes:
        if has_json:
            read_json(gcov, notes, no_throws)
        else:
            read_intermediate(gcov, notes)
            read_listing(gcov, notes)
    for place, count in sorted(lines.items()):
        outcomes = ",".join(f"0.{i}:{n}" for i, n in sorted(branches[place].items()))
        started = sorted(functions.pop(place, {}).items())
        entries = [f"fn:{n}:{name}" for name, n in started]
        known = {f: extents[(*place, f)] for f, _ in started if (*place, f) in extents}
        if len(known) > 1 and len(set(known.values())) == 1:
            entries.append(f"extents:{min(known.values())}")
        else:
            entries += [f"extent:{extent}:{f}" for f, extent in known.items()]
        entries += [f"throw:0.{index}" if index else "throw:0" for index in sorted(throws[place])]
        print(place[0], "line", place[1], count, outcomes or "-", *entries, sep="\t")
    for (path, number), names in functions.items():
        print(f"{path}:{number} has no count, but these functions start there:", *names)


main()
