#!/usr/bin/env bats
# Raw profiles: real ones against llvm-profdata's reading, and forged ones of every version.
# shellcheck disable=SC2154,SC2094
load ../lib/common
load ../lib/instr

# sample VERSION: all that a raw file of that version can hold, as canonical records.
sample() {
	local bitmap='' sites='' vtable=''
	[ "$1" -lt 6 ] || records "- binary-id 0102030405" "- binary-id a1a2a3a4a5a6a7a8"
	[ "$1" -lt 9 ] || bitmap=" bitmap:a50100"
	if [ "$1" -ge 10 ]; then
		records "- vtable _ZTV1A" "- vtable _ZTV1B"
		sites=" sites:vtable:1" vtable=" vtable:0:4:_ZTV1B vtable:0:3:_ZTV1A"
	fi
	records "a.c;f ir $H1 4294967303 4294967303,3$bitmap" "g ir $H2 0 0${bitmap/a5/5a}" \
		"main ir h0123456789abcdef 9 1,9,4 sites:icall:2 sites:memop:1$sites icall:1:5:g icall:1:2:a.c;f memop:0:9:8$vtable"
}

reads_every_version() {
	need python3
	for version in 4 5 6 7 8 9 10 11; do
		sample $version | forge raw $version "$@" >raw
		contents raw | diff - <(sample $version)
		equal "$(version_of raw)" $version
		contents raw raw raw | diff - <(sample $version | prof-scale -w 3 --bare)
	done
}

@test "versions 4 to 11: 64-bit, little-endian" { reads_every_version; }
@test "versions 4 to 11: 64-bit, big-endian" { reads_every_version --big-endian --compress; }
@test "versions 4 to 11: 32-bit, little-endian" { reads_every_version --bits 32 --compress; }
@test "versions 4 to 11: 32-bit, big-endian" { reads_every_version --bits 32 --big-endian; }
@test "versions 4 to 11: continuous mode's padding" { reads_every_version --padding 4000; }

@test "llvm-profdata reads the forged files of its version alike" {
	hashed() { prof-parse "$1" | prof-remap --md5 | prof-merge | functions; }
	need python3 llvm-profdata-{13,14,22}
	for pair in 13:7 14:8 22:10; do
		for bits in 32 64; do
			sample "${pair#*:}" | grep -v 'binary-id.01' | forge raw "${pair#*:}" --bits $bits >raw
			"llvm-profdata-${pair%:*}" merge raw -o theirs
			hashed raw | same_as hashed theirs
		done
	done
}

