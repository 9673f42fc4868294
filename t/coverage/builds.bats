#!/usr/bin/env bats
# Which build made these counters? Programs with coverage maps.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

# build PROGRAM WORD...: compiles and links with a build id, into the directory b.
build() {
	need clang-22
	mkdir -p b
	clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=. \
		-Wl,--build-id "${@:2}" -o "b/$1"
}

# launch PROGRAM ARGUMENT...: leaves runs/PROGRAM.profraw.
launch() {
	LLVM_PROFILE_FILE=runs/$1.profraw "b/$1" "${@:2}"
}

# counts SOURCE: LINE:COUNT for each of its lines on standard input.
counts() {
	awk -v source="$1" '$1 == source && $2 == "line" { print $3 ":" $4 }' | xargs
}

# Two builds of a.c whose main has one hash. Line 5 is only in b/test, and line 7 only in b/prod.
twins() {
	printf '%s\n' 'int main(int n, char **v)' '{' 'if (n > 1) {' '#ifdef TESTING' 'n += 0;' '#else' 'n *= 2;' \
		'#endif' '}' 'return 0;' '}' >a.c
	build prod a.c "$@"
	build test -DTESTING a.c "$@"
}

@test "of two builds, the one that ran gets the counters, however the stream is ordered" {
	twins
	launch test x
	clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=. -c a.c -o b/a.o
	for stage in cat prof-merge 'sort -r'; do
		prof-parse runs | $stage | prof-cov b 2>warnings >lines
		equal "$(counts a.c <lines)" '2:1 3:1 4:1 5:1 9:1 10:1 11:1'
		[ ! -s warnings ]
	done
}

@test "when both ran, each gets its own" {
	twins
	launch test x
	launch prod
	expected='2:2 3:2 4:1 5:1 7:0 8:0 9:1 10:2 11:2'
	equal "$(prof-parse runs | prof-cov b | counts a.c)" "$expected"
	equal "$(prof-cov -p runs b | counts a.c)" "$expected"
	prof-cov --by-input runs b >lines
	equal "$(counts a.c <lines)" "$expected"
	grep '^a.c	line	5	' lines | is_records 'a.c line 5 1 - by:1:runs/test.profraw'
}

@test "counters that either build may have made are refused, unless it makes no difference" {
	twins
	launch test x
	launch prod
	prof-merge runs -o sum
	run -1 prof-cov -p sum b
	contains "$output" 'b/prod: main: the profile does not say which'
	contains "$output" 'raw profiles to -p'

	rm -r runs
	launch test
	launch prod
	contains "$(prof-merge runs | prof-cov b)" fn:2:main

	rm -r runs
	twins -Wl,--build-id=none
	launch test x
	run -1 prof-cov -p runs b
	contains "$output" 'link with -Wl,--build-id'
}

@test "all versions of a function that ran count, even in a sum" {
	printf '%s\n' 'int main(int c, char **v)' '{' '#ifdef A' 'if (c)' 'c = 0;' '#else' 'while (c)' 'c--;' \
		'#endif' 'return c;' '}' >a.c
	build one -DA a.c
	build two a.c
	launch two
	run -0 --separate-stderr prof-cov -p runs b
	equal "$stderr" ''
	equal "$(counts a.c <<<"$output")" '2:1 7:2 8:1 9:1 10:1 11:1'
	launch one
	equal "$(prof-merge runs | prof-cov b | counts a.c)" '2:2 3:1 4:1 5:1 7:2 8:1 9:1 10:2 11:2'
}

@test "a mock's runs are not those of the real function" {
	echo 'int sense(void) { return 0; }' | tee mock.c >real.c
	echo 'int sense(void); int main(int n, char **v) { return n > 1 ? sense() : 0; }' >main.c
	build mocked main.c mock.c
	build real main.c real.c
	launch mocked x
	launch real
	prof-parse runs | prof-cov b >lines
	equal "$(counts mock.c <lines) $(counts real.c <lines) $(counts main.c <lines)" '1:1 1:0 1:2'
	prof-merge runs -o sum
	run -1 prof-cov -p sum b
	contains "$output" 'sense: the profile does not say which'
}

