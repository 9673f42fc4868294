#!/usr/bin/env bats
# Directories as tests, and the list of the tests that ran a line or a patch.

load ../lib/common

write_source() {
	printf '%s\n' 'int main(int n, char **v) {' 'if (n == 1)' 'return 0;' 'if (n == 2)' 'return 0;' \
		'// a comment' 'return 1;' '}' >a.c
}

run_gcc_tests() {
	need gcc
	write_source
	mkdir build
	gcc --coverage a.c -o build/a
	GCOV_PREFIX=runs/one build/a
	GCOV_PREFIX='runs/t w o' GCOV_PREFIX_STRIP=99 build/a x
	GCOV_PREFIX=runs/both build/a
	GCOV_PREFIX=runs/both build/a x
}

@test "each tree of .gcda files is one test" {
	run_gcc_tests
	prof-cov --by-input runs build -o tests.prof
	awk '$3 == 2 { print $4, $6, $7, $8 }' tests.prof |
		same_as echo 4 by:2:runs/both by:1:runs/one by:1:runs/t%20w%20o
	prof-grep --tests --line a.c:5 tests.prof | same_as printf '%s\n' runs/both 'runs/t w o'
	prof-parse runs/*/ | prof-cov build | prof-fmt -t lcov | same_as prof-fmt -t lcov tests.prof
	prof-parse --by-input runs/*/ | prof-cov --by-input - build | same_as cat tests.prof
}

@test "a stale tree is an error, and so is the build tree itself" {
	run_gcc_tests
	echo 'int more(void) { return 0; }' >>a.c
	gcc --coverage a.c -o build/a
	run -1 prof-cov --by-input runs build
	contains "$output" "is of another build"
	run -2 prof-cov --by-input build/ build
	contains "$output" "GCOV_PREFIX"
}

@test "for clang, a subdirectory is one test however many processes it had" {
	need clang-22
	write_source
	clang-22 -fprofile-instr-generate -fcoverage-mapping a.c -o a
	LLVM_PROFILE_FILE=runs/both/1.profraw ./a
	LLVM_PROFILE_FILE=runs/both/deep/2.profraw ./a x
	LLVM_PROFILE_FILE=runs/one.profraw ./a
	prof-cov --by-input runs/ a | awk '$3 == 1 { print $(NF - 1), $NF }' |
		same_as echo by:2:runs/both by:1:runs/one.profraw
}

@test "--tests answers for a line, a range and a patch" {
	records 'src/a.c line 1 3 - by:1:x by:2:y' 'src/a.c line 2 1 - by:1:z' 'src/a.c line 4 0 -' \
		'b.c line 1 1 - by:1:w' >cov
	prof-grep --tests --line a.c:1 cov | same_as printf '%s\n' x y
	prof-grep --tests --line src/a.c:2:17: cov | same_as echo z
	prof-grep --tests --line a.c:2-9 --line b.c:1 cov | same_as printf '%s\n' w z
	printf '%s\n' '--- a/src/a.c' '+++ b/src/a.c' '@@ -2 +2 @@' -old +new >a.diff
	prof-grep --tests --diff a.diff cov | same_as echo z
	prof-grep --line a.c:2 cov | is_records 'src/a.c line 2 1 - by:1:z' '- selection lines'
}

@test "an empty answer says why" {
	records 'a.c line 1 3 - by:3:x' 'a.c line 4 0 -' 'b.c line 1 1 -' >cov
	run -0 prof-grep --tests --line a.c:4 cov
	equal "$output" "prof-grep: no test ran the selected lines"
	run -0 prof-grep --tests --line a.c:2 cov
	contains "$output" "none of the selected lines has code"
	run -1 prof-grep --tests --line c.c:1 cov
	contains "$output" "--line c.c:1: the coverage has no such source"
	run -1 prof-grep --tests --line b.c:1 cov
	contains "$output" "prof-cov --by-input"
	for place in a.c a.c:0 a.c:4-2 a.c:4- :4 a.c:4294967296; do
		run -2 prof-grep --line $place cov
	done
}

@test "logs beside the counters are passed over, but never a profile with another name" {
	run_gcc_tests
	prof-cov --by-input runs build -o clean.prof
	echo passed >runs/one/log.txt
	: >runs/both/stderr
	run -0 prof-cov --by-input runs build -o tests.prof
	contains "$output" "not profiles, such as runs/both/stderr"
	cmp clean.prof tests.prof
	prof-cov -p runs build | prof-fmt -t lcov | same_as prof-fmt -t lcov clean.prof
	cp 'runs/t w o/a.gcda' runs/one/saved
	run -1 prof-cov --by-input runs build
}

@test "a pattern in place of the directory of tests draws advice" {
	run_gcc_tests
	run -1 prof-cov --by-input runs/* build
	contains "$output" "one directory that holds all of those"
}

@test "--failure-mode passes over a test whose counters are damaged" {
	run_gcc_tests
	echo damaged >'runs/t w o/a.gcda'
	run -1 prof-cov --by-input runs build
	contains "$output" "runs/t w o/a.gcda"
	prof-cov --failure-mode all --by-input runs build | prof-grep --tests --line a.c:5 |
		same_as echo runs/both
}
