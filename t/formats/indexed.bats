#!/usr/bin/env bats
# Indexed profiles: reading every version, and writing 7 to 14.
# shellcheck disable=SC2154
load ../lib/common
load ../lib/instr

# sample VERSION: all that an indexed file of that version can hold, as canonical records.
sample() {
	local values='' bitmap=''
	[ "$1" -lt 3 ] || values=" sites:icall:2 sites:memop:1 icall:1:5:g icall:1:2:a.c:f memop:0:9:8"
	[ "$1" -lt 9 ] || records "- binary-id 0102030405"
	[ "$1" -lt 10 ] || records "- trace main,g weight:1 times:1"
	[ "$1" -lt 11 ] || bitmap=" bitmap:a50100"
	if [ "$1" -ge 12 ]; then
		records "- vtable _ZTV1A"
		values="${values/ icall/ sites:vtable:1 icall} vtable:0:3:_ZTV1A"
	fi
	records "a.c:f fe $H1 4294967303 4294967303,3$bitmap" "g fe $H1 0 0"
	[ "$1" -lt 2 ] || records "g fe $H2 6 5,6"
	records "main fe $H2 9 1,9,4$values"
}

@test "versions 1 to 13 are read" {
	need python3
	for version in {1..13}; do
		sample "$version" | forge indexed "$version" >file
		contents file | diff - <(sample "$version")
		equal "$(version_of file)" "$version"
	done
}

@test "llvm-profdata reads the forged files alike" {
	need python3 llvm-profdata-22
	for version in {1..13}; do
		sample "$version" | forge indexed "$version" >file
		prof-llvm show --all-functions --counts --ic-targets --memop-sizes file |
			same_as llvm-profdata-22 show --all-functions --counts --ic-targets --memop-sizes file
	done
}

@test "versions 7 to 14 are written, also to a pipe" {
	for version in {7..14}; do
		sample "$version" | prof-fmt -t indexed --indexed-version "$version" -o file
		sample "$version" | prof-fmt -t indexed --indexed-version "$version" | cmp - file
		equal "$(version_of file)" "$version"
		contents - <file | diff - <(sample "$version")
	done
	run -2 prof-fmt -t indexed --indexed-version 6
	run -2 prof-fmt -t indexed --indexed-version 15
}

@test "llvm-profdata reads every version written, and finds the same summary" {
	need llvm-profdata-22
	for version in {7..13}; do
		sample "$version" | prof-fmt -t indexed --indexed-version "$version" -o ours
		llvm-profdata-22 merge --keep-vtable-symbols ours -o theirs
		contents theirs | diff - <(sample "$version")
		llvm-profdata-22 show --detailed-summary ours |
			same_as llvm-profdata-22 show --detailed-summary theirs
	done
}

@test "each release reads what is written for it" {
	need llvm-profdata-{13,14,16,19,22}
	for pair in 13:7 14:7 16:9 19:12 22:13; do
		sample 7 | prof-fmt -t indexed --llvm "${pair%:*}" -o out
		equal "$(version_of out)" "${pair#*:}"
		run -0 "llvm-profdata-${pair%:*}" show out
		contains "$output" "Total functions: 4"
	done
}

@test "flags, pseudo counts and CS records survive" {
	for type in ir ir+entry ir+loop fe+byte ir+byte+entry-only; do
		records "f $type $H1 1 1" | prof-fmt -t indexed | contents | is_records "f $type $H1 1 1"
	done
	local all=("f cs $CS 7 7" "f ir $H1 3 3" "g ir $H1 0 0,0 pseudo:hot" "h ir $H1 0 0 pseudo:warm")
	records "${all[@]}" | prof-fmt -t indexed | contents | is_records "${all[@]}"
}

@test "--llvm overrides PROF_LLVM, which overrides the inputs" {
	records "- format ir llvm:22" "f ir $H1 1 1" >in
	PROF_LLVM=16 prof-fmt -t indexed -o out in
	equal "$(version_of out)" 9
	PROF_LLVM=16 prof-fmt -t indexed --llvm 19 -o out in
	equal "$(version_of out)" 12
	PROF_LLVM=new run -2 prof-fmt -t indexed -o out in
	run -1 prof-fmt -t indexed --llvm 9 -o out in
}

@test "a version that cannot hold something warns" {
	run -0 prof-fmt -t indexed --llvm 14 -o out <(sample 13)
	for part in bitmaps traces vtable; do
		contains "$output" $part
	done
	contents out | diff - <(sample 7)
}

@test "a site keeps its hottest 255 values, with a warning" {
	awk -v key="$H1" 'BEGIN {
		printf "f ir %s 1 1 sites:memop:1", key
		for (i = 1; i <= 300; i++) printf " memop:0:%d:%d", i, i
		print ""
	}' | prof-merge >in
	equal "$(functions <in | awk '{ print NF }')" 306
	run -0 prof-fmt -t indexed -o out in
	contains "$output" 255
	contents out | diff - <(functions <in | cut -f 1-261)
}

@test "the trace reservoir is a sample that does not depend on order" {
	for i in {1..30}; do records "- trace f$i,g" "f$i ir $H1 1 1"; done >in
	prof-fmt -t indexed --max-traces 5 -o out in
	sort -r in | prof-fmt -t indexed --max-traces 5 | cmp - out
	equal "$(contents out | grep -c '	trace	')" 5
	contents out | grep dropped | is_records "- traces-dropped . times:25"
}

@test "the stored summary leaves out functions that have a pseudo count" {
	records "f ir $H1 - 3,1" "g ir $H1 - 0,0,0 pseudo:hot" | prof-fmt -t indexed --llvm 22 -o out
	# The numbers of functions and of blocks follow the header's 9 words and the summary's 2.
	equal "$(od -An -tu1 -j 88 -N 9 out | awk '{ print $1, $9 }')" '1 2'
}
