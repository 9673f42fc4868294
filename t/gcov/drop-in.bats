#!/usr/bin/env bats
# prof-gcov does what gcov and gcov-tool do.

load ../lib/common
load lib

# enter RELEASE: has its objects in all/, and their sources here.
enter() {
	cp "$GCOV_DATA"/{main,work}.c .
	copy_release "$1"
}

# link NAME: puts the program first on PATH by that name.
link() {
	mkdir -p bin
	ln -sf "$BUILD/prof-gcov" "bin/$1"
	PATH=$PWD/bin:$PATH
}

# outcome COMMAND...: what it prints and writes, with JSON in a canonical form.
outcome() {
	local file
	"$@" 2>/dev/null || return
	for file in *.gcov *.gcov.json.gz; do
		[ -e "$file" ] || continue
		echo "$file"
		case $file in
		*.gz) gzip -dc "$file" | jq -S '.files[].functions |= sort_by(.name)' ;;
		*) cat "$file" ;;
		esac
		rm "$file"
	done
}

# agree GCOV WORD...
agree() {
	outcome prof-gcov "${@:2}" >ours
	same_as outcome "$@" <ours
}

@test "listings and summaries are those of each release's own gcov" {
	for release in $(releases); do
		"$GCOV_DATA/list" "$release" prof-gcov | diff "$GCOV_DATA/$release/listings" - ||
			fail "$release differs"
	done
}

@test "a line with a block that did not run gets no star if the .gcno file says so, as for Ada" {
	enter gcc12
	cp 2/work.gcda all
	prof-gcov -t all/work.gcda >starred
	grep -q '[0-9]\*:' starred
	# The flag follows the directory, whose length is at offset 16.
	poke all/work.gcno $((20 + $(od -An -tu1 -j16 -N1 all/work.gcno))) '\0'
	prof-gcov -t all/work.gcda | diff <(sed 's/\([0-9][0-9]*\)\*:/ \1:/' starred) -
}

@test "templates, lambdas and exceptions are shown as gcov shows them" {
	need g++-12 gcov-12 jq c++filt
	# More than 16 instances, so that gcov's sort does not keep their order.
	cat >a.h <<-'EOF'
		template <int N> int down(int x) {
			if (x == N) throw x;
			return down<N - 1>(x) + 1;
		}
		template <> inline int down<0>(int) { return 0; }
	EOF
	cat >a.cc <<-'EOF'
		#include "a.h"
		int other();
		int main() {
			auto twice = [](int x) {
				return 2 * x;
			};
			for (int i = 0; i < 3000; i++)
				try { down<40>(twice(i)); } catch (int) {
				} catch (...) {
					return 1;
				}
			return other();
		}
	EOF
	printf '#include "./a.h"\nint other() { return down<2>(9) - 2; }\n' >b.cc
	g++-12 --coverage -c a.cc b.cc && g++-12 --coverage a.o b.o -o a && ./a
	agree gcov-12 -abfmu a.cc
	agree gcov-12 -bcHx a.o b.o
	agree gcov-12 -kqawt b.cc
	agree gcov-12 -bjp ./a.gcda "$PWD/b.gcda"
}

@test "so are conditions, and functions that are filtered" {
	need gcov-16 jq
	enter gcc16
	agree gcov-16 -gf all/work.gcda
	agree gcov-16 -abg all/work.gcda
	agree gcov-16 --json --branch-prob --condition all/work.gcda all/main.gcda
	agree gcov-16 -b --include=. --exclude=main all/work.gcda all/main.gcda
}

@test "llvm-cov's command gcov leads here, and -i is text for clang" {
	need llvm-cov-22
	enter clang22
	outcome prof-llvm cov gcov -b -i all/main.gcda >ours
	same_as outcome llvm-cov-22 gcov -b -i all/main.gcda <ours
	mv all/main.gcda other
	prof-llvm cov gcov -t -gcda=other -o all main.c |
		same_as llvm-cov-22 gcov -t -gcda=other -o all main.c
	run -0 prof-llvm cov gcov --version
	contains "$output" 'LLVM version'
}

@test "JSON is of the files' own version, or of version 2 if conditions are asked for" {
	need jq
	for case in 'gcc9 -i 1' 'gcc13 -j 1' 'gcc14 -j 2' 'gcc12 -jg 2' 'gcc8 -j 1' 'clang22 -jg 2'; do
		read -r release options version <<<"$case"
		prof-gcov -t "$options" "$GCOV_DATA/$release/all/main.gcda" >out.json
		equal "$(jq -r .format_version out.json)" "$version"
		equal "$(jq '.files[0].functions[] | select(.name == "main").execution_count' out.json)" 3
		jq -e '.current_working_directory | startswith("/")' out.json
	done
}

@test "the version is that of the compiler which goes with the name" {
	link cross-gcov && link cross-gcov-13
	printf '#!/bin/sh\necho 14.2.1\n' >bin/cross-gcc && chmod +x bin/cross-gcc
	run -0 cross-gcov --version
	equal "${lines[0]}" 'cross-gcov (prof) 14.2.1'
	equal "${lines[1]}" 'JSON format version: 2'
	run -0 cross-gcov-13 -v
	equal "${lines[0]}" 'cross-gcov-13 (prof) 13.1.0'
	lacks "$output" JSON
}

