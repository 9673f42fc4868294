#!/usr/bin/env bats
# prof-check: its verdicts, and that its list is safe to give to rm.
# shellcheck disable=SC2154

load ../lib/common
load ../lib/faults

# verdict WORD PART ARGUMENT...: prof-check says that of one file, and gives a reason with PART.
verdict() {
	run -1 prof-check "${@:3}"
	equal "$(cut -f 2 <<<"$output")" "$1"
	contains "$(cut -f 5 <<<"$output")" "$2"
}

samples_as() {
	prof-parse "$DATA/sample/lines.txt" | prof-fmt -t "$1" -o "$1" 2>/dev/null
}

@test "a sound file of each format is ok" {
	prof-parse "$DEMO/clang22.profraw" -o stream
	prof-fmt -t indexed stream -o indexed
	prof-fmt -t text stream -o instr-text
	cp "$DEMO/clang22.profraw" raw
	cp "$DATA/sample/lines.txt" sample-text
	cp "$HEAP/odd.yaml" yaml
	cp "$HEAP/heap22-1.memprofraw" heap-raw
	for type in binary extbinary gcc; do samples_as $type; done
	for format in stream indexed instr-text raw sample-text yaml heap-raw binary extbinary gcc; do
		run -0 prof-check --binary "$HEAP/heap22-prog.elf" "$format"
		equal "$(cut -f 1-3 <<<"$output")" "$(records "$format ok $format")"
		equal "$(cut -f 5 <<<"$output")" ''
	done
}

@test "a cut file is bad, with the section and the bytes missing" {
	head -c 300 "$DEMO/clang22.profraw" >raw
	verdict bad 'missing' raw
	samples_as extbinary
	cut_short 20 extbinary >short
	verdict bad 'the file is cut' short
	many 3 | sed '$d' >stream
	verdict bad 'the stream is incomplete' stream
	: >empty
	verdict bad 'the file is empty' empty
}

@test "an impossible counter names its function, and a pseudo count is possible" {
	printf '%s\n' :ir f 1 1 5 '' g 1 1 72057594037927937 >text
	verdict bad 'g: expected a count of at most 2^56' text
	records 'f ir h0000000000000001 - 0,0 pseudo:hot' | prof-fmt -t indexed -o pseudo
	run -0 prof-check pseudo
}

@test "a stored summary must agree with the records" {
	printf 'f:9:1\n 1: 9\n' | prof-parse | prof-fmt -t binary -o binary
	poke binary 10 '\010'
	verdict bad summary binary
	records 'f ir h0000000000000001 - 9' | prof-fmt -t indexed --llvm 22 -o indexed
	poke indexed 88 '\010'
	verdict bad summary indexed
}

@test "a file unlike most is mixed, and is not listed" {
	cp "$DEMO"/clang{16,19,22}.profraw "$DATA/sample/lines.txt" .
	run -1 prof-check clang19.profraw clang22.profraw clang16.profraw
	equal "$(cut -f 2 <<<"$output" | xargs)" 'ok ok mixed'
	contains "$output" 'raw versions 10 and 8'
	run -1 prof-check clang19.profraw lines.txt clang22.profraw
	equal "$(cut -f 2 <<<"$output" | xargs)" 'ok mixed ok'
	run -1 prof-check -l .
	equal "$output" ''
}

@test "a profile whose binary is absent, wrong or unusable is unread" {
	local raw=$HEAP/heap22-1.memprofraw
	verdict unread 'needs its binary' "$raw"
	verdict unread 'wrong binary' --binary "$HEAP/pie22-prog.elf" "$raw"
	verdict unread 'No such file' --binary absent "$raw"
	head -c 4000 "$HEAP/heap22-prog.elf" >short.elf
	verdict unread short.elf --binary short.elf "$raw"
}

@test "so is a correlated profile without its binary" {
	need clang-22
	echo 'int main(void) { return 0; }' >app.c
	clang-22 -g -fprofile-generate -mllvm -profile-correlate=debug-info app.c -o app
	LLVM_PROFILE_FILE=raw ./app
	run -0 prof-check --binary app raw
	verdict unread 'needs its binary' raw
	verdict unread 'wrong binary' --binary "$HEAP/pie22-prog.elf" raw
	cut_short 8 raw >short
	verdict bad 'cut short' short
}

@test "a cut heap profile is bad even without its binary" {
	cut_short 8 "$HEAP/heap22-1.memprofraw" >short
	verdict bad '8 missing' short
	cat "$HEAP/heap22-1.memprofraw" short >second
	verdict bad '8 missing' second
}

@test "a program, a missing file and other compression are unread" {
	need xz
	verdict unread 'found a program' "$HEAP/heap22-prog.elf"
	verdict unread 'No such file' absent
	xz <"$DEMO/clang22.profraw" >packed
	verdict unread 'xz -dc FILE | prof-check' packed
}

@test "a version from the future is unread" {
	cp "$DEMO/clang22.profraw" raw
	prof-parse raw | prof-fmt -t indexed -o indexed
	cp "$HEAP/heap22-1.memprofraw" heap
	samples_as extbinary
	samples_as gcc
	for file in raw indexed heap; do poke $file 8 '\143'; done
	poke extbinary 9 '\151'
	poke gcc 4 '\143'
	echo '#prof-2{' >stream
	for file in raw indexed heap extbinary gcc stream; do
		verdict unread version "$file"
	done
}

