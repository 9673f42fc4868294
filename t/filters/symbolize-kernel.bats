#!/usr/bin/env bats
# prof-symbolize: a kernel runs other code than its file holds.

load ../lib/common

# build [FLAG...]: in vmlinux, work has a call at 0, a jump at 5, and returns at 8 and 9.
build() {
	need clang-22 ld.lld-22
	cat >work.c <<-'END'
		__attribute__((naked)) void work(void) {
			asm("call __fentry__");
			asm("jmp 1f");
			asm("nop; ret");
			asm("1: ret");
		}
		void __fentry__(void) {}
		#ifdef LINUX
		__attribute__((section(".altinstructions"))) const char alternatives = 1;
		#endif
	END
	clang-22 --target=x86_64-linux-gnu -g -nostdlib -static -fuse-ld=lld-22 \
		-Wl,--entry=work,--defsym=_text=work "$@" work.c -o vmlinux
}

# counts 'RANGE COUNT'...: the counts of work's lines.
counts() {
	local range
	for range; do
		records "[kernel.kallsyms]_text range $range -"
	done | prof-symbolize vmlinux 2>messages | awk '$1 == "work" { print $5 }'
}

@test "code that ran across a call or jump counts in Linux, which makes those no-ops" {
	build -DLINUX
	equal "$(counts '0-8 900' '9-9 100')" 1:900,2:900,3:900,4:100
}

@test "no code runs across a return, or in another program across a call" {
	build -DLINUX
	equal "$(counts '0-9 900' '9-9 100')" 1:0,2:0,3:0,4:100
	contains "$(cat messages)" '900 cannot have run straight through'
	build
	equal "$(counts '0-8 900' '9-9 100')" 1:0,2:0,3:0,4:100
}
