#!/usr/bin/env bats
# What is kept of damaged files, and how it is reported.
# shellcheck disable=SC2154

load ../lib/common
load ../lib/faults

# salvages NAMES FILE...: the file is refused; but a salvage warns, and keeps just these functions.
salvages() {
	run -1 prof-parse "${@:2}"
	run -0 --separate-stderr prof-parse --failure-mode salvage "${@:2}"
	contains "$stderr" "warning: $2: "
	contains "$stderr" 'left out'
	equal "$(prof-merge <<<"$output" | names)" "$1"
}

# offsets LETTERS FILE: each place where the file has these capital letters.
offsets() {
	tr -c '[:upper:]' . <"$2" | awk -v text="$1" '{
		for (i = 1; i <= length($0); i++) if (substr($0, i, length(text)) == text) print i - 1
	}'
}

# Each function's only count is a capital letter, so that it can be found in any format.
three_samples() {
	printf '%s\n' f:3:0 ' 1: 90' g:2:0 ' 1: 89' ' 2: 1 g:88' h:1:0 ' 1: 87'
}

@test "raw: an absurd counter costs one function" {
	cp "$DEMO/clang22.profraw" raw
	prof-parse raw | prof-merge --bare >whole
	# Counters follow the header, the ids and the records of 64 bytes.
	read -r ids functions < <(od -An -tu1 -j16 -N9 raw | awk '{ print $1, $9 }')
	poke raw $((128 + ids + 64 * functions + 7)) '\177'
	run -1 prof-parse raw
	run -0 --separate-stderr prof-parse --failure-mode salvage raw
	contains "$stderr" 'at most 2^56'
	prof-merge --bare <<<"$output" >kept
	equal "$(comm -23 whole kept | count_lines) $(comm -13 whole kept | count_lines)" '1 0'
}

@test "indexed: a damaged record costs one function" {
	records 'f ir h0000000000000001 - 1' 'g ir h0a5a5a5a5a5a5a5a - 2' 'h ir h0000000000000001 - 3' |
		prof-fmt -t indexed -o indexed
	poke indexed "$(offsets ZZZZZZZ indexed | sed -n 1p)" 'ZZZZZZZ\012\177'
	salvages 'f h' indexed
}

@test "text and streams: a bad line costs one function" {
	printf '%s\n' :ir f 1 1 5 '' g 1 2 5 x '' h 1 1 5 >instr
	salvages 'f h' instr
	three_samples | sed 's/88/x/' >sample
	salvages 'f h' sample
	many 3 | sed '3s/,/,x/' >stream
	salvages 'f1 f3' stream
	many 3 >whole
	cut_short 12 whole >short
	salvages 'f1 f2' short
}

@test "extbinary: the table of offsets leads past a damaged function" {
	three_samples | prof-parse | prof-fmt -t extbinary -o whole
	cp whole file
	# The last Y, since the summary has the counts too.
	poke file $(($(offsets Y whole | tail -n 1) + 1)) '\177'
	salvages 'f h' file
}

@test "extbinary: a cut in the checksums, which come last, costs only those" {
	prof-parse "$DATA/sample/contexts.txt" | prof-fmt -t extbinary -o whole
	cut_short 1 whole >short
	salvages "$(prof-parse whole | prof-merge | names)" short
	equal "$(grep -c 'cfg:h0*[1-9a-f]' <<<"$output")" 4
}

@test "indexed heap: a damaged record costs one function" {
	records 'f mem ^1.1:f 8 1,8,0,0' 'g mem ^1.1:g 1515870810 1,1515870810,0,0' \
		'h mem ^1.1:h 8 1,8,0,0' | prof-fmt -t indexed --heap-version 3 -o file
	poke file $(($(offsets ZZZZ file | sed -n 1p) - 5)) '\177' # its stack
	salvages '%h70bec51190c31025 %hcc914f75dd4ca18f' file # h and f
}

@test "binary and gcc, which have no such table, keep what precedes the damage" {
	for format in binary gcc; do
		three_samples | prof-parse | prof-fmt -t "$format" -o whole 2>/dev/null
		head -c "$(offsets W whole | tail -n 1)" whole >"$format"
		salvages 'f g' "$format"
	done
}

@test "yaml: a bad record costs one function" {
	records 'f mem ^1.1:f 8 1,8,0,0' 'g mem ^1.77:g 8 1,8,0,0' 'h mem ^1.1:h 8 1,8,0,0' |
		prof-fmt -t yaml -o whole
	sed 's/77/x/' whole >value
	salvages 'f h' value
	sed '/77/s/}//' whole >brace
	salvages 'f h' brace
	sed '/77/q' whole >short
	salvages "$(grep GUID short | sed '$d' | awk '{ print $3 }' | sort | xargs)" short
}

