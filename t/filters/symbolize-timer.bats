#!/usr/bin/env bats
# prof-symbolize without branch stacks: the estimate of counts from a timer's samples.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

SOURCE=$DATA/symbolize/timer.c

# build [MACHINE [SOURCE [FLAG...]]]: makes app, and lists its instructions as
# "ADDRESS LINE WORD...", with the words of that line's comment.
build() {
	need clang-22 ld.lld-22 llvm-objdump-22
	local source=${2-$SOURCE}
	clang-22 --target="${1-x86_64}-linux-gnu" -O1 -g -nostdlib -static -fuse-ld=lld-22 "$source" \
		"${@:3}" -o app
	llvm-objdump-22 -dl --no-show-raw-insn app | awk '
		NR == FNR { if (sub(/.*;[ \t]*\/\* /, "") && sub(/ \*\//, "")) words[FNR] = $0; next }
		/^; .*:[0-9]+$/ { line = $0; sub(/.*:/, "", line) }
		/^ +[0-9a-f]+:/ && line { print substr($1, 1, length($1) - 1), line, words[line]; line = 0 }
	' "$source" - >instructions
}

# samples [DIVISOR]: the address records that the comments call for.
samples() {
	awk -v by="${1-1}" '$3 + 0 >= by { printf "[link-addresses]\tip\t%s\t%d\t-\n", $1, $3 / by }' instructions
}

address_of() {
	awk -v name="$1" '$NF == name { print $1 }' instructions
}

# fields_at NAME: what the stream in the file "profile" says of the line with that name.
fields_at() {
	local line
	line=$(awk -v name="$1" '$NF == name { print $2; exit }' instructions)
	prof-fmt -t text profile | awk -v line="$line" '
		NR == FNR { if (sub(/\(void\)$/, "")) starts[$0] = FNR; next }
		/^[^ ]/ { split($0, head, ":"); next }
		starts[head[1]] + $1 == line { $1 = ""; print substr($0, 2) }
	' "$SOURCE" -
}

count() {
	fields_at "$1" | cut -d ' ' -f 1
}

head_of() {
	prof-fmt -t text profile | awk -F : -v name="$1" '$1 == name { print $3 }'
}

# near A B PERCENT
near() {
	(($2 > 0 && 100 * ($1 - $2) <= $3 * $2 && 100 * ($2 - $1) <= $3 * $2)) ||
		fail "$1 is not within $3% of $2"
}

estimate() {
	build "$@"
	samples | prof-symbolize app >profile 2>messages
	equal "$(cat messages)" ""
}

@test "counts obey the flow, and a block without samples gets its neighbours'" {
	for machine in x86_64 aarch64; do
		estimate $machine
		near $(($(count left) + $(count right))) "$(count top)" 1
		near "$(count left)" $((4 * $(count right))) 25
		near "$(count join)" "$(count top)" 1
		near "$(count end)" "$(count top)" 1
		equal "$(head_of diamond)" "$(count top)"
		equal "$(count error)" 0
		near "$(count in_loop)" $((100 * $(count before_loop))) 25
		near "$(count after_loop)" "$(head_of loop)" 1
	done
}

@test "a stall on one instruction does not make its block hot" {
	estimate
	near "$(count before_stall)" 1000000 60
}

@test "calls and tail calls get targets and head counts, even of a callee without samples" {
	for machine in x86_64 aarch64; do
		estimate $machine
		equal "$(fields_at call)" "$(count call) tiny:$(count call)"
		(($(count tiny) > 0))
		near "$(head_of tiny)" "$(count call)" 1
		near "$(fields_at tail_call | sed 's/.* tail://')" "$(head_of caller)" 1
		equal "$(fields_at call_fatal) $(head_of fatal)" "0 "
	done
}

@test "a jump table divides the flow among its cases, also where one falls into the next" {
	for machine in x86_64 aarch64; do
		estimate $machine
		near $(($(count shared_case) + $(count other_case))) "$(count switch)" 5
		near "$(count shared_case)" $((6 * $(count rare_case))) 25
		equal "$(count unused_case)" 0
	done
}

@test "AArch64's small jump tables are read as GCC and clang use them" {
	SOURCE=$DATA/symbolize/tables.c
	build aarch64 "$SOURCE"
	samples | prof-symbolize app >profile
	# Only the second cases have samples. Without its table, each is reached through the first.
	for table in bytes halves spilled unchecked; do
		(($(count ${table}_second) > 2 * $(count ${table}_first))) || fail $table
	done
	# A byte after the table would lead here, but the check of the index rules it out.
	records "[link-addresses] ip $(address_of beyond) 300 -" | prof-symbolize app >profile
	near "$(count bytes_second)" "$(count beyond)" 1
}

@test "a landing pad is no case of a switch" {
	SOURCE=pads.cc
	cat >$SOURCE <<-'END'
		extern "C" void work(int);
		extern "C" void
		_start(void)
		{
			volatile int x = 0; /* 1 */
			try {
				switch (x) {
				case 0: work(1); break; /* case */
				case 1: work(x); work(2); break;
				case 2: work(3); work(x); break;
				case 3: work(x); work(x); break;
				}
			} catch (...) {
				work(9); /* handler */
			}
		}
	END
	for machine in x86_64:all x86_64:none aarch64:none; do
		build ${machine%:*} $SOURCE -O0 -fbasic-block-sections=${machine#*:} \
			-mllvm -aarch64-min-jump-table-entries=4 \
			-Wl,--unresolved-symbols=ignore-all
		samples | prof-symbolize app >profile
		(($(count case) > 0))
		equal "$(count handler)" 0
	done
}

@test "call stacks give an indirect call its targets, by calls and not by time" {
	estimate
	equal "$(fields_at pointer)" "$(count pointer)"
	back=$(address_of after_pointer)
	# Two functions have no frame, so their stacks skip the function that called them.
	{
		samples
		records "[link-addresses] stack $(address_of in_slow),$back 1640 -" \
			"[link-addresses] stack $(address_of in_leaf),$back 300 -" \
			"[link-addresses] stack $(address_of in_quick),$(address_of after_dispatch) 900 -"
	} | prof-symbolize app >profile
	[[ $(fields_at pointer) =~ ^([0-9]+)\ quick:([0-9]+)\ slow:([0-9]+)$ ]] || fail "$(fields_at pointer)"
	near $((BASH_REMATCH[2] + BASH_REMATCH[3])) "${BASH_REMATCH[1]}" 5
	near "${BASH_REMATCH[2]}" $((3 * BASH_REMATCH[3])) 10
}

@test "a callee that stacks show under one indirect call is entered about as often" {
	build
	{
		samples | awk -v OFS='\t' -v from="$(address_of in_slow)" -v to="$(address_of in_quick)" \
			'$3 == from { by = 1 } $3 == to { by = 0 } by { $4 *= 30 } 1'
		records "[link-addresses] stack $(address_of in_slow),$(address_of after_pointer) 1640 -"
	} | prof-symbolize app >profile
	near "$(head_of slow)" "$(fields_at pointer | sed 's/.* slow://')" 75
}

@test "the counts of a whole fleet keep their proportions" {
	estimate
	top=$(count top)
	samples | prof-scale -w 1000000000 | prof-symbolize app >profile
	near $(($(count top) / 1000000000)) "$top" 25
	near $(($(count left) / 1000)) $((4 * $(count right) / 1000)) 25
	near $(($(count in_loop) / 1000)) $(($(count before_loop) / 10)) 25
	equal "$(count error)" 0
}

@test "a short recording is partial, says how much to add, and leaves unsampled branches warm" {
	build
	samples 1000 | awk '$4 < 5' >short
	run -0 --separate-stderr prof-symbolize -i short app -o profile
	[[ $stderr =~ too\ few\ samples.*take\ [0-9]+\ times ]] || fail "$stderr"
	contains "$(cat profile)" sample+partial
	(($(count left) > 0 && $(count right) > 0))
	lacks "$(samples | prof-symbolize app)" partial
}

@test "the order of the records and the number of threads change nothing" {
	estimate
	samples | sort -r | PROF_JOBS=1 prof-symbolize app | cmp - profile
}

@test "the largest counts and the most tangled graph still give a profile" {
	awk 'BEGIN {
		print "__attribute__((naked)) void _start(void) {"
		for (i = 0; i < 3000; i++)
			printf "asm(\"l%d: je l%d\"); /* %d */\n", i, (i * i * 7 + i * 13) % 2999, 5 + i % 90
		print "asm(\"ret\"); }"
	}' >tangle.c
	build x86_64 tangle.c
	samples | prof-symbolize app >profile
	prof-fmt -t text profile | awk 'NR > 1 && $2 > 0 && $2 < 1e6 { n++ } END { exit n < 3000 }'
	records "[link-addresses] ip $(sed -n '9s/ .*//p' instructions) 18446744073709551615 -" |
		prof-symbolize app | prof-check
}

@test "prof.mk weights recordings, and makes the profiles of both compilers" {
	need make bmake
	build
	samples >a.data
	cp a.data b.data
	prof-scale -w 4 a.data | prof-symbolize app | prof-fmt -t extbinary -o expected
	printf '%s\n' 'PROF_PERF = a.data b.data' 'PROF_WEIGHTS = 3,b.data' 'PROF_OBJECTS = app' \
		'all: default.afdo default-gcc.afdo' "include $TOP/filters/prof.mk" >Makefile
	for make in make bmake; do
		run -0 $make
		cmp default.afdo expected
		contains "$(prof-parse default-gcc.afdo)" diamond
		run -0 $make
		lacks "$output" prof-symbolize
		$make prof-clean
		equal "$(echo default* ./*.prof)" "default* ./*.prof"
	done
}

@test "GCC gets the version of its format that it reads, and finds the inlined frames" {
	need gcc-12 gcc-16 llvm-objdump-22
	[ "$(uname -m)" = x86_64 ] || skip_without "an x86-64 host"
	cat >inlined.c <<-'END'
		volatile int sink;
		static void step(int i) {
			if (i & 1)
				sink += i;
			sink ^= i; sink *= 3; sink -= 7; sink |= 9; sink /= 5; sink <<= 1;
		}
		int main(int argc, char **argv) {
			for (int i = 0; i < argc; i++)
				step(i);
			return 0;
		}
	END
	for release in 12:2 16:3; do
		gcc=gcc-${release%:*}
		$gcc -O2 -g -no-pie inlined.c -o app
		# Every instruction of the loop is sampled, but for those of line 4.
		llvm-objdump-22 -dl --no-show-raw-insn --disassemble-symbols=main app | awk '
			/^; .*:[0-9]+$/ { ran = /:(3|5)$/ }
			ran && sub(/:.*/, "") && /^ / { printf "[link-addresses]\tip\t%s\t100\t-\n", $1 }
		' | prof-symbolize app >profile
		run -0 prof-fmt -t gcc -o app.afdo profile
		equal "$output" ""
		contains "$(prof-parse app.afdo)" "flag:gcc-${release#*:}"
		$gcc -O2 -Werror -fauto-profile=app.afdo -fdump-ipa-afdo=dump -c inlined.c
		contains "$(grep -A 1 'if (.* != 0)' dump | tail -n 1)" '[0.'
	done
}

@test "a symbolized profile gives GCC 12 no count of 0, and others keep theirs" {
	records '- format sample flag:gcc-2 flag:gcc-no-zeros' 'f sample . 7 1:7,2:0 head:7' >stream
	contains "$(prof-fmt -t gcc stream | prof-parse)" 1:7,2:1
	contains "$(prof-fmt -t gcc --gcc-version 3 stream | prof-parse)" 1:7,2:0
	contains "$(sed 's/.flag:gcc-no-zeros//' stream | prof-fmt -t gcc | prof-parse)" 1:7,2:0
}
