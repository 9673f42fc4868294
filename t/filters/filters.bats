#!/usr/bin/env bats
# What every filter does alike.
# shellcheck disable=SC2154,SC2086
load ../lib/common
load ../lib/instr

STREAM_FILTERS=(prof-merge 'prof-grep f' 'prof-remap --md5' 'prof-scale -w 2' 'prof-fmt -t text')

@test "--help and --version succeed, and misuse has status 2" {
	for name in parse merge fmt grep remap scale; do
		run -0 --separate-stderr "prof-$name" --help
		contains "$output" "usage: prof-$name"
		run -0 "prof-$name" --version
		contains "$output" "prof-$name (prof) "
		run -2 --separate-stderr "prof-$name" --no-such-option
		contains "$stderr" "prof-$name: "
		contains "$stderr" no-such-option
		contains "$output" "failed	prof-$name"
		run -2 "prof-$name" -o
	done
}

@test "operands, standard input, - and -o are alike, and the output may be an input" {
	for filter in "${STREAM_FILTERS[@]}"; do
		marked "f ir $H1 3 3,1" >in
		$filter in >expected
		$filter <in | cmp - expected
		$filter - <in | cmp - expected
		$filter -o in in
		cmp in expected
	done
}

@test "a failure leaves the old output, and no temporary file" {
	marked "f ir $H1 3 3,1" "f ir $H1 3 3,x" >bad
	mkdir out
	echo old >out/file
	for filter in "${STREAM_FILTERS[@]}"; do
		run -1 $filter -o out/file bad
		contains "$output" "bad: line 3"
		run -1 $filter -o out/file missing
		contains "$output" "missing: No such file or directory"
		equal "$(ls -A out) $(cat out/file)" "file old"
	done
}

@test "a FIFO is written in place" {
	mkfifo fifo
	cat fifo >got &
	records "f ir $H1 3 3" | prof-merge -o fifo
	wait $!
	[ -p fifo ]
	is_records "f ir $H1 3 3" <got
}

@test "an output that cannot be written is an error" {
	marked "f ir $H1 3 3" >in
	for filter in "${STREAM_FILTERS[@]}" prof-parse; do
		run -1 $filter -o no/such/folder in
		contains "$output" no/such/folder
		run -1 sh -c "$filter in >&-"
	done
}

@test "a closed pipe ends a filter quietly" {
	awk -v key="$H1" 'BEGIN { for (i = 0; i < 100000; i++) print "f" i, "ir", key, 1, 1 }' >in
	for filter in "${STREAM_FILTERS[@]}"; do
		{ $filter in 2>errors || true; } | head -n 1 >first
		[ -s first ]
		equal "$(cat errors)" ""
	done
}

@test "binary output to a terminal is refused" {
	need_script
	marked "f ir $H1 3 3" >in
	run -1 script -qec 'prof-fmt -t indexed in' /dev/null
	contains "$output" terminal
}
