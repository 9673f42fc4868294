#!/usr/bin/env bats
# Address records in the stream, and in the filters that know no binary.

load ../lib/common

STORY=$DATA/recordings/story.data

@test "keys have one spelling, and records add only within a build and an event" {
	records '/a ip 00AB 1 -' '/a ip ab 2 -' '/a ip ab 4 - build-id:0F' '/a ip ab 8 - event:x' \
		'/a range 01-0A 1 -' '/a range 1-a 1 -' '/a stack 1,/c%2b+++0F@AB,02 1 -' \
		'/a stack 1,/c++++f@ab,2 1 -' '- lost samples times:2' '- lost samples' >in
	run -0 prof-merge in
	is_records '- lost samples times:3' '/a ip ab 3 -' '/a ip ab 4 - build-id:0f' \
		'/a ip ab 8 - event:x' '/a range 1-a 2 -' '/a stack 1,/c++++f@ab,2 2 -' <<<"$output"
	prof-parse in | prof-merge | same_as prof-merge in
}

@test "a bad key or column is refused" {
	for line in 'ip g 1 -' 'ip 1-2 1 -' 'ip 10000000000000000 1 -' 'range 1 1 -' 'ip 1 1 1' \
		'stack /b+1 1 -' 'stack 1,+2 1 -' 'stack 1,/b+2@abc 1 -' 'stack 1, 1 -'; do
		run -1 prof-merge <<<"/a $line"
		contains "$output" 'line 1: expected'
	done
}

@test "a sum that spills is in canonical order" {
	numbers 1 30000 | awk '{ printf "/a\tip\t%x\t1\t-\tevent:e%d\n", $1 % 9973, $1 % 2 }' >in
	prof-merge -S 256K in >sum
	same_as prof-merge in <sum
	grep -v '^#' sum | sort -c
}

@test "weights, scaling and totals multiply and add the counts" {
	prof-parse -w 2 "$STORY" | prof-merge | same_as prof-merge "$STORY" "$STORY"
	prof-parse -w 4 "$STORY" | prof-scale -w 0.25 | same_as prof-merge "$STORY"
	records '/a ip 1 1 -' '/a ip 2 4 -' | prof-scale -d -w 0.5 | is_records '/a ip 2 2 -'
	prof-total total "$STORY" "${STORY%.data}-zstd.data"
	grep -v '	input	' total | same_as prof-merge "$STORY" "$STORY"
}

@test "reports count each sample once, by module" {
	records '/a ip 1 10 -' '/a stack 1,2,/c+3,/a+4 6 -' '/a range 1-2 99 -' '/a branch 2-1 99 -' \
		'/c ip 5 3 -' >in
	equal "$(prof-fmt -t folded in)" $'/a 4\n/a;/c;/a 6\n/c 3'
	equal "$(prof-fmt -t top in | cut -f 3,5,6 | xargs)" 'self total module 10 10 /a 3 9 /c'
	equal "$(grep range in | prof-fmt -t folded)" '/a 99'
	equal "$(records '/a ip 1 2 - event:x' '/a ip 1 1 - event:y' | prof-fmt -t folded)" \
		$'/a (x) 2\n/a (y) 1'
}

@test "csv and json have every record" {
	records '/a range 1-2 9 - build-id:0f event:x' >in
	equal "$(prof-fmt -t csv in)" $'module,type,key,count,build-id,event\n"/a",range,"1-2",9,"0f","x"'
	contains "$(prof-fmt -t json in)" \
		'{"type":"range","name":"/a","key":"1-2","heat":9,"counts":[],"build-id":"0f","event":"x"}'
}

@test "modules are selected and renamed like functions" {
	records '/a stack 1,/c+3@0f 6 -' '/c ip 5 3 -' >in
	prof-grep /a in | is_records '/a stack 1,/c+3@0f 6 -'
	echo '/c /d' >map
	prof-remap -r map in | is_records '/a stack 1,/d+3@0f 6 -' '/d ip 5 3 -'
}

@test "what needs functions says to run prof-symbolize" {
	for command in 'prof-fmt -o out.afdo' 'prof-fmt -t html' prof-trim-cold prof-inline \
		'prof-layout flat' "prof-diff $STORY" "prof-overlap $STORY"; do
		# shellcheck disable=SC2086 # several words
		run -1 $command "$STORY"
		contains "$output" prof-symbolize
	done
	[ ! -e out.afdo ]
}

@test "any filter takes the text of perf script" {
	grep -v '^#\|PERF_RECORD' "$DATA/recordings/default.txt" | sed 's/Web Content/web/' >text
	prof-parse text | prof-merge | same_as prof-merge text
}

@test "no output replaces a recording" {
	cp "$STORY" perf.data
	records 'f sample . 1 1:1' >profile
	for command in 'prof-fmt -t extbinary -o perf.data profile' 'prof-parse -o perf.data perf.data' \
		'prof-fmt -t top -o perf.data perf.data' "prof-total perf.data $STORY"; do
		# shellcheck disable=SC2086 # several words
		run $command
		[[ $status == [12] ]]
		cmp perf.data "$STORY"
	done
}