@test "-j means -H under the name of an old gcov" {
	enter gcc9
	link gcov-9
	gcov-9 -tj all/work.o | same_as prof-gcov -tH all/work.o
}

@test "lcov and gcovr make one report of the objects of two compilers" {
	need lcov gcovr gcc-12 clang-22
	echo 'int main(void) { return 0; }' | tee a.c >b.c
	gcc-12 --coverage -c a.c && gcc-12 --coverage a.o -o a && ./a
	clang-22 --coverage -c b.c && clang-22 --coverage b.o -o b && ./b && ./b
	link gcov
	equal "$(lcov -q -c -d . -o - | grep '^DA' | sort | xargs)" 'DA:1,1 DA:1,2'
	equal "$(gcovr --csv | grep -c '^[ab]\.c,1,1,')" 2
}

@test "an object that never ran has no counts, and a missing source no lines" {
	enter gcc12
	rm all/main.gcda
	run -0 prof-gcov -t all/main.o
	contains "$output" '#####'
	contains "$output" ':Data:-'
	contains "$output" 'cannot open data file, assuming not executed'
	rm work.c
	run -0 prof-gcov all/work.o
	contains "$output" 'Cannot open source file work.c'
}

@test "a source that changed is pointed out" {
	enter gcc12
	touch -t 200001010000 all/work.gcno
	run -0 prof-gcov -t all/work.o
	contains "$output" ':Source is newer than graph'
}

@test "an object whose counters are stale or damaged fails, and is listed as never run" {
	enter gcc12
	mv all/work.gcda good
	prof-gcov -tb all/work.o | grep -v :Data: >unrun
	cp "$GCOV_DATA/gcc11/all/work.gcda" stale
	head -c 300 good >short
	cp good changed && poke changed 1976 '\x00' # the checksum of the last function
	for case in 'stale 5 stamp mismatch' 'short 4 record at offset 300: cut short' \
		'changed 5 profile mismatch'; do
		read -r file expected message <<<"$case"
		cp "$file" all/work.gcda
		run "-$expected" prof-gcov -b all/work.o
		contains "$output" "error: all/work.gcda: $message"
		grep -v :Data: work.c.gcov | diff unrun -
	done
}

@test "stale counters are only a warning where the release's gcov goes on" {
	enter gcc11
	cp "$GCOV_DATA/gcc12/all/work.gcda" all
	run -0 prof-gcov all/work.o
	contains "$output" 'warning: all/work.gcda: stamp mismatch'
	contains "$output" 'Lines executed:0.00%'
}

@test "an object without a usable .gcno file fails, and leaves the old listing alone" {
	enter gcc12
	echo old >work.c.gcov
	head -c 30 "$GCOV_DATA/gcc12/all/work.gcno" >all/work.gcno
	run -4 prof-gcov all/work.o all/main.o
	contains "$output" 'all/work.gcno: header at offset'
	contains "$output" "Creating 'main.c.gcov'"
	equal "$(<work.c.gcov)" old
	run -1 prof-gcov none.c
	contains "$output" 'none.gcno: cannot open notes file'
	run -0 prof-llvm cov gcov none.c
	equal "$output" 'error: none.gcno: cannot open notes file'
}

@test "nothing is left of a longer listing that was there before" {
	enter gcc12
	prof-gcov all/work.gcda && mv work.c.gcov fresh
	prof-gcov -a -b all/work.gcda && prof-gcov all/work.gcda
	cmp fresh work.c.gcov
}

@test "a listing that cannot be written fails" {
	enter gcc12
	mkdir main.c.gcov
	run -6 prof-gcov all/main.o
	contains "$output" "could not open output file 'main.c.gcov'"
}

@test "an object counts once, however it is named, and threads change nothing" {
	enter gcc15
	echo 'all/work.gcda all/main.o' >words
	PROF_JOBS=3 prof-gcov -tb all/work.c @words | same_as env PROF_JOBS=1 prof-gcov -tb @words
}

@test "an abbreviation may fit two names of one option" {
	enter gcc12
	prof-gcov -t --obj all work.c | same_as prof-gcov -t -o all work.c
}

@test "prime paths are refused by name" {
	for option in -e --prime-paths --prime-paths-lines=both --prime-paths-source; do
		run -1 prof-gcov "$option" a.c
		contains "$output" --prime-paths
		contains "$output" 'is not supported'
	done
}

@test "gcov-tool merges and scales trees" {
	enter gcc12
	link gcov-tool
	gcov-tool merge 1 2 3
	merge_trees sum 1 2 3
	same_counters merged_profile sum
	gcov-tool merge -w 2,1 1 2 --output weighted
	merge_trees expected -w 2,1 2
	same_counters weighted expected
	gcov-tool rewrite -s 2 1
	gcov-tool merge rewrite_profile 2 -o rewrite_profile
	same_counters rewrite_profile expected
	run -1 gcov-tool merge 1 none
	contains "$output" 'none: expected a directory'
	run -1 gcov-tool rewrite -n 100 1
	contains "$output" '--normalize is not supported'
}
