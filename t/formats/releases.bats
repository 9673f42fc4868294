#!/usr/bin/env bats
# Which indexed version is written, and how a profile is fitted to the release that will read it.
# shellcheck disable=SC2154
load ../lib/common
load ../lib/instr

SHORT=("s1 fe h0222bdabe03783e4 1 1" "s2 fe h03bc6f6752681b74 1 1" "s3 fe h04f11298c476e85a 1 1")
LONG=("l1 fe hd222bdabe03783e4 1 1" "l2 fe h63bc6f6752681b74 1 1" "l3 fe h94f11298c476e85a 1 1")

# writes VERSION WARNING LINE...: these records get that version, and a warning that has that text,
# or none if it is "". OPTIONS holds more options for prof-fmt.
writes() {
	local version=$1 warning=$2
	shift 2
	records "$@" >in
	# shellcheck disable=SC2086
	run -0 prof-fmt -t indexed ${OPTIONS-} -o out in
	equal "$(version_of out)" "$version"
	if [ "$warning" ]; then contains "$output" "$warning"; else equal "$output" ""; fi
}

@test "the oldest version that loses nothing is written" {
	writes 7 "" "f ir $H1 1 1"
	writes 7 "" "- format ir llvm:19" "a.c:f ir $H1 1 1"
	writes 9 "" "- binary-id 0102" "f ir $H1 1 1"
	writes 10 "" "- trace f" "f ir $H1 1 1"
	writes 10 "" "f ir+byte $H1 1 1"
	writes 12 "" "f fe $H1 1 1 bitmap:01"
	writes 11 "" "a.c;f ir $H1 1 1"
	writes 12 "" "- vtable _ZTV1A" "f ir $H1 1 1"
	writes 12 "" "f ir+loop $H1 1 1"
	writes 14 "" "f ir $H1 1 1 uniformity:1"
}

@test "version 13 takes several short hashes, or an input that says so" {
	writes 13 "" "${SHORT[@]}"
	writes 13 "" "- format fe llvm:19" "${SHORT[@]}"
	writes 13 "" "- format ir llvm:22" "f ir $H1 1 1"
	writes 7 "--llvm 22" "${SHORT[@]:0:2}"
	writes 7 "" "${SHORT[0]}" "${LONG[@]}"
	writes 7 "" "- format fe llvm:14 flag:raw-8" "${SHORT[@]}"
	writes 7 "" "f fe h0000000000000100 1 1" "g fe h0000000000000200 1 1" "h fe h0000000000000300 1 1"
}

@test "a raw file's hashes count even if its functions are dropped later" {
	need python3
	records "${SHORT[@]}" | forge raw 10 | prof-parse | grep format | is_records "- format fe llvm:22"
	records "${SHORT[0]}" | forge raw 10 | prof-parse | grep format | is_records "- format fe llvm:19"
}

@test "Rust's hashes are no evidence either way" {
	writes 7 "" "${SHORT[@]/#s/_RNvCs1_4demo1}"
	writes 7 "" "${SHORT[@]/#s/demo.1-cgu.0:_RNv}"
	writes 13 "" "${SHORT[@]}" "${LONG[@]/#l/_RNv}" "_ZN1a1f17h0123456789abcdefE fe hd222bdabe03783e4 1 1"
}

@test "hashes of two clangs draw a warning" {
	writes 13 --llvm "- format fe llvm:22" "${SHORT[@]}" "${LONG[@]}"
	writes 13 --llvm "${SHORT[@]}" "${LONG[0]}"
	writes 7 --llvm "${SHORT[@]}" "${SHORT[@]/#s/t}" "${LONG[@]}" "${LONG[@]/#l/m}"
	OPTIONS="--llvm 19" writes 12 "3 functions have the hashes of clang 22" "${SHORT[@]}"
}

@test "an older clang's hashes keep a version in which clang 22 expects them" {
	OPTIONS="--llvm 22" writes 12 "" "- format fe llvm:19" "${LONG[0]}"
	OPTIONS="--llvm 23" writes 12 "" "${LONG[@]}"
	OPTIONS="--llvm 23" writes 14 "" "${SHORT[@]}"
}

@test "MC/DC bitmaps keep a version that tells how they are numbered" {
	local function="f fe $H1 1 1 bitmap:01"
	writes 11 "" "- format fe llvm:18" "$function"
	writes 12 "" "- format fe llvm:19" "$function"
	OPTIONS="--llvm 22" writes 11 "" "- format fe llvm:18" "$function"
	OPTIONS="--llvm 18" writes 11 renumbered "- format fe llvm:19" "$function"
	run -1 prof-fmt -t indexed <(records "- format fe llvm:19 flag:raw-9" "$function")
	contains "$output" renumbered
}

@test "a version that the inputs' toolchain may not read draws a warning" {
	writes 7 "may be from LLVM 10" "- format ir llvm:10 flag:raw-5" "f ir $H1 1 1"
	writes 11 --llvm "- format fe llvm:16" "f fe $H1 1 1 bitmap:01"
	prof-parse "$REAL/fe-14.profraw" | prof-merge >old
	records "- format fe llvm:22" | prof-merge - old >both
	run -0 prof-fmt -t indexed -o out both
	contains "$output" "an input is from LLVM 17 or earlier"
	contains "$output" --llvm
}

@test "binary ids are not lost in silence, nor do they cost clang 14 its profile" {
	local old=("- format ir llvm:14 flag:raw-8" "- binary-id 0102" "f ir $H1 1 1")
	writes 7 "--llvm 16 or later keeps them" "${old[@]}"
	OPTIONS="--llvm 14" writes 7 "" "${old[@]}"
	OPTIONS="--llvm 16" writes 9 "" "${old[@]}"
	contents out | is_records "${old[@]:1}"
	OPTIONS="--llvm 14" writes 7 "binary ids" "${old[@]:1}"
}

