#!/usr/bin/env bats
# prof-parse on the text of perf script, and on counted ranges.

load ../lib/common

TEXTS=$DATA/recordings
MAPPED='PERF_RECORD_MMAP2 7/7: [0x555000(0x2000) @ 0x1000 fe:00 12 34]: r-xp /a'

# parsed LINE...: the summed records of these lines, in which \t is a tab.
parsed() {
	printf '%b\n' "$@" | prof-parse | prof-merge | grep -v '	format	'
}

@test "branch stacks, repeat counts, and call stacks that are printed as offsets" {
	prof-parse "$TEXTS/branches.txt" | prof-merge | is_records '- format ip' \
		'/bin/app branch 0-1080 1 -' '/bin/app branch 1090-1030 1 -' '/bin/app ip 1040 1 - branched:1' \
		'/bin/app range 1080-1090 1 -' '/bin/app stack 1040,1200 1 -' \
		'/lib/libc.so branch 0-3000 5 - build-id:c0ffee' '/lib/libc.so ip 3010 5 - build-id:c0ffee branched:5' \
		'/lib/libc.so stack 3010,/bin/app+1200 5 - build-id:c0ffee'
}

@test "the default fields, with commands and symbols that look like addresses" {
	prof-parse "$TEXTS/default.txt" | prof-merge | is_records '- format ip' \
		'- lost samples times:4' '/my%20bin/dd ip 1040 1 - event:cpu-clock' \
		'[kernel.kallsyms]_text ip 123 1 - event:cpu-clock' \
		'[kernel.kallsyms]_text ip 123 1 - event:task-clock:u' \
		'[kernel.kallsyms]_text stack 123,/my%20bin/dd+1050,/lib/libc.so+2724a 1 - event:task-clock:u'
}

@test "CRLF, expanded tabs and a log's noise change nothing" {
	for text in "$TEXTS"/{branches,default}.txt; do
		sed 's/$/\r/' "$text" >crlf
		expand "$text" >expanded
		{ echo 'Warning:' && echo '12 out of order events recorded.' && cat "$text"; } >noisy
		for file in crlf expanded noisy; do
			prof-parse "$file" | prof-merge | same_as prof-merge "$text"
		done
	done
	run -0 prof-parse noisy
	contains "$output" "line 2 is left out: '12 out of order"
}

@test "call stacks may be addresses too" {
	parsed "$MAPPED" '\t555040' '\t555200' '' '\t555040' '\t555200' |
		is_records '/a ip 1040 2 -' '/a stack 1040,1200 2 -'
}

@test "an offset that two modules have is not guessed" {
	run -0 --separate-stderr parsed "$MAPPED" "${MAPPED//555/666}b" '\t1040' '' '\t1040 (/ab)'
	contains "${stderr-}" 'add dso'
	is_records '/ab ip 1040 1 -' '/ab stack 1040 1 -' '[unknown] ip 1040 1 -' \
		'[unknown] stack 1040 1 -' <<<"$output"
}

@test "a pid tells apart processes that overlap, and its lack is an error" {
	local other='PERF_RECORD_MMAP2 8/8: [0x555000(0x2000) @ 0 fe:00 12 34]: r-xp /b'
	run -0 parsed "$MAPPED" "$other" '    7           555040' '8 ' '\t555040'
	is_records '/a ip 1040 1 -' '/b ip 40 1 -' '/b stack 40 1 -' <<<"$output"
	run -1 parsed "$MAPPED" "$other" '          555040'
	contains "$output" 'add pid'
}

@test "a child keeps the code that its parent replaces, and doubt about that is an error" {
	local fork='PERF_RECORD_FORK(8:8):(7:7)' exit='PERF_RECORD_EXIT(8:8):(7:7)' remapped=${MAPPED}b
	local child='    8           555040' nobody='          555040'
	parsed "$MAPPED" "$fork" "$remapped" "$child" | is_records '/a ip 1040 1 -'
	parsed "$MAPPED" "$remapped" "$child (/a)" | is_records '/a ip 1040 1 -'
	parsed "$MAPPED" "$fork" "$exit" "$remapped" "$nobody" | is_records '/ab ip 1040 1 -'
	run -1 parsed "$MAPPED" "$fork" "$remapped" "$nobody"
	contains "$output" 'add pid'
	run -1 parsed "$MAPPED" "$remapped" "$child"
	contains "$output" 'give perf script --show-task-events'
}

