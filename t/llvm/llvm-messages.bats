#!/usr/bin/env bats
# prof-llvm's messages: llvm-profdata's phrase for each class, and then our place and cause.
# shellcheck disable=SC2154,SC2086
load ../lib/common
load ../lib/instr

MALFORMED='malformed instrumentation profile data'
BAD_HEADER='invalid instrumentation profile data (file header is corrupt)'

# starts TEXT PREFIX
starts() {
	[[ $1 == "$2"* ]] || fail "expected '$2' at the start of '$1'"
}

samples() {
	printf '%s\n' "$@"
}

@test "each fault of a text profile has LLVM's phrase, and then our line" {
	local words phrase line
	while IFS='|' read -r words phrase line; do
		text $words >in
		run -1 prof-llvm show in
		starts "$output" "error: in: $phrase: line $line: "
		run -1 prof-llvm merge in -o out
		starts "${lines[0]}" "warning: in: $phrase: line $line: "
		equal "${lines[1]}" "error: no profile can be merged"
	done <<-EOF
		:ir f x|$MALFORMED: function hash is not a valid integer|3
		f 1 x|$MALFORMED: number of counters is not a valid integer|3
		f 1 0|$MALFORMED: number of counters is zero|3
		f 1 1 x|$MALFORMED: count is invalid|4
		f 1 1 1 \$1.5|$MALFORMED: number of bitmap bytes is not a valid integer|5
		f 1 1 1 \$1 x|$MALFORMED: bitmap byte is not a valid integer|6
		f 1 1 1 1 0 1 1 :5|$MALFORMED: symbol name is empty|9
		f 1 1 1 1 0 1 1 g|$MALFORMED|9
		f 1 2 1|truncated profile data|4
		:odd|$BAD_HEADER|1
	EOF
}

@test "the filters keep their own messages" {
	text f 1 1 x >in
	run -1 prof-parse in -o out
	equal "$output" "prof-parse: error: in: line 4: f: expected a counter, found 'x'"
}

@test "PROF_LLVM_MESSAGES gives a filter LLVM's phrases" {
	text f 1 2 1 >in
	run -1 env PROF_LLVM_MESSAGES='llvm-profdata show' prof-parse in -o out
	starts "$output" "error: in: truncated profile data: line 4: "
}

@test "a raw file that is cut, or too new" {
	printf '\201rforpl\377' >raw
	run -1 prof-llvm show raw
	starts "$output" "error: raw: $BAD_HEADER: header at offset 8: "
	printf '\143\0\0\0\0\0\0\0' >>raw
	run -1 prof-llvm show raw
	starts "${lines[0]}" "error: raw: raw profile version mismatch: Profile uses raw profile format version = 99; expected version = "
	starts "${lines[1]}" "PLEASE update this tool to version in the raw profile"
}

@test "an absurd counter has LLVM's phrase in every failure mode" {
	need clang-22
	echo 'int main(void) { return 0; }' >a.c
	clang-22 -fprofile-instr-generate -Wl,--build-id=none a.c -o app
	LLVM_PROFILE_FILE=raw ./app
	poke raw 199 '\01' # the top byte of the only counter, after the header and one record
	local phrase='excessively large counter value suggests corrupted profile data: 72057594037927937'
	run -1 prof-llvm merge raw -o out
	starts "$output" "warning: raw: $phrase: "
	run -0 prof-llvm merge --failure-mode=warn raw -o out
	starts "$output" "warning: raw: $phrase: "
}

@test "an indexed file that is cut, too new, or hashed in another way" {
	text :ir f 1 1 1 | prof-llvm merge - -o whole
	dd if=whole of=cut bs=12 count=1 2>/dev/null
	run -1 prof-llvm show cut
	starts "$output" "error: cut: truncated profile data: header at offset 8: "
	cp whole new
	poke new 8 '\0143'
	run -1 prof-llvm show new
	starts "$output" "error: new: unsupported instrumentation profile format version: "
	poke whole 24 '\01'
	run -1 prof-llvm show whole
	starts "$output" "error: whole: unsupported instrumentation profile hash type: "
}

@test "a file in no known format has the phrase of the kind that was asked for" {
	printf '\377\0\1\2\3\4\5\6\7' >junk
	run -1 prof-llvm show junk
	starts "${lines[0]}" "error: junk: unrecognized instrumentation profile encoding format: "
	equal "${lines[1]}" "note: Perhaps you forgot to use the --sample or --memory option?"
	run -1 prof-llvm merge --sample junk -o out
	starts "$output" "error: junk: Unrecognized sample profile encoding format: "
	run -1 prof-llvm show --memory junk
	starts "$output" "error: junk: invalid instrumentation profile data (bad magic): "
}

@test "sample profiles have phrases of their own" {
	samples f:1:1 ' 1: x' >in
	run -1 prof-llvm show --sample in
	starts "$output" "error: in:2: Expected 'NUM[.NUM]: NUM[ mangled_name:NUM]*', found  1: x: line 2: "
	samples f:1:1 g >in
	run -1 prof-llvm show --sample in
	starts "$output" "error: in:2: Expected 'mangled_name:NUM:NUM', found g: line 2: "
	samples f:1:1 ' 1: 1' | prof-llvm merge --sample - -o whole
	dd if=whole of=cut bs=30 count=1 2>/dev/null
	run -1 prof-llvm show --sample cut
	starts "$output" "error: cut: Truncated profile data: "
	poke whole 9 '\077'
	run -1 prof-llvm show --sample whole
	starts "$output" "error: whole: Unsupported sample profile format version: "
}