@test "a release that does not know a way of counting is told of" {
	OPTIONS="--llvm 19" writes 12 "loop entries" "f ir+loop $H1 1 1"
	OPTIONS="--llvm 20" writes 12 "" "f ir+loop $H1 1 1"
	OPTIONS="--llvm 16" writes 9 "block coverage" "f ir+byte $H1 1 1"
}

# statics SEPARATOR: a profile whose static functions have that separator.
statics() {
	records "- trace main,a.c$1f weight:1 times:1" "C:\\src\\b.c$1g ir $H1 2 2" "a.c$1f ir $H1 5 5" \
		"c.m$1-[A%20with:colon:] ir $H1 3 3" "main ir $H1 1 1 sites:icall:1 icall:0:5:a.c$1f" \
		"ns.v1::f ir $H1 4 4"
}

@test "static functions are respelled for the release, as call targets and in traces too" {
	for type in indexed text; do
		statics ';' | prof-fmt -t $type --llvm 17 -o out
		contents out | same_as statics :
		statics : | prof-fmt -t $type --llvm 18 -o out
		contents out | same_as statics ';'
	done
	statics ';' | prof-fmt -t indexed --indexed-version 10 -o out
	contents out | same_as statics :
}

@test "a semicolon in a static function's path, or a colon in its symbol, is left alone" {
	for old in 'src/a;b/x.c:f' 'src/a;b/x.c;f'; do
		records "$old ir $H1 1 1" | prof-fmt -t indexed --llvm 16 | contents |
			is_records "src/a;b/x.c:f ir $H1 1 1"
		records "$old ir $H1 1 1" | prof-fmt -t indexed --llvm 22 | contents |
			is_records "src/a;b/x.c;f ir $H1 1 1"
	done
	for name in 'x.c;f:g' 'x.cc;f[abi:cxx11]()'; do
		records "$name ir $H1 1 1" | prof-fmt -t indexed --llvm 22 | contents |
			is_records "$name ir $H1 1 1"
	done
}

@test "names stay as they are without a release, and in front-end profiles" {
	statics : | prof-fmt -t indexed -o out
	contents out | same_as statics :
	records "a.c:f fe $H1 1 1" | prof-fmt -t indexed --llvm 22 | contents | is_records "a.c:f fe $H1 1 1"
}

@test "two spellings of a static function are summed" {
	writes 11 "" "a.c:f ir $H1 1 1" "a.c;f ir $H1 2 2"
	contents out | is_records "a.c;f ir $H1 3 3"
	OPTIONS="--llvm 16" writes 9 "" "a.c:f ir $H1 1 1" "a.c;f ir $H1 2 2"
	contents out | is_records "a.c:f ir $H1 3 3"
	prof-llvm --llvm 22 merge in -o out
	contents out | is_records "a.c;f ir $H1 3 3"
	run -0 prof-llvm --llvm 22 merge --text in -o out
	contains "$output" "not summed"
	contents out | diff in -
}

@test "indexed 14 is read, alone and among many" {
	local file=$DATA/instr/v14-ir.profdata
	contents "$DATA/instr/v14-ir.proftext" | cut -f 1,3- >want
	[ -s want ]
	contents "$file" | cut -f 1,3- | diff want -
	records "f fe $H1 1 1 bitmap:a50100" "g fe $H1 2 2" | prof-fmt -t indexed --llvm 23 -o file
	contents file file file | is_records "f fe $H1 3 3 bitmap:a50100" "g fe $H1 6 6"
}

@test "GPU uniformity is kept, and a counter that diverged in any run is divergent" {
	local file=$DATA/instr/v14-gpu.profdata
	local kern="kern fe h000000000000007b 1000 1000,1000,1000,1000,0,1000,1000,1000,1000,5"
	contents "$file" | is_records "$kern uniformity:1 divergent:3 divergent:5 divergent:7"
	prof-parse "$file" | prof-fmt -t indexed -o out
	contains "$(od -An -v -tx1 out | tr -d ' \n')" 020000000000000057ff000000000000
	records "${kern/ 1000 / - } divergent:0 divergent:3" | prof-fmt -t indexed -o other
	equal "$(contents "$file" other "$file" | cut -f 6- | xargs)" \
		"uniformity:1 divergent:0 divergent:3 divergent:5 divergent:7"
	for options in "-t text" "-t indexed --llvm 22"; do
		# shellcheck disable=SC2086
		run -0 prof-fmt $options -o out "$file"
		contains "$output" "GPU uniformity"
	done
}

@test "counts do not merge with coverage bytes, even as LLVM would" {
	for pair in ir:ir+byte ir+byte:ir+byte+entry-only; do
		records "f ${pair%:*} $H1 1 1" "g ${pair#*:} $H1 1 1" >in
		run -1 prof-merge --first in
		contains "$output" "cannot be mixed"
	done
}

@test "counters that are placed differently do not merge, though LLVM's do" {
	records "f ir $H1 1 1" "g ir+entry $H1 1 1" "h ir $H1 1 1" >in
	run -1 prof-llvm merge in -o out
	contains "$output" "cannot be mixed"
}

@test "a salvage drops an impossible counter from indexed and text files, and only that" {
	local sound=("f fe $H2 7 7" "g fe $H1 0 0 pseudo:hot")
	for type in indexed text; do
		records "f fe $H1 - 1,9000000000000000000" "${sound[@]}" | prof-fmt -t $type -o file
		run -0 prof-parse --failure-mode salvage -o out file
		contains "$output" "at most 2^56"
		contents out | is_records "${sound[@]}"
		equal "$(contents file | grep -c 9000000000000000000)" 1
	done
}
