/* Messages on standard error. Control bytes in them are escaped, so any name is safe to print. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <stdbool.h>

#include "base/compiler.h"

enum { EXIT_MISUSE = 2 };

/* Set in the environment by prof-llvm: messages then look like llvm-profdata's. */
#define DIAG_LLVM_STYLE "PROF_LLVM_MESSAGES"

void diag_set_program(const char *name);
const char *diag_program(void);

/* While it is set, only errors are printed. For work that is a trial. */
void diag_mute_warnings(bool is_muted);

void inform(const char *format, ...) PRINTF_LIKE(1, 2);
void warn(const char *format, ...) PRINTF_LIKE(1, 2);
void complain(const char *format, ...) PRINTF_LIKE(1, 2); /* an error; the caller sets the status */

/* Only for a filter's own code. Below it, only a lack of memory or a bug ends the process. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void misuse(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void bug(const char *what);

/* A warning that may come thousands of times: a few examples are shown, then a total. */
struct recurring {
	const char *what;   /* plural, for the total: "counter mismatches" */
	const char *advice; /* what to do about them, or NULL */
	uint64_t count;
	bool is_plain_in_llvm; /* llvm-profdata prints it without "warning: " */
};

void warn_recurring(struct recurring *kind, const char *format, ...) PRINTF_LIKE(2, 3);
void recurring_finish(struct recurring *kind);

#endif