@test "the hint follows the first counter mismatch only" {
	text f 1 1 1 '' g 1 1 1 >a
	text f 1 2 1 1 '' g 1 2 1 1 >b
	run -0 prof-llvm merge a b -o out
	equal "${lines[0]}" "b: f: function basic block count change detected (counter mismatch)"
	equal "${lines[1]}" "Make sure that all profile data to be merged is generated from the same binary."
	equal "$(grep -c 'Make sure' <<<"$output")" 1
}

@test "overflows and mismatches of samples start with a capital" {
	samples f:18446744073709551000:1 ' 1: 1' >big
	run -0 prof-llvm merge --sample big big -o out
	equal "${lines[0]}" "big: f: Counter overflow"
	run -0 prof-llvm merge --sample --weighted-input=2,big -o out
	equal "${lines[0]}" "big: f: Counter overflow"
	samples f:1:1 ' 1: 1' ' !CFGChecksum: 3' >a
	samples f:1:1 ' 1: 1' ' !CFGChecksum: 4' >b
	run -0 prof-llvm merge --sample a b -o out
	equal "${lines[0]}" "b: f: Function hash mismatch"
}

@test "inputs that cannot be mixed are both named, and the pipe is not" {
	text :fe f 1 1 1 >front
	text :ir f 1 1 1 >back
	run -1 prof-llvm merge front back -o out
	starts "${lines[0]}" "warning: back: Merge IR generated profile with Clang generated profile. it differs from front: "
	equal "${lines[1]}" "error: no profile can be merged"
	samples f:1:1 ' 1: 1' >flat
	samples '[f]:1:1' ' 1: 1' >contexts
	samples f:1:1 ' 1: 1' ' !CFGChecksum: 3' >probes
	run -1 prof-llvm merge --sample flat contexts -o out
	starts "$output" "error: cannot merge CS profile with non-CS profile: contexts: it differs from flat: "
	run -1 prof-llvm merge --sample flat probes -o out
	starts "$output" "error: cannot merge probe-based profile with non-probe-based profile: probes: "
}

@test "a heap profile without its program, or with another" {
	need clang-22
	echo 'void *malloc(unsigned long); int main(void) { return !malloc(8); }' >a.c
	clang-22 -g -fmemory-profile -Wl,--build-id=0x1111 a.c -o app
	clang-22 -g -Wl,--build-id=0x2222 a.c -o other
	MEMPROF_OPTIONS=log_path=stdout ./app >heap
	run -1 prof-llvm show --memory heap
	contains "$output" "Path to profiled binary is empty, expected binary with one of the following build ids: BuildId: 1111"
	run -1 prof-llvm show --memory heap --profiled-binary other
	starts "$output" "error: heap: No matching executable segments found in binary other: "
}

@test "through the link, usage and misuse have the link's name" {
	ln -s "$(command -v prof-llvm)" llvm-profdata
	run -1 ./llvm-profdata
	equal "$output" "llvm-profdata: No subcommand specified! Run llvm-profdata --help for usage."
	run -1 ./llvm-profdata merge -o out
	equal "$output" "error: no input files specified. See llvm-profdata merge -help"
	run -1 ./llvm-profdata merge -f /dev/null -o out
	equal "$output" "error: no input files specified. See llvm-profdata merge -help"
	run -1 ./llvm-profdata show a -o a
	equal "$output" "llvm-profdata show: Input file name cannot be the same as the output file name!"
	run -1 ./llvm-profdata show --odd
	equal "$output" "llvm-profdata: Unknown command line argument '--odd'.  Try: 'llvm-profdata --help'"
	run -0 ./llvm-profdata merge --help
	starts "$output" "usage: llvm-profdata merge "
	run -0 ./llvm-profdata --version
	starts "$output" "llvm-profdata "
}

@test "commands that cannot be carried out have LLVM's phrases" {
	local arguments phrase
	text f 1 1 1 >in
	samples f:1:1 ' 1: 1' >sampled
	while IFS='|' read -r arguments phrase; do
		run -1 prof-llvm $arguments
		starts "$output" "$phrase"
	done <<-EOF
		show|error: the positional argument '<profdata-file>' is required unless '--debug-info' is provided
		show in in|prof-llvm: Too many positional arguments specified!
		overlap in|prof-llvm: Not enough positional command line arguments specified!
		merge -j x in|prof-llvm: for the --num-threads option: 'x' value invalid for uint argument!
		show --json in|error: JSON output is not supported for instr profiles
		show --sample --show-format=yaml sampled|error: YAML output is not supported for sample profiles
		show --debug-info in|error: in: The file was not recognized as a valid object file
		merge --gcc in -o out|error: unknown format is specified
		merge --sample --output-size-limit=1 sampled -o out|error: Too much profile data
		order --num-test-traces=1 in|error: --num-test-traces must be smaller than the total number of traces
	EOF
}

@test "an option of extbinary draws LLVM's warning in another format" {
	samples f:1:1 ' 1: 1' >in
	run -0 prof-llvm merge --sample --text --use-md5 in -o out
	equal "$output" "warning: -use-md5 is ignored. Specify -extbinary to enable it"
	cmp in out
}

@test "LLVM 23's options are taken, and its compiler reads extbinary 104" {
	need clang-23
	samples f:900:900 ' 0: 900' >in
	prof-llvm merge --sample --sample-profile-format-version=104 --sample-profile-lazy-load-name-table in -o out
	equal "$(prof-parse --info out | cut -f3)" 104
	echo 'int f(int n) { return n + 1; }' >a.c
	run -0 clang-23 --target=x86_64-linux-gnu --no-default-config -O1 -g -fprofile-sample-use=out -S -emit-llvm a.c -o -
	contains "$output" '"function_entry_count", i64 900'
	run -1 prof-llvm merge --sample --sample-profile-format-version=105 in -o out
	starts "$output" "error: Unsupported sample profile format version: "
}
