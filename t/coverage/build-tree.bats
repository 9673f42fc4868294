#!/usr/bin/env bats
# The common job: from a build tree to several reports of a project's own sources.

load ../lib/common

# A project with a header from outside it, built in gcc/ and in clang/, and run once in each.
setup_file() {
	command -v gcc >/dev/null && command -v clang-22 >/dev/null || return 0
	cd "$BATS_FILE_TMPDIR" || return
	mkdir -p test/project/{src,test,gcc,clang} test/system
	echo 'static inline int one(void) { return 1; }' >test/system/one.h
	cd test/project || return
	printf '%s\n' '#include <one.h>' 'int pick(int n) {' 'if (n > 9)' 'return 9; // LCOV_EXCL_LINE' \
		'if (n > 1)' 'return 2;' 'return one();' '}' >src/pick.c
	printf '%s\n' 'int pick(int);' 'int main(int n, char **v) { return !pick(n); }' >test/main.c
	(cd gcc && gcc --coverage -I../../system ../src/pick.c ../test/main.c -o app && ./app)
	(cd clang && clang-22 -fprofile-instr-generate -fcoverage-mapping -I../../system \
		../src/pick.c ../test/main.c -o app && ./app)
}

setup() {
	need gcc clang-22
	cd "$BATS_FILE_TMPDIR/test/project" || return
	OUT=$BATS_TEST_TMPDIR
}

sources() {
	prof-fmt -t lcov | sed -n 's/^SF://p' | tr '\n' ' '
}

by_hand() {
	prof-parse --include '*.gcda' --include '*.profraw' "$1" | prof-cov "$1"
}

@test "-p finds the counters in a build tree, or above it" {
	for tree in gcc clang; do
		prof-cov -p $tree | same_as by_hand $tree
		prof-cov -p $tree/ $tree | same_as by_hand $tree
	done
	prof-cov -p clang clang/app | same_as by_hand clang
}

@test "a tree may hold the counters of both compilers" {
	by_hand gcc >"$OUT/gcc"
	by_hand clang >"$OUT/clang"
	prof-cov -p . | prof-merge | same_as prof-merge "$OUT/gcc" "$OUT/clang"
}

@test "with -p, an idle pipe on standard input is not read" {
	mkfifo "$OUT/idle"
	prof-cov -p gcc <>"$OUT/idle" | same_as by_hand gcc
}

@test "without -p, a tree is never searched, so no command works at a terminal and hangs in a script" {
	run -1 prof-cov gcc </dev/null
	contains "$output" "use: prof-cov -p gcc"
	need_script
	run -2 script -qec "prof-cov gcc" /dev/null </dev/null
	contains "$output" "expected counters on standard input, or -p gcc"
}

@test "a pipe is always read, however slow, and an empty one is an error" {
	{ sleep 3.5 && prof-parse -w 5 --include '*.gcda' gcc; } | prof-cov gcc 2>"$OUT/err" |
		prof-fmt -t lcov | grep -x DA:2,5
	contains "$(<"$OUT/err")" "use: prof-cov -p gcc"
	run -1 bash -c ': | prof-cov gcc'
	contains "$output" "as if its writer had failed; to read the counters in gcc, use: prof-cov -p gcc"
}

@test "a tree without counters is an error, and so is the empty file of a killed test" {
	cp clang/app "$OUT"
	run -1 prof-cov -p "$OUT"
	contains "$output" "it has no .gcda or .profraw files; run the tests first"
	cp clang/default.profraw "$OUT"
	: >"$OUT/killed.profraw"
	run -1 prof-cov -p "$OUT"
	contains "$output" "--allow-empty"
	prof-cov -p "$OUT" --allow-empty | same_as by_hand clang
	prof-cov -p "$OUT" --failure-mode all | same_as by_hand clang
}

@test "--root keeps the project's sources, names them from there, and obeys markers" {
	for options in '-p gcc' '-p clang' '-p clang --functions'; do
		# shellcheck disable=SC2086
		prof-cov $options -o "$OUT/cov"
		equal "$(prof-grep --root . "$OUT/cov" | sources)" "src/pick.c test/main.c "
		equal "$(prof-grep --root src "$OUT/cov" | sources)" "pick.c "
		lacks "$(prof-grep --root . "$OUT/cov" | prof-fmt -t lcov)" DA:4,
		contains "$(prof-grep --root . --no-exclusions "$OUT/cov" | prof-fmt -t lcov)" DA:4,0
	done
}