@test "without mappings, addresses are link addresses" {
	parsed '          401010' '          401020' '          401010' |
		is_records '[link-addresses] ip 401010 2 -' '[link-addresses] ip 401020 1 -'
	parsed ' 0x401030/0x401000/P/-/-/0  0x401040/0x401020/P/-/-/0' |
		is_records '[link-addresses] branch 401030-401000 1 -' \
			'[link-addresses] branch 401040-401020 1 -' '[link-addresses] ip 401000 1 - branched:1' \
			'[link-addresses] range 401020-401030 1 -'
	parsed '\t1008' ' 0x401030/0x401000/P/-/-/0' | grep '	ip	' |
		is_records '[link-addresses] ip 401008 1 -'
}

@test "a damaged line is named, and salvage leaves out only that" {
	printf '%s\n' "$MAPPED" ' 555001 0x555030/0x5550' ' 555002 0x555030/0x555000/P/-/-/0' >bad
	run -1 prof-parse bad
	contains "$output" 'bad: line 2: expected a branch'
	prof-parse --failure-mode salvage bad | is_records '- format ip' '/a ip 1002 1 -' \
		'/a branch 1030-1000 1 -'
	run -1 parsed "$MAPPED" '          555001 main+0x1/f+0x0/P/-/-/0/'
	contains "$output" 'give perf script -F brstack'
}

@test "LLVM's counted ranges, with or without contexts" {
	parsed 2 200-248:4 30-20:1 2 '248->200:3' 'fffffffffffff001->200:1' |
		is_records '- lost ranges times:1' '[text-offsets] branch 0-200 1 -' \
			'[text-offsets] branch 248-200 3 -' '[text-offsets] range 200-248 4 -'
	parsed '[]' '  0' '  1' '  8->4:1' '[main:1 @ f]' '  1' '  4-8:2' '  0' '[f]' '  1' '  4-8:3' '  0' |
		is_records '[text-offsets] branch 8-4 1 -' '[text-offsets] range 4-8 5 -'
}

@test "autofdo's counted ranges, and simpleperf's names for them" {
	parsed 1 4-8:2 0 0 | is_records '[file-offsets] range 4-8 2 -'
	parsed 0 1 a0:2 0 | is_records '[file-offsets] ip a0 2 -'
	prof-parse "$TEXTS/simpleperf.txt" | prof-merge | is_records '- format ip' \
		'/system/bin/a branch 1010-1400 7 - build-id:0011223344556677' \
		'/system/bin/a range 1000-1010 7 - build-id:0011223344556677' \
		'/system/lib/b.so ip 24 9 - branched:9' '/system/lib/b.so range 20-30 2 -'
}

@test "counted ranges that are cut or miscounted fail" {
	run -1 parsed 2 4-8:2
	contains "$output" 'line 3: expected START-END:COUNT, found the end of the file'
	run -1 parsed 1 4-8:2 9-a:1 0
	contains "$output" "line 3: expected the length of a list, found '9-a:1'"
}

@test "profiles with names that look like addresses are still profiles" {
	local long=1234567890123456
	printf '%s\n' add $long 3 $long $long $long >instr
	printf '%s\n' face:5:0 " 1.2: $long" " 2: $long" ' 3.1: 5 a_long_callee:5' >sample
	equal "$(prof-parse --info instr sample | cut -f 2 | xargs)" 'instr-text sample-text'
}

@test "a new process may have the number of another's old thread" {
	local other='PERF_RECORD_MMAP2 8/8: [0x555000(0x2000) @ 0 fe:00 12 34]: r-xp /b'
	parsed "$MAPPED" 'PERF_RECORD_FORK(7:8):(7:7)' 'PERF_RECORD_EXIT(7:8):(7:7)' \
		'PERF_RECORD_FORK(8:8):(1:1)' "$other" '    7           555040' '    8           555040' |
		is_records '/a ip 1040 1 -' '/b ip 40 1 -'
}

@test "forks that end free their mappings, and too many that do not are refused" {
	awk 'BEGIN {
		for (i = 1; i <= 4096; i++) printf "PERF_RECORD_MMAP 7/7: [0x%x000(0x1000) @ 0]: x /a\n", i
		for (i = 10; i < 2100; i++) printf "PERF_RECORD_FORK(%d:%d):(7:7)\nPERF_RECORD_EXIT(%d:%d):(7:7)\n", i, i, i, i
		print "    7             1040"
	}' >text
	prof-parse text >out
	grep -q '^/a	ip	40	1	' out
	grep -v EXIT text >endless
	run -1 prof-parse endless
	contains "$output" 'line 6145: the processes inherit more mappings than the limit'
}
