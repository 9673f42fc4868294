#!/usr/bin/env bats
# prof-parse's shortcuts for several inputs must give the sum of the inputs read one by one.
# shellcheck disable=SC2154

load ../lib/common
load ../lib/instr

# program RUN [FUNCTIONS [TYPE]]: one run's stream. By default its file is too large for one read.
program() {
	awk -v run="$1" -v n="${2-6000}" -v type="${3-ir}" -f "$TOP/t/lib/one-run.awk"
}

without_vtables() {
	sed '/^- vtable/d; s/ [a-z:]*vtable:[^ ]*//g'
}

without_values() {
	without_vtables | sed -E 's/ (sites|icall|memop):[^ ]*//g'
}

# agrees [OPTION...] -- FILE...
agrees() {
	local options=() file jobs
	while [ "$1" != -- ]; do options+=("$1") && shift; done
	shift
	for file; do
		prof-parse --each "${options[@]}" "$file"
	done | prof-merge >expected
	for jobs in 1 3; do
		prof-parse -j $jobs "${options[@]}" "$@" | tee "stream$jobs" | prof-merge | cmp - expected
	done
	cmp stream1 stream3
}

lines_of() {
	grep -c "^$1	" stream1
}

@test "large raw files of one binary, at different addresses" {
	need python3
	for run in 1 2 3 4; do
		program $run | forge raw 10 --base $((run << 24)) >r$run
	done
	agrees -- r1 r2 r3 r4
	equal "$(lines_of f11)" 1
	sed '/^#/d' stream1 | sort -c
	agrees -w 3 -- r1 r2 r3
	agrees -w 9000000000000000000 -- r1 r2 r3 2>warnings
	grep -q "	$FULL	" expected
}

@test "large raw files of every form" {
	need python3
	for form in '9 --bits 32' '10 --padding 4096 --compress' '10 --big-endian' 11; do
		for run in 1 2 3; do
			# shellcheck disable=SC2086
			program $run 9000 | without_vtables | forge raw $form >r$run
		done
		agrees -- r1 r2 r3
	done
	for run in 1 2 3; do
		program $run 9000 ir+byte | forge raw 10 >r$run
	done
	agrees -- r1 r2 r3
}

@test "large raw files with several modules, or with one header and other functions" {
	need python3
	for run in 1 2; do
		program $run | forge raw 10 >a$run
		program $run | sed 's/f6000/g6000/' | forge raw 10 >b$run
		{ cat a$run && head -c 24 /dev/zero && cat "$REAL/ir-22.profraw" b$run; } >all$run
	done
	agrees -- a1 b1 a2 b2 all1 all2 a1
	equal "$(lines_of g6000)" 1
}

LINKED=9f3c5ad1e07b4482c6f1a93e58d27b0c41ee6a95

# built ID RUN: a run of a program with this build id, whose file is too large for one read.
built() {
	program "$2" 20000 | sed "s/0102030405060708/$1/"
}

# Gives another hash to a function in the middle of the records.
with_one_change() {
	sed "s/^f900 ir [^ ]*/f900 ir $H2/"
}

@test "the later files of a build are known by its id and its records" {
	need python3
	for run in 1 2 3; do
		built $LINKED $run | forge raw 10 --base $((run << 24)) >r$run
	done
	agrees -- r1 r2 r3
	# Damage to the names cannot change a count, so only prof-check finds it.
	built $LINKED 1 | without_values | forge raw 10 >sound
	LC_ALL=C sed 's/f19000/g19000/' sound >damaged
	contents -j 1 sound damaged | same_as contents sound sound
	run -1 prof-check sound damaged
	contains "$output" "expected a name whose MD5"
}

@test "a build id that was set by hand does not make two programs add" {
	need python3
	for id in 0102030405060708 deadbeefcafebabe0badf00d12345678 $LINKED; do
		built "$id" 1 | without_values | forge raw 10 >a
		built "$id" 2 | without_values | with_one_change | forge raw 10 >b
		agrees -- a b
		equal "$(grep -c '^f900	' expected)" 2
	done
}

@test "a function that another module overrides in one run keeps its name as a target" {
	need python3
	{ built $LINKED 1 | without_values && echo "last ir $H1 - 1 sites:icall:1 icall:0:7:f900"; } |
		forge raw 10 >first
	# Move f900, in its record and in the value that calls it.
	python3 - <<-'END'
		data = open("first", "rb").read()
		address = data[-16:-8]
		assert data.count(address) == 2
		open("moved", "wb").write(data.replace(address, (0x7f0012345670).to_bytes(8, "little")))
	END
	agrees -- first moved
	grep -q '^last	.*icall:0:14:f900$' expected
}

@test "a large file that goes bad late leaves nothing in the sum" {
	need python3
	for format in 'raw 10' 'indexed 12'; do
		for run in 1 2; do
			# shellcheck disable=SC2086
			program $run | forge $format >r$run
		done
		size=$(wc -c <r2)
		for kept in $((size / 3)) $((size * 3 / 4)) $((size - 8)); do
			head -c $kept r2 >short
			contents -j 1 --failure-mode all r1 r2 short r1 2>errors | same_as contents r1 r2 r1
			contains "$(cat errors)" "warning: short: "
		done
	done
}