@test "real files of every mode hold the counts that llvm-profdata finds" {
	# The text format has no mark for function entry coverage.
	untyped() { contents "$1" | functions | cut -f 1,3-; }
	for raw in "$REAL"/*.profraw; do
		echo "$raw"
		untyped "$raw" | same_as untyped "${raw%raw}text"
	done
}

@test "binary ids that clang 13 left unpadded are read" {
	contents "$DATA/instr/unpadded-ids.profraw" >out
	equal "$(grep -c binary-id out) $(functions <out | count_lines)" "2 12"
}

@test "each mode has its type" {
	for pair in fe:fe ir:ir cs:cs entry:ir+entry loopentries:ir+loop bytecov:fe+byte \
		blockcov:ir+byte entrycov:ir+byte+entry-only; do
		equal "$(contents "$REAL/${pair%:*}-22.profraw" | functions | cut -f 2 | sort -u)" "${pair#*:}"
	done
}

@test "one call takes mixed versions, widths and byte orders" {
	need python3
	sample 5 | forge raw 5 --bits 32 >a
	sample 5 | forge raw 8 --big-endian >b
	sample 5 | forge raw 10 --compress >c
	sample 5 | forge raw 11 >d
	contents a b c d | diff - <(sample 5 | prof-scale -w 4 --bare)
	cat a b c d | contents | diff - <(sample 5 | prof-scale -w 4 --bare)
}

@test "several profiles may share a file or a pipe, with zeros between them" {
	local one=$REAL/ir-22.profraw two=$REAL/dso-22.profraw
	{ cat "$one" "$two"; head -c 64 /dev/zero; cat "$one"; } >all
	contents "$one" "$two" "$one" >expected
	contents all | cmp - expected
	dd if=all bs=100 2>/dev/null | contents - | cmp - expected
}

@test "call targets are found wherever each run was loaded" {
	need python3
	sample 10 | forge raw 10 --base 4096 >a
	sample 10 | forge raw 10 --base 140737488289792 >b
	sample 10 | forge raw 10 --base 4112 >c
	contents a b c | diff - <(sample 10 | prof-scale -w 3 --bare)
}

@test "a target outside the program is the MD5 0" {
	need python3
	records "f ir $H1 1 1 sites:icall:1 icall:0:6:elsewhere" | forge raw 10 | contents |
		is_records "f ir $H1 1 1 sites:icall:1 icall:0:6:%h0000000000000000"
}

@test "folding adds counters and coverage bytes, and unites bitmaps" {
	need python3
	records "f fe $H1 - 1,2 bitmap:0180" | forge raw 10 >a
	records "f fe $H1 - 10,20 bitmap:1080" | forge raw 10 >b
	prof-parse a b | functions | is_records "f fe $H1 22 11,22 bitmap:1180"
	records "f fe+byte $H1 - 1,0,1" | forge raw 10 >a
	records "f fe+byte $H1 - 1,0,0" | forge raw 10 >b
	prof-parse a b | functions | is_records "f fe+byte $H1 2 2,0,1"
}

@test "binaries that differ only in a hash or a name are not folded together" {
	need python3
	records "f ir $H1 1 1" | forge raw 10 >a
	records "f ir $H2 2 2" | forge raw 10 >b
	records "g ir $H1 4 4" | forge raw 10 >c
	contents a b c a b c | is_records "f ir $H1 2 2" "f ir $H2 4 4" "g ir $H1 8 8"
}

@test "builds that differ only in their binary id keep both ids" {
	need python3
	records "- binary-id 0a0a" "f ir $H1 1 1" | forge raw 10 >a
	records "- binary-id 0b0b" "f ir $H1 2 2" | forge raw 10 >b
	contents a b | is_records "- binary-id 0a0a" "- binary-id 0b0b" "f ir $H1 3 3"
}

@test "timestamps become a trace, and are not counters" {
	need python3
	for type in ir ir+byte; do
		records "- trace g,f" "f $type $H1 1 1,0" "g $type $H1 1 1" "h $type $H1 0 0" | forge raw 10 >raw
		contents raw raw | is_records "- trace g,f weight:1 times:2" \
			"f $type $H1 2 2,0" "g $type $H1 2 2" "h $type $H1 0 0"
	done
}

@test "every -j, and the portable code, give the same bytes" {
	need python3
	# Lengths on both sides of every vector's width.
	awk -v key="$H1" 'BEGIN {
		for (n = 1; n < 70; n++) print "f" n, "ir", key, "-", counts = counts (n > 1 ? "," : "") n * n
	}' >stream
	forge raw 10 <stream >raw
	for i in {1..40}; do echo "$((i % 3 + 1)),raw"; echo "$REAL/ir-22.profraw"; done >list
	prof-parse -j 1 -f list >expected
	prof-grep '^f[0-9]' expected | prof-merge | functions |
		diff - <(prof-scale -w 80 stream | prof-merge --bare)
	for jobs in 1 2 3 16; do
		prof-parse -j $jobs -f list | cmp - expected
		PROF_PORTABLE=1 prof-parse -j $jobs -f list | cmp - expected
	done
}

@test "folded counters saturate" {
	need python3
	records "f ir $H1 - $((1 << 56)),1" | forge raw 10 >raw
	yes raw | head -n 300 >list || true
	for portable in '' 1; do
		PROF_PORTABLE=$portable prof-parse -f list 2>errors | prof-merge | functions |
			is_records "f ir $H1 $FULL $FULL,300"
		contains "$(cat errors)" "f: counter overflow"
	done
}

@test "continuous mode and buffers declare value sites, and write no values" {
	need python3
	records "f ir $H1 - 2 sites:icall:1 icall:0:6:f" >stream
	forge raw 10 <stream >whole
	forge raw 10 --no-values <stream >bare
	{ cat bare && head -c 4096 /dev/zero; } >padded
	contents bare | is_records "f ir $H1 2 2 sites:icall:1"
	contents padded | is_records "f ir $H1 2 2 sites:icall:1"
	cat bare whole padded bare | contents | is_records "f ir $H1 8 8 sites:icall:1 icall:0:6:f"
	contents bare whole padded | is_records "f ir $H1 6 6 sites:icall:1 icall:0:6:f"
	run -0 prof-parse bare bare -o out
	contains "$output" "warning: bare: no value data"
	equal "${#lines[@]} $(prof-parse padded 2>&1 >out)" "1 "
	head -c $(($(wc -c <bare) + 8)) whole >short
	refused short "value data"
}

@test "records that repeat one function and its counters count once" {
	need python3
	local f="f ir $H1 - 3,4 sites:icall:1"
	records "$f" "$f icall:0:5:g" "$f icall:0:5:g" "g ir $H2 - 3,4" | forge raw 10 --share >raw
	contents raw | is_records "f ir $H1 4 3,4 sites:icall:1 icall:0:5:g" "g ir $H2 4 3,4"
	contents raw raw | is_records "f ir $H1 8 6,8 sites:icall:1 icall:0:10:g" "g ir $H2 8 6,8"
}

@test "records that share counters far beyond the file's size are refused" {
	need python3
	awk -v key="$H1" 'BEGIN {
		for (counts = 1; ++n < 2000;) counts = counts ",1"
		for (n = 0; n < 200; n++) print "f" n, "ir", key, "-", counts
	}' >stream
	forge raw 10 --share <stream >raw
	refused raw "share counters beyond the limit"
	sed 's/^f[0-9]*/f/' stream | forge raw 10 --share >repeats
	equal "$(contents repeats | cut -f 1,4)" "$(records "f 1")"
}

