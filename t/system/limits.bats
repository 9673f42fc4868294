#!/usr/bin/env bats
# The limits in prof(7): reached, then refused, in 2 GiB.
# shellcheck disable=SC2154,SC2317

load ../lib/common
load ../lib/faults

# repeat N TEXT
repeat() {
	head -c "$1" /dev/zero | tr '\0' '\n' | awk -v text="$2" '{ printf "%s", text }'
}

letters() {
	head -c "$1" /dev/zero | tr '\0' a
}

# has_limit N PART MAKER: the file that "MAKER N" prints is read, and with N + 1 it is refused.
has_limit() {
	"$3" "$1" >file
	capped prof-parse file | prof-merge --force -o out
	"$3" $(($1 + 1)) >file
	refuses "$2" prof-parse file
}

refuses() {
	run -1 --separate-stderr capped "${@:2}" -o out
	contains "$stderr" "$1"
}

@test "the length of a name" {
	stream() { echo '#prof-1{' && letters "$1" && echo ' ir h0000000000000001 1 1' $'\n#prof-1}'; }
	instr() { echo :ir && letters "$1" && printf '\n1\n1\n1\n'; }
	sample() { letters "$1" && printf ':1:1\n 1: 1\n'; }
	target() { printf 'f:1:1\n 1: 1 ' && letters "$1" && echo :1; }
	yaml() { printf 'HeapProfileRecords:\n- GUID: ' && letters "$1"; }
	for maker in stream instr sample target yaml; do
		has_limit 1048576 1048576 "$maker"
	done
}

@test "nesting" {
	stream() { printf 'f sample 1:g%s 1 1:1\n' "$(repeat $(($1 - 1)) ,1:g)"; }
	heap() { printf 'f mem ^1.1:f%s 8 1,8,0,0\n' "$(repeat $(($1 - 1)) ,^1.1:g)"; }
	inlined() { awk -v n="$1" 'BEGIN { print "f:1:1"; while (n--) print (s = s " ") "1: g:1" }'; }
	context() { printf '[%sf]:1:1\n 1: 1\n' "$(repeat "$1" 'g:1 @ ')"; }
	yaml() {
		printf 'HeapProfileRecords:\n- GUID: f\n  CallSites:\n  - Frames:\n'
		repeat "$1" '    - {Function: f, LineOffset: 1, Column: 1, IsInlineFrame: true}\n'
	}
	for maker in stream heap inlined context yaml; do
		has_limit 1000 1000 "$maker"
	done
}

@test "the deepest tree survives every sample format and filter" {
	awk 'BEGIN { print "f:1:1"; for (n = 1000; n--;) print (s = s " ") "1: g:1"; print s " 1: 1" }' |
		prof-parse | prof-merge -o deep
	for type in text binary extbinary gcc; do
		prof-fmt -t "$type" deep | prof-parse | prof-merge | cut -f 1-3 >found
		cut -f 1-3 deep | diff - found
	done
	prof-layout flat deep | prof-trim-cold | prof-inline >out
	prof-overlap deep deep >out
	prof-fmt -t json deep >out
}

@test "value sites and counters" {
	stream() { echo "f ir h0000000000000001 1 1 sites:icall:$1"; }
	instr() { printf '%s\n' :ir f 1 1 1 1 0 "$1" && repeat "$1" '0\n'; }
	has_limit 65535 65535 stream
	has_limit 65535 65536 instr
	printf '%s\n' :ir f 1 16777217 1 >file
	refuses '2^24' prof-parse file
	{ printf 'f ir h0000000000000001 - 1' && letters 16777216 | sed 's/a/,1/g'; } >file
	refuses 16777216 prof-merge file
}

@test "the length of a line" {
	ulimit -f 2097152 # so that a failure cannot fill the disk
	refuses 'longer than the limit of 536870912' prof-merge /dev/zero
}

@test "a pipe that is no stream, and never ends" {
	refuses "expected the function's hash" prof-merge < <(yes)
}

@test "what a gzip file inflates to" {
	need gzip
	head -c 16777216 /dev/zero | gzip >part
	for _ in {0..64}; do cat part; done >bomb
	refuses 'limit of 1073741824' prof-parse bomb
}

@test "no count in a binary file is believed beyond the file's length" {
	need python3
	cp "$DEMO/clang22.profraw" "$HEAP/heap22-1.memprofraw" "$DATA"/frozen/{heap.profdata,*.extbinary} .
	prof-parse clang22.profraw | prof-fmt -t indexed -o indexed
	for type in binary gcc; do
		prof-fmt -t "$type" "$DATA/frozen/sample.prof" -o "$type" 2>/dev/null
	done
	# A count of about 2^31 at every place, as a word and as LEB128.
	python3 -S - ./* <<-'END'
		import os, sys
		os.mkdir("spoiled")
		for name in sys.argv[1:]:
		    data = open(name, "rb").read()
		    is_sample = "binary" in name
		    count = b"\xff\xff\xff\xff\x07" if is_sample else b"\xff\xff\xff\x7f"
		    for at in range(0, len(data), 1 if is_sample else 4):
		        with open(f"spoiled/{name}-{at}", "wb") as file:
		            file.write(data[:at] + count + data[at + len(count):])
	END
	run -1 --separate-stderr capped prof-check --binary "$HEAP/heap22-prog.elf" spoiled
	equal "$(sed '/: warning: .*: counter overflow/d' <<<"$stderr")" ''
	equal "${#lines[@]}" "$(find spoiled -type f | count_lines)"
}

# An MD5 is the user's to choose. Were it its own hash, this would take minutes of CPU time.
@test "names and hashes that differ only in their high or low bits" {
	for form in '%%h%08x00000000 sample . 1 1:1' '%%h00000000%08x sample . 1 1:1' \
		'f ir h0%07x00000000 1 1' 'f sample 1:%%h%08x00000000 1 1:1'; do
		awk -v form="$form\n" 'BEGIN { for (i = 1; i <= 100000; i++) printf form, i }' >crafted
		limited -t 20 prof-merge crafted | limited -t 20 prof-fmt -t auto -o file
		equal "$(limited -t 20 prof-parse file | grep -c $'\t1\t1')" 100000
	done
}