@test "an absurd counter in a large raw file is still refused" {
	need python3
	program 1 | forge raw 10 >good
	program 1 | sed 's/^\(f9 ir [^ ]* - \)[0-9]*/\11152921504606846976/' | forge raw 10 >bad
	run -1 prof-parse -j 1 good bad -o out
	contains "$output" "bad: counters at offset"
	contains "$output" "f9: expected a count of at most 2^56"
}

@test "indexed files of one build" {
	need python3
	for version in 7 12; do
		for run in 1 2 3; do
			program $run | if [ $version = 7 ]; then without_vtables; else cat; fi |
				forge indexed $version >i$run
		done
		agrees -- i1 i2 i3
		equal "$(lines_of f11)" 1
		sed '/^#/d' stream1 | sort -c
	done
	agrees -w 2 -- i1 i2
}

@test "indexed files that only look alike, or have pseudo counts or huge ones" {
	need python3
	program 1 50 | forge indexed 12 >plain
	program 2 50 | sed 's/^f50 /g50 /' | forge indexed 12 >renamed
	program 3 50 | sed 's/^f9 .*/& pseudo:hot/' | forge indexed 12 >pseudo
	program 4 50 | sed "s/^\(f9 ir [^ ]* - \)[0-9]*/\1$FULL/" | forge indexed 12 >huge
	program 5 50 | sed 's/0102030405060708/0807060504030201/' | forge indexed 12 >relinked
	agrees -- plain renamed plain pseudo huge relinked renamed huge 2>warnings
	equal "$(grep -c '^f9	' expected) $(grep -c '	binary-id	' expected)" "2 2"
}

@test "indexed files with two hashes of a name, and with cs records" {
	records "f cs $CS - 5,6" "f ir $H1 - 1" "f ir $H2 - 0,2" "g ir $H1 - 3" |
		prof-fmt --llvm 22 -t indexed -o both
	agrees -- both both
	functions <stream1 | is_records "f cs $CS 12 10,12" "f ir $H1 2 2" "f ir $H2 4 0,4" \
		"g ir $H1 6 6"
}

@test "a value's count that overflows is reported" {
	records "f ir $H1 - 5 sites:icall:1 icall:0:70000000000000000:f" |
		prof-fmt --llvm 22 -t indexed -o large
	run -0 prof-parse -w 200 large large -o out
	contains "$output" "large: f: counter overflow"
}

@test "a long file of many runs is read one way, whichever thread comes first" {
	need python3
	program 1 | forge raw 10 >one
	for _ in {1..100}; do cat one; done >many
	agrees -- one many
	prof-parse -w 101 one | prof-merge | cmp - expected
}

# samples RUN: an extbinary file whose functions lie in an order of its own.
samples() {
	awk -v run="$1" 'BEGIN {
		srand(run)
		for (i = 1; i <= 3000; i++) {
			own = int(rand() * 999) + 1
			if (rand() < 0.8)
				printf "f%d sample . %d 1:%d head:300 call:1:%d:g%d\nf%d sample 2:h 7 3.1:7\n", \
					i, own + 7, own, own, run, i
		}
	}' | prof-fmt -t extbinary -o "s$1"
}

@test "several sample profiles" {
	for run in 1 2 3 4 5; do samples $run; done
	agrees -- s1 s2
	agrees -- s1 s2 s3 s4 s5
	equal "$(lines_of f1)" 2
	agrees --kind sample -w 2 -- s1 s2 s3 s4 s5
	equal "$(lines_of f1)" 2
}

@test "a wrong table of offsets changes no sum, though it may be refused" {
	samples 1
	read -r offset size < <(prof-parse --each s1 | prof-fmt --sections |
		sed -n 's/^FuncOffsetTableSection - Offset: \([0-9]*\), Size: \([0-9]*\).*/\1 \2/p')
	for at in {0..11} $((size / 2)) $((size - 1)); do
		cp s1 wrong
		byte=$(od -An -tu1 -j $((offset + at)) -N 1 s1)
		poke wrong $((offset + at)) "$(printf '\\%03o' $(((byte + 1) % 256)))"
		if prof-parse wrong wrong -o sum 2>errors; then
			contents sum | same_as contents -w 2 s1
		else
			contains "$(cat errors)" 'table of offsets'
		fi
	done
}

@test "the interleaved files of more binaries than fit in memory" {
	need python3
	# Each binary has 8 MB of counters. Every third has a header like the first one's.
	for binary in {1..9}; do
		awk -v n="$binary" -v key="$H1" 'BEGIN {
			printf "f%d ir %s - %d", n, key, n
			for (i = n % 3 ? n : 1; i < 1000000; i++) printf ",0"
			print ""
		}' | forge raw 10 >"r$binary"
	done
	prof-parse -w 3 r? | prof-merge >expected
	for jobs in 1 3; do
		prof-parse -j $jobs r? r? r? | prof-merge | cmp - expected
	done
}
