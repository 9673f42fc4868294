#!/usr/bin/env bats
# prof-parse: inputs, weights and the policy for bad ones.
# shellcheck disable=SC2154,SC2094,SC2086
load ../lib/common
load ../lib/instr

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	text :ir f 1 1 1 >one
	text :ir f 1 1 10 >ten
	text :ir g 1 1 5 '' f 1 2 100 >bad
}

@test "formats are told by content, not by name" {
	cp "$REAL/ir-22.profraw" a.proftext
	prof-llvm merge one -o b.profraw
	cp one c.profdata
	prof-parse --info a.proftext b.profraw c.profdata | cut -f1-5 | is_records "a.proftext raw 10 ir 2136" \
		"b.profraw indexed 7 ir $(($(wc -c <b.profraw)))" "c.profdata instr-text - ir 12"
}

@test "files, standard input and directories are inputs" {
	mkdir -p runs/deeper
	cp one runs/a.log
	cp ten runs/deeper/.b
	contents runs | is_records "f ir $H1 11 11"
	contents <one | is_records "f ir $H1 1 1"
	contents one - runs/ <ten | is_records "f ir $H1 22 22"
}

@test "a directory is read in the order of its names" {
	mkdir runs
	for name in m z a B; do cp one runs/$name; done
	equal "$(prof-parse --each runs | sed -n 's/^#source //p' | xargs)" "runs/B runs/a runs/m runs/z"
}

@test "a list has weights, comments and perhaps no last newline" {
	cp one 'with space'
	printf '# runs\n3,one\n\nwith space\r\n2,ten' >list
	contents -f list | is_records "f ir $H1 24 24"
	contents -f - one <list | is_records "f ir $H1 25 25"
}

@test "-w weighs the operands, or one path" {
	contents -w 3 one ten | is_records "f ir $H1 33 33"
	contents -w 3,one ten | is_records "f ir $H1 13 13"
}

@test "a weight multiplies values too, in every format" {
	prof-llvm merge "$REAL/ir-22.profraw" -o indexed
	for file in "$REAL/ir-22.profraw" "$REAL/ir-22.proftext" indexed; do
		contents -w 3 "$file" | same_as contents "$file" "$file" "$file"
	done
}

@test "a bad weight or an empty list is refused" {
	for weight in 0 -1 x; do
		run -2 prof-parse -w $weight one
		echo "$weight,one" >list
		run -1 prof-parse -f list
	done
	: >list
	run -1 prof-parse -f list
	contains "$output" "no input files"
}

@test "50,000 files need few descriptors" {
	need python3
	records "f ir $H1 - 1,2 sites:icall:1 icall:0:3:f" | forge raw 10 >raw
	mkdir runs
	cp raw twin # a file may have only so many links
	python3 -S -c 'import os
for i in range(50000): os.link("raw" if i % 2 else "twin", "runs/%d" % i)'
	(
		ulimit -n 64
		contents -j 8 runs >folded
		find runs -type f | prof-llvm merge -f - -o out
	)
	is_records "f ir $H1 100000 50000,100000 sites:icall:1 icall:0:150000:f" <folded
	contents out | cmp - folded
}

@test "--failure-mode any: one bad input fails the run" {
	run -1 prof-parse -o out one bad ten
	contains "$output" bad
	[ ! -e out ]
}

@test "--failure-mode all and warn: a bad input contributes nothing" {
	for mode in all warn; do
		contents --failure-mode $mode --skipped skipped one bad ten 2>errors | is_records "f ir $H1 11 11"
		contains "$(cat errors)" "warning: bad"
		equal "$(cat skipped)" bad
	done
	run -1 prof-parse --failure-mode all bad
	run -0 prof-parse --failure-mode warn bad
}

@test "--failure-mode salvage keeps what came before the damage" {
	contents --failure-mode salvage one bad 2>errors | is_records "f ir $H1 1 1" "g ir $H1 5 5"
	contains "$(cat errors)" "warning: bad"
}

@test "a raw file that goes bad late leaves nothing in the fold" {
	local good=$REAL/ir-22.profraw
	head -c 2128 "$good" >late
	cat "$good" late >second
	for jobs in 1 4; do
		contents -j $jobs --failure-mode all "$good" late second "$good" | same_as contents -w 2 "$good"
	done
}

@test "--each keeps a file's order and duplicates, and does not fold" {
	text :ir z 1 1 1 '' a 1 1 2 '' z 1 1 3 >in
	prof-parse --each in | functions | is_records "z ir $H1 1 1" "a ir $H1 2 2" "z ir $H1 3 3"
	prof-parse --each "$REAL/ir-22.profraw" "$REAL/ir-22.profraw" >out
	equal "$(grep -c '^main	' out) $(grep -c '^#file version ' out)" "2 2"
}

@test "--kind refuses another kind" {
	run -0 prof-parse --kind instr one
	run -1 prof-parse --kind sample "$REAL/ir-22.profraw"
	contains "$output" "expected a profile of kind sample"
}

# source_of NAME: what the #source comment before that function's record says.
source_of() {
	awk -v name="$1" '/^#source / { source = substr($0, 9) } $1 == name { print source }'
}

@test "#source tells a sum from the records of one file" {
	need python3
	records "f ir $H1 - 1" "g ir $H1 - 1" | forge raw 10 >a
	cp a b
	records "f ir $H1 - 1" "h ir $H1 - 1" | forge raw 10 >c
	equal "$(prof-parse a | source_of f)" a
	equal "$(prof-parse a b | source_of f)" "(sum) a"
	equal "$(prof-parse a b c | source_of g)" "(sum) a"
	equal "$(prof-parse a b c | source_of h)" c
	# Different programs are added to each other only if there are enough of them.
	for n in 1 2 3; do records "i$n ir $H1 - 1" "j ir $H1 - 1" | forge raw 10 >other$n; done
	equal "$(prof-parse a c other? | source_of f)" "(sum) a"
	equal "$(prof-parse a c other? | source_of g)" a
}

@test "a list in a pipe has each file read when its name arrives" {
	local raw=$REAL/ir-22.profraw
	mkfifo turn
	# The writer cannot pass the fifo until the name before it has been read.
	for _ in 1 2 3; do
		cp "$raw" file
		printf 'file\nturn\n'
		cat "$raw" >turn
		rm file
	done | contents -f - >out
	contents -w 6 "$raw" | diff - out
}

@test "of conflicting frames that come by name and by MD5, --first keeps the earlier input's" {
	one=h0000000000000001 two=h0000000000000002
	root="f sample+probe . 9 - cfg:$one"
	records "$root" | prof-fmt -t extbinary -o bare
	records "$root" "f sample+probe 1:g 7 1:7 cfg:$one,$one" | prof-remap --md5 |
		prof-fmt -t extbinary -o hashed
	records "$root" "f sample+probe 1:g 9 1:9 cfg:$one,$two" | prof-fmt -t extbinary -o named
	for input in bare hashed named named named; do prof-parse $input; done |
		prof-merge --first >want
	grep -q "1:7.cfg:$one,$one" want
	prof-parse bare hashed named named named | prof-merge --first | diff want -
}
