#!/usr/bin/env bats
# prof-parse -j limits every thread that the program starts.

load ../lib/common
load ../lib/instr

# threads_started JOBS: how many threads prof-parse starts to sum two large files into a third.
threads_started() {
	ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=clone,clone3 -o calls \
		prof-parse -j "$1" a b -o "sum$1"
	awk '/CLONE_THREAD/ { n++ } END { print n + 0 }' calls
}

@test "-j 1 starts no thread" {
	need python3 strace
	awk -v run=1 -v n=30000 -v type=ir -f "$TOP/t/lib/one-run.awk" | forge raw 10 --compress >a
	cp a b
	equal "$(threads_started 1)" 0
	[ "$(threads_started 2)" -gt 0 ]
	cmp sum1 sum2
}

@test "the drop-in's -j 1, and PROF_JOBS=1, reach every stage" {
	need strace
	export ASAN_OPTIONS=detect_leaks=0
	awk -v type=sample -v seed=1 -f "$TOP/t/port/large.awk" | prof-fmt -t extbinary -o in
	strace -f -o calls prof-llvm merge --sample -j 2 in in -o two
	grep -q CLONE_THREAD calls
	strace -f -o calls prof-llvm merge --sample -j 1 in in -o one
	lacks "$(grep clone calls)" CLONE_THREAD
	cmp one two
	PROF_JOBS=1 strace -f -o calls prof-fmt -t text in -o text
	lacks "$(grep clone calls)" CLONE_THREAD
	PROF_JOBS=none run -2 prof-merge in
	contains "$output" "PROF_JOBS: expected a number from 1 to 1024, found 'none'"
}
