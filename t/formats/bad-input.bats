#!/usr/bin/env bats
# Damaged profiles: the file, the place, what was expected and what was found.
# shellcheck disable=SC2154,SC2016
load ../lib/common
load ../lib/instr

# small raw|indexed VERSION: writes the file "good".
# In raw 10: header 0, function records 128, counters 256, names 280, values 288.
small() {
	need python3
	records "f ir $H1 - 1,2 sites:icall:1 icall:0:3:g" "g ir $H2 - 3" | forge "$@" >good
}

# damaged OFFSET BYTES PART...: "good" is refused after that change.
damaged() {
	cp good bad
	poke bad "$1" "$2"
	refused bad offset "${@:3}"
}

# no_prefix_passes [LENGTH]: "good" is refused wherever it is cut, unless at that length.
no_prefix_passes() {
	mkdir cuts
	python3 -S -c 'data = open("good", "rb").read()
for n in range(1, len(data)): open("cuts/%d" % n, "wb").write(data[:n])'
	[ $# = 0 ] || rm "cuts/$1"
	run -1 prof-parse --failure-mode all cuts
	lacks "$output" "	ir	"
}

@test "a zero-length file is a killed process, but prof-llvm lets it pass" {
	: >empty
	run -1 prof-parse empty
	contains "$output" "empty: the file is empty"
	run -0 prof-parse --allow-empty empty
	run -0 prof-llvm merge empty -o out
	equal "$output" ""
}

@test "a file of no known format" {
	printf '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0' >program
	refused program "offset 0" "unrecognized format"
}

@test "a gzipped profile is read, unless it is cut" {
	need gzip
	gzip <"$REAL/ir-22.profraw" >raw.gz
	contents raw.gz | same_as contents "$REAL/ir-22.profraw"
	head -c 300 raw.gz >cut.gz
	refused cut.gz
}

@test "raw: versions and flags that do not exist" {
	small raw 10
	damaged 8 '\x03' "expected a raw version from 4 to 11, found 3"
	damaged 8 '\x0c' "found 12"
	damaged 13 '\x01' "expected known flags"
}

@test "raw: sizes that the file does not back" {
	small raw 10
	damaged 16 '\xf8\xff\xff\xff\xff\xff\xff\xff' "binary ids" expected
	damaged 24 '\xff\xff\xff\xff\xff\xff\xff\x0f' "function records" expected
	damaged 40 '\x00\x00\x01' counters expected found
	damaged 72 '\x00\x10' names expected found
}

@test "raw: a function's counters lie outside their section" {
	small raw 10
	damaged 144 '\x40' "f: expected counters within their section"
	damaged 176 '\x09' "f: expected"
	damaged 176 '\x00' "f: expected"
}

@test "raw: damaged names" {
	small raw 10
	cp good bad
	poke bad 282 x
	run -1 prof-parse bad
	contains "$output" "bad: function records at offset 128: expected a name whose MD5"
	small raw 10 --compress
	damaged 286 '\xff' names
}

@test "raw: damaged value data" {
	small raw 10
	damaged 288 '\x07' "a multiple of 8"
	damaged 296 '\x05' "kind of value"
	damaged 300 '\x02' "value sites"
}

@test "raw: a counter above 2^56 names its function, also in a fold" {
	small raw 10
	damaged 279 '\x02' "g: " 144115188075855875
	for portable in '' 1; do
		PROF_PORTABLE=$portable run -1 prof-parse good good bad good
		contains "$output" "g: "
	done
}

@test "raw: junk after the profile" {
	small raw 10
	{ cat good; echo 'not a profile at all'; } >bad
	refused bad "offset 328" "expected the magic number"
}

@test "raw: every cut is noticed, on a pipe too" {
	small raw 10
	no_prefix_passes 288 # continuous mode ends its files there, before the values
	refused cuts/270 "counters at offset 256" "expected 24 bytes, found 14"
	run -1 prof-parse < <(cat good cuts/270)
}

@test "indexed: a damaged header" {
	small indexed 13
	damaged 8 '\x0f' "expected an indexed version from 1 to 14, found 15"
	damaged 24 '\x01' MD5
	damaged 32 '\xff\xff\xff' expected
}

@test "indexed: damaged records" {
	small indexed 13
	damaged 171 '\xff\xff\xff\xff' expected
	damaged 154 '\xff\xff' expected
	damaged 195 '\x07' "a multiple of 8"
}

@test "indexed: every cut is noticed" {
	small indexed 13
	no_prefix_passes
}

@test "text: the line, and what is wrong with it" {
	while IFS='|' read -r words place found; do
		# shellcheck disable=SC2086
		text $words >bad
		refused bad "bad: line $place" expected "$found"
	done <<-'EOF'
		:ir :bogus f 1 1 1|2|bogus
		:ir f one 1 1|3|'one'
		:ir f 1 0|4|0
		:ir f 1 2 5 -6|6|'-6'
		:ir f 1 1 18446744073709551616|5|18446744073709551616
		:ir f 1 1 1 $1 0x100|7|0x100
		:ir f 1 1 1 1 7 1 0|7|7
		:ir f 1 1 1 1 1 1 1 8:many|10|many
		:ir f 1 3 1 2||the end of the file
		:ir f 1 99999999999999 1||found
		:ir :temporal_prof_traces 2 2 1 f||the end of the file
	EOF
}
