#!/usr/bin/env bats
# Paths that the tests of single filters do not reach: options in combination, and large inputs.

load ../lib/common

# as_llvm ARGUMENT...: prof-llvm prints what llvm-profdata 22 does.
as_llvm() {
	llvm-profdata-22 "$@" >theirs 2>/dev/null
	prof-llvm "$@" >ours 2>/dev/null
	[ -s ours ]
	diff theirs ours
}

@test "prof-llvm trims, folds and lays out contexts as llvm-profdata does" {
	need llvm-profdata-22
	set -- merge --sample --text "$DATA/sample/contexts.txt" --profile-summary-cold-count=100
	as_llvm "$@" --sample-trim-cold-context
	as_llvm "$@" --sample-merge-cold-context
	as_llvm "$@" --sample-merge-cold-context --sample-frame-depth-for-cold-context=2
	as_llvm "$@" --convert-sample-profile-layout=nest
	as_llvm "$@" --convert-sample-profile-layout=flat
}

@test "prof-llvm's --function matches the whole text of a context" {
	need llvm-profdata-22
	as_llvm merge --sample --text "$DATA/sample/contexts.txt" '--function=^h:7 @ f'
	equal "$(grep '^\[' ours)" '[h:7 @ f:3.1 @ g]:50:25'
}

@test "prof-llvm fits a size limit" {
	prof-llvm merge --sample --text "$DATA/sample/contexts.txt" -o whole
	prof-llvm merge --sample --text --output-size-limit=170 "$DATA/sample/contexts.txt" -o part
	[ "$(wc -c <whole)" -gt 170 ]
	[ "$(wc -c <part)" -le 170 ]
	contains "$(cat part)" '[main]:1000:1'
}

@test "show lists the symbols" {
	records 'f sample . 1 1:1' '- symbol never_ran' >in
	run -0 prof-fmt --symbol-list in
	contains "$output" never_ran
}

@test "the frames inlined into a shape that loses go with it" {
	local one=h0000000000000001 two=h0000000000000002 leaf=h0000000000000009
	records "f sample+probe . 10 1:5 cfg:$one" "f sample+probe 2:cold 5 1:5 cfg:$one,$leaf" \
		"f sample+probe . 90 1:50 cfg:$two" "f sample+probe 3:hot 40 1:40 cfg:$two,$leaf" >in
	run -0 --separate-stderr prof-fmt -t text in
	contains "$output" 'hot:40'
	lacks "$output" cold
	run -0 --separate-stderr prof-fmt -t text --first in
	contains "$output" 'cold:5'
	lacks "$output" hot
}

@test "prof-trim-cold passes a large profile down a pipe as it writes it to a file" {
	awk 'BEGIN {
		for (name = "x"; length(name) < 4000;) name = name name
		for (i = 100000; i < 126000; i++) print "f" i name, "sample . 7 1:7"
	}' >large
	prof-trim-cold --cold-count 1 large -o direct
	prof-trim-cold --cold-count 1 large | cmp - direct
	TMPDIR=/nonexistent prof-trim-cold --cold-count 1 large | cmp - direct
	equal "$(grep -c '^f' direct)" 26000
}

@test "prof-parse adds up large inputs to the same bytes when it loads them ahead" {
	for shard in 1 2 3; do
		awk -v n="$shard" 'BEGIN {
			for (i = n; i < 20000; i++) print "function_" i, "ir h0000000000000001 -", i "," n
		}' >"$shard.prof"
		prof-fmt -t indexed -o "$shard.profdata" "$shard.prof"
	done
	prof-merge ./?.prof | sed '/^-/d' >expected
	prof-parse -j 2 ./?.profdata | prof-merge | sed '/^-/d' | cmp - expected
	prof-parse -j 1 ./?.profdata | prof-merge | sed '/^-/d' | cmp - expected
}

@test "indexed files that repeat functions add up, whatever else differs" {
	local hash=h0000000000000001 most=18446744073709551613
	records "a ir $hash - 1,2" "b ir $hash - 5" "big ir $hash - 1,$most" "c ir $hash - 7" >1.prof
	records "a ir $hash - 10,20" "b ir $hash - 5,5" "big ir $hash - 1,9" "d ir $hash - 3" >2.prof
	records "a ir $hash - 100,200" "big ir $hash - 1,$most" "c ir $hash - 1" >3.prof
	for shard in 1 2 3; do
		prof-fmt -t indexed -o "$shard.profdata" "$shard.prof" 2>/dev/null
	done
	prof-parse ./?.profdata 2>warnings | prof-merge 2>>warnings | sed '/^-/d' |
		is_records "a ir $hash 222 111,222" "b ir $hash 5 5" "b ir $hash 5 5,5" \
			"big ir $hash $most 3,$most" "c ir $hash 8 8" "d ir $hash 3 3"
	contains "$(cat warnings)" 'big: counter overflow'
	contains "$(cat warnings)" '2.profdata: b: function basic block count change'
}