# modules BASE: a program loaded there, and a library 2^28 above it. They call each other.
modules() {
	local library=$(($1 + (1 << 28)))
	local calls="icall:0:5:@$library icall:0:3:@8 icall:0:2:@$((library + 16))"
	local vtables="vtable:0:7:@$((library + (1 << 20) + 16))"
	records "main ir $H1 - 1 sites:icall:1 sites:vtable:1 $calls $vtables" | forge raw 10 --base "$1"
	records "- vtable V" "f ir $H1 - 5" "g ir $H1 - 2 sites:icall:1 icall:0:1:@$1" |
		forge raw 10 --base $library
}

@test "a target in another module of the same run has its name" {
	need python3
	local none=%h0000000000000000
	modules 4096 >one
	modules 8192 >two
	records "- vtable V" "f ir $H1 10 10" "g ir $H1 4 4 sites:icall:1 icall:0:2:main" \
		"main ir $H1 2 2 sites:icall:1 sites:vtable:1 icall:0:10:f icall:0:6:$none icall:0:4:g vtable:0:14:V" >want
	contents one two | diff - want
	contents --each one two | diff - want
	cat one two >both
	contents both | diff - want
	contents <both | diff - want
	prof-llvm merge one -o out
	contains "$(contents out)" "icall:0:1:$none"
}

@test "a module without addresses does not end the search for a target" {
	need python3
	records "main ir $H1 - 1 sites:icall:1 icall:0:5:@65536" | forge raw 10 >raw
	records "plain ir $H1 - 1" | forge raw 10 --no-addresses >>raw
	records "f ir $H1 - 5" | forge raw 10 --base 65536 >>raw
	for input in raw -; do
		contents $input <raw | grep main | is_records "main ir $H1 1 1 sites:icall:1 icall:0:5:f"
	done
}

@test "--by-input names the targets of every file of a binary" {
	need python3
	records "f ir $H1 - 5" "main ir $H1 - 1 sites:icall:1 icall:0:5:f" | forge raw 10 >raw
	equal "$(prof-parse --by-input raw raw raw | grep -c 'icall:0:5:f$')" 3
}

@test "a file whose name is damaged cannot borrow it from another file" {
	need python3
	records "first ir $H1 - 1" "second ir $H1 - 1" | forge raw 10 >good
	cp good bad
	poke bad "$(python3 -c 'print(open("bad", "rb").read().index(b"second"))')" X
	for files in 'good bad' 'bad good'; do
		# shellcheck disable=SC2086 # two names
		contents -j 1 --failure-mode warn $files 2>errors |
			is_records "first ir $H1 1 1" "second ir $H1 1 1"
		contains "$(cat errors)" 'bad: function records'
	done
}

@test "a target is not sought in another run" {
	need python3
	records "main ir $H1 - 1 sites:icall:1 icall:0:5:@65536" | forge raw 10 >main
	records "f ir $H1 - 5" | forge raw 10 --base 65536 >library
	cat main main library >raw
	for input in raw -; do
		contents $input <raw | grep main |
			is_records "main ir $H1 2 2 sites:icall:1 icall:0:5:%h0000000000000000 icall:0:5:f"
	done
}

@test "in prof-llvm, a record without a name or with an absurd counter costs no other" {
	need python3
	records "f ir $H1 - 1" "g ir $H2 - 3" | forge raw 10 >nameless
	poke nameless 128 x
	run -0 prof-llvm merge nameless -o out
	contains "$output" "1 of its 2 function records have no name"
	contents out | is_records "g ir $H2 3 3"
	run -1 prof-parse nameless
	records "f ir $H1 - 1" "g ir $H2 - 3" | forge raw 10 >good
	records "f ir $H1 - $((1 << 60))" "g ir $H2 - 3" | forge raw 10 >absurd
	cat good absurd good >mixed
	run -0 prof-llvm merge --failure-mode=warn good mixed -o out
	contains "$output" "f: expected a count of at most 2^56"
	contents out | is_records "f ir $H1 3 3" "g ir $H2 12 12"
	run -1 prof-llvm merge good absurd -o out
}