@test "a relative pattern does not see the directories above the root" {
	prof-cov -p gcc -o "$OUT/cov"
	for pattern in test '*/test/*' ./test "$PWD/test"; do
		equal "$(prof-grep --root . --exclude-path "$pattern" "$OUT/cov" | sources)" "src/pick.c "
		equal "$(prof-grep --root . "$OUT/cov" | prof-grep --exclude-path "$pattern" | sources)" "src/pick.c "
	done
}

@test "a filter copied from gcovr draws a warning" {
	prof-cov -p gcc -o "$OUT/cov"
	run -0 prof-grep --root . --exclude-path '.*/test/.*' "$OUT/cov"
	contains "$output" "it must be a shell pattern"
}

@test "reports and later selections find the sources from the build directory" {
	cd gcc
	prof-cov -p . | prof-grep --root .. --no-exclusions | prof-grep --exclusions -o "$OUT/cov"
	run -0 prof-fmt -t source -o - -o "$OUT/html/" -o "$OUT/c.xml" "$OUT/cov"
	contains "$output" "return one();"
	lacks "$output" warning
	contains "$(<"$OUT/c.xml")" "/test/project</source>"
}

@test "a root may be a link, or that of a container" {
	prof-cov -p gcc -o "$OUT/cov"
	ln -s "$PWD" "$OUT/link"
	equal "$(prof-grep --root "$OUT/link" "$OUT/cov" | sources)" "src/pick.c test/main.c "
	records '/gone/src/pick.c line 4 0 -' '/gone/src/pick.c line 5 1 -' '/usr/a.h line 1 1 -' |
		prof-grep --root /gone | grep -v ^- | is_records 'src/pick.c line 5 1 -'
	run -1 prof-grep --root clang "$OUT/cov"
	contains "$output" "no source of the coverage is in it"
}

@test "what lies in a build tree is not the project's own" {
	cd "$OUT"
	mkdir -p build/_deps in-source
	touch build/{CMakeCache.txt,_deps/a.c} in-source/{CMakeCache.txt,CMakeLists.txt,b.c}
	equal "$(records 'build/_deps/a.c line 1 1 -' 'in-source/b.c line 1 1 -' | prof-grep --root . | sources)" \
		"in-source/b.c "
	records 'build/_deps/a.c line 1 1 -' >cov
	run -1 prof-grep --root build cov
	contains "$output" "give the top of the project's sources"
}

@test "a patch goes with a root" {
	printf '%s\n' '--- a/src/pick.c' '+++ b/src/pick.c' '@@ -5,0 +6 @@' '+return 2;' >"$OUT/diff"
	for options in '-p gcc' '-p clang --functions'; do
		# shellcheck disable=SC2086
		prof-cov $options | prof-grep --root . --diff "$OUT/diff" -o "$OUT/cov"
		run -3 prof-fmt -t markdown --fail-under 50 "$OUT/cov"
		contains "$output" "atch"
		contains "$output" "(0 of 1)"
	done
}

@test "a report of sources says when their markers were not applied" {
	prof-cov -p gcc -o "$OUT/cov"
	for type in source html; do
		run -0 --separate-stderr prof-fmt -t $type "$OUT/cov"
		# shellcheck disable=SC2154
		contains "$stderr" "pick.c: line 4: an exclusion marker was not applied"
		run -0 --separate-stderr bash -c "prof-grep --exclusions '$OUT/cov' | prof-fmt -t lcov | prof-fmt -t $type"
		equal "$stderr" ""
	done
}

@test "--root leaves out the test programs of configure and of CMake among the sources" {
	mkdir -p obj CMakeFiles/3/CompilerIdC own
	touch a.c own/conftest.c {,obj/}config.log CMake{Cache,Lists}.txt CMakeFiles/3/CompilerIdC/id.c
	records "$PWD/"{a,own/conftest,conftest,obj/conftest,CMakeFiles/3/CompilerIdC/id}'.c line 1 0 -' |
		prof-grep --root . | prof-fmt -t lcov | grep ^SF | same_as printf '%s\n' SF:a.c SF:own/conftest.c
}

@test "a tree with clang's default.profraw, which each test replaces, draws a warning" {
	need clang-22
	mkdir tree && cd tree
	echo 'int main(void) { return 0; }' >a.c
	clang-22 -fprofile-instr-generate -fcoverage-mapping a.c -o a
	LLVM_PROFILE_FILE=default.profraw ./a
	run -0 prof-cov -p . -o cov.prof
	contains "$output" "it has only the last run"
	mv default.profraw 1.profraw
	run -0 prof-cov -p . -o cov.prof
	equal "$output" ""
}
