#!/usr/bin/env bats
# prof-symbolize --preinline: where the counts leave a choice, it is llvm-profgen's.

load ../lib/common

# build 'NAME CALLEE...'...: functions that start at 1000, 1100 and so on. Each jumps from its
# offset 8 to a, and makes its calls at 10, 15 and so on.
build() {
	local words
	need clang-22 ld.lld-22
	for words; do
		read -ra words <<<"$words"
		echo "__attribute__((naked, aligned(256))) void ${words[0]}(void) {"
		echo 'asm(".fill 8, 1, 0x90; jmp 1f; 1: .fill 6, 1, 0x90");'
		printf 'asm("call %s");\n' "${words[@]:1}"
		echo 'asm("nop; nop; ret"); }'
	done >app.c
	clang-22 --target=x86_64-linux-gnu -g -nostdlib -static -fuse-ld=lld-22 \
		-Wl,-Ttext=0x1000,--image-base=0,--entry=0x1000 app.c -o app
}

# calls COUNT FROM TO: so many samples just after that call, and the callee's jump.
calls() {
	local from=$((0x$2)) to=$((0x$3))
	echo "$1"
	printf '\t%16x\n' $((to + 10)) $((from + 5))
	printf ' 0x%x/0x%x/P/-/-/0 ' $((to + 8)) $((to + 10)) $from $to
	echo
}

# "CALLER:CALLEE" for each call in the recording that a whole function inlines.
inlined() {
	prof-symbolize -q --contexts recording --preinline app 2>/dev/null |
		awk -F '\t' '$3 ~ /^[0-9]+:[a-z]+$/ { sub(/[0-9]+/, "", $3); print $1 $3 }' | xargs
}

@test "in a cycle, the function that makes the most frequent call decides first" {
	build 'a c b' 'b c a' 'c a d' 'd d'
	{ calls 100 1015 1100 && calls 100 1115 1000 && calls 100 1210 1000; } >cycle
	calls 1 1215 1300 >>cycle # a cold call, so that the others are not

	{ calls 1000 1010 1200 && calls 500 1110 1200 && cat cycle; } >recording
	equal "$(inlined | grep -o 'a:b\|b:a')" a:b
	{ calls 500 1010 1200 && calls 1000 1110 1200 && cat cycle; } >recording
	equal "$(inlined | grep -o 'a:b\|b:a')" b:a
}

@test "a function that is seen only as a caller has its own size, but not for llvm-profgen" {
	# large uses up the budget of a, so that c cannot follow it there.
	build 'a large' 'c d' 'd d' "large $(yes c | head -n 60 | xargs)"
	{
		echo 1000 && printf '\t%16s\n' 120a 1115 1315 1015
		printf ' 0x%s/0x%s/P/-/-/0 ' 1208 120a 1110 1200 1108 110a && echo
		calls 5 1210 1200 # a cold call, so that the others are not
	} >recording
	prof-symbolize -q --contexts recording --preinline app >own
	prof-symbolize -q --contexts recording --preinline --as-llvm app >guessed
	equal "$(awk '$1 == "a" { print $3 }' own | xargs)" ". 2:large"
	equal "$(awk '$1 == "a" { print $3 }' guessed | xargs)" ". 2:large 2:large,2:c 2:large,2:c,2:d"
}
