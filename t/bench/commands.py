"""What the growth measurements run. A word like instr.prof names an input: see inputs.py."""

KINDS = ("instr", "sample", "context", "heap")
REPORTS = ("json", "top", "folded", "svg", "pprof", "csv")
# The types of file that are both written and read.
FILES = {
    "instr": ("indexed", "text"),
    "sample": ("extbinary", "binary", "text", "gcc"),
    "context": ("extbinary", "text"),
    "heap": ("indexed", "yaml"),
}
LINE_FILTERS = ("prof-grep --deep '[a-f]Ev'", "prof-remap --md5", "prof-scale -w 3")

BY_FUNCTIONS = [
    "prof-parse instr.raw",
    *(f"prof-parse {kind}.{form}" for kind in KINDS for form in FILES[kind]),
    *(f"prof-merge {kind}.unsorted" for kind in KINDS),
    "prof-merge instr.prof instr2.prof",
    "prof-merge -m instr.prof instr2.prof",
    *(f"prof-fmt -t {form} {kind}.prof" for kind in KINDS for form in FILES[kind]),
    "prof-fmt -t extbinary --compress --md5 sample.prof",
    "prof-fmt -t show -a -c instr.prof",
    *(f"prof-fmt -t show {kind}.prof" for kind in ("sample", "context", "heap")),
    *(f"prof-fmt -t {form} {kind}.prof" for kind in ("instr", "sample") for form in REPORTS),
    "prof-fmt -t svg heap.prof",
    "prof-fmt -t replay sample.prof",
    *(f"{command} {kind}.prof" for command in LINE_FILTERS for kind in ("instr", "sample")),
    "prof-trim-cold instr.prof",
    "prof-trim-cold --inlined --calls sample.prof",
    "prof-trim-cold --merge --drop context.prof",
    "prof-trim-cold --size 1M sample.prof",
    "prof-layout flat sample.prof",
    "prof-layout nest context.prof",
    "prof-inline --hot-count 100 sample.prof",
    "prof-supplement --samples sample.prof instr.prof",
    *(f"prof-overlap {kind}.prof {kind}2.prof" for kind in ("instr", "sample")),
    *(f"prof-diff {kind}.prof {kind}2.prof" for kind in ("instr", "sample")),
    "prof-diff --subtract instr.prof instr2.prof",
    "prof-order traces.prof",
    *(f"prof-check {name}" for name in ("instr.raw", "instr.prof", "sample.extbinary")),
    "prof-llvm merge instr.raw -o -",
]

# Each input is a folder of runs of one program.
BY_FILES = [
    "prof-parse instr.raw",
    "cat instr.raw/* | prof-parse",
    "prof-llvm merge instr.raw -o -",
    "prof-check instr.raw",
    "prof-parse instr.indexed | prof-merge",
    "prof-parse sample.extbinary | prof-merge | prof-fmt -t extbinary",
    "prof-parse context.extbinary | prof-merge",
    "prof-merge instr.prof/*",
    "prof-merge -m instr.prof/*",
    "prof-fmt -t indexed instr.prof/*",
    "prof-fmt -t top instr.prof/*",
    *(f"{command} instr.prof/*" for command in LINE_FILTERS),
    "prof-trim-cold sample.prof/*",
    "prof-layout flat sample.prof/*",
    "prof-inline --hot-count 100 sample.prof/*",
]

# The input is a folder with one run of each binary.
BY_BINARIES = ["prof-parse builds.raw", "prof-parse builds.raw | prof-merge"]

# The input is a program that was built for coverage, with its raw profiles.
BY_REGIONS = [
    *(
        f"(cd app.covered && prof-parse raw | prof-cov {option}bin | prof-fmt -t {form})"
        for option in ("", "--functions ")
        for form in ("lcov", "table")
    ),
    *(
        f"(cd app.covered && prof-llvm cov {words} -instr-profile=raw bin/*)"
        for words in ("export", "export -format=lcov", "report")
    ),
]

# The inputs are recordings. All their samples have about the same number of bytes.
BY_SAMPLES = [
    "prof-parse flat.data | prof-symbolize ../gmock 2>/dev/null | prof-fmt -t extbinary",
    "prof-parse stacks.txt",
    "prof-symbolize --abbreviate --contexts stacks.txt ../gmock 2>/dev/null",
    "prof-symbolize --contexts stacks.txt --preinline ../gmock 2>/dev/null",
]

# The inputs are those of lopsided.py.
BY_PARTS = [
    *(f"prof-merge {shape}.prof" for shape in ("lines", "targets", "calls", "hashes")),
    *(f"prof-merge {shape}.prof" for shape in ("blocks", "repeats", "heapcalls")),
    *(f"prof-merge {option} shapes.prof 2>/dev/null" for option in ("", "--first")),
    "prof-parse inlinees.text",
    *(f"prof-layout flat {shape}.prof" for shape in ("wrapper", "inlinees", "contexts", "hosts")),
    *(f"prof-layout nest {shape}.prof" for shape in ("callees", "contexts")),
    *(f"prof-trim-cold -m --cold-count 100 {shape}.prof" for shape in ("contexts", "hosts")),
    *(f"prof-inline --hot-count 100 {shape}.prof" for shape in ("wrapper", "inlinees")),
    *(f"prof-fmt -t extbinary {shape}.prof" for shape in ("inlinees", "contexts", "calls")),
    *(f"prof-fmt -t indexed {shape}.prof" for shape in ("hashes", "blocks", "heapcalls")),
    "prof-remap --md5 calls.prof | prof-merge",
    *(f"prof-diff --subtract {shape}.prof {shape}.prof" for shape in ("calls", "blocks")),
    *(f"prof-overlap {shape}.prof {shape}.prof" for shape in ("targets", "inlinees")),
]
