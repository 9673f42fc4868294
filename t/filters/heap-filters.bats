#!/usr/bin/env bats
# Heap records between prof-parse and prof-fmt.

load ../lib/common

BIG='grab mem ~1.2:grab,^3.4:load,^5.6:main 9000 3,9000,900000,6 times:1'
SMALL='node mem ^1.1:node,^7.8:main 32 1,16,0,500 times:2'

@test "blocks are a multiset" {
	records "$SMALL" "$BIG" 'node mem ^1.1:node,^7.8:main 16 1,16,0,500' \
		'node mem ^1.1:node,^7.8:main 16 1,16,1,500' | prof-merge | is_records "$BIG" \
		'node mem ^1.1:node,^7.8:main 16 1,16,1,500 times:1' \
		'node mem ^1.1:node,^7.8:main 48 1,16,0,500 times:3'
}

@test "a factor multiplies times, where the result is whole" {
	records "$SMALL" | prof-scale -w 1.5 |
		is_records 'node mem ^1.1:node,^7.8:main 48 1,16,0,500 times:3'
}

@test "any other factor goes into the block, and keeps its means" {
	records "$BIG" | prof-scale -w 2/3 |
		is_records 'grab mem ~1.2:grab,^3.4:load,^5.6:main 6000 2,6000,600000,4 times:1'
	records "$BIG" | prof-scale -w 0.01 |
		is_records 'grab mem ~1.2:grab,^3.4:load,^5.6:main 90 1,90,300000,2 times:1'
}

@test "a large weight is written as one block" {
	records "$SMALL" | prof-scale -w 500000 | prof-fmt -t yaml | prof-parse | grep -v format |
		is_records 'node mem ^1.1:node,^7.8:main 16000000 1000000,16000000,0,500000000 times:1'
}

@test "data accesses add and scale" {
	records '- mem-data table accesses:5 at:0.9:a.c' '- mem-data table accesses:7 at:0.9:a.c' |
		prof-scale -w 2 | prof-merge | is_records '- mem-data table accesses:24 at:0.9:a.c'
}

@test "a selection takes its call sites with it" {
	records "$BIG" "$SMALL" | prof-grep grab | prof-fmt -t yaml >out
	equal "$(awk '/GUID|Sites/ { print $NF }' out | xargs)" \
		'grab AllocSites: load AllocSites: CallSites: main CallSites:'
	lacks "$(cat out)" 'LineOffset: 7'
	records "$BIG" "$SMALL" | prof-grep --deep -v load | is_records "$SMALL"
}

@test "prof-trim-cold drops the contexts with few bytes" {
	records "$BIG" "$SMALL" | prof-trim-cold --cold-count 100 | is_records "$BIG"
	records "$BIG" "$SMALL" | prof-trim-cold --top 1 | is_records "$BIG"
}

@test "a name replaces its GUID when they meet" {
	records "$SMALL" | prof-remap --md5 --bare >hashed
	records "$SMALL" | cat hashed - | prof-merge |
		is_records 'node mem ^1.1:node,^7.8:main 64 1,16,0,500 times:4'
}
