#!/usr/bin/env bats
# The manual says what the programs do.

load ../lib/common

# run_commands PAGE: runs its "$" lines in a directory named after it.
run_commands() {
	mkdir -p "$1"
	awk -f "$TOP/t/lib/examples.awk" "$TOP/man/$1" >"$1.sh"
	[ -s "$1.sh" ] || fail "$1 has no examples"
	(cd "$1" && bash -ex "../$1.sh" </dev/null 2>errors.txt) ||
		fail "an example of $1 failed: $(tail "$1/errors.txt")"
}

# run_examples PAGE: the same, with the files that examples take for granted.
run_examples() {
	mkdir -p "$1/runs"
	cp "$DATA"/demo/*.profraw "$1/runs"
	cp "$DATA"/sample/contexts.txt "$DATA"/heap/heap22-{prog.elf,1.memprofraw} "$1"
	if [ "$1" = prof-symbolize.1 ]; then
		cp "$DATA/symbolize/app.elf" "$1/app"
		cp "$DATA/symbolize/app.txt.gz" "$1/app.data"
	fi
	run_commands "$1"
}

with_clang() {
	need clang-22 git
	mkdir bin
	ln -s "$(command -v clang-22)" bin/clang
	PATH=$PWD/bin:$PATH
}

# run_tutorial PAGE: in an empty directory, as the page tells its reader to.
run_tutorial() {
	need gcc
	with_clang
	run_commands "$1"
	run -1 grep -E 'warning:' "$1/errors.txt"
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

# pages_of FILTER: the text that describes it.
pages_of() {
	cat "$TOP/man/$1.1"
	[ "$1" != prof-fmt ] || cat "$TOP"/man/prof-{files,reports}.7
}

# long_options: the long options that the macros on standard input name.
long_options() {
	grep -oE '(Fl|,) -[a-z0-9-]+' | sed 's/.* -//' | sort -u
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

@test "and those of the stream, of reports and of clusters" {
	run_examples prof-stream.5
	run_examples prof-reports.7
	run_examples prof-cluster.7
}

@test "the tutorial on PGO works, and draws no warning" {
	run_tutorial prof-pgo.7
}

@test "so does the tutorial on coverage" {
	run_tutorial prof-coverage.7
}

# Few machines let tests record, so a stand-in for perf first supplies saved recordings, each with
# the program that it is of.
@test "so does the tutorial on AutoFDO" {
	mkdir saved real
	cat >saved/perf <<-EOF
		#!/bin/sh
		while [ "\$1" != -o ]; do shift; done
		cp "$DATA/symbolize/\$3.elf" "\$3" && gzip -dc <"$DATA/symbolize/\$3.txt.gz" >"\$2"
	EOF
	chmod +x saved/perf
	(cd saved && PATH=$PWD:$PATH run_tutorial prof-autofdo.7)
	grep -q '^step	' saved/prof-autofdo.7/total.prof
	export HOME=$PWD
	if perf record -o real/trial.data true 2>/dev/null; then
		(cd real && run_tutorial prof-autofdo.7)
	fi
}

@test "every program has a page, and every page a program" {
	(cd "$BUILD" && find prof-* -prune -type f -perm -u+x) | same_as filters
}

@test "--help and the page name the same options" {
	for filter in $(filters | grep -v prof-llvm); do
		"$filter" --help | grep -oE '^  (-., |    )--[a-z0-9-]+' | sed 's/.* --//' |
			grep -vxE 'help|version' | sort -u >help
		{ pages_of "$filter" | grep '^\.'; grep '^\.It Fl' "$TOP/man/prof.7"; } | long_options >page
		pages_of "$filter" | grep '^\.It' | long_options >items
		equal "$filter lacks: $(comm -23 help page)" "$filter lacks: "
		equal "$filter lists: $(comm -13 help items)" "$filter lists: "
	done
}

@test "each common option of prof(7) is taken by several programs" {
	for filter in $(filters | grep -v prof-llvm); do
		"$filter" --help
	done >help
	for option in $(grep '^\.It Fl' "$TOP/man/prof.7" | long_options); do
		[ "$(grep -cE -- "^  (-., |    )--$option( |$)" help)" -ge 2 ] || fail "--$option is not common"
	done
}

@test "prof-fmt(1) names every type" {
	prof-fmt --help | tr -s ' \n' ' ' | sed 's/.*or is show (\([^)]*\)).*/\1/' | tr -d , >types
	grep -qw indexed types
	for type in $(<types); do
		grep -qE "^\.Cm (.* )?$type( |$)" "$TOP/man/prof-fmt.1" || fail "the page lacks $type"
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
