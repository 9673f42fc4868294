#!/usr/bin/env bats
# The instruction decoder and the symbol table, against llvm-objdump and llvm-nm.
# To try any other file, set PROF_DECODE to its path.

load ../lib/common

# decodes FILE LEAST: each of at least that many instructions has LLVM's length, kind and target.
# If the code has symbols named caseN, only the first instruction of each is compared.
decodes() {
	need llvm-objdump-22
	symbolize code "$1" >ours
	# Where it finds a separate debug file, llvm-objdump may read that instead.
	llvm-objdump-22 -d -z --debug-file-directory=. "$1" |
		awk '/<case[0-9]+>:$/ { getline; print; cases = 1 } !cases' |
		awk -f "$TOP/t/lib/instructions.awk" >expected
	awk -v least="$2" '$3 != "invalid" {
		while ((getline found <"ours") > 0 && split(found, ours) && ours[1] "" != $1 "")
			continue
		if (ours[2] != $2 || ours[3] != $3 || ($4 != "-" && ours[4] "" != $4 "")) {
			print "expected " $0 ", found " found
			exit 1
		}
		count++
	}
	END { if (count < least) { print "compared only " count; exit 1 } }' expected
}

# sweep: reads lines of bytes, and assembles each with every opcode and two forms of operand.
sweep() {
	need clang-22
	awk '{
		for (opcode = 0; opcode < 256; opcode++) {
			printf "case%d: .byte %s%d,0x05,1,2,3,4,5,6,7,8,9\n", n++, $1, opcode
			printf "case%d: .byte %s%d,0x%s,1,2,3,4,5,6,7,8,9\n", n++, $1, opcode,
				opcode % 2 ? "d1" : "54"
		}
	}' | clang-22 --target=x86_64-linux-gnu -c -x assembler - -o sweep.o
}

# assemble TARGET: standard input, as code.o.
assemble() {
	need clang-22
	clang-22 --target="$1-linux-gnu" "${@:2}" -c -x assembler - -o code.o
}

@test "every x86 opcode of the legacy maps" {
	printf '%s\n' '' 0x0f, 0x66,0x0f,0x38, 0x66,0x0f,0x3a, 0xf3,0x0f, 0xd5,0x90, | sweep
	decodes sweep.o 1400
}

@test "every x86 opcode of the VEX, XOP and EVEX maps" {
	printf '%s\n' 0xc5,0xf{8,9}, 0xc4,0xe{2,3},0x79, 0x8f,0xe{8,9,a},0x78, \
		0x62,0xf{1,2,3,6},0x7d,0x48, 0x62,0xf{4,5},0x7c,0x08, 0x62,0xf4,0x7d,0x18, | sweep
	decodes sweep.o 1500
}

@test "x86 prefixes that change a length, or stand alone" {
	assemble x86_64 <<-'END'
		movw $1, %ax; movabsq $1, %rax; movabsl 1, %eax; addr32 movl 1, %eax
		testw $1, (%rax); testq $1, 8(%rax,%rbx); notw (%rax); enter $1, $2
		lock; incl (%rax); xacquire; lock; incl (%rax); xrelease; movl $1, (%rax)
		pause; rep; ret; rep; stosb; notrack jmp *%rax; ljmp *(%rax); xchgl %eax, %r8d
		.byte 0x66, 0x66, 0x48, 0xe8, 0, 0, 0, 0
		.byte 0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0
		1: xbegin 1b; jrcxz 1b; extrq $1, $2, %xmm0; movq %r16, 1(%r31); vzeroupper
	END
	decodes code.o 28
}

@test "a jump table's address is given, but not an offset in thread-local storage" {
	assemble x86_64 <<<'jmp *0x401000(,%rax,8); jmp *-8(,%rax,8); movq %fs:0x28, %rax'
	run -0 symbolize code code.o
	equal "${lines[*]}" '0 7 indirect-jump 401000 7 7 indirect-jump fffffffffffffff8 e 9 other 0'
}

@test "code that is cut short, too long or unassigned is invalid, a byte at a time" {
	assemble x86_64 <<<'.byte 0x06; .fill 15, 1, 0x66; .byte 0x90, 0xe8, 0xc3'
	run -0 symbolize code code.o
	equal "${lines[*]}" '0 1 invalid 0 1 1 invalid 0 2 15 nop 0 11 1 invalid 0 12 1 return 0'
}

@test "AArch64's branches" {
	assemble aarch64 -march=armv9.6-a+cmpbr+pauth-lr <<-'END'
		1: nop; b 1b; bl 2f; b.ne 1b; bc.eq 2f; cbz x0, 1b; cbnz w0, 2f; tbz x0, #40, 1b
		tbnz w0, #1, 2f; cbgt x0, x1, 1b; cbbeq w0, w1, 2f; cbhi w0, #3, 1b
		br x1; braa x1, x2; brabz x1; blr x1; blraa x1, x2; blrabz x1
		ret; retaa; retab; eret; retaasppc 1b; brk #1; hlt #1; udf #1; svc #0; bti c
		adr x0, 1b; adrp x0, #-4096; ldr x0, [x1]; 2: add x0, x1, x2
	END
	decodes code.o 32
}

@test "a compiled program, and its symbols" {
	need g++ llvm-nm-22
	g++ -O3 "$DATA/object/words.cc" -o prog
	decodes "${PROF_DECODE:-prog}" 500
	symbolize symbols prog >table
	sort -c -s -k 1,1 table
	cut -d ' ' -f 1,4 table | sort | diff - <(llvm-nm-22 -U prog | cut -d ' ' -f 1,3 | sort)
	grep -q ' [1-9][0-9]* function main$' table
}
