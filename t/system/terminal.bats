#!/usr/bin/env bats
# What a terminal is sent: no control byte from a name, but colour and progress.
# shellcheck disable=SC2154,SC2016

load ../lib/common
load ../lib/faults

# on_terminal COMMAND: what the shell command sends to one, less the CR that precedes each LF.
on_terminal() {
	TERM=xterm NO_COLOR='' SHELL=/bin/sh script -qec "$1" /dev/null </dev/null | sed $'s/\r$//'
}

# The name sets a window's title and rings, then has CSI both as UTF-8 and as a byte.
NAME='a%1B]0;x%07%C2%9B%9B%7Fé'

# is_harmless COMMAND: it prints the name, but no control byte beyond those of colours.
is_harmless() {
	on_terminal "$1" | sed $'s/\033\\[[0-9]*m//g' >seen
	grep -q ']0' seen || fail "no name from $1"
	run -1 grep -a $'[\001-\010\013-\037\177\233]' seen
}

@test "no report or stream sends a name's control bytes" {
	need_script
	records "- trace $NAME" "$NAME ir h0000000000000001 - 5 sites:icall:1 icall:0:5:$NAME" >instr
	records "$NAME sample . 5 1:5 head:1 call:1:5:$NAME" >sample
	records "$NAME mem ^1.1:$NAME 8 1,8,0,0" >heap
	for file in instr sample heap; do
		for type in 'show -a' top folded csv; do
			is_harmless "prof-fmt -t $type $file"
		done
	done
	for command in 'prof-fmt -t text instr' 'prof-fmt -t text sample' 'prof-fmt -t yaml heap' \
		'prof-fmt -t json sample' 'prof-order instr' 'prof-merge instr' \
		'prof-overlap --function a instr instr' 'prof-llvm show --all-functions instr'; do
		is_harmless "$command"
	done
}

@test "a terminal gets escapes and keeps its accents, and a file gets the bytes" {
	need_script
	records "$NAME sample . 5 1:5" >sample
	equal "$(on_terminal 'prof-fmt -t text sample' | sed 1q)" 'a\x1b]0;x\x07\xc2\x9b\x9b\x7fé:5:0'
	equal "$(prof-fmt -t text sample | sed 1q)" $'a\033]0;x\007\302\233\233\177é:5:0'
}

@test "nor do paths, in listings or in messages" {
	need_script
	touch $'p\033]0;x\007\302\233\233'
	for command in 'prof-parse --list' prof-parse prof-check 'prof-check -l' \
		'prof-llvm --explain show'; do
		is_harmless "$command p*; true"
	done
}

@test "colours get through, but not those in a name" {
	need_script
	records 'f%1B[31m sample . 5 1:5' >a
	records 'f%1B[31m sample . 5 1:5' 'g sample . 50 1:50' >b
	contains "$(on_terminal 'prof-fmt -t top a')" $'\033[1m'
	contains "$(on_terminal 'prof-diff a b')" $'\033[m'
	run -0 on_terminal 'prof-fmt -t text a'
	lacks "$output" $'\033'
}

# The input is held back until the line has been seen.
@test "long work shows one line of progress, and erases it" {
	need_script
	many 2 >first
	mkfifo second
	SHELL=/bin/sh script -qefc 'prof-parse first second | prof-merge -o out' seen \
		</dev/null >/dev/null &
	{ eventually grep -q 'prof-parse: 1 of 2 files, 0 MiB, [0-9]* s' seen && many 2; } >second
	wait $!
	grep -q $' s\r  *\r' seen
	equal "$(names <out)" 'f1 f2'
}

@test "there is no progress without a terminal" {
	{ sleep 2.5 && many 2; } | prof-parse 2>message >out
	[ ! -s message ]
}