@test "a stale profile among fresh ones is named, by a hash or else by its build id" {
	for body in 'x > 1 ? x : 0' 'x + 1'; do
		rm -rf runs
		for version in old new; do
			[ $version = old ] && code=x || code=$body
			echo "int f(int x) { return $code; } int main(int c, char **v) { f(c); }" >a.c
			build a a.c
			LLVM_PROFILE_FILE=runs/$version.profraw b/a
		done
		for option in -p --by-input; do
			run -0 --separate-stderr prof-cov $option runs b
			contains "$stderr" 'warning: runs/old.profraw: '
			lacks "$stderr" new.profraw
		done
	done
}

@test "the counters of a library that was not given are named" {
	echo 'int in_library(void) { return 0; }' >b.c
	echo 'int in_library(void); int main(void) { return in_library(); }' >a.c
	build libb.so -shared -fPIC b.c
	build a a.c b/libb.so
	LLVM_PROFILE_FILE=runs/%m.profraw b/a
	run -0 --separate-stderr prof-cov -p runs b/a
	contains "$stderr" 'in_library: it ran, but no object has it'
	run -0 --separate-stderr prof-cov -p runs b
	equal "$stderr" ''
}

@test "the counters of another build are left out, and refused if there are no others" {
	twins
	launch test x
	run -1 prof-cov -p runs b/prod
	contains "$output" 'runs/test.profraw: it is of another build'
	contains "$output" --any-build
	contains "$(prof-cov --any-build -p runs b/prod)" fn:1:main

	launch prod
	for option in -p --by-input; do
		run -0 --separate-stderr prof-cov $option runs b/prod
		equal "$(counts a.c <<<"$output")" '2:1 3:1 7:0 8:0 9:0 10:1 11:1'
		contains "$stderr" 'runs/test.profraw: it is of another build'
	done
	prof-merge runs -o sum
	run -1 prof-cov -p sum b/prod
	contains "$output" 'a run of another build'
}

@test "a build that only has more functions is another build" {
	twins
	echo 'void helper(void) {}' >helper.c
	build test -DTESTING a.c helper.c
	launch test x
	run -1 prof-cov -p runs b/prod
	contains "$output" 'it is of another build'
}

@test "another program's runs of the same code count, but not those of its main" {
	echo 'int shared(void) { return 0; }' >shared.c
	for name in one two; do
		printf '%s\n' "int shared(void); int $name(void) { return shared(); }" \
			"int main(void) { return $name(); }" >$name.c
		build $name $name.c shared.c
		launch $name
	done
	prof-cov -p runs b/one >lines
	equal "$(counts shared.c <lines) $(counts one.c <lines)" '1:2 1:1 2:1'
	build shared.so -shared -fPIC shared.c
	build shared.o -c shared.c
	for object in shared.so shared.o; do
		equal "$(prof-merge runs | prof-cov b/$object | counts shared.c)" 1:2
	done
}

@test "mains of one hash stay apart in a job so large that prof-parse adds its programs" {
	need python3
	for name in one two; do
		echo 'int main(void) { return 0; }' >$name.c
		build $name $name.c
	done
	launch one
	python3 -c 'print("ballast fe h1 0 0" + ",0" * 1200000)' |
		python3 "$BATS_TEST_DIRNAME/../lib/forge.py" raw 10 >runs/ballast.profraw
	launch two
	prof-parse runs | prof-cov b >lines
	equal "$(counts one.c <lines) $(counts two.c <lines)" '1:1 1:1'
}

@test "without build ids, a raw profile's other functions show whose main ran" {
	for name in one two; do
		printf '%s\n' "void $name(void) {}" 'int main(void) { return 0; }' >$name.c
		build $name $name.c -Wl,--build-id=none
	done
	launch one
	prof-cov -p runs b >lines
	equal "$(counts one.c <lines) $(counts two.c <lines)" '1:0 2:1 1:0 2:0'
	launch two
	prof-parse runs | prof-cov b >lines
	equal "$(counts one.c <lines) $(counts two.c <lines)" '1:0 2:1 1:0 2:1'
}
