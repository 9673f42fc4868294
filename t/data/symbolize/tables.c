/* AArch64's jump tables, in the form of timer.c. In each function one case runs into the next. */
#define TABLE(entries) asm(".pushsection .rodata; .p2align 2; 9: " entries "; .popsection")
#define FUNCTION __attribute__((naked)) void

/* clang-format off */
FUNCTION
bytes(void)
{
	asm("cmp w0, #1; b.hi 4f; adrp x1, 9f; add x1, x1, :lo12:9f");
	asm("adr x2, 1f; ldrb w3, [x1, x0]; add x2, x2, x3, lsl #2; br x2");
	asm("1: ldr x0, [x1]");	/* bytes_first */
	asm("2: ldr x0, [x1]");	/* 300 bytes_second */
	asm("3: ldr x0, [x1]");	/* beyond */
	asm("4: ret");
	TABLE(".byte 0, (2b - 1b) / 4, (3b - 1b) / 4");
}

FUNCTION
halves(void)
{
	asm("adrp x1, 9f; add x1, x1, :lo12:9f; cmp w0, #1; b.ls 3f; ret");
	asm("1: ldr x0, [x1]");	/* halves_first */
	asm("2: ldr x0, [x1]");	/* 300 halves_second */
	asm("ret");
	asm("3: ldrh w0, [x1, w0, uxtw #1]; adr x1, 4f; add x0, x1, w0, sxth #2; br x0; 4:");
	TABLE(".hword (1b - 4b) / 4, (2b - 4b) / 4");
}

FUNCTION
spilled(void)
{
	asm("adrp x1, 9f; add x1, x1, :lo12:9f; stp x0, x1, [sp, #16]; adr x1, bytes");
	asm("cmp w0, #1; b.hi 3f; ldr x1, [sp, #24]");
	asm("ldrb w0, [x1, w0, uxtw]; adr x1, 1f; add x0, x1, w0, sxtb #2; br x0");
	asm("1: ldr x0, [x1]");	/* spilled_first */
	asm("2: ldr x0, [x1]");	/* 300 spilled_second */
	asm("3: ret");
	TABLE(".byte 0, (2b - 1b) / 4");
}

FUNCTION
unchecked(void)
{
	asm("adr x1, 9f; adr x2, 1f; ldrb w3, [x1, x0]; add x2, x2, x3, lsl #2; br x2");
	asm("1: ldr x0, [x1]");	/* unchecked_first */
	asm("cbnz x0, 2f");
	asm("2: ldr x0, [x1]");	/* 300 unchecked_second */
	asm("ret");
	TABLE(".byte 0, (2b - 1b) / 4, 127");
}

FUNCTION
_start(void)
{
	asm("ret");
}
