#!/usr/bin/env bats
load ../lib/common
load ../cluster/inputs

PATH=$CLUSTER:$PATH

setup() {
	need parallel
	cd "$BATS_TEST_TMPDIR" || return
	export PARALLEL_HOME=$PWD/.parallel
	unset PARALLEL
}

# stand_in NAME SCRIPT: puts a program of that name first on the PATH.
stand_in() {
	mkdir -p bin
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
}

@test "instrumentation profiles sum to one machine's bytes, in batches of any size" {
	instr
	for files in 1 3 200; do
		prof-parallel -S : -n "$files" -o sum instr
		is_sum_of sum instr
	done
	grep -q $'^größe\tir\th0000000000000001\t35\t15,35\t' sum
	grep -q $'^caller\t.*\ticall:0:5:only3$' sum
}

@test "sample profiles do too, and MD5s find their names in other batches" {
	sample
	prof-parallel -n 1 sample >sum
	is_sum_of sum sample
	grep -q $'^f7\tsample\t\\.\t80\t1:60\thead:20\t' sum
	lacks "$(<sum)" %h
}

@test "weights and lists are prof-parse's" {
	sample
	echo 3,sample/1.afdo >list
	prof-parallel -n 1 -o sum -- -f list -w 10,sample/2.afdo
	grep -q $'^f7\tsample\t\\.\t153\t' sum
}

@test "a bad input fails the whole, and leaves the output alone" {
	instr
	head -c 200 instr/clang22.profraw >instr/cut.profraw
	echo before >sum
	run -1 prof-parallel -n 2 -o sum instr
	contains "$output" instr/cut.profraw
	equal "$(<sum)" before
}

@test "-p reaches each prof-parse" {
	instr
	head -c 200 instr/clang22.profraw >cut.profraw
	run -0 prof-parallel -n 5 -p '--failure-mode warn' -o sum instr cut.profraw
	contains "$output" cut.profraw
	is_sum_of sum instr
}

@test "a job that is lost without a byte of output fails the whole" {
	sample
	stand_in parallel 'cat >/dev/null; prof-parse sample/1.afdo; exit 1'
	run -1 prof-parallel -o sum sample
	contains "$output" 'the stream is incomplete'
	[ ! -e sum ]
}

@test "a missing input is an error, and misuse is another" {
	run -1 prof-parallel -o sum absent
	contains "$output" 'absent: No such file'
	[ ! -e sum ]
	run -2 prof-parallel
	run -2 prof-parallel -n 0 .
	run -2 prof-parallel -x .
}
