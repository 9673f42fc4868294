#!/usr/bin/env bats
# prof-parse on perf.data: layouts, processes, the order of time, and damage.

load ../lib/common

STORY=$DATA/recordings/story
APP=build-id:00112233445566778899aabbccddeeff00112233

forge() {
	need python3
	python3 -S "$TOP/t/lib/forge-perf.py" "$@"
}

# ips: forges standard input, and prints the module, offset and count of each ip record.
ips() {
	{ echo event cycles && cat; } | forge | prof-parse | prof-merge | awk '$2 == "ip" { print $1, $3, $4 }'
}

@test "samples become records of modules and file offsets" {
	prof-parse "$STORY.data" | prof-merge | is_records '- format ip' \
		'- lost samples times:3' \
		"/bin/app branch 0-1080 1 - $APP event:cycles" \
		"/bin/app branch 1090-1030 1 - $APP event:cycles" \
		"/bin/app ip 1040 1 - $APP event:cycles branched:1" \
		"/bin/app range 1080-1090 1 - $APP event:cycles" \
		'/lib/libc.so branch 0-30f0 1 - build-id:c0ffee event:cycles' \
		'/lib/libc.so range 30f0-3100 1 - build-id:c0ffee event:cycles' \
		'[kernel.kallsyms]_text ip 123 1 - build-id:aabbccddeeff0011 event:cpu-clock:u' \
		"[kernel.kallsyms]_text stack 123,/lib/libc.so+3010@c0ffee,/bin/app+1020@${APP#*:},1030 1 - build-id:aabbccddeeff0011 event:cpu-clock:u" \
		'[unknown] ip 123456 1 - event:cpu-clock:u'
}

@test "byte order, pipes and compression change nothing" {
	need gzip
	forge --big-endian <"$STORY" >big
	forge --pipe <"$STORY" >pipe
	gzip <"$STORY.data" >zipped
	for file in big pipe zipped "$STORY"{,-big-pipe,-zstd}.data; do
		prof-parse "$file" | prof-merge | same_as prof-merge "$STORY.data"
		# shellcheck disable=SC2002 # a pipe cannot seek to the build ids
		cat "$file" | prof-parse | prof-merge | same_as prof-merge "$STORY.data"
	done
}

@test "processes that load one program at different addresses add up" {
	ips >found <<-END
		mmap 1 7 555000 2000 1000 /a
		mmap 2 8 666000 2000 1000 /a
		mmap 3 9 555000 2000 0 /b
		sample 4 7 555040
		sample 5 8 666040
		sample 6 9 555040
	END
	equal "$(cat found)" $'/a 1040 2\n/b 40 1'
}

@test "a fork copies the mappings, an exec drops them, and a new one hides part of an old one" {
	ips >found <<-END
		mmap 1 7 10000 3000 0 /old
		fork 2 8 8 7
		fork 2 9 9 7
		mmap 3 7 11000 1000 5000 /new
		exec 4 9
		sample 5 7 10001
		sample 5 7 11002
		sample 5 7 12003
		sample 5 8 11004
		sample 5 9 11005
	END
	equal "$(cat found)" $'/new 5002 1\n/old 1 1\n/old 1004 1\n/old 2003 1\n[unknown] 11005 1'
}

@test "a process keeps its mappings until its last thread ends" {
	ips >found <<-END
		fork 1 8 8 7
		mmap 2 8 10000 1000 0 /a
		fork 3 8 9 8
		exit 4 8 8
		sample 5 8 10001
		exit 6 8 9
		sample 7 8 10002
	END
	equal "$(cat found)" $'/a 1 1\n[unknown] 10002 1'
}

@test "a sample meets the mappings of its moment, even from the next round" {
	ips >found <<-END
		sample 20 7 10001
		sample 40 7 10002
		round
		mmap 10 7 10000 1000 0 /first
		mmap 30 7 10000 1000 0 /second
		mmap 60 7 10000 1000 0 /third
		round
		sample 50 7 10003
		sample 70 7 10004
	END
	equal "$(cat found)" $'/first 1 1\n/second 2 1\n/second 3 1\n/third 4 1'
}

@test "the kernel's offsets are from its symbol, wherever an old perf starts the mapping" {
	ips >found <<-END
		mmap 0 -1 0 bf000000 c0008000 [kernel.kallsyms]_stext
		mmap 0 -1 bf000000 4000 0 /lib/modules/a.ko
		sample 1 7 c0008010
		sample 2 7 bf000020
		sample 3 7 8030
	END
	equal "$(cat found)" $'/lib/modules/a.ko 20 1\n[kernel.kallsyms]_stext 10 1\n[unknown] 8030 1'
}

