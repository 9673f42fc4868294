#!/usr/bin/env bats
# GCC's counters under weights that are no whole numbers, and under decay.

load ../lib/common
load lib

# same_multiples A B: the files of A are those of B, and a trailer.
same_multiples() {
	cut_short 16 "$1/main.gcda" | cmp - "$2/main.gcda" && cut_short 16 "$1/work.gcda" | cmp - "$2/work.gcda"
}

# night TOTAL FACTOR TREE: lets the total decay, and adds a run.
night() {
	{ prof-scale -d -w "$2" "$1" && prof-parse "$3"; } | prof-merge -o "$1"
}

@test "a fraction goes in a field, and reports apply it" {
	build='build:B22*,00000001,00000001'
	records "a.gcda:1 gcov h0000000100000001 - 1,1001 $build" | prof-scale -w 0.5 | prof-scale -w 1/5 -o scaled
	is_records "a.gcda:1 gcov h0000000100000001 100 1,1001 $build billionths:100000000" <scaled
	run -0 prof-fmt -t top scaled
	contains "$output" $'\t101\ta.gcda:1'
	lacks "$output" warning
	run -1 prof-cov "$GCOV_DATA/gcc12/all" <scaled
	contains "$output" 'run prof-cov first'
}

@test "a tree has the smallest whole multiples that are in the ratio of the weights" {
	for release in gcc8 gcc10 gcc16 clang22; do
		from=$GCOV_DATA/$release
		prof-scale -w 0.37 "$from/1" | prof-fmt -t gcda -o alone
		same_multiples alone "$from/1"
		{ prof-scale -w 1/3 "$from/1" && prof-scale -w 0.5 "$from/2" && prof-parse "$from/3"; } |
			prof-fmt -t gcda -o weighted
		merge_trees whole -w "2,$from/1" -w "3,$from/2" -w "6,$from/3"
		same_multiples weighted whole
	done
}

@test "a tree keeps its weight when it is read again" {
	copy_release gcc12
	prof-scale -w 0.1 1 | prof-fmt -t gcda -o tenth
	prof-fmt -t top tenth | same_as prof-fmt -t top <(prof-scale -w 0.1 1)
	merge_trees sum tenth 2 tenth
	merge_trees whole -w 2,1 -w 10,2
	same_multiples sum whole
	# As when a program has added to it.
	poke tenth/main.gcda 24 '\x09'
	lacks "$(prof-parse tenth/main.gcda)" billionths
}

@test "a tree that is used as a total decays as a stream does, until it can hold no more" {
	copy_release gcc12
	cp -R 1 tree && prof-merge -o total 1
	for run in 2 3 1; do
		night total 0.5 $run
		{ prof-scale -d -w 0.5 tree && prof-parse $run; } | prof-fmt -t gcda -o tree
	done
	prof-fmt -t gcda -o expected total
	prof-fmt -t top tree | same_as prof-fmt -t top expected
	for _ in $(numbers 1 40); do
		run prof-fmt -t gcda -o tree <(prof-scale -d -w 0.5 tree) 1
		[ "$status" = 0 ] || break
	done
	equal "$status" 1
	contains "$output" 'keep a running total as a stream'
}

@test "--total gives a short and a long workload equal weight" {
	copy_release gcc12
	merge_trees long -w 1000,1
	{ prof-scale --total 777 long && prof-scale --total 777 1; } | prof-fmt -t gcda -o equal
	merge_trees whole -w 2000,1
	same_multiples equal whole
}

@test "a decaying total stops growing, and forgets what no longer runs" {
	copy_release gcc12
	prof-merge -o total 1
	for _ in $(numbers 1 40); do night total 0.5 2; done
	size=$(count_lines <total)
	night total 0.5 2
	equal "$(count_lines <total)" "$size"
	for _ in $(numbers 1 10); do prof-scale -d -w 0.1 -o total total; done
	prof-fmt -t gcda -o out total
	prof-parse out | awk '$2 == "gcov" { print $4 }' | sort -u | same_as echo 0
}

@test "after decay, the tree has the newest version of a function that changed" {
	copy_release gcc12
	cp -R 2 changed && poke changed/main.gcda 48 'AAAA'
	cp -R 2 moved && poke moved/main.gcda 44 'AAAA'
	for tree in changed moved; do
		prof-parse -w 100 1 | prof-merge -o total
		night total 0.5 $tree
		run -0 prof-fmt -t gcda -o "$tree.out" total
		equal "$output" ''
		equal "$(prof-parse "$tree.out/main.gcda" | grep -c '	gcov	h.*41414141')" 1
	done
	[ "$(prof-parse changed.out/main.gcda | awk '$2 == "gcov" { print $4; exit }')" -lt \
		"$(prof-parse moved.out/main.gcda | awk '$2 == "gcov" { print $4; exit }')" ]
}

@test "a sum-max that the file cannot hold comes with the option that makes up for it" {
	records '- gcov-file a.gcda build:B22*,00000001,00000001 runs:1 sum-max:42949672950' >in
	run -0 prof-fmt -t gcda -o out in
	contains "$output" '--param hot-bb-count-fraction=1000 '
}

@test "GCC accepts every scaled tree, and still uses its value profiles" {
	cat >a.c <<-'END'
		#include <stdlib.h>
		#include <string.h>
		volatile unsigned s;
		char to[64], from[64];
		__attribute__((noinline)) void work(unsigned n, unsigned d) {
			for (unsigned i = 0; i < n; i++) {
				if (i % 3 == 0) s += i % d;
				else if (i % 5 == 0) memcpy(to, from, d);
				else if (i < n) s += i / d;
				else abort();
			}
		}
		int main(int c, char **v) { work(atoi(v[1]), atoi(v[2])); return 0; }
	END
	for n in ${PROF_GCC_RELEASES-11 12 16}; do
		need "gcc-$n"
		rm -f a.gcda total
		for run in '1001 7' '333 7' '47 8'; do
			"gcc-$n" -O2 -fprofile-generate -c a.c && "gcc-$n" -fprofile-generate a.o -o a
			# shellcheck disable=SC2086 # two arguments
			./a $run
			prof-parse a.gcda -o today && rm a.gcda
			if [ -e total ]; then night total 0.9 today; else cp today total; fi
		done
		for scale in '-w 1' '-w 0.5' '-d -w 0.01' '--total 100'; do
			# shellcheck disable=SC2086 # several words
			prof-scale $scale total | prof-fmt -t gcda -o .
			"gcc-$n" -O2 -fprofile-use -Werror -fopt-info-optimized=done -c a.c
			grep -q 'div/mod by constant 7' 'done'
			rm 'done'
		done
	done
}
