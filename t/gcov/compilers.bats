#!/usr/bin/env bats
# The compilers' own proof. To try another release, put gcc-N, g++-N and gcov-N on PATH, and set
# PROF_GCC_RELEASES and PROF_GXX_RELEASES.

load ../lib/common
load lib

GCC_RELEASES=${PROF_GCC_RELEASES-11 12 16}
GXX_RELEASES=${PROF_GXX_RELEASES-11 12}

gcov_lines() {
	python3 "$BATS_TEST_DIRNAME/gcov-lines.py" "$@" |
		sed -E 's/([	,])0(\.[0-9]+:)/\13000000001\2/g; s/throw:0/throw:3000000001/g'
}

# optimize CC FOLDER: compiles with the counters of FOLDER, and leaves the objects in it.
optimize() {
	cp "$2"/*.gcda .
	$1 -O2 -fprofile-use -Werror -c main.c work.c
	mv main.o work.o "$2"
}

@test "-fprofile-use makes the same code of our sum as of libgcov's" {
	cp "$GCOV_DATA"/{main,work}.c .
	for n in $GCC_RELEASES; do
		need "gcc-$n"
		"gcc-$n" -O2 -fprofile-generate -c main.c work.c
		"gcc-$n" -fprofile-generate -no-pie main.o work.o -o program
		mkdir -p "$n"/{1,2,3,all}
		for run in 1 2 3; do
			rm -f ./*.gcda && ./program $run && mv ./*.gcda "$n/$run"
		done
		./program 1 && ./program 2 && ./program 3 && mv ./*.gcda "$n/all"
		merge_trees "$n/merged" "$n"/[123]
		for tree in 1 all merged; do
			optimize "gcc-$n" "$n/$tree"
		done
		cmp "$n/merged/main.o" "$n/all/main.o"
		cmp "$n/merged/work.o" "$n/all/work.o"
		run -1 cmp -s "$n/1/work.o" "$n/all/work.o"
	done
}

@test "a program goes on adding to a tree that we wrote" {
	need gcc-12 clang-22
	cp "$GCOV_DATA"/{main,work}.c .
	for cc in gcc-12 clang-22; do
		rm -f ./*.gcda
		$cc --coverage -c main.c work.c && $cc --coverage main.o work.o -o program
		./program 1
		prof-parse -w 5 ./*.gcda | prof-fmt -t gcda -o .
		run -0 ./program 2
		equal "$output" ''
		contains "$(prof-cov -p main.gcda main.gcno)" fn:6:main
	done
}

@test "the coverage of C is gcov's" {
	need python3
	cp "$GCOV_DATA"/{main,work}.c .
	for n in $GCC_RELEASES; do
		need "gcc-$n" "gcov-$n"
		rm -f ./*.gcda
		"gcc-$n" --coverage -c main.c work.c && "gcc-$n" --coverage main.o work.o -o program
		./program 2
		prof-parse ./*.gcda | prof-cov --bare ./*.gcno | same_as gcov_lines "gcov-$n" ./*.gcno
	done
}

@test "so is that of C++, plain and optimised, with and without the branches of exceptions" {
	need python3
	cp "$GCOV_DATA"/{shapes.h,shapes.cc,draw.cc} .
	for n in $GXX_RELEASES; do
		need "g++-$n" "gcov-$n"
		for level in -O0 -O2; do
			rm -f ./*.gcda
			"g++-$n" --coverage $level -c shapes.cc draw.cc
			"g++-$n" --coverage -static-libstdc++ shapes.o draw.o -o program
			./program
			prof-parse --include '*.gcda' . -o counters
			prof-cov --bare . <counters | tee all | same_as gcov_lines "gcov-$n" ./*.gcno
			prof-cov --bare --exclude-throw-branches . <counters | tee some |
				same_as gcov_lines --no-throws "gcov-$n" ./*.gcno
			run -1 cmp -s all some
		done
	done
}

@test "the examples of prof-gcc(7) and prof.mk's rules work with gcc" {
	need gcc make
	awk -f "$TOP/t/lib/examples.awk" "$TOP/man/prof-gcc.7" >examples.sh
	bash -ex examples.sh </dev/null 2>errors.txt || fail "$(tail errors.txt)"

	cp "$GCOV_DATA"/{main,work}.c "$TOP/filters/prof.mk" .
	sed 's/helper/second/' work.c | cat main.c - >app.c
	awk '/^CC = gcc/ { n++ } /^\.Ed/ { if (n > done) done = n } n > done { print >("make" n) }' \
		"$TOP/man/prof.mk.5"
	output=$(make -f make1 2>&1) || fail "$output"
	lacks "$output" warning
	contains "$(prof-parse app-gcda)" runs:2
	./app 1
	run -0 make -f make1
	lacks "$output" 'prof-parse'
	run -0 make -f make2
	grep -q '^FNDA:1,main$' tests.info
	make -f make1 prof-clean
	[ ! -e app-gcda ]
}