@test "two builds under one path stay apart, or else match no binary" {
	printf '%s\n' 'event e' 'mmap 1 7 1000 1000 0 /a 01' 'mmap 1 8 1000 1000 0 /a 02' \
		'sample 2 7 1001' 'sample 2 8 1001' >story
	forge <story | prof-merge | is_records '- format ip' \
		'/a ip 1 1 - build-id:01 event:e' '/a ip 1 1 - build-id:02 event:e'
	{ sed 's/ 0[12]$//' story && printf 'id /a %s\n' 01 02; } | forge >listed
	run -0 prof-parse listed
	contains "$output" 'use perf record --buildid-mmap'
	contains "$output" $'/a\tip\t1\t2\t-\tbuild-id:00\t'
}

@test "only a record of every branch gives ranges" {
	local rest=$'mmap 1 7 1000 1000 0 /a\nsample 2 7 1005 branches=1030>1000,1040>1020,1050>1045'
	forge <<<"event any"$'\n'"$rest" | prof-merge | grep 'range' |
		is_records '- lost ranges times:1' '/a range 20-30 1 - event:any'
	forge <<<"event calls 10"$'\n'"$rest" | prof-merge | cut -f 2 | uniq | xargs >kinds
	equal "$(cat kinds)" '#prof-1{ format branch ip #prof-1}'
	forge <<<"event lbr 800"$'\n'"$rest" | prof-merge |
		is_records '- format ip' '/a ip 5 1 - event:lbr' '/a stack 5,31,41,51 1 - event:lbr'
}

@test "a recording that is cut anywhere fails, and names an offset" {
	local size
	for ((size = $(wc -c <"$STORY.data") - 1; size > 8; size -= 67)); do
		head -c "$size" "$STORY.data" >short
		run -1 prof-parse short
		contains "$output" ' offset '
		lacks "$output" $'\tip\t'
	done
}

@test "salvage keeps the samples before a cut, and those around a bad one" {
	printf '%s\n' 'event a' 'event b' 'sample 1 7 10' 'sample 2 7 20 event=5' 'sample 3 7 30' \
		'sample 4 7 40' | forge --pipe >whole
	run -1 prof-parse whole
	contains "$output" 'belongs to no event'
	cut_short 9 whole >short
	run -0 --separate-stderr prof-parse --failure-mode salvage short
	contains "${stderr-}" 'the recording is cut short'
	is_records '- format ip' '[unknown] ip 10 1 - event:a' '[unknown] ip 30 1 - event:a' <<<"$output"
}

@test "a recording that perf never finished is used, with a warning" {
	printf '%s\n' 'event x' 'sample 1 7 10' 'sample 2 7 20' | forge --killed >killed
	cut_short 9 killed >short
	run -0 --separate-stderr prof-parse short
	contains "${stderr-}" 'perf has not finished this recording'
	is_records '- format ip' '[unknown] ip 10 1 - event:cpu-clock' <<<"$output"
}

@test "unknown records are passed over, and a hardware trace is named" {
	printf '%s\n' 'event e' 'raw 55 0000000000000000' 'raw 200 00' | forge >empty
	run -0 prof-parse empty
	contains "$output" 'the recording has no samples'
	printf '%s\n' 'event e' 'raw 70 0100000000000000' 'raw 71 0000000000000000' | forge >trace
	run -1 prof-parse --failure-mode salvage trace
	contains "$output" 'an Intel PT trace; turn it into samples with: perf inject'
}

@test "a real recording has as many samples as perf finds in it" {
	need perf
	perf record -q -N -g -e cpu-clock -F 2000 -o real -- awk 'BEGIN { while (i++ < 1e6); }' ||
		skip 'this system does not let perf record'
	prof-parse real | awk '$2 == "ip" { n += $4 } END { print n }' >found
	equal "$(cat found)" "$(perf script -i real -G -F ip | count_lines)"
}

@test "a sample with branches keeps its call stack" {
	printf '%s\n' 'event cycles' 'mmap 1 7 1000 1000 0 /bin/app' \
		'sample 2 7 1040 stack=1040,1100 branches=1090>1030' | forge | prof-parse >out
	grep -q '^/bin/app	stack	40,100	1	' out
}

@test "in a directory, the recording that perf set aside is passed over" {
	mkdir runs
	cp "$STORY.data" runs/perf.data
	cp "$STORY.data" runs/perf.data.old
	prof-parse runs | prof-merge | grep -v '^#swept' | same_as prof-merge "$STORY.data"
	prof-parse --include '*.old' runs | prof-merge | grep -v '^#swept' |
		same_as prof-merge "$STORY.data"
}
