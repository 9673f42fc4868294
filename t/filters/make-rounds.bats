#!/usr/bin/env bats
# prof.mk's weights and context-sensitive round, with the makefile that the manual shows.
# shellcheck disable=SC2030,SC2031

load ../lib/common

# in_each_make FUNCTION: runs it in a fresh copy of the example, with $make set.
in_each_make() {
	need make bmake clang-22 llvm-profdata-22
	for make in make bmake; do
		mkdir "$BATS_TEST_TMPDIR/$make"
		cd "$BATS_TEST_TMPDIR/$make" || return
		cp "$DATA/make/app.c" "$TOP/filters/prof.mk" .
		awk '/^CC = / { n++ } n == 2 { print } n == 2 && /^include / { exit }' \
			"$TOP/man/prof.mk.5" >Makefile
		"$1"
	done
}

# calls FILE TYPE: how often work was called in that round.
calls() {
	prof-parse "$1" | awk -v type="$2" '$1 == "work" && $2 == type { print $4 }'
}

same_as_llvm() {
	run -0 "$make" -j2
	lacks "$output" warning
	equal "$(calls app-cs.profdata ir) $(calls app-cs.profdata cs)" "1500 1500"
	llvm-profdata-22 merge -o first.profdata --weighted-input=50,short.profraw long.profraw
	llvm-profdata-22 merge -o both.profdata --weighted-input=50,cs-short.profraw cs-long.profraw \
		first.profdata
	clang-22 -O2 -fprofile-use=both.profdata -o reference app.c
	cmp app reference
	"$make" prof-clean
	equal "$(echo app*)" "app app.c"
}

@test "weighted runs and a second round give the program that LLVM's recipe does" {
	in_each_make same_as_llvm
}

# fails ARGUMENT...: GNU make fails with 2, and bmake with 1 or 2.
fails() {
	run "$make" "$@"
	[[ $status == [12] ]] || fail "$make: status $status: $output"
}

changed_weights() {
	"$make" app-cs.profdata
	touch -t 202001010000 ./* # bmake compares whole seconds
	run -0 "$make" app-cs.profdata PROF_WEIGHTS='50,short.profraw 0.5,cs-long.profraw'
	lacks "$output" clang
	equal "$(calls app-cs.profdata ir) $(calls app-cs.profdata cs)" "1500 510"

	touch -t 202001010000 ./*
	cp long.prof extra.prof
	"$make" app.profdata PROF_STREAMS=extra.prof PROF_WEIGHTS='2,extra.prof 3,short.profraw'
	equal "$(calls app.profdata ir)" 3030

	touch -t 202001010000 ./*
	fails app.profdata PROF_WEIGHTS=2,shrot.profraw
	contains "$output" "found 2,shrot.profraw"
	fails app.profdata PROF_WEIGHTS='2,short.profraw 3,short.profraw'
	contains "$output" "short.profraw has two weights"
	fails app.profdata PROF_WEIGHTS=many,short.profraw
	contains "$output" "found 'many'"
	fails app-cs.profdata PROF_CS_RAW= PROF_WEIGHTS=
}

@test "a changed weight redoes only its own round, and a wrong one is refused" {
	in_each_make changed_weights
}