@test "raw heap: a damaged dump costs only itself" {
	local binary=--binary=$HEAP/heap22-prog.elf sound=$HEAP/heap22-1.memprofraw
	prof-parse "$binary" "$sound" | prof-merge >expected
	cp "$HEAP/heap22-2.memprofraw" bad
	poke bad $(($(od -An -tu2 -j32 -N2 bad) + 15)) '\177' # the first block's stack id
	cat bad "$sound" >first
	{ cat "$sound" && cut_short 8 "$sound"; } >short
	for file in first short; do
		salvages "$(names <expected)" "$file" "$binary"
		prof-merge <<<"$output" | diff expected -
	done
}

@test "no cut of a binary format yields counts that the whole file lacks" {
	prof-parse "$DEMO/clang22.profraw" | prof-fmt -t indexed -o indexed
	cp "$DEMO/clang22.profraw" raw
	for format in binary extbinary gcc; do
		prof-parse "$DATA/sample/lines.txt" | prof-fmt -t "$format" -o "$format" 2>/dev/null
	done
	for file in raw indexed binary extbinary gcc; do
		mkdir "$file.cuts"
		for ((size = $(wc -c <"$file") - 1; size > 0; size -= 13)); do
			head -c "$size" "$file" >"$file.cuts/$size"
		done
		prof-parse --each "$file" | sed '/^[#-]/d' | cut -f 1-5 | sort -u >whole
		prof-parse --each --failure-mode salvage "$file" "$file.cuts" 2>/dev/null |
			sed '/^[#-]/d' | cut -f 1-5 | sort -u | diff whole -
	done
}

@test "850 counter mismatches are five examples, a total and advice" {
	{ many 850 && many 850 | sed 's/,1$/,1,1/'; } >stream
	for command in prof-merge 'prof-merge --first' 'prof-fmt -t text'; do
		# shellcheck disable=SC2086
		run -0 --separate-stderr $command -o out stream
		equal "${#stderr_lines[@]}" 7
		contains "${stderr_lines[5]}" 'warning: 850 '
		lacks "${stderr_lines[6]}" warning
	done
}

@test "so are many damaged records, overflows and bad files" {
	many 850 | sed 's/,1$/,x/;2s/x/1/' >damaged
	run -0 --separate-stderr prof-parse --failure-mode salvage -o out damaged
	equal "${#stderr_lines[@]}" 6
	contains "$stderr" '849 damaged parts in all'
	many 850 >stream
	for command in prof-parse prof-scale; do
		run -0 --separate-stderr "$command" -w 18446744073709551615 -o out stream
		contains "${stderr_lines[5]}" '850 '
	done
	touch empty{1..20}
	run -1 --separate-stderr prof-parse stream empty*
	equal "${#stderr_lines[@]}" 7
	contains "$stderr" '20 of 21 inputs are bad; see --failure-mode'
}

@test "-v names every bad input, and counts files and records" {
	many 3 >stream
	touch empty{1..7}
	run -0 --separate-stderr prof-parse -v --failure-mode warn -o out empty* stream
	equal "$(grep -c 'warning: empty[1-7]: the file is empty' <<<"$stderr")" 7
	equal "${stderr_lines[${#stderr_lines[@]} - 1]}" 'prof-parse: 1 files read, 7 skipped, 3 records written'
}

@test "--skipped lists the bad inputs as -f reads them, even if the run fails" {
	many 3 >stream
	touch 'a b' c
	run -1 prof-parse --skipped list stream 'a b' c
	equal "$(cat list)" $'a b\nc'
	cp stream 'a b'
	cp stream c
	prof-parse -f list --skipped list | prof-merge >total
	prof-merge stream stream | diff - total
	[ ! -s list ]
}

@test "a function that one run loses stays in the trace of the run before" {
	need python3
	for count in 1 1152921504606846976; do
		records '- trace f,g' "f ir h0000000000000001 - $count" 'g ir h0000000000000001 - 1' |
			python3 -S "$TOP/t/lib/forge.py" raw 10
	done >runs
	prof-parse --failure-mode salvage runs 2>errors | prof-merge | grep '	trace	' |
		is_records '- trace f,g weight:1 times:1' '- trace g weight:1 times:1'
}
