#!/usr/bin/env bats
# Which profile ran each line.

load ../lib/common

# Three runs of a program with a template, a macro in a header, and a function that only one calls.
make_runs() {
	need clang++-22
	# shellcheck disable=SC1003
	printf '%s\n' '#define TWICE(x) ((x) > 1 ? \' '	(x) * 2 : \' '	0)' >twice.h
	printf '%s\n' '#include "twice.h"' 'template <class T> int f(T x) {' 'return TWICE(x);' '}' \
		'int rare() { return 0; }' 'int main(int n, char **) {' 'for (int i = 0; i < n; i++) f(i);' \
		'if (n == 2) f(2.0), rare();' '// a comment' 'if (n > 5)' 'return 1;' '}' >main.cc
	clang++-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=. main.cc -o main
	LLVM_PROFILE_FILE=runs/a.profraw ./main
	LLVM_PROFILE_FILE='runs/b c.profraw' ./main x
	LLVM_PROFILE_FILE=runs/d.profraw ./main x y
}

# share_of NAME FILE: the lines that one input ran, with its counts.
share_of() {
	awk -v name="$1" '{ for (i = 6; i <= NF; i++) if (split($i, by, ":") == 3 && by[1] == "by" && by[3] == name) print $1, $3, by[2] }' "$2"
}

ran_alone() {
	prof-cov -p "$1" main | awk '$2 == "line" && $4 { print $1, $3, $4 }'
}

@test "each share is the count of that profile alone, and the lines are their sum" {
	make_runs
	prof-cov --by-input runs main -o tests.prof
	for run in runs/*; do
		share_of "${run/ /%20}" tests.prof | same_as ran_alone "$run"
		prof-cov -p "$run" main -o "${run#runs/}.lines"
	done
	prof-fmt -t lcov tests.prof | same_as prof-fmt -t lcov ./*.lines
}

@test "an input may be indexed or a stream, and keeps its own name" {
	make_runs
	mkdir mixed
	prof-fmt -t indexed runs/a.profraw -o mixed/indexed
	prof-parse runs -o mixed/stream
	prof-cov --by-input mixed main -o tests.prof
	share_of mixed/indexed tests.prof | same_as ran_alone runs/a.profraw
	share_of mixed/stream tests.prof | same_as ran_alone runs
}

@test "prof-parse --by-input can feed it, but a sum cannot" {
	make_runs
	prof-parse --by-input runs | prof-cov --by-input - main | same_as prof-cov --by-input runs main
	prof-parse runs -o sum
	run -1 prof-cov --by-input sum main
	contains "$output" "the stream's inputs have been summed"
	run -2 prof-cov --by-input runs --functions main
}

@test "shares add and scale" {
	records 'a.c line 1 3 - by:1:x by:2:y' >a
	prof-scale -w 2 a | prof-merge - a | tr '\t' '\n' | grep ^by: | sort | is_records by:3:x by:6:y
}
