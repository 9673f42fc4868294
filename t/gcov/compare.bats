#!/usr/bin/env bats
# Comparing GCC's profiles of sources that have moved, and repairing them.

# shellcheck disable=SC2154 # run sets stderr
load ../lib/common
load lib

# train DIRECTORY TREE [LINE]: builds and runs a program there, with LINE at the top of its source.
train() {
	mkdir -p "$1"
	printf '%s\n' ${3+"$3"} 'volatile int s;' \
		'__attribute__((noinline)) static void work(int n) { while (n--) s++; }' \
		'int main(int c, char **v) { work(1000 * c); return 0; }' >"$1/a.c"
	gcc-12 -O2 -fprofile-generate -ftest-coverage -c "$PWD/$1/a.c" -o "$PWD/$1/a.o"
	gcc-12 -fprofile-generate "$1/a.o" -o "$1/a"
	GCOV_PREFIX=$2 GCOV_PREFIX_STRIP=$(pwd -P | tr -cd / | wc -c) "$1/a"
}

@test "a comment above a function loses none of its counts" {
	need gcc-12
	train src old
	train src new '/* a comment */'
	prof-diff --fail-lost 0 old new | is_records
	run -0 --separate-stderr prof-diff --subtract new old
	equal "$stderr" ''
	equal "$(awk '$2 == "gcov" { print $4 }' <<<"$output" | sort -u)" 0
	run -0 merge_trees sum old new
	contains "$output" 'on different lines in different runs'
	contains "$(prof-fmt -t top sum)" 200
}

@test "two checkouts of one source compare as equal" {
	need gcc-12
	train one runs1
	train two runs2
	prof-diff --fail-lost 0 runs1/one runs2/two | is_records
	prof-diff runs1 runs2 | is_records
	prof-parse --gcno one runs1 -o named1
	prof-parse --gcno two runs2 -o named2
	contains "$(cat named1)" name:work
	prof-diff named1 named2 | is_records
	prof-diff runs1 named2 | is_records
	contains "$(prof-overlap runs1 runs2)" 'overlap: 100.000%'
}

@test "the rules for moved files give the new tree, with or without names" {
	for from in 1 all; do
		for directory in src/ '#src#'; do
			rm -rf old new out && mkdir -p old/src new/lib
			cp "$GCOV_DATA/gcc12/$from"/* new/lib
			for file in new/lib/*; do cp "$file" "old/$directory${file##*/}"; done
			prof-diff --remap-rules rules old new
			run -0 prof-remap --map rules old -o repaired
			equal "$output" ''
			prof-fmt -t gcda -o out repaired
			same_counters out/lib new/lib
		done
	done
}

@test "--prefix moves a tree, and a new name for a function is refused" {
	prof-remap --prefix =sub "$GCOV_DATA/gcc12/1" | prof-fmt -t gcda -o out
	same_counters out/sub "$GCOV_DATA/gcc12/1"
	run -1 prof-remap --map <(echo square cube) "$GCOV_DATA/gcc12/all"
	contains "$output" 'square: GCC knows a function by its number'
}

@test "--subtract takes a run out of a sum, and other results give no tree" {
	copy_release gcc12
	prof-diff --subtract <(prof-parse 1 2 3) 3 | prof-fmt -t gcda -o out
	prof-fmt -t top out | same_as prof-fmt -t top 1 2
	contains "$(prof-parse out)" runs:2
	prof-diff --intersect 1 2 -o both
	run -1 prof-fmt -t gcda -o out both
	prof-diff --subtract <(prof-scale -w 2.5 1) 1 -o rounded
	run -1 prof-fmt -t gcda -o out rounded
}

@test "--gcno finds the notes of a flattened path, and needs a directory" {
	copy_release gcc12
	mkdir -p run/tmp && cp 1/work.gcda 'run/tmp/#home#me#work.gcda'
	contains "$(prof-parse --gcno all run)" name:square
	run -1 prof-parse --gcno missing run
	contains "$output" 'missing is not a directory'
}
