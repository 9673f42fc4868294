/*
 * Functions for t/filters/symbolize-timer.bats, with one instruction a line. A comment gives the
 * instruction's samples, or a name by which a test asks for its count, or both.
 */
#ifdef __aarch64__
#define LOAD asm("ldr x0, [x1]")
#define IF(label) asm("cbz x0, " label)
#define GOTO(label) asm("b " label)
#define CALL(name) asm("bl " name)
#define CALL_POINTER asm("blr x2")
#define JUMP_POINTER asm("br x2")
#define TABLE_ADDRESS asm("adr x2, table")
#else
#define LOAD asm("mov (%rsi), %rax")
#define IF(label) asm("je " label)
#define GOTO(label) asm("jmp " label)
#define CALL(name) asm("call " name)
#define CALL_POINTER asm("call *%rdx")
#define JUMP_POINTER asm("jmp *%rdx")
#define TABLE_ADDRESS asm("lea table(%rip), %rdx")
#endif
#define RETURN asm("ret")
#define LABEL(name) asm(name ":")
#define FUNCTION __attribute__((naked)) void

/* clang-format off */
FUNCTION
diamond(void)
{
	LOAD;		/* 500 top */
	LOAD;		/* 1000 */
	LOAD;		/* 1000 */
	IF("error");	/* 1000 */
	IF("right");	/* 500 */
	LOAD;		/* 400 left */
	LOAD;		/* 800 */
	LOAD;		/* 800 */
	GOTO("join");	/* 800 */
	LABEL("right");
	LOAD;		/* 100 right */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	LABEL("join");
	IF("end");	/* join */
	LOAD;		/* 250 */
	LABEL("end");
	LOAD;		/* 500 end */
	LOAD;		/* 1000 */
	RETURN;		/* 1000 */
	LABEL("error");
	LOAD;		/* error */
	LOAD;
	RETURN;
}

FUNCTION
stall(void)
{
	LOAD;		/* 500 before_stall */
	LOAD;		/* 1000 */
	LOAD;		/* 1000 */
	LOAD;		/* 90000 */
	LOAD;		/* 1000 */
	LOAD;		/* 1000 */
	RETURN;		/* 1000 */
}

FUNCTION
loop(void)
{
	LOAD;		/* 10 before_loop */
	LOAD;		/* 20 */
	LOAD;		/* 20 */
	LABEL("again");
	LOAD;		/* 1000 in_loop */
	LOAD;		/* 2000 */
	IF("again");	/* 2000 */
	LOAD;		/* 10 after_loop */
	RETURN;		/* 20 */
}

FUNCTION
tiny(void)
{
	RETURN;		/* tiny */
}

FUNCTION
tail(void)
{
	LOAD;		/* 250 */
	RETURN;		/* 500 */
}

FUNCTION
fatal(void)
{
	LABEL("forever");
	GOTO("forever");
}

FUNCTION
caller(void)
{
	LOAD;		/* 250 */
	LOAD;		/* 500 */
	CALL("tiny");	/* 500 call */
	IF("last");	/* 350 */
	CALL("fatal");	/* call_fatal */
	LABEL("last");
	LOAD;		/* 250 */
	GOTO("tail");	/* 500 tail_call */
}

FUNCTION
choose(void)
{
	TABLE_ADDRESS;	/* 500 switch */
	LOAD;		/* 350 */
	LOAD;		/* 1000 */
	JUMP_POINTER;	/* 1000 */
	LABEL(".Lrare");
	LOAD;		/* 50 rare_case */
	LOAD;		/* 100 */
	LOAD;		/* 100 */
	LABEL(".Lshared");
	LOAD;		/* 300 shared_case */
	LOAD;		/* 600 */
	RETURN;		/* 600 */
	LABEL(".Lother");
	LOAD;		/* 200 other_case */
	LOAD;		/* 400 */
	RETURN;		/* 400 */
	LABEL(".Lunused");
	LOAD;		/* unused_case */
	RETURN;
	asm(".pushsection .rodata; .p2align 2; table: .long .Lrare - table, .Lshared - table,"
	    ".Lother - table, .Lunused - table, 0; .popsection");
}

FUNCTION
slow(void)
{
	LOAD;		/* 100 in_slow */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	LOAD;		/* 200 */
	CALL("leaf");	/* 200 */
	RETURN;		/* 140 */
}

FUNCTION
leaf(void)
{
	LOAD;		/* 100 in_leaf */
	RETURN;		/* 200 */
}

FUNCTION
quick(void)
{
	LOAD;		/* 300 in_quick */
	RETURN;		/* 600 */
}

FUNCTION
dispatch(void)
{
	LOAD;		/* 400 */
	CALL_POINTER;	/* 800 pointer */
	RETURN;		/* 560 after_pointer */
}

FUNCTION
_start(void)
{
	CALL("dispatch");	/* 400 */
	RETURN;			/* 800 after_dispatch */
}