@test "the list takes rm to just the bad files, whatever their names" {
	mkdir runs
	cp "$DEMO/clang22.profraw" runs/a012b
	cp "$HEAP"/heap22-{1.memprofraw,prog.elf} runs
	for way in -l -0; do
		touch -- 'runs/a b' "runs/it's" 'runs/"\x' $'runs/a\nb' $'runs/\t\033' -rf
		run -1 prof-check "$way" -o list -- runs -rf
		if [ "$way" = -l ]; then xargs rm <list; else xargs -0 rm <list; fi
		equal "$(echo runs/* -r*)" 'runs/a012b runs/heap22-1.memprofraw runs/heap22-prog.elf -r*'
	done
}

@test "each file has one line, and pipes and devices are never listed" {
	touch $'a b\nc'
	run -1 prof-check a*
	equal "$(cut -f 1,2 <<<"$output")" $'a\\ b\\012c\tbad'
	run -1 prof-check -l /dev/null - <(:) </dev/null
	equal "$output" ''
}

@test "-p keeps what is no profile off the list, and without it there is a warning" {
	mkdir runs
	printf '%s\n' 'Nightly runs' 'Do not edit.' >runs/README
	printf '\211PNG\0\0' >runs/graph.png
	head -c 300 "$DEMO/clang22.profraw" >runs/cut
	: >runs/empty.profraw
	run -1 prof-check -lp runs
	equal "$output" $'runs/cut\nruns/empty.profraw'
	verdict unread 'in no known format' -p runs/README
	verdict bad 'unrecognized format' runs/README
	run -1 --separate-stderr prof-check -l runs
	equal "$(xargs <<<"$output")" 'runs/README runs/cut runs/empty.profraw runs/graph.png'
	contains "$stderr" 'runs/README: listed, but may be no profile'
	lacks "$stderr" runs/cut
}

@test "an indexed file has no vote on the raw version" {
	prof-llvm merge "$DEMO/clang22.profraw" -o indexed
	run -1 prof-check indexed "$DEMO"/clang{16,19,22}.profraw
	equal "$(cut -f 2 <<<"$output" | xargs)" 'ok mixed ok ok'
}

@test "a link to nothing in a directory is unread, and the others are still judged" {
	mkdir runs
	cp "$DEMO/clang22.profraw" runs
	ln -s nowhere runs/link
	run -1 prof-check runs
	equal "$(cut -f 2 <<<"$output" | xargs)" 'ok unread'
}

@test "-p spares files that merely start like a text profile, and empty ones of other names" {
	mkdir runs
	printf -- '---\ntitle: notes\n---\n' >runs/README.md
	echo ':root { color: red; }' >runs/style.css
	printf '%s\n' 'started at 21:58:13' 'done' >runs/run.log
	printf '%s\n' 'at 21:58:13' ' 21:58:14 done' >runs/indented.log
	printf '%s\n' 1 2 3 4 5 6 7 8 9 10 >runs/numbers
	printf '%s\n' 1 2 1 99999999999999999 >runs/large-numbers
	printf '%s\n' 'the sample . shows nothing' >runs/prose
	printf 'some log' | gzip | dd of=runs/log.gz bs=15 count=1 2>/dev/null
	printf '\200\4\0pickle' >runs/python.prof
	: >runs/__init__.py
	run -1 prof-check -lp runs
	equal "$output" ''
}

@test "-p still lists damaged text profiles, and any damage under a profile's name" {
	mkdir runs
	printf '%s\n' :ir f 1 2 5 >runs/a
	printf '%s\n' f '# Func Hash:' 1 2 5 >runs/b
	printf '%s\n' f:10:1 ' 1: 10' ' 2: x y' >runs/c
	printf '%s\n' '#prof-1{' 'f sample . 1 1:1' >runs/d
	printf '\0\0\0\0\0\0\0\0' >runs/e.profraw
	run -1 prof-check -lp runs
	equal "$(xargs <<<"$output")" 'runs/a runs/b runs/c runs/d runs/e.profraw'
}

@test "a sound profile with no function in it is said to have none" {
	records '- format sample' | prof-fmt -t extbinary -o empty
	run -0 prof-check empty
	equal "$(cut -f 2,5 <<<"$output")" $'ok\tit holds no function'
}

@test "without a majority, the commonest version is the one that is ok" {
	need python3
	for version in 7 8 10; do
		records "f ir h0000000000000001 - 1" | "$TOP/t/lib/forge.py" raw $version >v$version
	done
	run -1 prof-check v8 v8 v10 v10 v7
	equal "$(cut -f 2 <<<"$output" | xargs)" 'ok ok mixed mixed mixed'
}

@test "a heap profile does not hide that counters cannot be mixed" {
	records "f fe h0000000000000001 1 1" >fe
	records "f ir h0000000000000001 1 1" >ir
	run -0 prof-check "$HEAP/heap22-v4.yaml" fe
	run -1 prof-check "$HEAP/heap22-v4.yaml" fe ir ir
	equal "$(cut -f 2 <<<"$output" | xargs)" 'ok mixed ok ok'
}

@test "the .gcno files of a directory are passed over, as by prof-parse" {
	run -0 prof-check "$DATA/gcov/gcc12/all"
	contains "$output" main.gcda
	lacks "$output" gcno
	mkdir never-run
	cp "$DATA/gcov/gcc12/all/main.gcno" never-run
	run -1 prof-check never-run
	contains "$output" 'only .gcno files'
	verdict unread 'has no counts' "$DATA/gcov/gcc12/all/main.gcno"
}
