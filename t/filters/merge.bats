#!/usr/bin/env bats
# prof-merge on instrumentation records.
# shellcheck disable=SC2154
load ../lib/common
load ../lib/instr

MD5_FOO=%h5cf8c24cdb18bdac

# many N: N functions, out of order.
many() {
	awk -v n="$1" -v key="$H1" 'BEGIN { for (i = 0; i < n; i++) print "f" i * 7919 % n, "ir", key, 1, 1 }'
}

@test "counters and values add; other hashes stay apart" {
	records "f ir $H2 1 1" "f ir $H1 2 1,2 sites:icall:1 icall:0:5:a icall:0:1:b" \
		"f ir $H1 20 10,20 sites:icall:1 icall:0:7:b icall:0:2:c" | prof-merge |
		is_records "f ir $H1 22 11,22 sites:icall:1 icall:0:8:b icall:0:5:a icall:0:2:c" "f ir $H2 1 1"
}

@test "counters saturate below the pseudo counts, with a warning" {
	records "f ir $H1 - 18446744073709551610,1" "f ir $H1 - 4,1" | prof-merge 2>errors |
		is_records "f ir $H1 $FULL $FULL,2"
	contains "$(cat errors)" "f: counter overflow"
}

@test "bitmaps OR; ids and x- fields are sets; traces are multisets" {
	records "f fe $H1 1 1 bitmap:0180 x-b:1" "f fe $H1 1 1 bitmap:1080 x-a:1 x-b:1" \
		"- binary-id ab" "- binary-id ab" "- trace f,g" "- trace f,g times:2" "- trace g,f" | prof-merge |
		is_records "- binary-id ab" "- trace f,g weight:1 times:3" "- trace g,f weight:1 times:1" \
			"f fe $H1 2 2 bitmap:1180 x-a:1 x-b:1"
}

@test "format records unite their flags and keep the newest toolchain" {
	records "- format ir llvm:19" "- format ir llvm:14 flag:temporal" | prof-merge |
		is_records "- format ir llvm:19 flag:temporal"
}

@test "each shape stays a line, with a warning" {
	for other in "1 1,1" "1 1 bitmap:01" "1 1 sites:icall:1" "1 1 sites:memop:1" "0 0 pseudo:hot"; do
		records "f ir $H1 1 1" "f ir $H1 $other" | sort >in
		prof-merge --bare in 2>errors | cmp - in
		contains "$(cat errors)" "mismatch"
	done
}

@test "--first keeps the first shape; prof-fmt keeps the hottest, and says so" {
	records "f ir $H1 1 1,1" "f ir $H1 90 90" "f ir $H1 2 2,2" >in
	prof-merge --first in | is_records "f ir $H1 3 3,3"
	prof-merge in >merged
	prof-fmt -t text merged 2>errors | contents | is_records "f ir $H1 90 90"
	contains "$(cat errors)" hottest
}

@test "types that cannot be mixed are an error" {
	for type in fe ir+entry ir+byte sample; do
		if [ $type = sample ]; then records "g sample . 1 1:1"; else records "g $type $H1 1 1"; fi >other
		run -1 prof-merge <(records "f ir $H1 1 1") other
		contains "$output" "cannot be mixed"
	done
}

@test "--first does not add counters that are placed differently, as LLVM would" {
	run -1 prof-merge --first <(records "f ir $H1 1 1" "f ir+entry $H1 2 2")
	contains "$output" "types ir and ir+entry cannot be mixed"
}

@test "--first never mixes counts with coverage bytes" {
	run -1 prof-merge --first <(records "f ir $H1 5 5" "f ir+byte $H1 1 1")
	contains "$output" "types ir and ir+byte cannot be mixed"
}

@test "sample types may be mixed if they differ only in what a compiler may assume" {
	records 'f sample . 1 1:1' 'f sample+partial . 2 1:2' | prof-merge | functions |
		is_records 'f sample . 1 1:1' 'f sample+partial . 2 1:2'
	run -1 prof-merge <(records 'f sample . 1 1:1' 'f sample+probe . 2 1:2')
	contains "$output" "types sample and sample+probe cannot be mixed"
}

@test "bitmaps of two lengths are two shapes" {
	records "f fe $H1 1 1 bitmap:01" "f fe $H1 1 1 bitmap:0102" >in
	prof-merge --bare in 2>errors | cmp - in
	contains "$(cat errors)" mismatch
}

@test "--sparse drops what never ran, after summing" {
	records "a ir $H1 0 0,0" "b ir $H1 0 0,0" "b ir $H1 1 0,1" "c ir $H1 0 0 bitmap:01" \
		"d ir $H1 0 0 pseudo:hot" | prof-merge --sparse |
		is_records "b ir $H1 1 0,1" "c ir $H1 0 0 bitmap:01" "d ir $H1 0 0 pseudo:hot"
}

@test "a name and its MD5 are one, and the real spelling wins" {
	records "$MD5_FOO ir $H1 1 1" "foo ir $H1 2 2" \
		"g ir $H1 1 1 sites:icall:1 icall:0:1:$MD5_FOO" "g ir $H1 1 1 sites:icall:1 icall:0:2:foo" |
		prof-merge | is_records "foo ir $H1 3 3" "g ir $H1 2 2 sites:icall:1 icall:0:3:foo"
}

@test "two spellings of a target make a sum, with or without a spill" {
	records "g ir $H1 1 1 sites:icall:1 icall:0:3:bar icall:0:2:foo icall:0:1:$MD5_FOO" >in
	many 2000 >filler
	for size in 1K 1G; do
		prof-merge -S $size in filler | grep ^g |
			is_records "g ir $H1 1 1 sites:icall:1 icall:0:3:foo icall:0:3:bar"
	done
}

@test "under -m or after a spill, that mix is refused" {
	marked "$MD5_FOO ir $H1 1 1" >hashed
	marked "foo ir $H1 2 2" >named
	run -1 prof-merge -m hashed named
	contains "$output" "prof-remap --md5"
	many 20000 >filler
	run -1 prof-merge -S 64K -o out hashed filler named
	contains "$output" "prof-remap --md5"
}

@test "-m merges canonical streams, and refuses others" {
	marked "a ir $H1 1 1" "c ir $H1 1 1" >one
	marked "b ir $H1 1 1" "c ir $H1 2 2" >two
	prof-merge -m one two | is_records "a ir $H1 1 1" "b ir $H1 1 1" "c ir $H1 3 3"
	marked "c ir $H1 1 1" "a ir $H1 1 1" >unsorted
	run -1 prof-merge -m one unsorted
	contains "$output" "unsorted: line 3"
}

@test "-m takes more streams than there are descriptors" {
	for i in {1..200}; do marked "f ir $H1 1 1" >"in$i"; done
	(ulimit -n 64 && prof-merge -m in*) | is_records "f ir $H1 200 200"
}

@test "-S spills to TMPDIR, with few descriptors, and cleans up" {
	many 50000 >in
	prof-merge in in >expected
	mkdir spill
	(ulimit -n 64 && TMPDIR=$PWD/spill prof-merge -S 64K in in) | cmp - expected
	equal "$(ls -A spill)" ""
	TMPDIR=$PWD/absent run -1 prof-merge -S 64K -o out in
	contains "$output" absent
}
