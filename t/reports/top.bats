#!/usr/bin/env bats
# prof-fmt -t top, what reports do on a terminal, and --demangle.

load ../lib/common

H=h000000000000000
R=$DATA/report

# on_terminal COMMAND: runs it on a terminal of 8 lines and 50 columns.
on_terminal() {
	env -u COLUMNS -u LINES -u NO_COLOR TERM=xterm \
		script -qec "stty rows 8 cols 50; $1" /dev/null </dev/null | tr -d '\r'
}

@test "instrumented functions rank by the sum of their counters" {
	records "a ir ${H}1 - 30,30" "b ir ${H}1 - 35" "c ir ${H}1 - 5" "cold ir ${H}1 - 0" >in
	prof-fmt -t top in | diff - <(records '#self% sum% self function' \
		'60.00 60.00 60 a' '35.00 95.00 35 b' '5.00 100.00 5 c')
	prof-fmt -t top -n 1 in | is_records '60.00 60.00 60 a'
	prof-fmt -t top --function b in | is_records '35.00 35.00 35 b'
}

@test "samples have a self and a total, which counts recursion once" {
	records 'main sample . 90 1:10' 'main sample 1:f 80 1:1' 'main sample 1:f,1:g,1:f 50 1:1' \
		'f sample . 10 1:10' | prof-fmt -t top | is_records \
		'90.00 90.00 90 90.00 90 f' '10.00 100.00 10 90.00 90 main' '0.00 100.00 0 50.00 50 g'
}

@test "the selves of a real profile add up to its total" {
	for profile in line-1 probe-1 csline-1; do
		equal "$(prof-parse "$R"/$profile.proftext | prof-fmt -t top | awk '{ s += $3 } END { print s }')" \
			"$(awk -F : '/^[^ ]/ { s += $(NF - 1) } END { print s }' "$R"/$profile.proftext)"
	done
}

@test "a heap profile counts each allocation once, folded or not" {
	prof-parse --binary "$DATA"/heap/heap22-prog.elf "$DATA"/heap/heap22-1.memprofraw >in
	prof-fmt -t top in >out
	equal "$(awk '{ s += $3 } END { print s }' out)" "$(awk '$2 == "mem" { s += $4 } END { print s }' in)"
	prof-parse --heap-order --binary "$DATA"/heap/heap22-prog.elf "$DATA"/heap/heap22-1.memprofraw |
		prof-fmt -t top | diff - out
}

@test "a terminal gets one screenful, in colour unless that is refused" {
	need_script
	prof-parse "$R"/line-1.proftext >in
	run -0 on_terminal 'prof-fmt -t top in'
	contains "$output" $'\033[31m'
	run -0 on_terminal 'NO_COLOR=1 prof-fmt -t top in'
	lacks "$output" $'\033'
	lacks "$output" $'\t'
	contains "$output" ...
	equal "${#lines[@]}" 6
	equal "$(awk 'length > most { most = length } END { print most }' <<<"$output")" 50
	run -0 on_terminal 'prof-fmt -t top -n 7 in'
	equal "${#lines[@]}" 8
	run -0 prof-fmt -t top in
	lacks "$output" $'\033'
	run -1 on_terminal 'prof-fmt -t pprof in'
}

@test "no name sends a control character to a terminal" {
	need_script
	records 'a%1B[2J%C2%9B sample . 5 1:5' 'a%1B[2J%C2%9B sample 1:%07 5 1:5' >in
	records 'b sample . 5 1:5' >other
	for command in 'prof-fmt -t '{top,folded,csv,svg,replay} 'prof-diff other'; do
		run -0 on_terminal "COLUMNS=99 NO_COLOR=1 $command in"
		contains "$output" 'a%1B[2J'
		run -1 grep $'[\033\007\233]' <<<"$output"
	done
}

@test "--demangle applies to every report" {
	need c++filt
	prof-parse "$R"/ircxx-1.profraw >in
	for type in top folded svg csv json; do
		contains "$(prof-fmt -t $type --demangle in)" '::area() const'
		run -0 prof-fmt -t $type in
		lacks "$output" '::area() const'
	done
	contains "$(records "f ir ${H}1 - 1" | prof-diff --demangle in -)" '::area() const'
}

@test "one demangler serves any number of names, however it buffers" {
	printf '#!/bin/sh\necho >>runs\ncat >held; tr f F <held\n' >upper
	chmod +x upper
	numbers 1 100000 | sed 's/.*/function_with_a_long_name_& sample . 1 1:1/' >in
	equal "$(prof-fmt -t folded --demangler ./upper in | grep -c ^Function)" 100000
	equal "$(count_lines <runs)" 1
}

@test "a demangler that fails is an error" {
	records 'f sample . 1 1:1' 'g sample . 1 1:1' >in
	printf '#!/bin/sh\nsed p\n' >twice
	printf '#!/bin/sh\nkill -9 $$\n' >killed
	chmod +x twice killed
	for case in './absent/No such file' 'false/exited with status 1' 'true/too few' \
		'./twice/too many' './killed/killed by signal 9'; do
		run -1 prof-fmt -t top --demangler "${case%/*}" -o out in
		contains "$output" "${case##*/}"
		[ ! -e out ]
	done
}
