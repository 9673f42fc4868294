#!/usr/bin/env bats
# The manual says what the programs do.

load ../lib/common

# run_examples PAGE: in a directory of its own, with the files that examples take for granted.
run_examples() {
	mkdir -p "$1/runs"
	cp "$DATA"/demo/*.profraw "$1/runs"
	cp "$DATA"/sample/{lines,contexts}.txt "$DATA"/heap/heap22-{prog.elf,1.memprofraw} "$1"
	awk -f "$TOP/t/lib/examples.awk" "$TOP/man/$1" >"$1.sh"
	[ -s "$1.sh" ] || fail "$1 has no examples"
	(cd "$1" && bash -ex "../$1.sh" </dev/null 2>errors.txt) ||
		fail "an example of $1 failed: $(tail "$1/errors.txt")"
}

with_clang() {
	need clang-22 llvm-cov-22 git
	mkdir bin
	ln -s "$(command -v clang-22)" bin/clang
	ln -s "$(command -v llvm-cov-22)" bin/llvm-cov
	PATH=$PWD/bin:$PATH
}

uses_clang() {
	awk -f "$TOP/t/lib/examples.awk" "$TOP/man/$1" | grep -q '^{ clang '
}

filters() {
	local page
	for page in "$TOP"/man/*.1; do
		basename "$page" .1
	done | sort
}

@test "the examples of every filter's page work" {
	for filter in $(filters); do
		uses_clang "$filter.1" || run_examples "$filter.1"
	done
}

@test "so do those that need clang" {
	with_clang
	for filter in $(filters); do
		! uses_clang "$filter.1" || run_examples "$filter.1"
	done
}

@test "and those of the stream and of clusters" {
	run_examples prof-stream.5
	run_examples prof-cluster.7
}

@test "the tour of prof(7) works, and draws no warning" {
	with_clang
	run_examples prof.7
	run -1 grep -E '^prof-[a-z-]*: (warning|error)|warning:' prof.7/errors.txt
}

@test "so does the tutorial on coverage" {
	with_clang
	run_examples prof-coverage.7
	run -1 grep -E '^prof-[a-z-]*: warning' prof-coverage.7/errors.txt
}

@test "every program has a page, and every page a program" {
	(cd "$BUILD" && find prof-* -prune -type f -perm -u+x) | same_as filters
}

@test "--help and the page name the same options" {
	for filter in $(filters | grep -v prof-llvm); do
		"$filter" --help | grep -oE '^  (-., |    )--[a-z0-9-]+' | sed 's/.* --//' |
			grep -vxE 'help|version' | sort -u >help
		grep -h '^\.' "$TOP/man/$filter.1" <(grep '^\.It Fl' "$TOP/man/prof.7") | grep -oE '(Fl|,) -[a-z0-9-]+' | sed 's/.* -//' |
			sort -u >page
		grep '^\.It' "$TOP/man/$filter.1" | grep -oE '(Fl|,) -[a-z0-9-]+' | sed 's/.* -//' |
			sort -u >items
		equal "$filter lacks: $(comm -23 help page)" "$filter lacks: "
		equal "$filter lists: $(comm -13 help items)" "$filter lists: "
	done
}

@test "every program takes --version, and refuses an unknown option as misuse" {
	for filter in $(filters | grep -v prof-llvm); do
		run -0 "$filter" --version
		contains "$output" "$filter (prof) "
		run -2 "$filter" --no-such-option
		contains "$output" "'--no-such-option'"
	done
}

@test "the README lists every page" {
	for page in "$TOP"/man/*.[1-9]; do
		page=${page##*/}
		grep -qF "${page%.*}(${page##*.})" "$TOP/README" || fail "the README lacks $page"
	done
}
