#!/usr/bin/env bats
# Heap profiles in YAML and in indexed files.

load ../lib/common

M=$DATA/heap

canonical() {
	prof-parse "$@" | prof-remap --md5 | prof-merge | awk '$2 != "format"'
}

@test "what contexts do not imply gets fields and facts" {
	prof-parse "$M/odd.yaml" | prof-merge | is_records \
		'- format mem' \
		'- mem-call . owner:idle' \
		'- mem-call ^3.5:make owner:make callee:0:z callee:1:b callee:2:c callee:3:d callee:4:e' \
		'- mem-cold %h00000000000000ff' \
		'- mem-cold a!' \
		'- mem-cold a%20b' \
		'- mem-cold spare' \
		'- mem-data %h0000000000000007 accesses:60' \
		"- mem-data table accesses:5 at:0.9:a%20b/c's.h at:1.4:%" \
		'make mem ~4294967295.1234:make,^2:%hfedcba9876543210 16 1,16,300000,0 owner:make no-calls:1 times:1'
}

@test "a file made from raw profiles comes back as their contexts alone" {
	canonical --binary "$M/heap22-prog.elf" "$M"/heap22-[12].memprofraw >want
	canonical "$M/heap22-full.memprofdata" | cmp - want
	canonical "$M/heap22-full.yaml" | cmp - want
	equal "$(grep -c mem-call want)" 0
}

@test "versions 2, 3 and 4 read alike, and version 1 is refused" {
	canonical "$M/heap22-v4.yaml" >want
	for version in 2 3 4; do
		canonical "$M/heap22-v$version.memprofdata" | cmp - want
	done
	run -1 prof-parse "$M/heap19-v1.memprofdata"
	contains "$output" 'unsupported version: expected 2 to 4, found 1'
}

@test "show prints an indexed file as llvm-profdata did" {
	for file in v4 full; do
		prof-llvm show --memory "$M/heap22-$file.memprofdata" | cmp - "$M/heap22-$file.yaml"
	done
}

@test "everything survives file, stream, file" {
	for input in odd.yaml heap22-full.yaml heap22-v2.memprofdata; do
		canonical "$M/$input" >want
		for type in yaml indexed; do
			prof-parse "$M/$input" | prof-fmt -t $type | canonical | cmp - want
		done
	done
	canonical "$M/heap22-full.yaml" >want
	for version in 2 3 4; do
		prof-fmt -t indexed --heap-version $version want | canonical | cmp - want
	done
	prof-parse "$M/odd.yaml" | prof-fmt -t yaml | grep -q 'Function: make,'
}

@test "heap data shares a file with counters" {
	records 'main ir h0000000000000001 7 7,3' >counters
	prof-parse counters "$M/odd.yaml" | prof-fmt -t indexed -o both
	canonical counters "$M/odd.yaml" >want
	canonical both | cmp - want
}

@test "a layout that cannot hold everything warns" {
	prof-parse "$M/odd.yaml" >stream
	run -0 prof-fmt -t indexed --heap-version 3 -o out stream
	contains "$output" 'version 3 of the heap section cannot hold callees or data accesses'
	run -0 prof-fmt -t indexed --llvm 19 -o out stream
	contains "$output" 'version 3 of the heap section'
	run -1 prof-fmt -t indexed --llvm 16 -o out stream
	contains "$output" 'that takes LLVM 19'
	prof-parse "$M/heap22-full.yaml" | prof-fmt -t indexed --heap-schema brief | canonical >got
	canonical "$M/heap22-v4.yaml" | cmp - got
}

@test "merging an indexed file again keeps its version and schema" {
	prof-llvm merge --memprof-version=4 --memprof-full-schema "$M/odd.yaml" -o once
	prof-llvm merge once -o twice
	prof-parse once | prof-merge >compared
	prof-parse twice | prof-merge | same_as cat compared
}

@test "bad YAML is refused with its line" {
	refused() {
		printf -- '---\n%b\n' "$1" >bad.yaml
		run -1 prof-parse bad.yaml
		contains "$output" "$2"
	}
	refused '...' 'expected HeapProfileRecords or DataAccessProfiles'
	refused 'HeapProfileRecords:\n  - GUID: 12' "line 3: expected a function's name"
	refused 'HeapProfileRecords:\n  - GUID: f\n    Sites: []' "line 4: expected a key such as GUID"
	refused 'HeapProfileRecords:\n  - GUID: f\n      AllocSites: []' 'line 4: expected an entry in'
	refused 'HeapProfileRecords: [ {GUID: f' "expected ',' or '}'"
	refused 'HeapProfileRecords:\n  - CallSites: []' 'expected the key GUID'
	refused 'HeapProfileRecords: [{GUID: f, CallSites: [{Frames: []}]}]' 'a call stack of 1 to'
	refused 'HeapProfileRecords:\n  - GUID: "f' 'line 3: expected a closing quote'
}

@test "llvm-profdata reads from our files what it reads from its own" {
	need llvm-profdata-22
	for layout in 2 3 4 '4 --memprof-full-schema'; do
		for tool in llvm-profdata-22 prof-llvm; do
			# shellcheck disable=SC2086
			$tool merge --memprof-version=$layout "$M/odd.yaml" -o $tool.out
			llvm-profdata-22 show --memory $tool.out | sort >$tool.txt
		done
		cmp llvm-profdata-22.txt prof-llvm.txt
		llvm-profdata-22 show --memory llvm-profdata-22.out >theirs
		prof-llvm show --memory llvm-profdata-22.out | cmp - theirs
	done
}

@test "clang marks the same allocations cold from our file as from llvm-profdata's" {
	need clang++-22 llvm-profdata-22
	marks() {
		clang++-22 -O1 -gmlt -fdebug-info-for-profiling -fno-optimize-sibling-calls \
			-fmemory-profile-use="$1" -mllvm -memprof-ave-lifetime-cold-threshold=1 \
			-S -emit-llvm "$M/heap.cpp" -o -
	}
	llvm-profdata-22 merge --profiled-binary="$M/heap22-prog.elf" "$M/heap22-2.memprofraw" -o theirs
	marks theirs >want.ll
	grep -q '"cold"' want.ll
	prof-parse --binary "$M/heap22-prog.elf" "$M/heap22-2.memprofraw" >stream
	for version in 2 3 4; do
		prof-fmt -t indexed --heap-version $version stream -o ours
		marks ours | cmp - want.ll
	done
	prof-scale -w 0.3 stream | prof-fmt -t indexed -o ours
	marks ours | cmp - want.ll
}

@test "random hotness follows its seed" {
	for out in a b; do
		run -0 prof-llvm merge --memprof-random-hotness --memprof-random-hotness-seed=7 \
			"$M/heap22-v4.yaml" -o $out
		contains "$output" 'random hotness seed = 7'
	done
	cmp a b
	equal "$(prof-parse a | awk '$2 == "mem" { print $5 }' | cut -d, -f3- | sort -u | xargs)" \
		'0,18446744073709551615 18446744073709551615,0'
}
