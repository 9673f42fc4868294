#!/usr/bin/env bats
# The set operations of prof-diff, and what llvm-cov and clang make of them.

load ../lib/common

H=h000000000000000
R=$DATA/report
COMPARED='- format fe flag:compared'

# covered NAME ARGUMENT...: the stream of one run of branches.c.
covered() {
	[ -x prog ] || clang-22 -fprofile-instr-generate -fcoverage-mapping "$R"/branches.c -o prog
	LLVM_PROFILE_FILE=$1.profraw ./prog "${@:2}"
	prof-parse "$1.profraw" >"$1"
}

# What llvm-cov shows for a stream: the entries of odd, even and pick, then the if and the else.
regions() {
	prof-fmt -t indexed -o out.profdata
	llvm-cov-22 show prog -instr-profile=out.profdata 2>&1 |
		awk -F ' *[|] *' '/warning/; $1 ~ /^ *(4|9|14|16|18)$/ { print $2 }' | xargs
}

# Values of equal count may come in any order.
words() {
	awk '{ for (i = 2; i <= NF; i++) print $1, $3, $i }' | sort
}

@test "counters, targets and bitmaps are combined one by one" {
	records "f fe ${H}1 - 9,2,4 bitmap:0e sites:icall:1 icall:0:5:x icall:0:4:y" "g fe ${H}1 - 3" >a
	records "f fe ${H}1 - 3,5,0 bitmap:03 sites:icall:1 icall:0:2:y icall:0:1:z" "h fe ${H}1 - 1" >b
	prof-diff --subtract a b | is_records "$COMPARED" \
		"f fe ${H}1 6 6,0,4 bitmap:0c sites:icall:1 icall:0:5:x icall:0:2:y" "g fe ${H}1 3 3"
	prof-diff --intersect a b | is_records "$COMPARED" \
		"f fe ${H}1 3 3,2,0 bitmap:02 sites:icall:1 icall:0:2:y"
	prof-diff --only a b | is_records "$COMPARED" \
		"f fe ${H}1 4 0,0,4 bitmap:0c sites:icall:1 icall:0:5:x" "g fe ${H}1 3 3"
}

@test "a stale function is left whole, with a warning" {
	run -0 prof-diff --subtract <(records "f ir ${H}1 - 5") <(records "f ir ${H}2 - 5")
	contains "$output" 'f: stale'
	contains "$output" "$(records "f ir ${H}1 5 5")"
}

@test "frames keep their totals in step" {
	records 'm sample . 100 1:10,2:10 head:4 call:2:10:g' 'm sample 3:f 60 1:30' 'm sample 4:e 20 1:20' >a
	records 'm sample . 50 1:5 head:1' 'm sample 3:f 40 1:20' >b
	prof-diff --subtract a b | is_records 'm sample . 50 1:5,2:10 head:3 call:2:10:g' \
		'm sample 3:f 20 1:10' 'm sample 4:e 20 1:20'
	prof-diff --intersect a b | same_as prof-merge b
	prof-diff --only a b | is_records 'm sample . 30 1:0,2:10 call:2:10:g' \
		'm sample 3:f 0 1:0' 'm sample 4:e 20 1:20'
}

@test "--subtract undoes a merge of counters, traces or heap blocks" {
	for pair in report/{ir,temporal}-N.profraw heap/heap22-N.memprofraw; do
		for n in 1 2; do
			prof-parse --binary "$DATA"/heap/heap22-prog.elf "$DATA/${pair/N/$n}" | prof-merge >$n
		done
		prof-merge 1 2 | prof-diff --subtract - 2 | words | diff - <(words <./1)
		prof-diff --intersect 1 1 | diff - 1
	done
}

@test "--subtract undoes a merge of samples, but for what it leaves at 0" {
	prof-parse "$R"/line-1.proftext >a
	prof-parse "$R"/line-2.proftext >b
	prof-merge a b | prof-diff --subtract - b | prof-fmt -t folded | same_as prof-fmt -t folded a
	prof-diff --only a a | awk '$4 > 0' | is_records
}

@test "heap contexts are sets of stacks" {
	records 'f mem ^1:f,^2:main 8 1,8,0,0' 'f mem ^1:f,^3:main 16 1,16,0,0' >a
	records 'f mem ^1:f,^2:main 99 1,99,0,0' >b
	prof-diff --intersect a b | is_records 'f mem ^1:f,^2:main 8 1,8,0,0 times:1'
	prof-diff --only a b | is_records 'f mem ^1:f,^3:main 16 1,16,0,0 times:1'
}

@test "in llvm-cov, taking a run out of a sum is exact in every region" {
	need clang-22 llvm-cov-22
	covered a 1 2 4
	covered b 1 3 5 6
	equal "$(prof-merge a b | prof-diff --subtract - b | regions)" '1 2 3 1 2'
}

@test "counters from which wrong counts would be derived reach no compiler and no coverage" {
	need clang-22
	covered odds 1 3
	covered evens 2 4 6
	for operation in subtract intersect only; do
		prof-diff --$operation odds evens -o result
		run -1 prof-fmt -t indexed -o out.profdata result
		contains "$output" 'come from a set operation'
		run -1 prof-cov prog <result
		contains "$output" 'run prof-cov on each profile'
		run -0 prof-fmt -t top result
	done
}

@test "a result in which each function is all or nothing is exact" {
	records "f ir ${H}1 - 5,2" "g ir ${H}1 - 3,1" >a
	records "f ir ${H}1 - 0,0" "g ir ${H}1 - 3,1" >b
	prof-diff --only a b | is_records "f ir ${H}1 5 5,2" "g ir ${H}1 0 0,0"
}

@test "lines of one frame with different suffixes count as their sum" {
	records 'f sample . 100 -' 'f sample 1:g 100 1:100' >whole
	records 'f sample+partial . 10 1:1' 'f sample+partial 1:g 9 1:9' >partial
	prof-merge whole partial >both
	prof-diff --subtract both partial |
		is_records 'f sample+partial . 100 1:0' 'f sample+partial 1:g 100 1:100'
	prof-diff --subtract <(prof-scale -w 2 whole) both |
		is_records 'f sample . 91 -' 'f sample 1:g 91 1:91'
	equal "$(prof-diff both whole | awk '$7 == "f" { print $5 }')" 1
}
